"""Our own trace format, in JSON Lines: a header, the problem, the lemmas, and one line a step."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import lru_cache
from operator import call
from typing import Annotated, Any, Literal, assert_never

import msgspec

from ilp_tactics.errors import InputError
from ilp_tactics.formats.signatures import EncodedSignature, decode_signature, encode_signature
from ilp_tactics.formats.sources import Source
from ilp_tactics.formats.tokens import TokenError
from ilp_tactics.formats.tptp.parser import parse_formula_text, parse_literals, parse_named_formula
from ilp_tactics.formats.tptp.writer import format_formula, format_named_formula
from ilp_tactics.formats.versions import TRACE_VERSION, require_version
from ilp_tactics.logic.clauses import Clause, Role
from ilp_tactics.logic.equality import find_equality_axiom
from ilp_tactics.logic.many_sorted.sorts import Signature
from ilp_tactics.logic.problems import NamedFormula, build_problem
from ilp_tactics.proofs.traces import (
    DerivedClause,
    Extension,
    IntroducedFormula,
    Lemma,
    Premise,
    ProofEntry,
    Reduction,
    Rewrite,
    Start,
    Step,
    Trace,
)

_FORMAT = "ilp-tactics-trace"
_MAX_CACHED_LENGTH = 1000
type _Index = Annotated[int, msgspec.Meta(ge=0)]


class _Version(msgspec.Struct):
    format: str
    version: int


class _Header(_Version, omit_defaults=True):
    problem: str
    digest: str | None = None
    path: str | None = None


class _Line(msgspec.Struct, tag_field="is", tag=lambda name: name[1:].lower(), frozen=True):
    pass


class _Formula(_Line, frozen=True):
    name: str
    role: Literal["axiom", "negated_conjecture", "conjecture"]
    formula: str


class _Clause(_Line, frozen=True):
    id: _Index
    name: str
    role: Role
    literals: str


class _Introduction(_Line, frozen=True):
    name: str
    formula: str


class _Derivation(_Line, frozen=True):
    id: _Index
    name: str
    literals: str


class _Refutation(_Line, frozen=True):
    pass


class _Start(_Line, frozen=True):
    clause: _Index


class _Extension(_Line, frozen=True):
    clause: _Index
    literal: _Index


class _Rewrite(_Line, frozen=True):
    clause: _Index
    literal: _Index
    backward: bool
    position: tuple[_Index, ...]


class _Reduction(_Line, frozen=True):
    step: _Index


class _Lemma(_Line, frozen=True):
    step: _Index


class _Premise(_Line, frozen=True):
    index: _Index


_StepLine = _Start | _Extension | _Rewrite | _Reduction | _Lemma | _Premise
_Declaration = EncodedSignature | _Formula | _Clause | _Introduction | _Derivation | _Refutation
_decoder: msgspec.json.Decoder[Any] = msgspec.json.Decoder(_Declaration | _StepLine)


def format_trace(trace: Trace) -> bytes:
    return msgspec.json.Encoder().encode_lines(_iter_lines(trace))


def format_lemmas(lemmas: Sequence[DerivedClause]) -> bytes:
    """Format `lemmas` as a trace without a refutation. A clause may be derived more than once."""
    ids: dict[Clause, int] = {}
    lines: list[msgspec.Struct] = [_Header(_FORMAT, TRACE_VERSION, "lemmas")]
    for lemma in lemmas:
        for parent in lemma.parents:
            if parent not in ids:
                ids[parent] = len(lines)
                lines.append(_Clause(len(lines), parent.name, parent.role, parent.format()))
        derivation = _Derivation(len(lines), lemma.name, lemma.clause.format())
        lines += [derivation, *_encode_steps(lemma, ids)]
        ids[lemma.clause] = derivation.id
    return msgspec.json.Encoder().encode_lines([*lines, _Refutation()])


def _iter_lines(trace: Trace) -> Iterator[msgspec.Struct]:
    name, path = _escape_surrogates(trace.name), trace.get_problem_path()
    yield _Header(_FORMAT, TRACE_VERSION, name, trace.digest, path and _escape_surrogates(path))
    inputs = trace.clauses + trace.unused
    if problem := trace.statement:
        yield from [encode_signature(problem.signature)] if problem.signature else []
        for stated in problem.formulas:
            yield _Formula(stated.name, stated.role, format_named_formula(stated))  # type: ignore[arg-type]
        inputs += () if problem.formulas else problem.goals + problem.axioms
    ids: dict[Clause, int] = {}
    yield from _declare_clauses(inputs, ids)
    for entry in trace.entries:
        if isinstance(entry, IntroducedFormula):
            yield _Introduction(entry.name, format_formula(entry.formula))
            yield from _declare_clauses(entry.clauses, ids)
        elif entry is trace.entries[-1]:
            yield from [_Refutation()] if trace.lemmas else []
            yield from _encode_steps(entry, ids)
        elif entry.clause not in ids:
            yield _Derivation(len(ids), entry.name, entry.clause.format())
            yield from _encode_steps(entry, ids)
            ids[entry.clause] = len(ids)


def _escape_surrogates(path: str) -> str:
    return path.encode(errors="backslashreplace").decode()


def _declare_clauses(clauses: tuple[Clause, ...], ids: dict[Clause, int]) -> Iterator[_Clause]:
    for clause in clauses:
        if clause not in ids:
            ids[clause] = len(ids)
            yield _Clause(ids[clause], clause.name, clause.role, clause.format())


def _encode_steps(lemma: DerivedClause, ids: dict[Clause, int]) -> Iterator[_StepLine]:
    encoded = {id(step): _encode_step(step, ids) for step in lemma.distinct_steps}
    return map(encoded.__getitem__, map(id, lemma.steps))


def _encode_step(step: Step, ids: dict[Clause, int]) -> _StepLine:
    match step:
        case Start(clause):
            return _Start(ids[clause])
        case Extension(clause, literal):
            return _Extension(ids[clause], literal)
        case Rewrite(clause, literal, backward, position):
            return _Rewrite(ids[clause], literal, backward, position)
        case Reduction(number):
            return _Reduction(number)
        case Lemma(number):
            return _Lemma(number)
        case Premise(index):
            return _Premise(index)
    assert_never(step)


def read_jsonl(source: Source) -> list[Trace]:
    header: _Header | None = None
    reader = _Reader()
    known_steps: dict[str, Step] = {}
    for number, text in enumerate(source.text.split("\n"), 1):
        try:
            if text in known_steps:
                reader.steps.append(known_steps[text])
            elif not text.strip() or text.lstrip().startswith(("%", "#", "//")):
                continue
            elif header is None:
                header = _decode_header(text)
            elif isinstance(line := _decoder.decode(text), _StepLine):
                reader.steps.append(known_steps.setdefault(text, reader.decode_step(line)))
            else:
                reader.declare(line)
        except (msgspec.DecodeError, RecursionError) as error:
            raise InputError(f"not a line of a trace: {error}", source.path, number) from None
        except (TokenError, InputError) as error:
            raise InputError(error.cause, source.path, number) from None
        except KeyError as error:
            raise InputError(f"clause {error} is not declared above", source.path, number) from None
    header = header or _Header(_FORMAT, TRACE_VERSION, "")
    trace = reader.build_trace(header.problem or source.path)
    return [replace(trace, digest=header.digest, problem_path=header.path)]


def _decode_header(text: str) -> _Header:
    stamp = msgspec.json.decode(text, type=_Version)
    if stamp.format != _FORMAT:
        raise InputError(f"the format is {stamp.format!r}, not {_FORMAT!r}")
    require_version("trace", stamp.version, TRACE_VERSION)
    return msgspec.json.decode(text, type=_Header)


def _parse_clause(name: str, role: Role, text: str) -> Clause:
    return Clause(parse_literals(text), name, role)


def _parse_cached[R: str, T](parse: Callable[[str, R, str], T], name: str, role: R, text: str) -> T:
    """The traces of one theory repeat its axioms and lemmas, so short lines are parsed once."""
    return (_call_cached if len(text) <= _MAX_CACHED_LENGTH else call)(parse, name, role, text)


_call_cached: Callable[..., Any] = lru_cache(maxsize=4096)(call)


class _Reader:
    """`steps` belong to the `derivation` line above them, or else to the refutation."""

    def __init__(self) -> None:
        self.steps: list[Step] = []
        self._formulas: list[NamedFormula] = []
        self._signature: Signature | None = None
        self._clauses: dict[int, Clause] = {}
        self._long_clauses: dict[str, Clause] = {}  # formatting is cheaper than parsing again
        self._lemmas: list[ProofEntry] = []
        self._derivation: _Derivation | None = None

    def declare(self, line: _Declaration) -> None:
        if isinstance(line, EncodedSignature):
            if self._signature:
                raise InputError("the trace has a second signature")
            self._signature = decode_signature(line)
        elif isinstance(line, _Formula):
            self._formulas.append(
                _parse_cached(parse_named_formula, line.name, line.role, line.formula)
            )
            if len(line.formula) > _MAX_CACHED_LENGTH:
                self._long_clauses |= {c.format(): c for c in self._formulas[-1].clauses}
        elif isinstance(line, _Clause):
            clause = self._add_clause(line, line.role)
            if clause.role is Role.EQUALITY and find_equality_axiom(clause) is None:
                raise InputError(
                    f"clause {line.id} has the role equality but is no axiom of equality"
                )
        else:
            self._finish_derivation()
            if self.steps:
                raise InputError("the steps of the refutation must come last")
            if isinstance(line, _Introduction):
                self._lemmas.append(IntroducedFormula(parse_formula_text(line.formula), line.name))
            self._derivation = line if isinstance(line, _Derivation) else None

    def decode_step(self, line: _StepLine) -> Step:
        match line:
            case _Start(clause):
                return Start(self._clauses[clause])
            case _Extension(clause, literal):
                return Extension(self._clauses[clause], literal)
            case _Rewrite(clause, literal, backward, position):
                return Rewrite(self._clauses[clause], literal, backward, position)
            case _Reduction(step):
                return Reduction(step)
            case _Lemma(step):
                return Lemma(step)
            case _Premise(index):
                return Premise(index)
        assert_never(line)

    def build_trace(self, name: str) -> Trace:
        steps = () if self._derivation else tuple(self.steps)
        statement = build_problem(name, self._formulas, self._signature) if self._formulas else None
        trace = Trace(name, steps, lemmas=tuple(self._lemmas), statement=statement)
        known = {*trace.clauses, *(*lemma.clauses for lemma in trace.lemmas)}
        unused = tuple(clause for clause in self._clauses.values() if clause not in known)
        return replace(trace, unused=unused) if unused else trace

    def _add_clause(self, line: _Clause | _Derivation, role: Role) -> Clause:
        if line.id in self._clauses:
            raise InputError(f"clause {line.id} is declared twice")
        if known := self._long_clauses.get(line.literals):
            self._clauses[line.id] = Clause(known.literals, line.name, role)
        else:
            self._clauses[line.id] = _parse_cached(_parse_clause, line.name, role, line.literals)
        return self._clauses[line.id]

    def _finish_derivation(self) -> None:
        """Declare the lemma only now, so that its own steps cannot refer to it."""
        if self._derivation:
            clause = self._add_clause(self._derivation, Role.AXIOM)
            self._lemmas.append(DerivedClause(clause, tuple(self.steps)))
            self.steps = []
