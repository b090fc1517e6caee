"""The candidate generators of this package. Each tries a few programs, the likeliest first."""

from collections.abc import Iterator
from dataclasses import replace

from ilp_tactics.learning.theory.axioms.facts import add_fact_lookups
from ilp_tactics.learning.theory.candidates import (
    EQUATION,
    get_body_only_variables,
    get_left_side,
    is_rewrite,
)
from ilp_tactics.learning.theory.relational.clause_sets import (
    ClauseSet,
    add_all_fact_lookups,
    iter_rewrite_sets,
    list_equality_clauses,
    list_unused_axioms,
    select_decomposing_clauses,
    select_reachable_clauses,
)
from ilp_tactics.learning.theory.relational.hypotheses import (
    build_branch_program,
    iter_split_programs,
)
from ilp_tactics.learning.theory.relational.narrowing import NarrowingBuilder, WitnessOptions
from ilp_tactics.learning.theory.relational.state_search import iter_search_programs
from ilp_tactics.learning.theory.relational.tabling import (
    abstract_outputs,
    find_recursive_components,
    has_finite_tables,
    iter_tabled_programs,
)
from ilp_tactics.learning.theory.relational.transitivity import resolve_projections
from ilp_tactics.learning.theory.relational.witnesses import (
    WitnessGuards,
    find_unknown_arguments,
    iter_witness_lemmas,
)
from ilp_tactics.learning.theory.state import Hypothesis, LearningState
from ilp_tactics.logic.problems import Problem
from ilp_tactics.logic.skolems import is_skolem
from ilp_tactics.logic.terms import App, get_functor, iter_subterms, list_functors

_WITNESS_OPTIONS = (
    WitnessOptions(),
    WitnessOptions(narrows_jointly=False, enumerates=True),
    WitnessOptions(narrows=False, enumerates=True),
)


def run_horn_clauses(state: LearningState) -> Iterator[Hypothesis]:
    """The clauses that the goals reach, in the order of their modes: depth first, or tabled."""
    if state.is_settled:
        return
    data, equality_clauses = state.data, list_equality_clauses(state.data)
    clause_set = select_reachable_clauses(
        data, (*next(iter_rewrite_sets(state)), *equality_clauses)
    )
    if all(map(is_rewrite, clause_set)):
        return
    components = find_recursive_components([x.rule for x in clause_set if not is_rewrite(x)])
    clause_set = tuple(resolve_projections(clause_set, components))
    program = build_branch_program(data, clause_set, data.entries, modulo=False)
    if not has_finite_tables(data, program):
        yield Hypothesis(program, () if equality_clauses else clause_set)
    abstracted = abstract_outputs(data, clause_set)
    for tabled in iter_tabled_programs(build_branch_program(data, abstracted, data.entries, False)):
        is_finite = has_finite_tables(data, tabled)
        if not state.is_covered or (is_finite and state.best.may_loop):
            yield Hypothesis(tabled, terminates=is_finite)


def use_hypotheses(state: LearningState) -> Iterator[Hypothesis]:
    """Programs that evaluate modulo a problem's equations, and that split into cases."""
    data, problems = state.data, state.tester.problems
    has_cases = any(goal.atom.ground for goal in data.goals) and any(
        map(_has_disjunction, problems)
    )
    has_equations = any(fact.key == EQUATION for fact in data.facts)
    if state.is_settled or not (has_cases or has_equations):
        return
    # Against a compiled program that covers the problems too, only the steps decide.
    terminates = not (state.is_covered and state.best.program.compiled)
    clauses = [*data.axioms, *(*problem.goals for problem in problems)]
    stated = (*x.literals for x in clauses if len(x.literals) > 1 or not x.variable_count)
    modulo = has_equations or any(literal.key == EQUATION for literal in stated)
    keys = dict.fromkeys(data.entries)
    if has_cases:
        literals = (*clause.literals for clause in clauses)
        keys |= {x.key: None for y in literals if not is_skolem(y.atom.symbol) for x in (y, ~y)}
    for rewrites in iter_rewrite_sets(state):
        decomposing = select_decomposing_clauses(data, rewrites)
        reachable = select_reachable_clauses(data, (*rewrites, *list_equality_clauses(data)))
        for clause_set in (
            decomposing if has_cases else tuple(add_fact_lookups(decomposing, data.facts)),
            reachable,
        ):
            extended = add_all_fact_lookups(data, clause_set) if has_cases else clause_set
            program = build_branch_program(data, extended, list(keys), modulo)
            if clause_set is reachable:
                program = next(iter_tabled_programs(program), program)
            unused = list_unused_axioms(data, clause_set)
            for variant in iter_split_programs(data, program, unused) if has_cases else [program]:
                yield Hypothesis(variant, terminates=terminates)
            if state.is_settled:
                return


def solve_for_witnesses(state: LearningState) -> Iterator[Hypothesis]:
    """Programs that narrow or enumerate, with the lemmas that the proofs' witnesses suggest."""
    data = state.data
    open_goals = [goal for goal in data.goals if not goal.atom.ground]
    open_keys = list(dict.fromkeys(goal.key for goal in open_goals))
    terms = iter_subterms((goal.atom for goal in open_goals), skip_ground=True)
    has_skolem_terms = any(isinstance(x, App) and is_skolem(x.symbol) for x in terms)
    unknown_arguments = find_unknown_arguments(open_goals) if has_skolem_terms else {}
    guards = WitnessGuards(state, unknown_arguments)

    def build_hypothesis(clause_set: ClauseSet, options: WitnessOptions) -> Hypothesis:
        options = replace(options, has_skolem_terms=has_skolem_terms)
        builder = NarrowingBuilder(clause_set, open_keys, options, guards.induce_tests)
        program = replace(builder.build_program(list(data.entries), data.symbols), compiled=True)
        return Hypothesis(program, terminates=True, guards=tuple(guards.induced))

    for rewrites in iter_rewrite_sets(state) if open_goals or not state.is_covered else ():
        clause_set = select_reachable_clauses(data, rewrites)
        if not rewrites or not (open_goals or _has_hidden_unknowns(clause_set)):
            continue
        for options in _WITNESS_OPTIONS if open_goals else _WITNESS_OPTIONS[:1]:
            if state.is_settled:
                return
            yield (hypothesis := build_hypothesis(clause_set, options))
            if unknown_arguments and not options.enumerates and not state.is_covered:
                for lemma in iter_witness_lemmas(state, hypothesis.program, unknown_arguments):
                    yield (extended := build_hypothesis((lemma, *clause_set), options))
                    if state.is_covered:
                        return
                    if state.best is extended:
                        clause_set = (lemma, *clause_set)


def search_states(state: LearningState) -> Iterator[Hypothesis]:
    """Best-first search, where the same clauses miss a problem if they run depth first."""
    if state.is_settled:
        return
    clause_set = select_reachable_clauses(state.data, next(iter_rewrite_sets(state)))
    for program in iter_search_programs(state, clause_set):
        depth_first = replace(program, strategies=())
        if any(state.tester.count_steps(depth_first, x) is None for x in state.tester.problems):
            yield Hypothesis(program, terminates=True)


def _has_disjunction(problem: Problem) -> bool:
    """Whether a clause is not Horn, or a hypothesis has several literals."""
    hypotheses = [*problem.goals[:-1], *(x for x in problem.axioms if not x.variable_count)]
    return any(len(clause.literals) > 1 for clause in hypotheses) or any(
        sum(literal.positive for literal in clause.literals) > 1
        for clause in (*problem.axioms, *problem.goals)
    )


def _has_hidden_unknowns(clause_set: ClauseSet) -> bool:
    """Whether a pattern has a call of a defined function, or an equation a body-only variable."""
    defined = {get_functor(get_left_side(x)) for x in clause_set if is_rewrite(x)}
    return any(
        not defined.isdisjoint(
            list_functors((get_left_side(x) if is_rewrite(x) else x.rule.head.atom).args)
        )
        or (get_body_only_variables(x.rule) and any(goal.key == EQUATION for goal in x.rule.body))
        for x in clause_set
    )
