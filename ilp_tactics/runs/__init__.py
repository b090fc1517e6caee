"""The public jobs, one module each."""
