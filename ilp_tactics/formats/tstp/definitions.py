"""Definitional form (Tseitin), and proofs of named formulas from clauses.

The kernel knows only clauses. So a formula gets a name, defined by one connective at a time, and
proving the formula is deriving that name. Its definitions expand it into a semantic tableau, each
branch of which a clause must subsume. Those clauses then entail the name propositionally.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from itertools import count
from typing import NamedTuple

from ilp_tactics.formats.tstp.interpretations import Interpretation, interpret_literals
from ilp_tactics.formats.tstp.limits import WorkLimit
from ilp_tactics.formats.tstp.propositional import Instance, derive_propositionally
from ilp_tactics.formats.tstp.subsumption import (
    ClauseIndex,
    Subsumption,
    subsume_all,
)
from ilp_tactics.logic.clauses import Clause, Key, Literal
from ilp_tactics.logic.formulas import (
    Compound,
    Connective,
    Formula,
    get_free_variables,
    strip_quantifiers,
)
from ilp_tactics.logic.recursion import Recursion, run_recursion
from ilp_tactics.logic.skolems import is_skolem
from ilp_tactics.logic.terms import (
    App,
    Functor,
    Term,
    get_functor,
    instantiate_app,
    iter_subterms,
    list_variables,
)
from ilp_tactics.proofs.traces import DerivedClause, IntroducedFormula, Premise, Start

_BRANCH_COST = 20
_ONE_CLAUSE_BODIES = {Connective.FORALL: Connective.OR, Connective.EXISTS: Connective.AND}


class NameSupply:
    """Fresh predicates. `digest` keeps them apart from those of other derivations."""

    def __init__(self, digest: str) -> None:
        self._digest, self._numbers = digest, count(1)

    def make_atom(self, args: Iterable[Term], kind: str = "def") -> App:
        return App(f"${kind}{next(self._numbers)}_{self._digest}", tuple(args))

    def define_atom(self, atom: App, nnf: Formula, name: str) -> list[IntroducedFormula]:
        """Return definitions, innermost first, by which `atom` is equivalent to `nnf`."""
        definitions = []

        def add_definition(defined: App, formula: Formula) -> Recursion[Literal]:
            quantifier, bound = Connective.FORALL, list[int]()
            if isinstance(formula, Compound) and formula.bound:
                quantifier = formula.connective
                bound, formula = strip_quantifiers(formula, quantifier)
            if isinstance(formula, Compound):
                # A witness must be in one clause only, so that all branches share it.
                if bound and formula.connective is not _ONE_CLAUSE_BODIES[quantifier]:
                    formula = yield add_definition(self.make_atom(sorted(formula.free)), formula)
                else:
                    parts = list(formula.parts)
                    literals = set(parts)
                    for index, part in enumerate(parts):
                        # Clausification would drop a clause with complementary literals.
                        if isinstance(part, Compound) or ~part in literals:
                            inner = self.make_atom(sorted(get_free_variables(part)))
                            parts[index] = yield add_definition(inner, part)
                    formula = Compound(formula.connective, parts)
            meaning = Compound(quantifier, [formula], bound) if bound else formula
            head = Literal(True, defined)
            definitions.append(IntroducedFormula(Compound(Connective.IFF, [head, meaning]), name))
            return head

        run_recursion(add_definition(atom, nnf))
        return definitions


class _Branch(NamedTuple):
    literals: dict[Literal, None]
    unexpanded: list[tuple[Clause, App]]  # a clause of a definition, and the atom for its head
    skolem_terms: dict[Term, None]


class Expansion:
    """The branches into which `definitions` split the clause `target`.

    A branch is a clause. An existential variable becomes an unknown function of the Skolem terms
    on its branch, which is expanded last so that it has them all.
    """

    def __init__(
        self, target: Sequence[Literal], definitions: Iterable[IntroducedFormula], limit: WorkLimit
    ) -> None:
        self._target, self._limit = target, limit
        self._definitions: dict[Key, list[Clause]] = defaultdict(list)
        for clause in [*definition.clauses for definition in definitions]:
            self._definitions[clause.literals[0].key].append(clause)
        self._instances: dict[Instance, None] = {}
        self._witnesses: set[Functor] = set()
        self._leaves: list[list[Literal]] = []
        root = _Branch({}, [], dict.fromkeys(list_variables(literal.atom for literal in target)))
        stack = [self._extend_branch(root, target)]
        while stack:
            if not (branch := stack.pop()):
                continue
            if branch.unexpanded:
                stack += self._split_branch(branch)
            else:
                self._leaves.append(list(branch.literals))

    def close_branches(
        self, premises: ClauseIndex, unknown: Collection[Functor] = ()
    ) -> tuple[list[Subsumption], Interpretation] | None:
        return subsume_all(self._leaves, premises, {*unknown, *self._witnesses}, self._limit)

    def derive_target(self, premises: ClauseIndex, name: str) -> list[DerivedClause] | None:
        """Return lemmas of which the last is the target, or None if a branch stays open."""
        if (closed := self.close_branches(premises)) is None:
            return None
        subsumptions, interpretation = closed
        instances = [
            Instance(clause, tuple(interpret_literals(literals, interpretation)))
            for clause, literals in self._instances
        ]
        lemmas: dict[Clause, DerivedClause] = {}
        for leaf, (steps, _, _) in zip(self._leaves, subsumptions, strict=True):
            indices = [step.index for step in steps if isinstance(step, Premise)]
            used = tuple(interpret_literals([leaf[index] for index in indices], interpretation))
            if len(steps) == len(used) + 1 and isinstance(steps[0], Start):
                instances.append(Instance(steps[0].clause, used))
                continue
            numbers = count()
            steps = tuple([Premise(next(numbers)) if type(s) is Premise else s for s in steps])
            clause = Clause(used, name)
            lemmas.setdefault(clause, DerivedClause(clause, steps))
            instances.append(Instance(clause, used))
        derived = derive_propositionally(self._target, instances, name, self._limit)
        return derived and [*lemmas.values(), *derived]

    def _split_branch(self, branch: _Branch) -> list[_Branch | None]:
        ranks = [
            (clause.variable_count > len(atom.args), len(clause.literals) > 2)
            for clause, atom in branch.unexpanded
        ]
        clause, atom = branch.unexpanded.pop(ranks.index(min(ranks)))
        values = list(atom.args)
        while len(values) < clause.variable_count:
            witness = App(f"$sk{len(self._witnesses) + 1}", tuple(branch.skolem_terms))
            self._witnesses.add(get_functor(witness))
            values.append(witness)
        head, *body = [literal.substitute(values) for literal in clause.literals]
        if any(~literal in branch.literals for literal in body):
            return [branch]
        self._instances[Instance(clause, (head, *body))] = None
        for term in iter_subterms([*literal.atom.args for literal in clause.literals]):
            if isinstance(term, App) and is_skolem(term.symbol):
                branch.skolem_terms[instantiate_app(term, values)] = None
        return [self._extend_branch(branch, [~literal]) for literal in reversed(body)]

    def _extend_branch(self, branch: _Branch, literals: Sequence[Literal]) -> _Branch | None:
        """Return a copy of `branch` with `literals`, or None if that is a tautology."""
        self._limit.consume(_BRANCH_COST + len(branch.literals))
        extended = branch.literals | dict.fromkeys(literals)
        if any(~literal in extended for literal in literals):
            return None
        unexpanded = [
            (clause, literal.atom)
            for literal in literals
            for clause in self._definitions.get(literal.key, ())
        ]
        return _Branch(extended, branch.unexpanded + unexpanded, dict(branch.skolem_terms))
