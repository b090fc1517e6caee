"""The learner for proofs over differing axioms."""
