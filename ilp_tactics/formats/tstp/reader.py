"""TSTP derivations as traces. Reconstruction is untrusted search: the kernel verifies its result.

A clause that the prover got from a formula is derived from our clauses of that formula, with the
prover's Skolem symbols replaced by ours. Only where that fails is the formula itself proved, under
a name. Each later clause of the derivation is one lemma.
"""

import hashlib
from collections import defaultdict
from collections.abc import Container, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import combinations

from ilp_tactics.errors import InvalidProofError
from ilp_tactics.formats.sources import Source
from ilp_tactics.formats.tstp.axioms import define_function, derive_inequation, derive_tautology
from ilp_tactics.formats.tstp.definitions import Expansion, NameSupply
from ilp_tactics.formats.tstp.formula_steps import (
    Line,
    check_formula_steps,
    list_premises,
)
from ilp_tactics.formats.tstp.inferences import derive_from_ground_instances, reconstruct_chain
from ilp_tactics.formats.tstp.interpretations import (
    Interpretation,
    find_lossy_functors,
    interpret_formula,
    interpret_literals,
)
from ilp_tactics.formats.tstp.limits import WorkLimit
from ilp_tactics.formats.tstp.normal_forms import convert_to_nnf
from ilp_tactics.formats.tstp.parser import Node, Origin, parse_derivations
from ilp_tactics.formats.tstp.subsumption import (
    ClauseIndex,
    Matcher,
    subsume_all,
)
from ilp_tactics.limits import check_time, disable_gc
from ilp_tactics.logic.clauses import Clause, Literal, Role
from ilp_tactics.logic.equality import make_equality_axioms
from ilp_tactics.logic.problems import CONJECTURE, NamedFormula, Problem, build_problem
from ilp_tactics.logic.terms import App, Functor, get_functor
from ilp_tactics.proofs.traces import (
    EMPTY_CLAUSE,
    DerivedClause,
    IntroducedFormula,
    ProofEntry,
    Start,
    Trace,
)
from ilp_tactics.tactics.proof_builder import select_used_lemmas

_MAX_DISTINCT_OBJECTS = 16


def read_tstp(
    source: Source, problem: Problem | None = None, symbols: Interpretation | None = None
) -> list[Trace]:
    """Return a trace for each refutation in a log, or raise `InvalidProofError`.

    It refutes `problem`, or else the input formulas that the refutation states. `symbols` gives
    the meaning of symbols that were renamed for the prover.
    """
    digest = hashlib.blake2b(source.text.encode(errors="replace"), digest_size=8).hexdigest()
    traces = []
    with disable_gc():
        for nodes in parse_derivations(source):
            statement = problem or _build_statement(source.path, nodes)
            importer = _Importer(statement, NameSupply(digest), symbols or {})
            traces.append(importer.build_trace(source.path, check_formula_steps(nodes)))
    return traces


def _build_statement(name: str, nodes: Iterable[Node]) -> Problem:
    formulas = []
    for node in nodes:
        if node.origin is Origin.INPUT:
            role = Role.GOAL if node.role == Role.GOAL else Role.AXIOM
            formulas.append(
                NamedFormula(
                    node.input_name, CONJECTURE if node.is_conjecture else role, node.formula
                )
            )
    return build_problem(name, formulas)


class _Importer:
    def __init__(self, problem: Problem, names: NameSupply, symbols: Interpretation) -> None:
        self._problem, self._names = problem, names
        self._interpretation = dict(symbols)
        self._lossy_functors: set[Functor] = set()
        self._lemmas: list[ProofEntry] = []
        self._known = {clause: clause for clause in (*problem.goals, *problem.axioms)}
        self._clauses: dict[Line, Clause] = {}
        self._definitions: dict[Functor, list[IntroducedFormula]] = {}
        self._predicates: dict[Functor, Line] = {}
        self._ranks: dict[Line, int] = {}
        self._roots: dict[Line, dict[Line, None]] = {}
        self._indexes: dict[tuple[Line, ...], ClauseIndex] = {}
        self._by_name: dict[str, list[Clause]] = defaultdict(list)
        for clause in self._known:
            self._by_name[clause.name].append(clause)

    def build_trace(self, name: str, lines: Sequence[Line]) -> Trace:
        if not any(line.clause == EMPTY_CLAUSE for line in lines):
            raise InvalidProofError("the derivation does not reach $false")
        self._predicates |= {get_functor(x.defined): x for x in lines if x.defined and x.meaning}
        self._ranks |= {line: rank for rank, line in enumerate(lines)}
        self._name_defined_symbols(lines)
        for base, leaves in self._group_skolemized_clauses(lines).items():
            self._derive_skolemized_clauses(base, leaves)
        self._lossy_functors = find_lossy_functors(self._interpretation)
        for line in lines:
            check_time()
            if line.clause and line not in self._clauses:
                with line.limit_work() as limit:
                    self._clauses[line] = self._derive_clause(line, limit)
        refutation = next((x for x in self._lemmas if x.clauses == (EMPTY_CLAUSE,)), None)
        is_derived = isinstance(refutation, DerivedClause)
        steps = refutation.steps if is_derived else [Start(self._known[EMPTY_CLAUSE])]  # type: ignore[union-attr]
        return replace(select_used_lemmas(name, steps, self._lemmas), statement=self._problem)

    def _name_defined_symbols(self, lines: Sequence[Line]) -> None:
        for line in lines:
            if line.defined:
                functor = get_functor(line.defined)
                kind = "def" if line.meaning else "sk"
                self._interpretation[functor] = self._names.make_atom(range(functor[1]), kind)

    def _group_skolemized_clauses(self, lines: Sequence[Line]) -> dict[Line, list[Line]]:
        """Map each formula that is Skolemized to its clauses, and record the roots of each line."""
        bases: dict[Line, Line | None] = {}
        groups: dict[Line, list[Line]] = defaultdict(list)
        for line in lines:
            premises = list_premises(line)
            self._roots[line] = {**self._roots[p] for p in premises} if premises else {line: None}
            bases[line] = None
            if premises and not line.is_clause_step:
                bases[line] = bases[premises[0]] or (premises[0] if line.new_functors else None)
            if (base := bases[line]) and line.clause:
                groups[base].append(line)
        return groups

    def _derive_skolemized_clauses(self, base: Line, leaves: list[Line]) -> None:
        targets = [self._interpret_clause(leaf).literals for leaf in leaves]
        unknown = {*leaf.functors for leaf in leaves} - base.functors - self._interpretation.keys()
        with leaves[0].limit_work() as limit:
            for index in self._iter_clause_forms(base, limit):
                if solved := subsume_all(targets, index, unknown, limit):
                    break
            else:
                raise self._make_input_error(leaves[0])
            self._interpretation |= solved[1]
            for leaf, found in zip(leaves, solved[0], strict=True):
                lemma = DerivedClause(self._interpret_clause(leaf), found.steps)
                self._clauses[leaf] = self._add_lemmas([lemma], limit)

    def _iter_clause_forms(self, base: Line, limit: WorkLimit) -> Iterator[ClauseIndex]:
        """Yield sets of derived clauses, each a clausal form of `base` or of what it came from."""
        for premises in self._iter_root_indexes(base):
            yield premises
            for miniscope in (False, True):
                nnf = convert_to_nnf(
                    interpret_formula(base.formula, self._interpretation), miniscope
                )
                name = Literal(True, self._names.make_atom(()))
                own = self._names.define_atom(name.atom, nnf, base.node.name)
                definitions = [*self._collect_definitions(base), *own]
                expansion = Expansion([name], definitions, limit)
                if lemmas := expansion.derive_target(premises, base.node.name):
                    self._lemmas += own
                    proved = self._add_lemmas(lemmas, limit)
                    yield ClauseIndex([proved, *(*definition.clauses for definition in own)])

    def _derive_clause(self, line: Line, limit: WorkLimit) -> Clause:
        clause = self._interpret_clause(line)
        if line.defined and not line.meaning:
            symbol = self._interpretation[get_functor(line.defined)].symbol
            self._lemmas += define_function(clause, symbol)
            return self._known.setdefault(clause, clause)
        lemmas: list[DerivedClause] | None
        if not line.parents and (lemmas := derive_tautology(clause)):
            return self._add_lemmas(lemmas, limit)
        are_clauses = line.parents and all(parent.clause for parent in line.parents)
        if are_clauses and (lemmas := self._reconstruct_step(line, clause, limit)):
            return self._add_lemmas(lemmas, limit)
        if line.is_clause_step:
            indexes: Iterable[ClauseIndex] = [
                ClauseIndex(self._clauses[premise] for premise in list_premises(line))
            ]
            definitions = [*self._define_predicate(p) for p in line.parents if p.meaning]
        else:
            indexes = self._iter_root_indexes(line)
            definitions = self._collect_definitions(line)
        for index in indexes:
            if found := next(Matcher(clause.literals, limit).iter_subsumptions(index), None):
                return self._add_lemmas([DerivedClause(clause, found.steps)], limit)
            expansion = Expansion(clause.literals, definitions, limit)
            if definitions and (lemmas := expansion.derive_target(index, clause.name)):
                return self._add_lemmas(lemmas, limit)
            if lemmas := derive_from_ground_instances(clause, index.clauses, limit):
                return self._add_lemmas(lemmas, limit)
        raise line.make_error() if line.is_clause_step else self._make_input_error(line)

    def _reconstruct_step(
        self, line: Line, clause: Clause, limit: WorkLimit
    ) -> list[DerivedClause] | None:
        parents = {parent.node.name: parent for parent in line.parents}
        chain = [parents.get(name or "") for name in line.node.inference]
        inequations = self._derive_inequations(line, limit)
        stated = [*(parent.clause if parent else None for parent in chain), *inequations]
        # The interpretation could hide an error, such as one in an argument that it drops.
        if any(not self._lossy_functors.isdisjoint(x.functors) for x in (line, *line.parents)):
            assert line.clause
            if not reconstruct_chain(line.clause, stated, limit):
                return None
        return reconstruct_chain(
            clause, [*(self._clauses[p] if p else None for p in chain), *inequations], limit
        )

    def _derive_inequations(self, line: Line, limit: WorkLimit) -> list[Clause]:
        """Return lemmas that the distinct objects of a step differ, which provers take as given."""
        functors = {*parent.functors for parent in line.parents}
        objects = sorted(symbol for symbol, _ in functors if symbol[0] == '"')
        pairs = combinations(objects, 2) if len(objects) <= _MAX_DISTINCT_OBJECTS else ()
        lemmas = [derive_inequation(App(a), App(b), self._problem.matrix) for a, b in pairs]
        return [self._add_lemmas([lemma], limit) for lemma in lemmas if lemma]

    def _iter_root_indexes(self, line: Line) -> Iterator[ClauseIndex]:
        """Yield the clauses of the roots of `line`, then those of the whole problem."""
        roots = tuple(self._roots[line])
        if roots not in self._indexes:
            self._indexes[roots] = ClauseIndex([*self._list_root_clauses(root) for root in roots])
        yield self._indexes[roots]
        if all(root.node.origin is Origin.INPUT for root in roots):
            yield self._problem_index

    def _list_root_clauses(self, root: Line) -> Sequence[Clause]:
        if root.meaning:
            return [*definition.clauses for definition in self._define_predicate(root)]
        if root.node.origin is not Origin.INPUT:
            return make_equality_axioms([Literal(True, atom) for atom in self._list_atoms(root)])
        if root.node.is_conjecture:
            return self._problem.goals
        return self._by_name[root.node.input_name]

    def _list_atoms(self, line: Line) -> list[App]:
        literals = [Literal(True, atom) for atom in line.atoms]
        return [literal.atom for literal in interpret_literals(literals, self._interpretation)]

    @cached_property
    def _problem_index(self) -> ClauseIndex:
        return ClauseIndex(self._problem.matrix)

    def _collect_definitions(self, line: Line) -> list[IntroducedFormula]:
        """Return the definitions of the predicates that were folded into `line` since its roots."""
        unfolded = {*root.functors for root in self._roots[line]}
        return [*self._define_predicate(used) for used in self._list_definitions(line, unfolded)]

    def _list_definitions(self, line: Line, excluded: Container[Functor]) -> list[Line]:
        """Return the definitions on which `line` depends, in the order of the derivation."""
        found: set[Functor] = set()
        pending = [line]
        while pending:
            for functor in pending.pop().functors:
                if functor in self._predicates and not (functor in found or functor in excluded):
                    found.add(functor)
                    pending.append(self._predicates[functor])
        return sorted(map(self._predicates.__getitem__, found), key=self._ranks.__getitem__)

    def _define_predicate(self, line: Line) -> list[IntroducedFormula]:
        """Return the entries that define the predicate of `line`, introduced on first use."""
        for used in self._list_definitions(line, self._definitions):
            assert used.defined and used.meaning
            (head,) = interpret_literals([Literal(True, used.defined)], self._interpretation)
            meaning = convert_to_nnf(interpret_formula(used.meaning, self._interpretation))
            entries = self._names.define_atom(head.atom, meaning, used.node.name)
            self._definitions[get_functor(used.defined)] = entries
            self._lemmas += entries
        assert line.defined
        return self._definitions[get_functor(line.defined)]

    def _interpret_clause(self, line: Line) -> Clause:
        assert line.clause
        if self._interpretation.keys().isdisjoint(line.functors):
            return line.clause
        return Clause(
            interpret_literals(line.clause.literals, self._interpretation), line.node.name
        )

    def _add_lemmas(self, lemmas: Sequence[DerivedClause], limit: WorkLimit) -> Clause:
        """Return the last clause, or its one parent if that is the same but for literal order."""
        last = lemmas[-1]
        if len(lemmas) == 1 and _is_restatement(last, limit):
            return last.parents[0]
        for lemma in lemmas:
            if lemma.clause not in self._known:
                self._known[lemma.clause] = lemma.clause
                self._lemmas.append(lemma)
        return self._known[last.clause]

    def _make_input_error(self, line: Line) -> InvalidProofError:
        roots = list(self._roots[line])
        if any(root.node.origin is Origin.INPUT for root in roots):
            premises = f"the formulas of {self._problem.name}"
        else:
            premises = ", ".join(root.node.name for root in roots if root is not line)
        premises = premises or "the axioms of equality"
        return InvalidProofError(f"{line.node.name} cannot be derived from {premises}")


def _is_restatement(lemma: DerivedClause, limit: WorkLimit) -> bool:
    start, *others = lemma.parents
    return (
        len(start.literals) == len(lemma.clause.literals) > 0
        and all(other.role is Role.EQUALITY for other in others)
        and any(Matcher(start.literals, limit).iter_matches(lemma.clause.literals, {}))
        and any(Matcher(lemma.clause.literals, limit).iter_matches(start.literals, {}))
    )
