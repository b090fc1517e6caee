"""From traces to programs. Coverage is handed in as a function."""
