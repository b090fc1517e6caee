"""The rule base: definitions, and the proved lemmas as rewrite rules and as rules for goals."""

from collections import defaultdict
from collections.abc import Sequence

from ilp_tactics.learning.theory.rewriting.permutations import make_ac_equations
from ilp_tactics.logic.clauses import Clause, Literal
from ilp_tactics.logic.terms import list_variables
from ilp_tactics.logic.unification import is_generalization
from ilp_tactics.search.induction.definitions import Rule, iter_rewrite_rules, make_goal_rule
from ilp_tactics.search.induction.theorems import Theorem
from ilp_tactics.search.induction.theory import InductiveTheory

_MAX_RULE_LITERALS = 4

type _GoalKey = tuple[bool, str]


class RuleBase:
    """Rules by their head's symbol. Those for goals are also keyed by sign.

    `rewrites` pairs each rule with whether only its decreasing instances apply. `expansions`
    replace an assumption by its consequences, and `identities` derive that variables are equal.
    """

    def __init__(self, theory: InductiveTheory) -> None:
        self.theory = theory
        self.equations: dict[str, list[Rule]] = defaultdict(list)
        self.rewrites: dict[str, list[tuple[Rule, bool]]] = defaultdict(list)
        self.expansions: dict[_GoalKey, list[Rule]] = defaultdict(list)
        self.implications: dict[_GoalKey, list[Rule]] = defaultdict(list)
        self.identities: dict[_GoalKey, list[Rule]] = defaultdict(list)
        self.lemma_count = 0
        self._binary_lemmas: dict[Clause, Theorem] = {}
        for symbol, rules in theory.definitions.items():
            for rule in rules:
                if rule.value is None:
                    self.expansions[rule.positive, symbol].append(rule)
                else:
                    self.equations[symbol].append(rule)

    def list_expansions(self, goal: Literal) -> Sequence[Rule]:
        if goal.is_equality:
            return self.theory.list_equality_rules(goal)
        return self.expansions.get((goal.positive, goal.atom.symbol), ())

    def lacks_associativity(self, literal: Literal) -> bool:
        """Whether `literal` states that a symbol is associative, and no rule does so yet."""
        side = literal.atom.args[0] if literal.is_equality else 0
        if isinstance(side, int) or len(side.args) != 2:
            return False
        law = Clause(make_ac_equations((side.symbol, 2))[:1])
        known = (rule.theorem.literals for rule, _ in self.rewrites.get(side.symbol, ()))
        return law in _list_orientations([literal]) and not any(
            law in _list_orientations(literals) for literals in known
        )

    def add_lemma(self, lemma: Theorem) -> None:
        if len(lemma.literals) > _MAX_RULE_LITERALS:
            return
        self.lemma_count += 1
        for index, literal in enumerate(lemma.literals):
            is_oriented = self._add_rewrites(lemma, index)
            is_identity = literal.is_equality and all(isinstance(a, int) for a in literal.atom.args)
            if not is_oriented and not is_identity:
                rule = make_goal_rule(lemma, index)
                self.implications[literal.positive, literal.atom.symbol].append(rule)
            if is_identity and literal.positive and len(lemma.literals) == 2:
                rule = make_goal_rule(lemma, 1 - index)
                if set(literal.atom.args) <= set(list_variables([rule.head])):
                    self.identities[rule.positive, rule.head.symbol].append(rule)
        if len(lemma.literals) == 2:
            self._add_equivalence(lemma)

    def _add_rewrites(self, lemma: Theorem, index: int) -> bool:
        """Add the equation at `index`. Return whether all of its instances are oriented alike."""
        is_greater = self.theory.is_greater
        for rule in iter_rewrite_rules(lemma, index):
            assert rule.value is not None
            if is_greater(rule.head, rule.value, is_total=False):
                self.rewrites[rule.head.symbol].append((rule, False))
                return True
            if not is_greater(rule.value, rule.head, is_total=False):
                self.rewrites[rule.head.symbol].append((rule, True))
                if Clause([lemma.literals[index]]) == Clause([lemma.literals[index].flip()]):
                    break
        return False

    def _add_equivalence(self, lemma: Theorem) -> None:
        """If the converse of `lemma` is known, let the two replace the greater of their atoms."""
        for literals in (lemma.literals, lemma.literals[::-1]):
            greater, lesser = (literal.atom for literal in literals)
            if (
                not literals[0].is_equality
                and self.theory.is_greater(greater, lesser, is_total=False)
                and not is_generalization(greater, lesser)
            ):
                self._binary_lemmas[Clause(literals)] = lemma
                converse = self._binary_lemmas.get(Clause([~literal for literal in literals]))
                for theorem in (lemma, converse) if converse else ():
                    atoms = [literal.atom for literal in theorem.literals]
                    rule = make_goal_rule(theorem, int(self.theory.is_greater(atoms[1], atoms[0])))
                    self.expansions[rule.positive, rule.head.symbol].append(rule)


def _list_orientations(literals: Sequence[Literal]) -> list[Clause]:
    return [Clause(literals), Clause([x.flip() if x.is_equality else x for x in literals])]
