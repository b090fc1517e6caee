"""TPTP: problems in FOF and CNF, and clausal tableaux."""
