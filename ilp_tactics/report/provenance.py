"""The rows of a report for lemmas and guards: where each came from."""

from collections.abc import Iterator, Mapping, Sequence

from ilp_tactics.learning.specialize import get_source_name
from ilp_tactics.learning.theory.lemmas.store import LemmaOrigin
from ilp_tactics.learning.theory.state import InducedGuard
from ilp_tactics.logic.clauses import Literal
from ilp_tactics.logic.skolems import make_skolem_abbreviator
from ilp_tactics.logic.terms import App, Term
from ilp_tactics.logic.text import abbreviate_term
from ilp_tactics.proofs.traces import DerivedClause, Extension, Rewrite, Start
from ilp_tactics.report.size_limits import Row
from ilp_tactics.tactics.listing import format_literal, format_rule
from ilp_tactics.tactics.programs import HELPER_MARK, Program
from ilp_tactics.tactics.proof_builder import STEP_PREFIX


def iter_lemma_rows(program: Program, origins: Mapping[str, LemmaOrigin]) -> Iterator[Row]:
    """Yield a row for each lemma of `program`. Its file records no `origins`."""
    for lemma in program.lemmas:
        if not isinstance(lemma, DerivedClause) or lemma.name.startswith(STEP_PREFIX):
            continue
        abbreviate, origin = make_skolem_abbreviator(), origins.get(lemma.name)
        used = (x.clause for x in lemma.steps if isinstance(x, Start | Extension | Rewrite))
        names = dict.fromkeys(map(get_source_name, used))
        yield {
            "name": lemma.name,
            "text": abbreviate(str(lemma.clause)),
            "source": _describe_source(origin),
            "proofs": origin.proofs if origin else [],
            "goal": abbreviate(origin.stuck_goal or "") if origin else "",
            "premises": [name for name in names if name and not name.startswith(STEP_PREFIX)],
        }


def iter_guard_rows(guards: Sequence[InducedGuard]) -> Iterator[Row]:
    for guard in guards:
        yield {
            "rule": format_rule(guard.rule),
            "tests": ", ".join(map(format_literal, guard.tests)),
            "admitted": _format_call(guard.admitted_call),
            "rejected": _format_call(guard.rejected_call),
        }


def _describe_source(origin: LemmaOrigin | None) -> str:
    if origin is None:
        return "not recorded"
    return f"{origin.source}{', proved by induction' * origin.is_inductive}"


def _format_call(call: Term) -> str:
    if not isinstance(call, App):
        return abbreviate_term(call)
    atom = App(call.symbol.removeprefix(HELPER_MARK), call.args)
    return make_skolem_abbreviator()(str(Literal(True, atom)))
