"""A signature's datatypes as inductive types, with the uninterpreted sorts as parameters."""

from collections.abc import Iterator, Mapping

lazy import networkx

from ilp_tactics.formats.lean.names import NameTable
from ilp_tactics.logic.many_sorted.datatypes import find_base_constructors
from ilp_tactics.logic.many_sorted.sorts import Signature, Sort
from ilp_tactics.logic.terms import Functor


class Datatypes:
    """In the methods, `prefix` precedes each parameter of a type."""

    def __init__(
        self, signature: Signature, sort_parameters: Mapping[Sort, str], names: NameTable
    ) -> None:
        self.signature, self._sort_parameters = signature, sort_parameters
        self._types = {sort: names.create_identifier(sort) for sort in signature.constructors}
        self.constructors = {f: names.create_identifier(f[0]) for f in signature.constructor_sorts}
        self._parameters = {sort: [name] for sort, name in sort_parameters.items()}
        self._groups = self._list_mutual_groups() if self._types else []
        for group in self._groups:
            fields = {*c.arguments for sort in group for c in signature.constructors[sort]}
            parameters = sorted({*self._parameters.get(sort, ()) for sort in fields})
            self._parameters |= dict.fromkeys(group, parameters)

    def format_sort(self, sort: Sort, prefix: str = "") -> str:
        return " ".join([self._types[sort], *(prefix + name for name in self._parameters[sort])])

    def format_constructor(self, functor: Functor, prefix: str = "") -> str:
        sort = self.signature.constructor_sorts[functor]
        constructor = f"{self._types[sort]}.{self.constructors[functor]}"
        parameters = [prefix + name for name in self._parameters[sort]]
        return " ".join([f"@{constructor}", *parameters]) if parameters else constructor

    def iter_declarations(self) -> Iterator[str]:
        """Yield the inductive types, and for each the instance that shows that it has a value."""
        for group in self._groups:
            declarations = "\n".join(map(self._format_inductive, group))
            yield f"mutual\n{declarations}\nend" if group[1:] else declarations
        bases = find_base_constructors(self.signature.datatypes)
        for number, (sort, (symbol, arguments, _)) in enumerate(bases.items(), 1):
            binders = "".join(f" {{{p} : Type}} [Nonempty {p}]" for p in self._parameters[sort])
            value = self.format_constructor((symbol, len(arguments)))
            value += " Classical.ofNonempty" * len(arguments)
            claim = f"Nonempty ({self.format_sort(sort)})"
            yield f"instance Value{number}{binders} : {claim} := ⟨{value}⟩"

    def _format_inductive(self, sort: Sort) -> str:
        binders = "".join(f" ({name} : Type)" for name in self._parameters[sort])
        lines = [f"inductive {self._types[sort]}{binders} : Type where"]
        for symbol, arguments, _ in self.signature.constructors[sort]:
            types = [
                self._sort_parameters.get(s) or self.format_sort(s) for s in (*arguments, sort)
            ]
            lines.append(f"  | {self.constructors[symbol, len(arguments)]} : {' → '.join(types)}")
        return "\n".join(lines)

    def _list_mutual_groups(self) -> list[list[Sort]]:
        """Return the strongly connected components, each after those that its fields need."""
        graph = networkx.DiGraph()
        graph.add_nodes_from(self._types)
        for sort, constructors in self.signature.datatypes:
            fields = [*constructor.arguments for constructor in constructors]
            graph.add_edges_from((field, sort) for field in fields if field in self._types)
        components = networkx.condensation(graph)
        return [
            sorted(components.nodes[c]["members"]) for c in networkx.topological_sort(components)
        ]
