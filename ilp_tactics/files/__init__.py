"""Input and output files: directory traversal, atomic writes, overwrite checks."""
