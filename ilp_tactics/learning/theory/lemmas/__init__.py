"""Lemmas: generalized from proofs and from stuck goals, and verified before they are kept."""
