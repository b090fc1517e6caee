"""Prolog text as data: terms, and tactic program files."""
