"""The inductive prover: simplification, structural induction, and lemmas by generalization."""
