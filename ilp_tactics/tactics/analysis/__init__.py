"""Static analysis of programs: modes, termination, and calls that a run repeats."""
