"""Clauses for the predicates of an inductive theory, whose arguments are in normal form.

The candidates are conjectures that pass the tests and that reduce a goal to smaller ones. They are
selected on larger theorems, made by chaining them forward, and only the selected ones are proved.
A clause commits if its head implies its body too, since then no other clause can do better.
"""

from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import replace
from random import Random

from ilp_tactics.learning.theory.candidates import EQUATION, CandidateClause, is_rewrite
from ilp_tactics.learning.theory.inductive.lemmas import InductiveLemmas
from ilp_tactics.learning.theory.lemmas.store import LemmaOrigin, LemmaSource
from ilp_tactics.learning.theory.rewriting.clause_body import ClauseBody
from ilp_tactics.learning.theory.rewriting.equational_steps import IDENTICAL, Steps
from ilp_tactics.learning.theory.rewriting.evaluator import NORMAL_FORM, ProgramBuilder
from ilp_tactics.learning.theory.rewriting.instances import InstanceSampler, make_generator
from ilp_tactics.learning.theory.state import LearningState
from ilp_tactics.logic.clauses import Clause, Key, Literal, Rule
from ilp_tactics.logic.subsumption import is_subsumed
from ilp_tactics.logic.terms import App, Term, iter_subterms, list_variables
from ilp_tactics.logic.unification import match_term
from ilp_tactics.proofs.traces import Extension
from ilp_tactics.tactics.derivations import make_premises
from ilp_tactics.tactics.programs import CUT, Program

_MAX_CANDIDATES = 300
_CHAINING_ROUNDS = 4
_THEOREMS_PER_ROUND = 150
_MAX_THEOREM_SIZE = 60
_MAX_SELECTIONS = 3
_STEP_LIMIT = 20_000


class MatchingBuilder(ProgramBuilder):
    """The head of a predicate clause is a pattern for normal forms, even where it has a call."""

    def solve_head_arguments(self, rule: Rule, body: ClauseBody) -> dict[int, tuple[Term, Steps]]:
        return {index: (argument, IDENTICAL) for index, argument in enumerate(rule.head.atom.args)}


def build_matching_program(clauses: Sequence[CandidateClause], state: LearningState) -> Program:
    entries = [*dict.fromkeys([*state.data.entries, EQUATION])]
    return replace(
        MatchingBuilder(clauses).build_program(entries, state.data.symbols), compiled=True
    )


class PredicateLearner:
    """`base` has the rewrite rules and the definitions. `theorems` are tests made on the way."""

    def __init__(
        self, state: LearningState, lemmas: InductiveLemmas, base: Sequence[CandidateClause]
    ) -> None:
        self._state, self._lemmas = state, lemmas
        self._base = [
            x if is_rewrite(x) or not x.rule.body else replace(x, rule=self._add_commitment(x.rule))
            for x in base
        ]
        self._evaluator = build_matching_program(base, state)
        self._rng = Random(0)
        self.theorems: list[Literal] = []

    def learn_clauses(self, conjectures: Iterable[Clause]) -> list[CandidateClause]:
        """Return `base` with the lemmas that the theorems need, in the order to try them."""
        keys = set(self._state.data.entries) - {EQUATION}
        pool = self._list_candidates(conjectures, keys)
        self.theorems = self._chain_forward(pool)
        goals = [*(goal for goal in self._state.data.goals if goal.key in keys), *self.theorems]
        origin, proved = LemmaOrigin(LemmaSource.EXPLORATION), {}
        for _ in range(_MAX_SELECTIONS):
            selected = self._select_rules(pool, goals)
            for rule in selected:
                if rule not in proved:
                    proved[rule] = self._lemmas.prove_clause(_to_clause(rule), origin)
            pool = [rule for rule in pool if proved.get(rule, True)]
            if all(proved[rule] for rule in selected):
                break
        kept = [_make_candidate(rule, lemma) for rule in selected if (lemma := proved[rule])]
        return self._order_clauses(kept)

    def _list_candidates(self, conjectures: Iterable[Clause], keys: Collection[Key]) -> list[Rule]:
        """Return the reducing rules with heads in normal form, without the subsumed ones."""
        rules = [
            clause.get_contrapositive(index)
            for clause in conjectures
            for index, literal in enumerate(clause.literals)
            if literal.key in keys
        ]
        reducing = {rule: None for rule in self._normalize_rules(rules) if _is_reducing(rule, keys)}
        kept: list[Rule] = []
        for rule in sorted(reducing, key=lambda r: (r.to_term().size, -r.variable_count)):
            self._state.tester.spend_effort(30 * len(kept))
            if len(kept) < _MAX_CANDIDATES and not any(is_subsumed(rule, other) for other in kept):
                kept.append(rule)
        return [self._add_commitment(rule) for rule in kept]

    def _normalize_rules(self, rules: Sequence[Rule]) -> Iterator[Rule]:
        """Evaluate the arguments of each literal, with the variables held fixed."""
        count = max((rule.variable_count for rule in rules), default=0)
        generators = [make_generator(index) for index in range(count)]
        terms = list(dict.fromkeys(*(*x.atom.args for x in rule.literals) for rule in rules))
        holders = [Literal(True, App("", (term,))).substitute(generators) for term in terms]
        goals = [NORMAL_FORM(holder.atom.args[0], 0) for holder in holders]
        runs = self._state.tester.solve_goals(self._evaluator, goals, _STEP_LIMIT, with_rules=True)
        values = {
            term: _replace_generators(run.answer.atom.args[1], generators)
            for term, run in zip(terms, runs, strict=True)
            if run.proved and run.answer
        }
        for rule in rules:
            if all(argument in values for x in rule.literals for argument in x.atom.args):
                head, *body = (
                    Literal(positive, App(atom.symbol, tuple(map(values.__getitem__, atom.args))))
                    for positive, atom in rule.literals
                )
                yield Rule(head, body)

    def _add_commitment(self, rule: Rule) -> Rule:
        converses = (Clause([goal, ~rule.head]) for goal in rule.body)
        if all(map(self._lemmas.prover.test_clause, converses)):
            return Rule(rule.head, [CUT, *rule.body])
        return rule

    def _chain_forward(self, rules: Sequence[Rule]) -> list[Literal]:
        """Return ground theorems: heads of `rules` whose bodies are earlier theorems."""
        clauses = [_to_clause(rule) for rule in rules]
        definitions = [
            candidate.rule.to_clause() for candidate in self._base if not candidate.rule.body
        ]
        sampler = InstanceSampler([*definitions, *clauses], self._state.data.goals)
        theorems: dict[Literal, None] = {}
        for _ in range(_CHAINING_ROUNDS if rules else 0):
            known = list(theorems)
            for clause in clauses * max(1, _THEOREMS_PER_ROUND // len(clauses)):
                self._state.tester.spend_effort(2_000)
                values: dict[int, Term] | None = {}
                for premise in clause.literals[:-1]:
                    choices = self._rng.sample(known, min(len(known), 30))
                    matches = (
                        match_term(premise.atom, x.atom, values)
                        for x in choices
                        if x.positive != premise.positive
                    )
                    if (
                        values := next((found for found in matches if found is not None), None)
                    ) is None:
                        break
                if values is not None:
                    (instance,) = sampler.sample_instances(clause, 1)
                    head = clause.literals[-1].substitute(dict(enumerate(instance.values)) | values)
                    if head.atom.size <= _MAX_THEOREM_SIZE:
                        theorems[head] = None
        return list(theorems)

    def _select_rules(self, pool: Sequence[Rule], goals: Sequence[Literal]) -> list[Rule]:
        """Remove each rule, the largest first, without which the same `goals` are proved."""
        users = self._find_users(pool, goals)
        selected = [rule for rule in pool if rule in users]
        for rule in reversed(list(selected)):
            fewer = [other for other in selected if other is not rule]
            affected = users[rule]
            new_users = self._find_users(fewer, affected)
            if len(new_users[None]) == len(affected):
                selected = fewer
                for other in selected:
                    users[other] = list(dict.fromkeys([*users[other], *new_users.get(other, ())]))
        return selected

    def _find_users(
        self, rules: Sequence[Rule], goals: Sequence[Literal]
    ) -> dict[Rule | None, list[Literal]]:
        """Return the goals whose proof uses each rule. None has all the goals that are proved."""
        clauses = self._order_clauses([_make_candidate(rule, _to_clause(rule)) for rule in rules])
        builder = MatchingBuilder(clauses)
        program = builder.build_program(self._state.data.entries, self._state.data.symbols)
        origins = [builder.origins[clause.rule].rule for clause in program.clauses]
        runs = self._state.tester.solve_goals(
            replace(program, compiled=True), goals, _STEP_LIMIT, with_rules=True
        )
        users: dict[Rule | None, list[Literal]] = {None: []}
        for goal, run in zip(goals, runs, strict=True):
            for rule in [None, *{origins[index] for index in run.rules}] if run.proved else ():
                users.setdefault(rule, []).append(goal)
        return users

    def _order_clauses(self, lemmas: Sequence[CandidateClause]) -> list[CandidateClause]:
        """Facts come first, then definitions, then the lemmas that commit, then the others."""
        facts = [lemma for lemma in lemmas if lemma.rule.body == (CUT,)]
        others = [lemma for lemma in lemmas if lemma not in facts]
        return [*facts, *self._base, *sorted(others, key=lambda x: CUT not in x.rule.body)]


def _is_reducing(rule: Rule, keys: Collection[Key]) -> bool:
    """Whether the body has only smaller goals of the kinds in `keys`, over the head's variables."""
    return rule.variable_count == len(list_variables([rule.head.atom])) and all(
        goal.key in keys and goal.atom.size < rule.head.atom.size for goal in rule.body
    )


def _to_clause(rule: Rule) -> Clause:
    return Clause([*(~goal for goal in rule.body if goal != CUT), rule.head])


def _make_candidate(rule: Rule, lemma: Clause) -> CandidateClause:
    count = len(lemma.literals) - 1
    return CandidateClause(rule, (lemma.name,), 0, (Extension(lemma, count), *make_premises(count)))


def _replace_generators(term: Term, generators: Sequence[App]) -> Term:
    done = dict[Term, Term]({generator: index for index, generator in enumerate(generators)})
    for node in iter_subterms([term]):
        if node not in done and isinstance(node, App):
            done[node] = App(node.symbol, tuple([done[argument] for argument in node.args]))
    return done[term]
