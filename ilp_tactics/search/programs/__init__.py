"""Running a program on one problem: loading, coverage, compression, failed runs."""
