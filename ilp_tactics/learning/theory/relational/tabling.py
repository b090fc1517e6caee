"""Tabled programs: which predicates to table, and whether their tables are finite."""

from collections.abc import Collection, Iterable, Iterator
from dataclasses import replace
from itertools import compress, count

import networkx

from ilp_tactics.learning.theory.candidates import (
    CandidateClause,
    is_rewrite,
    make_general_literal,
)
from ilp_tactics.learning.theory.relational.clause_sets import ClauseSet, analyze_calls
from ilp_tactics.learning.theory.relational.transitivity import add_step_helpers, is_transitive
from ilp_tactics.learning.theory.training_data import TrainingData
from ilp_tactics.logic.clauses import Key, Literal, Rule
from ilp_tactics.logic.terms import App, Term, iter_subterms
from ilp_tactics.tactics.controls import make_test
from ilp_tactics.tactics.programs import Program, is_helper
from ilp_tactics.tactics.strategies import Table


def find_recursive_components(rules: Collection[Rule]) -> dict[Key, frozenset[Key]]:
    """Map each recursive predicate to its strongly connected component of the call graph."""
    graph = networkx.DiGraph([(rule.head.key, goal.key) for rule in rules for goal in rule.body])
    return {
        key: frozenset(component)
        for component in networkx.strongly_connected_components(graph)
        for key in component
        if len(component) > 1 or graph.has_edge(key, key)
    }


def has_finite_tables(data: TrainingData, program: Program) -> bool:
    """Whether no answer builds a term, and no call does unless it takes another input apart."""

    def builds_term(terms: Iterable[Term], inputs: list[Term]) -> bool:
        parts = set(iter_subterms(inputs))
        return any(isinstance(x, App) and not x.ground and x not in parts for x in terms)

    clauses = [
        x
        for x in program.clauses
        if not (is_helper(x.rule.head) and _is_evaluation_goal(program, x.rule.head))
    ]
    modes = analyze_calls(data, clauses)
    for edge in modes.edges:
        inputs, passed = (
            list(compress(edge.head.args, edge.caller[1])),
            list(compress(edge.goal.args, edge.callee[1])),
        )
        proper_parts = set(iter_subterms(inputs)) - set(inputs)
        if builds_term(passed, inputs) and proper_parts.isdisjoint(passed):
            return False
    return not any(
        builds_term(head.atom.args, list(compress(head.atom.args, mode)))
        for key, mode in modes.calls
        for head in (candidate.rule.head for candidate in clauses)
        if head.key == key
    )


def abstract_outputs(data: TrainingData, clause_set: ClauseSet) -> ClauseSet:
    """Match each output pattern after its call, so that calls with equal inputs share a table."""
    modes = analyze_calls(data, clause_set).find_ground_arguments()
    recursive = find_recursive_components([x.rule for x in clause_set if not is_rewrite(x)])

    def abstract_clause(candidate: CandidateClause) -> CandidateClause:
        body, variables = [], count(candidate.rule.variable_count)
        for goal in candidate.rule.body:
            arguments, tests = list(goal.atom.args), []
            for index, is_input in enumerate(
                modes.get(goal.key, ()) if goal.key in recursive else ()
            ):
                if not is_input and isinstance(pattern := arguments[index], App):
                    arguments[index] = next(variables)
                    tests.append(make_test("=", arguments[index], pattern))
            body += [Literal(goal.positive, App(goal.atom.symbol, tuple(arguments))), *tests]
        return replace(candidate, rule=Rule(candidate.rule.head, body))

    return (
        clause_set if any(map(is_rewrite, clause_set)) else tuple(map(abstract_clause, clause_set))
    )


def iter_tabled_programs(program: Program) -> Iterator[Program]:
    """Yield `program` with its recursive predicates tabled, the fastest variant first."""
    components = _find_tabled_components(program)
    if any(is_transitive(clause, components) for clause in program.clauses):
        variants = (add_step_helpers(program, components, builds) for builds in (False, True))
        yield from map(_add_tables, dict.fromkeys(variants))
    if components:
        yield _add_tables(program)


def _find_tabled_components(program: Program) -> dict[Key, frozenset[Key]]:
    """The helpers that evaluate terms commit to one answer, and are not tabled."""
    rules = [clause.rule for clause in program.clauses]
    return find_recursive_components([x for x in rules if not _is_evaluation_goal(program, x.head)])


def _is_evaluation_goal(program: Program, head: Literal) -> bool:
    meaning = program.unfold_helper(head)
    return meaning.positive and meaning.is_equality


def _add_tables(program: Program) -> Program:
    components = _find_tabled_components(program)
    keys = dict.fromkeys(x.rule.head.key for x in program.clauses if x.rule.head.key in components)
    tables = (Table(make_general_literal(key)) for key in keys)
    return replace(program, strategies=(*program.strategies, *tables))
