"""Reader for plCoP's trace files: goals and contrapositives, in depth-first order.

Reductions and lemmas carry no data there. We take the choices under which every later goal comes
out as the file records it.
"""

from collections.abc import Iterator
from dataclasses import dataclass

from ilp_tactics.errors import InputError, InvalidProofError
from ilp_tactics.formats.leancop.terms import OPERATORS, compute_file_digest, convert_skolem_terms
from ilp_tactics.formats.prolog.parser import (
    get_list_items,
    list_conjuncts,
    parse_natural,
    read_terms,
)
from ilp_tactics.formats.sources import Source
from ilp_tactics.logic.clauses import EQUALS, Clause, Literal, Role, Rule
from ilp_tactics.logic.equality import find_equality_axiom
from ilp_tactics.logic.terms import App, Functor, Term, get_functor, list_functors
from ilp_tactics.logic.unification import unify_terms
from ilp_tactics.proofs.replay import Replay
from ilp_tactics.proofs.traces import (
    Action,
    Extension,
    Lemma,
    Reduction,
    Rewrite,
    Start,
    Step,
    Trace,
)

_MARK = App("hashMark")
_MAX_REPLAYS = 200


@dataclass(frozen=True, slots=True)
class _Record:
    """`action` is the class alone where the file gives no more."""

    action: Action | type[Reduction] | type[Lemma]
    goal: Literal | None = None
    marks: tuple[bool, ...] = ()  # which of the goals that it opens are the start mark


def read_plcop(source: Source) -> list[Trace]:
    statements = list(read_terms(source, OPERATORS))
    neg_arguments = _find_neg_arguments([term for term, _ in statements])
    translator = _Translator(compute_file_digest(source), neg_arguments)
    terms = iter(statements)
    proofs: list[list[_Record]] = []
    for term, offset in terms:
        try:
            if term is App("init"):
                proofs.append([])
            elif proofs:
                proofs[-1].append(translator.record(term, (term for term, _ in terms)))
            else:
                raise InputError("a plCoP trace starts with 'init.'")
        except InputError as error:
            raise (error if error.path else source.make_error(error.cause, offset)) from None
    return [
        Trace(source.path, _rebuild_actions(_drop_start_marks(records)))
        for records in proofs
        if records
    ]


def _strip_neg(term: Term) -> Term | None:
    """Return `T` if `term` is `neg(T)`."""
    return term.args[0] if isinstance(term, App) and get_functor(term) == ("neg", 1) else None


def _split_rule(term: Term) -> list[Term]:
    if isinstance(term, App) and term.symbol == ":-":
        return [term.args[0], *list_conjuncts(term.args[1])]
    return [term]


def _find_neg_arguments(statements: list[Term]) -> set[Functor] | None:
    """Return the functors `F` for which `neg(F)` is an atom of the problem's predicate `neg/1`.

    plCoP also prints negation as `neg`, but never of a variable or of a negation. The result is
    None if neither occurs, and otherwise holds the functors that are used as functions.
    """
    literals = [*_split_rule(statement) for statement in statements]
    atoms = [x if (inner := _strip_neg(x)) is None else inner for x in literals]
    if all(isinstance(atom, App) and _strip_neg(atom) is None for atom in atoms):
        return None
    arguments = [*atom.args for atom in atoms if isinstance(atom, App)]
    for kind, goal, rule in zip(statements, statements[1:], statements[2:], strict=False):
        if kind is App("extension"):
            pair = _strip_neg(goal), _strip_neg(_split_rule(rule)[0])
            if any(isinstance(term, int) for term in pair):
                arguments += [term for term in pair if term is not None]
    return set(list_functors(arguments))


class _Translator:
    def __init__(self, digest: str, neg_arguments: set[Functor] | None) -> None:
        self.digest, self.neg_arguments = digest, neg_arguments

    def record(self, kind: Term, following: Iterator[Term]) -> _Record:
        def read_field() -> Term:
            if (term := next(following, None)) is None:
                raise InputError("the file ends inside a record")
            return term

        match kind:
            case App(symbol="reduction"):
                return _Record(Reduction)
            case App(symbol="lemma"):
                return _Record(Lemma)
            case App(symbol="extension"):
                goal = self.convert_literal(read_field())
                clause, marks = self.parse_clause(read_field(), goal)
                if goal.atom is _MARK:
                    return _Record(Start(clause), None, marks)
                return _Record(Extension(clause, 0), goal, marks)
            case App(symbol="paramodulation"):
                goal, position = (
                    self.convert_literal(read_field()),
                    tuple(map(parse_natural, get_list_items(read_field()))),
                )
                backward, (clause, marks) = (
                    read_field() is App("r2l"),
                    self.parse_clause(read_field()),
                )
                action = Rewrite(clause, 0, backward, position[not goal.positive :])
                return _Record(action, goal, (False, *marks))
            case App(symbol="swap"):
                raise InputError("'swap' steps hide the proof's shape; run plCoP without them")
        raise InputError(f"{kind!r} is not a record of a plCoP trace")

    def parse_clause(
        self, term: Term, goal: Literal | None = None
    ) -> tuple[Clause, tuple[bool, ...]]:
        parts = _split_rule(term)
        # plCoP prints the head `~neg(T)` as `T`.
        if goal is not None and goal.key == (False, "neg", 1):
            inner = _strip_neg(parts[0])
            if inner is None or _strip_neg(inner) is None:
                parts[0] = App("neg", (App("neg", (parts[0],)),))
        head, *body = map(self.convert_literal, parts)
        literals = [head, *(~goal for goal in body)]
        stated = [literal for literal in literals if literal.atom is not _MARK]
        clause = Clause(stated, role=Role.AXIOM if len(stated) == len(literals) else Role.GOAL)
        return find_equality_axiom(clause) or clause, tuple(goal.atom is _MARK for goal in body)

    def convert_literal(self, term: Term) -> Literal:
        inner = _strip_neg(term)
        positive = inner is None or self.is_neg_argument(inner)
        atom = convert_skolem_terms(term if inner is None or positive else inner, self.digest)
        if isinstance(atom, int):
            raise InputError("a variable cannot be a goal")
        return Literal(positive, App(EQUALS, atom.args) if get_functor(atom) == ("eq", 2) else atom)

    def is_neg_argument(self, term: Term) -> bool:
        if self.neg_arguments is None:
            return False
        if isinstance(term, int):
            return True
        return _strip_neg(term) is None and get_functor(term) in self.neg_arguments


def _drop_start_marks(records: list[_Record]) -> list[_Record]:
    """Drop the steps that close the start mark, which our clauses do not carry."""
    kept = []
    open_marks = [False]
    for record in records:
        if not (open_marks and open_marks.pop()):
            kept.append(record)
            open_marks += reversed(record.marks)
    return kept


def _rebuild_actions(records: list[_Record]) -> tuple[Step, ...]:
    """The first reading that fits the records; failing that, one that the checker will reject."""
    prefixes: list[list[Step]] = [[]]
    longest: list[Step] = []
    for _ in range(_MAX_REPLAYS):
        if not prefixes:
            break
        replay = Replay()
        try:
            for action in prefixes.pop():
                replay.apply(action)
            for record in records[len(replay.steps) :]:
                first, *others = _list_candidate_actions(record, replay)
                prefixes += [[*replay.steps, other] for other in reversed(others)]
                replay.apply(first)
        except InvalidProofError:
            longest = max(longest, [*replay.steps, Lemma(0)], key=len)
        else:
            return tuple(replay.steps)
    return tuple(longest)


def _list_candidate_actions(record: _Record, replay: Replay) -> list[Step]:
    if not isinstance(record.action, type):
        if record.goal is not None and Rule(record.goal) != Rule(replay.get_goal()):
            raise InvalidProofError("the goal is not the recorded one")
        return [record.action]
    goal = replay.get_goal()
    found: list[Step]
    if record.action is Lemma:
        found = [Lemma(step) for step in replay.iter_lemmas() if replay.get_goal(step) == goal]
        del found[1:]
    else:
        path = {step: ~replay.get_goal(step) for step in replay.iter_ancestors()}
        found = [
            Reduction(step)
            for step, other in path.items()
            if other.key == goal.key and unify_terms(other.atom, goal.atom) is not None
        ]
    if not found:
        raise InvalidProofError("nothing on the path closes the goal")
    return found
