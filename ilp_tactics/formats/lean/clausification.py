"""The clauses of a formula as Lean theorems, derived along the clausifier's own traversal.

A Skolem symbol is defined by Hilbert's choice, and the name of a subformula as that subformula.
"""

from collections.abc import Mapping, Sequence

from ilp_tactics.formats.lean.syntax import (
    VariableSorts,
    compute_operand_path,
    format_application,
    format_contradiction,
    format_projection,
    format_variable,
    get_condition,
    nest_operands,
)
from ilp_tactics.formats.lean.theorems import Theorems
from ilp_tactics.logic.clauses import Clause, Literal
from ilp_tactics.logic.clausification_tree import ClausificationTree, Node
from ilp_tactics.logic.formulas import Compound, Connective, Formula, strip_quantifiers
from ilp_tactics.logic.many_sorted.sorts import PREDICATE
from ilp_tactics.logic.recursion import Recursion, run_recursion
from ilp_tactics.logic.terms import App, Term, list_variables

# For a polarity of `A <=> B` and a conjunct of its expansion, the negations of `A` and of `B`.
_EQUIVALENCE_NEGATIONS = {True: [(1, 0), (0, 1)], False: [(1, 1), (0, 0)]}


class Clausification:
    """Defines the symbols that clausifying `formula` creates. `proof` proves `formula`."""

    def __init__(self, theorems: Theorems, formula: Formula, proof: str) -> None:
        self._theorems, self._printer = theorems, theorems.definitions
        self._tree = tree = ClausificationTree(formula)
        self._sorts = theorems.statement.infer_sorts(formula)
        self._root_proofs = {
            tree.roots[0]: _remove_double_negations(proof, _count_negations(formula))
        }
        self._skolem_theorems: dict[Node, str] = {}
        self._premises: dict[Literal, str] = {}
        self._variables: set[int] = set()
        for named, name in tree.names.items():
            meaning = self._printer.format_formula(named, self._sorts)
            self._printer.define_symbol(name.atom, PREDICATE, meaning, self._sorts)
        for node in tree.nodes:
            if node.name:
                meaning = self._printer.format_formula(
                    node.formula, self._sorts, _get_free_values(node)
                )
                meaning = meaning if node.positive else f"¬({meaning})"
                self._printer.define_symbol(node.name.atom, PREDICATE, meaning, self._sorts)
            if isinstance(formula := node.formula, Compound) and _is_skolemized(node):
                self._skolem_theorems[node] = skolemize_quantifier(
                    theorems, formula, node.values, self._sorts
                )

    def prove_clause(self, clause: Clause) -> str:
        """Declare `clause`, which is one of the formula's, and return its theorem."""
        node, index, origin = self._tree.origins[Clause(dict.fromkeys(clause.literals))]
        parameters = list_variables(literal.atom for literal in origin)
        literals = [literal.substitute(parameters) for literal in clause.literals]
        self._premises = {literal: f"P{number}" for number, literal in enumerate(literals)}
        self._variables = set()
        source = self._premises[~node.name] if node.name else self._prove_root(node)
        proof = run_recursion(self._refute_node(node, index, source))
        values = self._printer.format_arbitrary_values(self._variables - {*parameters}, self._sorts)
        return self._theorems.add_clause(literals, self._sorts, values + proof, clause.name)

    def _prove_root(self, root: Node) -> str:
        """A root after the first is `~name | F` or `name | ~F`, and `name` is defined as `F`."""
        if root not in self._root_proofs:
            variables, body = strip_quantifiers(root.formula, Connective.FORALL)
            assert isinstance(body, Compound)
            proof = "fun _ => " * len(variables)
            proof += "fun H => H" if get_condition(body) else "Classical.em _"
            claim = self._printer.format_formula(root.formula, self._sorts)
            self._root_proofs[root] = f"({self._theorems.add_theorem('Name', '', claim, proof)})"
        return self._root_proofs[root]

    def _refute_node(self, node: Node, index: int, proof: str) -> Recursion[str]:
        """Derive `False` from the premises against disjunction `index`, and `proof` of `node`."""
        formula, positive = node.formula, node.positive
        if isinstance(formula, Literal):
            (literal,) = node.disjunctions[0]
            return format_contradiction(literal, proof, self._premises[literal])
        if formula.connective is Connective.IFF:
            (expansion,) = node.children
            branch, index = expansion.select_conjunct(index)
            proof = f"(Logic.{'not_' * (not positive)}iff_{branch + 1} {proof})"
            disjunction = expansion.children[branch]
            negations = [
                # A part that is replaced by a name has its negations inside that name.
                extra + (0 if part in self._tree.names else _count_negations(part))
                for extra, part in zip(
                    _EQUIVALENCE_NEGATIONS[positive][branch], formula.parts, strict=True
                )
            ]
            return (yield from self._refute_disjunction(disjunction, index, proof, negations))
        negations = [(not positive) + _count_negations(part) for part in formula.parts]
        if get_condition(formula):
            proof = f"(Logic.{'not_' * (not positive)}imp {proof})"
        branch = 0
        if formula.bound:
            proof = self._instantiate_quantifier(node, formula, proof)
        elif (formula.connective is Connective.AND) != positive:
            return (yield from self._refute_disjunction(node, index, proof, negations))
        else:
            branch, index = node.select_conjunct(index)
            if positive:
                proof += format_projection(len(formula.parts), branch)
            else:
                for side in compute_operand_path(len(formula.parts), branch):
                    proof = f"(Logic.not_or_{side} {proof})"
        proof = _remove_double_negations(proof, negations[branch])
        refutation: str = yield self._refute_node(node.children[branch], index, proof)
        return refutation

    def _refute_disjunction(
        self, node: Node, index: int, proof: str, negations: Sequence[int]
    ) -> Recursion[str]:
        if not node.children:
            return proof if node.positive else f"{proof} True.intro"
        cases = []
        for child, part, count in zip(
            node.children, node.select_disjuncts(index), negations, strict=True
        ):
            case = _remove_double_negations("H", count)
            if child.name:
                cases.append(f"{self._premises[child.name]} {case}")
            else:
                cases.append((yield self._refute_node(child, part, case)))
        return format_case_split(proof, cases, node.positive)

    def _instantiate_quantifier(self, node: Node, formula: Compound, proof: str) -> str:
        variables = list_variables(node.values.values())
        self._variables.update(variables)
        if node in self._skolem_theorems:
            return format_application(self._skolem_theorems[node], proof)
        if node.positive:
            return format_application(proof, *map(format_variable, formula.bound))
        for variable in formula.bound:
            proof = f"(Logic.not_exists {proof} {format_variable(variable)})"
        return proof


def skolemize_quantifier(
    theorems: Theorems, formula: Compound, values: Mapping[int, Term], sorts: VariableSorts
) -> str:
    """Define the Skolem terms that `values` has for the variables that `formula` binds.

    Return a proof that the body holds of them if `formula` does, where it is existential, or that
    the body fails of them if `formula` does, where it is universal.
    """
    printer, (body,) = theorems.definitions, formula.parts
    is_existential = formula.connective is Connective.EXISTS
    choice = "Logic.witness" if is_existential else "Logic.counterexample"
    known = {variable: values[variable] for variable in formula.free}
    claims = [printer.format_formula(formula, sorts, known)]
    proof = "H"
    for count, variable in enumerate(formula.bound, 1):
        later = formula.bound[count:]
        rest = Compound(formula.connective, [body], later) if later else body
        binder = printer.format_binders([variable], sorts)
        predicate = f"(fun{binder} => {printer.format_formula(rest, sorts, known)})"
        term = values[variable]
        assert isinstance(term, App)
        unbound = printer.get_variables(known.values()).difference(term.args)
        meaning = f"{printer.format_arbitrary_values(unbound, sorts)}{choice} {predicate}"
        printer.define_symbol(term, sorts[variable], meaning, sorts)
        known[variable] = term
        proof = f"({choice}_spec {predicate} {proof})"
    claims.append(printer.format_formula(body, sorts, known))
    premise, conclusion = claims if is_existential else [f"¬({claim})" for claim in claims]
    variables = sorted(printer.get_variables(known.values()))
    binders = f"{printer.format_binders(variables, sorts)} (H : {premise})"
    name = theorems.add_theorem("Choice", binders, conclusion, proof)
    return " ".join([name, *map(format_variable, variables)])


def format_case_split(proof: str, cases: Sequence[str], positive: bool = True) -> str:
    """Return a proof of `False` from `proof` of a disjunction, or else of a negated conjunction.

    Each of `cases` derives `False` from `H`: a disjunct, or the negation of a conjunct.
    """
    rule = "Or.elim" if positive else "Logic.not_and_elim"
    split = nest_operands(cases, f"{rule} H (fun H => {{}}) (fun H => {{}})".format)
    return split if proof == "H" else f"have H := {proof}; {split}"


def _is_skolemized(node: Node) -> bool:
    formula = node.formula
    assert isinstance(formula, Compound)
    return bool(formula.bound) and (formula.connective is Connective.EXISTS) == node.positive


def _get_free_values(node: Node) -> dict[int, Term]:
    assert isinstance(node.formula, Compound)
    return {variable: node.values[variable] for variable in node.formula.free}


def _count_negations(formula: Formula) -> int:
    count = 0
    while isinstance(formula, Compound) and formula.connective is Connective.NOT:
        formula, count = formula.parts[0], count + 1
    return count + (isinstance(formula, Literal) and not formula.positive)


def _remove_double_negations(proof: str, negation_count: int) -> str:
    pair_count = negation_count // 2
    return "(Logic.by_contra " * pair_count + proof + ")" * pair_count
