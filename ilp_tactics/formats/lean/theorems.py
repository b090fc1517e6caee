"""The theorems of a Lean proof. Each takes the model `M`, and `A`, which holds the hypotheses.

A clause is the theorem that the complements of its literals, `P0`, `P1`, ..., are contradictory.
"""

from collections.abc import Container, Iterable, Sequence

from ilp_tactics.formats.lean.definitions import MODEL_PREFIX, Definitions
from ilp_tactics.formats.lean.names import quote_text
from ilp_tactics.formats.lean.statement import GenericSort, Hypothesis
from ilp_tactics.formats.lean.syntax import (
    VariableSorts,
    format_application,
    format_by_contradiction,
    format_projection,
    format_variable,
    nest_operands,
)
from ilp_tactics.logic.clauses import Clause, Literal
from ilp_tactics.logic.terms import list_variables

_MAX_INLINE_COMPONENTS = 8


class Theorems:
    def __init__(self, definitions: Definitions) -> None:
        self.definitions, self.statement = definitions, definitions.statement
        self._declarations: list[str] = []
        self._hypotheses: dict[Hypothesis, tuple[str, str]] = {}
        self._contrapositives: dict[tuple[Clause, int], tuple[str, list[int]]] = {}

    def add_theorem(
        self, prefix: str, binders: str, claim: str, proof: str, comment: str = ""
    ) -> str:
        """Declare a theorem, and return its application to the model and the hypotheses."""
        name = self.definitions.names.generate_identifier(prefix)
        self._declarations.append(
            (comment and f"-- {quote_text(comment)}\n")
            + _format_theorem(name, binders, claim, proof)
        )
        return f"{name} M A"

    def add_clause(
        self, literals: Sequence[Literal], sorts: VariableSorts, proof: str, comment: str = ""
    ) -> str:
        """Declare a clause, whose variables are its parameters in order of first occurrence."""
        variables = list_variables(literal.atom for literal in literals)
        premises = [(f"P{index}", ~literal) for index, literal in enumerate(literals)]
        binders = self.format_context(variables, sorts, premises)
        return self.add_theorem("C", binders, "False", proof, comment)

    def cite_contrapositive(self, clause: Clause, head: int, theorem: str) -> tuple[str, list[int]]:
        """Return a contrapositive of `theorem`, which is `clause`, and its explicit variables.

        Lean infers the variables of the head from the goal, which is quicker than reading them.
        """
        if (clause, head) not in self._contrapositives:
            literals, variables = clause.literals, range(clause.variable_count)
            implicit = self.definitions.get_variables(literals[head].atom.args)
            sorts = self.statement.infer_generic_sorts([literal.atom for literal in literals])
            names = [f"P{index}" for index in range(len(literals))]
            body = zip(names[:head] + names[head + 1 :], clause.get_body(head), strict=True)
            binders = self.format_context(variables, sorts, body, implicit)
            refutation = " ".join([theorem, *map(format_variable, variables), *names])
            proof = format_by_contradiction(literals[head], names[head], refutation)
            rule = self.add_theorem(
                "Rule", binders, self.definitions.format_literal(literals[head]), proof
            )
            self._contrapositives[clause, head] = rule, [v for v in variables if v not in implicit]
        return self._contrapositives[clause, head]

    def format_context(
        self,
        variables: Sequence[int],
        sorts: VariableSorts,
        premises: Iterable[tuple[str, Literal]],
        implicit: Container[int] = (),
    ) -> str:
        """Return the binders of `variables`, of their generic sorts, and of named `premises`."""
        generic = dict.fromkeys(sorts[v] for v in variables if isinstance(sorts[v], GenericSort))
        binders = [f" {{{sort} : Type}} [Nonempty {sort}]" for sort in generic]
        for variable in variables:
            binder = (
                f"{format_variable(variable)} : {self.definitions.format_sort(sorts[variable])}"
            )
            binders.append(f" {{{binder}}}" if variable in implicit else f" ({binder})")
        binders += [f" ({name} : {self.definitions.format_literal(x)})" for name, x in premises]
        return "".join(binders)

    def use_hypothesis(self, hypothesis: Hypothesis) -> str:
        """Return a proof of `hypothesis`, as an argument."""
        if hypothesis not in self._hypotheses:
            name = self.definitions.names.generate_identifier("Hyp")
            claim = self.statement.format_hypothesis(hypothesis, self.definitions)
            self._hypotheses[hypothesis] = name, claim
        return f"({self._hypotheses[hypothesis][0]} M A)"

    def list_declarations(self, refutation: str) -> list[str]:
        """Return the model, the definitions, the theorems, and the statement by `refutation`."""
        statement, hypotheses = self.statement, self._hypotheses
        claims = [claim for _, claim in hypotheses.values()] or ["True"]
        conjunctions, conjunction = self._nest_types(claims, "And", "(M : Model) : Prop", "M")
        accessors = [
            _format_theorem(name, "", claim, f"A{format_projection(len(hypotheses), index)}")
            for index, (name, claim) in enumerate(hypotheses.values())
        ]
        symbols = [statement.symbols[symbol] for symbol in self.definitions.used_symbols]
        model = format_application(
            "Model.mk",
            *(f"{name} inferInstance" for name in statement.sort_parameters.values()),
            nest_operands(symbols or ["()"], "({}, {})".format),
        )
        names = [statement.hypotheses.get(hypothesis, "H") for hypothesis in hypotheses]
        proof_term = nest_operands(names or ["True.intro"], "⟨{}, {}⟩".format)
        proof = f"{refutation.split()[0]} {model} {proof_term}"
        return [
            *self._list_model_declarations(),
            *self.definitions.declarations,
            *conjunctions,
            f"def Hypotheses (M : Model) : Prop := {conjunction}",
            *accessors,
            *self._declarations,
            statement.format_theorem(
                f"Logic.by_contra fun H => {proof}" if statement.conjecture else proof
            ),
        ]

    def _list_model_declarations(self) -> list[str]:
        statement, symbols = self.statement, self.definitions.used_symbols
        sorts = list(statement.sort_parameters.values())
        products, product = self._nest_types(
            [statement.format_type(symbol) for symbol in symbols] or ["Unit"],
            "Prod",
            "".join(f"({name} : Type) " for name in sorts) + ": Type",
            " ".join(sorts),
        )
        lines = [
            "structure Model where",
            *(f"  {s} : Type\n  Nonempty{n} : Nonempty {s}" for n, s in enumerate(sorts, 1)),
            f"  Symbols : {product}",
            *(f"attribute [instance] Model.Nonempty{n + 1}" for n in range(len(sorts))),
        ]
        accessors = [
            f"noncomputable def Model.{statement.symbols[symbol]} (M : Model) : "
            f"{statement.format_type(symbol, MODEL_PREFIX)} := "
            f"M.Symbols{format_projection(len(symbols), index)}"
            for index, symbol in enumerate(symbols)
        ]
        return [*products, "\n".join(lines), *accessors]

    def _nest_types(
        self, types: Sequence[str], pair_type: str, signature: str, arguments: str
    ) -> tuple[list[str], str]:
        """Return definitions with `signature`, and the type of a balanced tuple that uses them.

        A structure of n fields would cost Lean more than n² time, and so would a tuple whose
        subtrees had no names.
        """
        declarations = []

        def pair_types(left: tuple[str, int], right: tuple[str, int]) -> tuple[str, int]:
            text, count = f"{pair_type} ({left[0]}) ({right[0]})", left[1] + right[1]
            if count <= _MAX_INLINE_COMPONENTS:
                return text, count
            name = self.definitions.names.generate_identifier("Tuple")
            declarations.append(f"def {name} {signature} := {text}")
            return f"{name} {arguments}", 1

        return declarations, nest_operands([(text, 1) for text in types], pair_types)[0]


def _format_theorem(name: str, binders: str, claim: str, proof: str) -> str:
    return f"theorem {name} (M : Model) (A : Hypotheses M){binders} : {claim} :=\n  {proof}"
