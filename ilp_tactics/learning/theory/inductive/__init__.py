"""Tactics for theories with datatypes, from lemmas that are proved by induction."""
