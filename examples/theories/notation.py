"""Numbers and lists as TPTP terms."""

from ilp_tactics.cli.demo_problems import format_numeral

__all__ = ["format_list", "format_numeral", "format_numerals"]


def format_list(items):
    return "".join(f"cons({item}," for item in items) + "nil" + ")" * len(items)


def format_numerals(values):
    return format_list([format_numeral(value) for value in values])
