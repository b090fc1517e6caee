"""Proofs as Lean 4 files that need only the core library."""
