"""Terms, unification, clauses, formulas and clausification."""
