"""Provers for unit equations: the default search, and the advised search of the paper."""
