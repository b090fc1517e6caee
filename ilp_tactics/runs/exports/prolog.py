"""A program as one Prolog file: the interpreter's own modules, and the rules as they get them."""

from collections.abc import Iterator
from typing import Any

from ilp_tactics.engine.bundling import bundle_modules, format_data
from ilp_tactics.engine.encoding import encode_clauses, encode_goals, encode_rules
from ilp_tactics.errors import UsageError, escape_controls
from ilp_tactics.logic.clauses import Clause
from ilp_tactics.logic.problems import Problem
from ilp_tactics.logic.terms import get_functor
from ilp_tactics.runs.cover import get_default_budget
from ilp_tactics.search.programs.clause_proofs import ProvingTactic
from ilp_tactics.search.programs.compiled import choose_variant, prepare_compiled_rules
from ilp_tactics.search.programs.coverage import list_start_clauses, select_facts
from ilp_tactics.search.programs.evaluation import (
    STRATEGY_MODULES,
    has_case_splits,
    select_case_clauses,
)
from ilp_tactics.tactics.activation import ActiveProgram, activate_unverified
from ilp_tactics.tactics.analysis.guarantees import compute_guarantees
from ilp_tactics.tactics.listing import BUILT_IN, RESERVED
from ilp_tactics.tactics.programs import Program, is_helper
from ilp_tactics.tactics.strategies import Cases
from ilp_tactics.tactics.strategies.rules import list_decomposed_literals

_USAGE = """\
A tactic program, exported by ilp_tactics. This file needs only SWI-Prolog 9.

  ?- tactic(Goal).    The first answer to Goal. Write = as eq/2, and negation as neg/1.
                      The program's own predicates can also be called directly.
  given(Fact).        A fact or a hypothesis that the program may use: assert it, or load it.
"""
_WITH_PROBLEM = """\
  ?- cover.           Run the program on the conjecture of {name}.

Only the clauses that follow from that problem run.
"""
_WITHOUT_PROBLEM = """
Every clause runs: it is assumed to follow from your theory, and is not verified here.
"""
_LISTING_TITLE = (
    "The clauses are encoded at the end of this file. To change them, export the program again."
)
_FOOTER = """
:- '$set_source_module'(user).
:- bundle:use_bundled(standalone, [tactic/1, cover/0, cover/1]).
"""


def export_prolog(program: Program, problem: Problem | None) -> str:
    """With `problem`, the file has the clauses that follow from it, its facts and its goals."""
    if problem is None and program.tactics:
        raise UsageError("a library runs the clauses of a problem: name one with --problem")
    if problem and problem.is_many_sorted:
        raise UsageError(
            f"{problem.name} has several sorts, which only the kernel checks: export the program "
            "without --problem"
        )
    active = ProvingTactic(program).activate(problem) if problem else activate_unverified(program)
    scope = (
        _WITH_PROBLEM.format(name=escape_controls(problem.name)) if problem else _WITHOUT_PROBLEM
    )
    comment = f"{_USAGE}{scope}{_LISTING_TITLE}\n\n{program}"
    strategy_modules = (STRATEGY_MODULES[type(strategy)] for strategy in program.strategies)
    facts = [*_iter_program_facts(active), *_iter_problem_facts(active, problem)]
    step_limit = get_default_budget(program).steps or "none"
    return "".join(
        [
            *map(_format_comment, comment.split("\n")),
            "\n:- encoding(utf8).\n",
            bundle_modules([*strategy_modules, "tactics/standalone"]),
            "\n",
            *(f"{name}({', '.join(map(format_data, arguments))}).\n" for name, *arguments in facts),
            _FOOTER,
            f":- set_prolog_flag(tactic_step_limit, {step_limit}).\n",
            *(
                f":- standalone:define_predicate({format_data(symbol)}, {arity}).\n"
                for symbol, arity in _list_callable_predicates(active)
            ),
        ]
    )


def _format_comment(line: str) -> str:
    return f"% {escape_controls(line.removeprefix('% '))}".rstrip() + "\n"


def _iter_program_facts(active: ActiveProgram) -> Iterator[tuple[Any, ...]]:
    program = active.program
    if compute_guarantees(program).compiled:
        ground, general = (choose_variant(active, x, with_proof=False) for x in (True, False))
        yield "ground_runner", ground[0]
        yield "general_runner", general[0]
        for variant, guarantees in dict([ground, general]).items():
            yield "rules", variant, encode_rules(prepare_compiled_rules(active, guarantees))
    else:
        yield "ground_runner", "interpreted"
        yield "general_runner", "interpreted"
        yield "rules", "interpreted", encode_rules(active.rules | active.guard_rules)
    if has_case_splits(program):
        yield "decomposed_literals", encode_goals(list_decomposed_literals(program))


def _iter_problem_facts(
    active: ActiveProgram, problem: Problem | None
) -> Iterator[tuple[Any, ...]]:
    if problem is None:
        axioms = [x.clause for x in active.program.strategies if isinstance(x, Cases)]
        problem = Problem("", tuple(axioms), ())
        starts: list[Clause] = []
    else:
        starts = list_start_clauses(active, problem)
        yield "starts", encode_clauses([start.get_body(None) for start in starts])
    facts, cases = select_facts(active, problem), set(select_case_clauses(active.program, problem))
    conjecture = {*problem.goals, *starts}
    roles = [
        ["conjecture" if fact in conjecture else "axiom", "case" if fact in cases else "fact"]
        for fact in facts
    ]
    yield "facts", roles, encode_clauses([fact.literals for fact in facts])


def _list_callable_predicates(active: ActiveProgram) -> list[tuple[str, int]]:
    heads = [rule.head for rule in active.rules.values() if not is_helper(rule.head)]
    functors = dict.fromkeys(get_functor(head.atom) for head in heads if head.positive)
    plain = [x for x in functors if x[0].isidentifier() and x not in RESERVED | BUILT_IN]
    return [("eq", 2), ("neg", 1), *plain]
