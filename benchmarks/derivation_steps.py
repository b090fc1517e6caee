"""Mutation of TSTP derivations, and their steps as problems that E can judge."""

import re
import subprocess

from ilp_tactics.formats.sources import Source
from ilp_tactics.formats.tptp.derivation_detection import iter_annotated_formulas
from ilp_tactics.formats.tptp.writer import format_formula
from ilp_tactics.formats.tstp.parser import parse_derivations
from ilp_tactics.logic.formulas import collect_formula_symbols, negate_formula, standardize_formula

_PARTS = re.compile(
    r"(\w+\(\s*([^,]+),\s*\w+,)(.*?)(,\s*(?:(?:inference|file|introduced)\(.*|\w+\)\.))", re.DOTALL
)
_TOKEN = re.compile(r"<=>|=>|!=|\$?\w+\(?|\s+|.")
_REPLACEMENTS = {
    "~": [""],
    "=": ["!="],
    "!=": ["="],
    "|": ["&"],
    "&": ["|"],
    "=>": ["<=", "&", "<=>"],
    "<=>": ["=>", "<~>"],
    "!": ["?"],
    "?": ["!"],
}


def mutate_derivation(text, rng):
    """Change one token of one formula. Return the formula's name and the new text."""
    statements = list(iter_annotated_formulas(text))
    while True:
        statement, offset = rng.choice(statements)
        head, name, formula, tail = _PARTS.fullmatch(statement).groups()
        tokens = _TOKEN.findall(formula)
        index = rng.randrange(len(tokens))
        if choices := _list_replacements(tokens[index], tokens):
            tokens[index] = rng.choice(choices)
            end = offset + len(statement)
            return name, "".join([text[:offset], head, *tokens, tail, text[end:]])


def _list_replacements(token, tokens):
    if not token[0].isalpha():
        return _REPLACEMENTS.get(token, [])
    is_function = token.endswith("(")
    others = [t for t in tokens if t[0].isalpha() and t.endswith("(") == is_function]
    own = [f"~{token}", "mutant("] if is_function else ["mutant"]
    return [other for other in dict.fromkeys(others) if other != token] + own


def iter_step_problems(text, names=None):
    """Yield the name and the problem of each step that claims to follow from its parents.

    With `names`, only of the steps from or to those formulas, and None in place of the problem
    where the step introduces or folds symbols. Otherwise, of each step with `status(thm)`.
    """
    (nodes,) = parse_derivations(Source("derivation", text))
    by_name = {node.name: node for node in nodes}
    statements = {_PARTS.fullmatch(s)[2]: s for s, _ in iter_annotated_formulas(text)}
    for node in nodes:
        parents = [by_name[name] for name in node.parents]
        if names is None:
            if "status(thm)" in statements[node.name]:
                yield node.name, _format_problem(node, parents, negate_conjectures=False)
        elif parents and not names.isdisjoint([node.name, *node.parents]):
            symbols = {*collect_formula_symbols(parent.formula) for parent in parents}
            has_new_symbols = collect_formula_symbols(node.formula) - symbols - {"=", "mutant"}
            is_skolemization = "status(esa)" in statements[node.name] and has_new_symbols
            yield node.name, None if is_skolemization else _format_problem(node, parents)


def _format_problem(node, parents, negate_conjectures=True):
    lines = []
    for other in (*parents, node):
        formula = standardize_formula(other.formula)
        if other.is_conjecture and negate_conjectures:
            formula = negate_formula(formula)
        role = "conjecture" if other is node else "axiom"
        lines.append(f"fof({other.name},{role},{format_formula(formula)}).\n")
    return "".join(lines)


def get_e_status(problem, seconds=5):
    """Return E's SZS status. A step between large formulas needs the second set of options."""
    for options in (["--auto"], ["--auto-schedule"]):
        command = ["eprover", *options, "--silent", f"--cpu-limit={seconds}"]
        output = subprocess.run(command, input=problem, capture_output=True, text=True).stdout
        status = (re.findall(r"SZS status (\w+)", output) or ["Error"])[-1]
        if status not in ("ResourceOut", "GaveUp"):
            break
    return "Theorem" if status in ("ContradictoryAxioms", "Unsatisfiable") else status
