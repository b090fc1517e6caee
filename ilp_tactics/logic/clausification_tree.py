"""A record of the clausifier's traversal, from which an export derives each clause of a formula."""

from dataclasses import dataclass, field
from typing import NamedTuple, override

from ilp_tactics.logic.clauses import Clause, Literal
from ilp_tactics.logic.clausify import Clausifier, Disjunctions
from ilp_tactics.logic.formulas import Compound, Connective, Formula, get_free_variables
from ilp_tactics.logic.recursion import Recursion
from ilp_tactics.logic.terms import Term


@dataclass(eq=False)
class Node:
    """One visit of a subformula that is no negation, with its polarity.

    `values` has a universal variable or a Skolem term for each variable that is free in `formula`
    or that it binds. The only child of an equivalence is its expansion, `(~A | B) & (A | ~B)`.
    `name` is the atom that replaces the node in its parent's clauses, if there is one.
    """

    formula: Formula
    positive: bool
    values: dict[int, Term] = field(default_factory=dict)
    children: list[Node] = field(default_factory=list)
    disjunctions: Disjunctions = field(default_factory=list)
    name: Literal | None = None

    def select_conjunct(self, index: int) -> tuple[int, int]:
        """Return the child that disjunction `index` comes from, and its index in that child."""
        child = 0
        while index >= (count := len(self.children[child].disjunctions)):
            child, index = child + 1, index - count
        return child, index

    def select_disjuncts(self, index: int) -> list[int]:
        """Return, for each child, the index of its part of disjunction `index`."""
        indices = []
        for child in reversed(self.children):
            index, remainder = divmod(index, 1 if child.name else len(child.disjunctions))
            indices.append(remainder)
        return indices[::-1]


class ClauseOrigin(NamedTuple):
    """A clause is a disjunction of a root, or of a named node after the negation of its name."""

    node: Node
    disjunction_index: int
    literals: tuple[Literal, ...]


class ClausificationTree(Clausifier):
    """The clausification of a closed formula.

    `nodes` are in preorder. `roots[0]` is the formula's node, and the other roots are the two
    directions of each definition in `names`. `origins` includes the tautologies.
    """

    def __init__(self, formula: Formula) -> None:
        super().__init__(formula)
        self.nodes: list[Node] = []
        self.roots: list[Node] = []
        self._siblings = self.roots
        self._nodes_by_result: dict[int, Node] = {}
        self.run()
        self.origins: dict[Clause, ClauseOrigin] = {}
        for node in (*self.roots, *(node for node in self.nodes if node.name)):
            prefix = (~node.name,) if node.name else ()
            for index, disjunction in enumerate(node.disjunctions):
                literals = tuple(dict.fromkeys(prefix + disjunction))
                self.origins[Clause(literals)] = ClauseOrigin(node, index, literals)

    @override
    def clausify(self, formula: Formula, positive: bool) -> Recursion[Disjunctions]:
        if isinstance(formula, Compound) and formula.connective is Connective.NOT:
            return (yield from super().clausify(formula, positive))
        node, siblings = Node(formula, positive), self._siblings
        self.nodes.append(node)
        siblings.append(node)
        self._siblings = node.children
        node.disjunctions = yield from super().clausify(formula, positive)
        self._siblings = siblings
        self._nodes_by_result[id(node.disjunctions)] = node
        bound = formula.bound if isinstance(formula, Compound) else ()
        node.values = {v: self.values[v] for v in (*get_free_variables(formula), *bound)}
        return node.disjunctions

    @override
    def define_operand(self, part: Formula, operand: Disjunctions) -> Literal:
        name = self._nodes_by_result[id(operand)].name = super().define_operand(part, operand)
        return name
