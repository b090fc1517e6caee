"""Hypotheses that compile the axioms themselves: orientation, goal order and local search."""
