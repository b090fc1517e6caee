"""The trusted kernel: traces, their replay, and the checker."""
