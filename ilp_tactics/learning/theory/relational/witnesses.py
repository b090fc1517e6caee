"""What the proofs show of the witnesses of existential goals: lemmas, and guards for narrowing."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import islice, product

from ilp_tactics.learning.theory.candidates import CandidateClause
from ilp_tactics.learning.theory.guards import Call, induce_guard
from ilp_tactics.learning.theory.lemmas.generalization import replace_constants
from ilp_tactics.learning.theory.lemmas.store import LemmaOrigin, LemmaSource
from ilp_tactics.learning.theory.rewriting.evaluator import NORMAL_FORM
from ilp_tactics.learning.theory.state import InducedGuard, LearningState
from ilp_tactics.learning.theory.tester import sample_evenly
from ilp_tactics.logic.clauses import Clause, Literal, Role, Rule, make_equation
from ilp_tactics.logic.problems import Problem
from ilp_tactics.logic.skolems import is_skolem
from ilp_tactics.logic.terms import (
    App,
    Functor,
    Term,
    get_functor,
    iter_subterms,
    list_variables,
    substitute_term,
)
from ilp_tactics.logic.unification import match_term
from ilp_tactics.proofs.kernel import verify_proof
from ilp_tactics.proofs.traces import Extension, Rewrite, Start, Trace
from ilp_tactics.tactics.programs import HELPER_MARK, Program

_MAX_INSTANCES = 1000
_MAX_WITNESS_SIZE = 9
_MAX_LEMMAS = 6
_MAX_EXAMPLES = 60
_MAX_SAMPLED_GOALS = 12
_EVALUATION_STEPS = 2000
_PROVER_BUDGET_SHARE = 0.2


def list_witnesses(trace: Trace) -> list[Term]:
    """Return the values that `trace` gives to the variables of its goal clauses."""
    tableaux = {tableau.clause: tableau for tableau in reversed(verify_proof(trace).tableaux)}
    goals = trace.problem().goals
    instances: list[tuple[Clause, tuple[Term, ...]]] = [(Clause([]), ())]
    seen, witnesses = set(instances), list[Term]()
    for clause, values in islice(instances, _MAX_INSTANCES):  # grows during the iteration
        tableau = tableaux[clause]
        for step, substitution in zip(tableau.steps, tableau.substitutions, strict=True):
            if not isinstance(step, Start | Extension | Rewrite):
                continue
            renaming = dict.fromkeys(list_variables(substitution), 0) | dict(enumerate(values))
            instance = step.clause, tuple(substitute_term(x, renaming) for x in substitution)
            if step.clause in goals:
                witnesses += instance[1]
            elif step.clause in tableaux and instance not in seen:
                seen.add(instance)
                instances.append(instance)
    return witnesses


def find_unknown_arguments(goals: Sequence[Literal]) -> dict[Functor, int]:
    """Map a function to the one argument that holds the unknown while others depend on it."""
    indices: dict[Functor, set[int]] = defaultdict(set)
    for goal in goals:
        has_unknown: set[Term] = set()
        for term in iter_subterms(goal.atom.args, skip_ground=True):
            if isinstance(term, int):
                has_unknown.add(term)
            elif not is_skolem(term.symbol) and not has_unknown.isdisjoint(term.args):
                has_unknown.add(term)
                indices[get_functor(term)].update(
                    i for i, x in enumerate(term.args) if x in has_unknown
                )
    return {symbol: min(found) for symbol, found in indices.items() if len(found) == 1}


def iter_witness_lemmas(
    state: LearningState, evaluator: Program, unknown_arguments: dict[Functor, int]
) -> Iterator[CandidateClause]:
    """Yield lemmas from the witnesses of the training proofs, then from those of stuck goals.

    Narrowing takes a value apart, so it is stuck at last where the value is a known argument.
    """
    if not state.lemmas.enabled:
        return
    for symbol, index in unknown_arguments.items():
        for conjecture, names in _list_conjectures(state, evaluator, state.traces, symbol, index):
            yield from _prove_candidate(state, conjecture, LemmaOrigin(LemmaSource.PROOF, names))
        arguments = [0 if i == index else App(f"$sk{i}", (0,)) for i in range(symbol[1])]
        for value in filter(None, arguments):
            goal = make_equation(App(symbol[0], tuple(arguments)), value)
            problem = Problem(str(goal), state.data.axioms, (Clause([~goal], "goal", Role.GOAL),))
            if trace := state.tester.prove_problem(problem, 1):
                origin = LemmaOrigin(LemmaSource.STUCK_GOAL, stuck_goal=str(goal))
                for conjecture, _ in _list_conjectures(state, evaluator, [trace], symbol, index):
                    yield from _prove_candidate(state, conjecture, origin)


def _list_conjectures(
    state: LearningState, evaluator: Program, traces: Sequence[Trace], symbol: Functor, index: int
) -> list[tuple[Clause, list[str]]]:
    """Return `f(w,X) = t` for each part `w` of a witness whose call evaluates to a term `t` in `X`.

    `w` is the argument at `index`. Each equation comes with the names of the proofs that have `w`.
    """
    constants = [App(name) for name, arity in state.data.symbols if not arity]
    proofs: dict[App, list[str]] = defaultdict(list)
    for trace in traces if constants else ():
        witnesses = [substitute_term(x, constants[:1]) for x in list_witnesses(trace)]
        for part in iter_subterms(witnesses):
            if isinstance(part, App) and part.size <= _MAX_WITNESS_SIZE:
                proofs[part].append(trace.name)
    parts = sorted(proofs, key=lambda part: part.size)
    parameters = [App(f"$fixed{variable}") for variable in range(symbol[1])]
    calls = [App(symbol[0], (*parameters[:index], x, *parameters[index + 1 :])) for x in parts]
    goals = [NORMAL_FORM(call, 0) for call in calls]
    runs = state.tester.solve_goals(evaluator, goals, _EVALUATION_STEPS, with_rules=True)
    by_value: dict[Term, tuple[Clause, list[str]]] = {}
    for part, call, run in zip(parts, calls, runs, strict=True):
        value = run.answer.atom.args[1] if run.answer else call
        if set(iter_subterms([value])).isdisjoint(constants):
            conjecture = replace_constants([make_equation(call, value)], parameters, 0)
            by_value.setdefault(value, (conjecture, proofs[part]))
    return list(by_value.values())[:_MAX_LEMMAS]


def _prove_candidate(
    state: LearningState, conjecture: Clause, origin: LemmaOrigin
) -> Iterator[CandidateClause]:
    if lemma := state.lemmas.prove_conjecture(
        conjecture, state.data.axioms, origin, _PROVER_BUDGET_SHARE
    ):
        yield CandidateClause(
            Rule(conjecture.literals[0]), (lemma.name,), 0, (Extension(lemma, 0),)
        )


class WitnessGuards:
    """Guards for the clauses of inverse helpers. `induced` collects those that were found.

    A Skolem term of `?[F]: ![X]` contains `F`. So a use of a clause is negative if it copies such
    a term from a known argument into the unknown one: the occurs check must then fail.
    """

    def __init__(self, state: LearningState, unknown_arguments: dict[Functor, int]) -> None:
        self._state, self._unknown_arguments = state, unknown_arguments
        self._guards: dict[Literal, tuple[Literal, ...]] = {}
        self.induced: list[InducedGuard] = []

    def induce_tests(
        self, symbol: Functor, head: Literal, body: Sequence[Literal]
    ) -> tuple[Literal, ...]:
        """Return the tests for the clause `head :- body` of the inverse of `symbol`."""
        if symbol not in self._unknown_arguments:
            return ()
        if head not in self._guards:
            index = self._unknown_arguments[symbol]
            inputs = App("", (*head.atom.args[:index], *head.atom.args[index + 1 :]))
            copied = list_variables([head.atom.args[index]])
            examples: tuple[dict[App, Call], dict[App, Call]] = {}, {}
            for call in self._list_calls(symbol):
                if (values := match_term(inputs, call)) is not None:
                    parts = set(iter_subterms(values[x] for x in copied if x in values))
                    examples[not parts.isdisjoint(call.args[:-1])][call] = values
            positives, negatives = (
                sample_evenly(list(x.values()), _MAX_EXAMPLES) for x in examples
            )
            self._guards[head] = tests = (
                negatives and induce_guard(positives, negatives, self._state)
            ) or ()
            if tests:
                admitted, rejected = (_format_call(head, index, next(iter(x))) for x in examples)
                self.induced.append(InducedGuard(Rule(head, body), tests, admitted, rejected))
        return self._guards[head]

    def _list_calls(self, symbol: Functor) -> list[App]:
        """Return the known arguments and a value, for the calls that training goals may make.

        A value is a subterm of the goal, or `symbol` applied to two, as intermediate results are.
        """
        calls: dict[App, None] = {}
        index = self._unknown_arguments[symbol]
        for goal in sample_evenly(self._state.data.goals, _MAX_SAMPLED_GOALS):
            terms = [x for x in iter_subterms(goal.atom.args) if isinstance(x, App)]
            skolems = [term for term in terms if is_skolem(term.symbol) and not term.ground]
            frozen = _replace_subterms(terms, {x: App(f"x{n}") for n, x in enumerate(skolems, 1)})
            values = [term for term in frozen.values() if term.ground]
            combinations = islice(product(values, repeat=symbol[1]), _MAX_EXAMPLES)
            values += [App(symbol[0], arguments) for arguments in combinations]
            for term in frozen.values():
                if get_functor(term) == symbol and not term.ground:
                    known = (*term.args[:index], *term.args[index + 1 :])
                    calls |= dict.fromkeys(App("", (*known, value)) for value in values)
        return [call for call in calls if call.ground]


def _replace_subterms(terms: Sequence[App], replacements: dict[App, App]) -> dict[Term, App]:
    """`terms` lists each subterm after its arguments."""
    results: dict[Term, App] = {}
    for term in terms:
        arguments = tuple(results.get(argument, argument) for argument in term.args)
        results[term] = replacements.get(term) or App(term.symbol, arguments)
    return results


def _format_call(head: Literal, index: int, inputs: App) -> App:
    arguments = (*inputs.args[:index], 0, *inputs.args[index:])
    return App(head.atom.symbol.removeprefix(HELPER_MARK), arguments)
