"""Programs that rewrite to normal form, and the completion that learns their rules."""
