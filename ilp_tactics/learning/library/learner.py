"""The library learner: from proofs over differing axioms to one tactic for each kind of goal.

A contrapositive that several proofs use becomes a clause. The rarer ones are generalized to
schemas, which carry over to axioms never seen. A tactic tries its clauses by success rate: the
fraction of the goals unifying with its head that the clause closed.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace

from ilp_tactics.formats.tptp.parser import parse_literals
from ilp_tactics.learning.explanations import SAMPLES_PER_CLAUSE
from ilp_tactics.learning.library.usage import Contrapositive, Usage
from ilp_tactics.learning.specialize import specialize
from ilp_tactics.logic.clauses import EQUALS, Clause, Key, Rule
from ilp_tactics.logic.text import format_term, unquote_symbol
from ilp_tactics.tactics.programs import NamedTactic, Program, ProgramClause, make_given
from ilp_tactics.tactics.schemas import DEFINED, Form, classify_contrapositive, get_goal_key

MIN_SUPPORT = 2
MIN_SUCCESS_RATE = 0.01


@dataclass(slots=True)
class _UsageCounts:
    """`statement` is the least (text, name) seen, which is independent of the proofs' order."""

    form: Form | None
    fits: int = 0
    uses: int = 0
    proofs: int = 0
    statement: tuple[str, str] | None = None
    samples: list[tuple[str, str]] = field(default_factory=list)

    def add(self, fits: int, uses: int, samples: Iterable[tuple[str, str]]) -> None:
        self.fits, self.uses = self.fits + fits, self.uses + uses
        if uses:
            shortest = sorted({*self.samples, *samples}, key=lambda s: (len(s[1]), s))
            self.samples = shortest[:SAMPLES_PER_CLAUSE]

    @property
    def rate(self) -> float:
        return self.uses / (self.fits + 1)

    @property
    def record(self) -> str:
        return f"closed {self.uses} of the {self.fits} goals that it fitted"


class LibraryLearner:
    """Its memory grows with the number of distinct axioms, not with the number of proofs."""

    def __init__(self) -> None:
        self._counts: dict[Contrapositive, _UsageCounts] = {}

    def add(self, usages: Iterable[Usage]) -> None:
        """Add the result of `collect_usage` for one proof."""
        used = set()
        for contrapositive, form, fits, uses, name, text, goal in usages:
            counts = self._counts.setdefault(contrapositive, _UsageCounts(form))
            if form and counts.form:  # they differ where Skolem terms have other arguments
                counts.form = min(counts.form, form)
            counts.add(fits, uses, [(text, goal)] if goal else [])
            if uses:
                counts.statement = min(counts.statement or (text, name), (text, name))
                used.add(contrapositive)
        for contrapositive in used:
            self._counts[contrapositive].proofs += 1

    def build_library(self) -> Program:
        """Return the library, with tactics ranked by uses. `rank_tactics` can rerank them."""
        entries = [(_build_clause(c), c) for c in self._counts.values() if c.proofs >= MIN_SUPPORT]
        entries += [(clause, c) for clause, c in self._build_schemas() if _should_keep_schema(c)]
        # Equality applies nearly everywhere, so it sorts last regardless of its rate.
        entries.sort(key=lambda e: (e[1].form is None, -e[1].rate, _format_rule(e[0].rule)))
        return rank_tactics(Program(tuple([clause for clause, _ in entries])), {})

    def iter_explanations(self) -> Iterator[tuple[ProgramClause, str, list[Rule]]]:
        """Yield each candidate clause, why it was kept or pruned, and some of its instances."""
        schemas = self._build_schemas()
        kept = {counts.form for _, counts in schemas if _should_keep_schema(counts)}
        for clause, counts in schemas:
            verdict = "kept: this schema" if counts.form in kept else "pruned: this schema only"
            yield clause, f"{verdict} {counts.record}", _list_instances(counts)
        for counts in self._counts.values():
            if counts.proofs >= MIN_SUPPORT:
                reason = f"kept: {counts.proofs} proofs use it; it {counts.record}"
                yield _build_clause(counts), reason, _list_instances(counts)
            elif counts.uses:
                suffix = ", and a schema stands for it" if counts.form in kept else ""
                reason = f"pruned: only one proof uses it{suffix}"
                yield _build_clause(counts), reason, _list_instances(counts)

    def _build_schemas(self) -> list[tuple[ProgramClause, _UsageCounts]]:
        merged: dict[Form, _UsageCounts] = {}
        for counts in self._counts.values():
            if counts.form and counts.proofs < MIN_SUPPORT:
                total = merged.setdefault(counts.form, _UsageCounts(counts.form))
                total.add(counts.fits, counts.uses, counts.samples)
        return [(ProgramClause(f.to_schema(), uses=t.uses), t) for f, t in merged.items() if t.uses]


def rank_tactics(library: Program, saved: Mapping[Key, int]) -> Program:
    """Group the clauses of `library` into named tactics, in descending order of `saved` steps."""
    groups: dict[Key, list[ProgramClause]] = defaultdict(list)
    for clause in library.clauses:
        groups[get_goal_key(clause.rule.head)].append(clause)
    keys = sorted(groups, key=lambda k: (-saved.get(k, 0), -sum(c.uses for c in groups[k]), k))
    names = Counter(map(_make_tactic_name, keys))
    tactics = [
        NamedTactic(name if names[name] == 1 else f"{name}/{key[2]}", key, saved.get(key, 0))
        for key in keys
        for name in [_make_tactic_name(key)]
    ]
    clauses = [clause for key in keys for clause in groups[key]]
    return replace(library, clauses=tuple(clauses), tactics=tuple(tactics))


def _make_tactic_name(key: Key) -> str:
    subject = {EQUALS: "equality", DEFINED: "definition"}.get(key[1]) or unquote_symbol(key[1])
    return f"{'prove' if key[0] else 'refute'}_{subject}"


def _should_keep_schema(schema: _UsageCounts) -> bool:
    return schema.rate >= MIN_SUCCESS_RATE


def _build_clause(counts: _UsageCounts) -> ProgramClause:
    assert counts.statement is not None
    text, name = counts.statement
    axiom = Clause(parse_literals(text))
    body = axiom.get_body(0)
    if counts.form is None and classify_contrapositive(axiom, 0).head == "general":
        # Symmetry, transitivity and substitution would apply again to their own subgoals.
        first = body.pop(min(range(len(body)), key=lambda index: body[index].is_equality))
        body.insert(0, make_given(first))
    return ProgramClause(Rule(axiom.literals[0], body), (name,) if name else (), counts.uses)


def _list_instances(counts: _UsageCounts) -> list[Rule]:
    return [
        specialize(parse_literals(goal)[0], Clause(parse_literals(text)).get_contrapositive(0))
        for text, goal in counts.samples
    ]


def _format_rule(rule: Rule) -> str:
    return format_term(rule.to_term())
