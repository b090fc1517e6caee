"""Tactic programs: derivations, modes, termination, activation on a problem, printing."""
