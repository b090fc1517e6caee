"""Sorts, datatypes, and the relativization of sorted formulas."""
