"""Theories. Each has AXIOMS and `make_conjectures(random, size)`: a theorem and a non-theorem."""
