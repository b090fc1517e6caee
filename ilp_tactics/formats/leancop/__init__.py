"""leanCoP's printed proofs."""
