"""The data of a report: a program's clauses, their specificity graphs, and its coverage."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass, field

import networkx

from ilp_tactics.files.outputs import write_atomically
from ilp_tactics.formats.sources import StrPath
from ilp_tactics.learning.order import build_specificity_graph
from ilp_tactics.learning.theory.lemmas.store import LemmaOrigin
from ilp_tactics.learning.theory.state import InducedGuard
from ilp_tactics.logic.clauses import Key, Literal, Rule
from ilp_tactics.logic.skolems import make_skolem_abbreviator
from ilp_tactics.parallel.results import Result
from ilp_tactics.proofs.traces import Extension, Rewrite
from ilp_tactics.report import format_report
from ilp_tactics.report.provenance import iter_guard_rows, iter_lemma_rows
from ilp_tactics.report.size_limits import (
    Row,
    describe_omission,
    sample_rows,
    select_lines,
    select_rows,
)
from ilp_tactics.search.programs.failed_runs import FailedRun
from ilp_tactics.tactics.analysis.guarantees import describe_guarantee
from ilp_tactics.tactics.listing import format_literal, format_rule, get_helper_names
from ilp_tactics.tactics.programs import Program, ProgramClause
from ilp_tactics.tactics.schemas import get_goal_key, get_schema_form, make_most_general_goal

_MAX_GRAPH_NODES = 24


@dataclass(frozen=True)
class ReportContent:
    """`runs` are the failed runs to step through, by the name of the problem.

    `pruned` has the clauses of `candidates` that are not in `program`.
    """

    title: str
    program: Program
    results: Sequence[Result]
    reasons: Mapping[Rule, str]
    samples: Mapping[Rule, list[Rule]]
    runs: Iterable[tuple[str, FailedRun]]
    candidates: Program | None = None
    pruned: Sequence[ProgramClause] = ()
    lemma_origins: Mapping[str, LemmaOrigin] = field(default_factory=dict)
    guards: Sequence[InducedGuard] = ()
    metrics: Mapping[str, str] = field(default_factory=dict)


def write_report(path: StrPath, content: ReportContent) -> None:
    program, results = content.program, sort_by_size(content.results)
    unproved = [result for result in results if not result.ok]
    metrics = {"Tactics": f"{len(program.tactics):,}"} if program.tactics else {}
    metrics["Clauses"] = f"{len(program):,}"
    metrics["Problems proved"] = f"{len(results) - len(unproved):,} of {len(results):,}"
    data: dict[str, object] = {
        "title": content.title,
        "note": describe_guarantee(program),
        "figures": {**metrics, **content.metrics},
    }
    omissions = {}

    def add_section(section: str, rows: Sequence[object], total: int, selection: str) -> None:
        data[section] = rows
        omissions[section] = describe_omission(len(rows), total, selection)

    def add_rows(section: str, rows: list[Row], selection: str) -> None:
        add_section(section, select_rows(section, rows), len(rows), selection)

    kept = select_rows("clauses", _iter_clause_rows(content, program, program.clauses))
    kept.sort(key=lambda row: row["number"])
    add_section("clauses", kept, len(program), "clauses of the program: the most used")
    candidates = content.candidates or program
    pruned = (x | {"number": None} for x in _iter_clause_rows(content, candidates, content.pruned))
    add_section("pruned", select_rows("pruned", pruned), len(content.pruned), "pruned clauses")
    add_rows("tactics", _list_tactic_rows(program), "tactics: the first")
    graphs = sorted(_iter_graph_rows(program), key=lambda graph: -graph["heads"])
    add_rows("graphs", graphs, "graphs: the largest")
    add_rows("lemmas", list(iter_lemma_rows(program, content.lemma_origins)), "lemmas: the first")
    add_rows("guards", list(iter_guard_rows(content.guards)), "guards: the first")
    add_rows("unproved", list(map(_make_unproved_row, unproved)), "unproved problems: the smallest")
    points = [_make_problem_row(result) for result in results if result.size is not None]
    add_section("points", sample_rows("points", points), len(points), "problems: an even sample")
    runs = select_rows("runs", (_make_run_row(program, *entry) for entry in content.runs))
    add_section("runs", runs, len(unproved), "runs that found no proof: on the smallest problems")
    lines = str(program).splitlines()
    add_section("listing", select_lines("listing", lines), len(lines), "lines: the first")
    write_atomically(path, format_report(data | {"omissions": omissions}))


def sort_by_size(results: Iterable[Result]) -> list[Result]:
    return sorted(results, key=lambda result: (result.size or 0, result.input))


def _make_problem_row(result: Result) -> Row:
    return {name: getattr(result, name) for name in ("input", "status", "size", "steps")}


def _make_unproved_row(result: Result) -> Row:
    stuck = make_skolem_abbreviator()(result.stuck or result.message or "")
    return _make_problem_row(result) | {"stuck": stuck}


def _make_run_row(program: Program, name: str, run: FailedRun) -> Row:
    helper_names = get_helper_names(program.helpers)
    indices = {step.clause for step in run.steps if step.clause is not None}
    clauses = {index: format_rule(program.clauses[index].rule, helper_names) for index in indices}
    return {"input": name, "clauses": clauses, **asdict(run)}


def _list_tactic_rows(program: Program) -> list[Row]:
    clause_counts = Counter(get_goal_key(clause.rule.head) for clause in program.clauses)
    return [
        {
            "name": tactic.name,
            "goal": _format_goal(tactic.key),
            "clauses": clause_counts[tactic.key],
            "saved": tactic.saved,
        }
        for tactic in program.tactics
    ]


def _iter_clause_rows(
    content: ReportContent, program: Program, clauses: Sequence[ProgramClause]
) -> Iterator[Row]:
    """Yield the rows of `clauses`, the most used first."""
    helper_names = get_helper_names(program.helpers)
    names = {tactic.key: tactic.name for tactic in program.tactics}
    for number, clause in sorted(enumerate(clauses, 1), key=lambda entry: -entry[1].uses):
        instances = content.samples.get(clause.rule, ())
        yield {
            "number": number,
            "tactic": names.get(get_goal_key(clause.rule.head), ""),
            "text": format_rule(clause.rule, helper_names),
            "axioms": _list_axioms(program, clause),
            "uses": clause.uses,
            "reason": content.reasons.get(clause.rule, ""),
            "samples": [make_skolem_abbreviator()(str(instance)) for instance in instances],
        }


def _list_axioms(program: Program, clause: ProgramClause) -> list[str]:
    if form := get_schema_form(clause.rule):
        return [f"any other with a {form.head} head and {form.body} conditions"]
    if program.tactics:
        return [": ".join([*clause.sources, str(program.unfold_rule(clause.rule).to_clause())])]
    used = (s.clause for s in clause.derivation or () if isinstance(s, Extension | Rewrite))
    axiom_texts = [f"{axiom.name}: {axiom}".removeprefix(": ") for axiom in dict.fromkeys(used)]
    return axiom_texts or list(clause.sources) or ["not recorded"]


def _iter_graph_rows(program: Program) -> Iterator[Row]:
    """Yield, for each predicate, the transitive reduction of its heads' specificity graph."""
    by_key: dict[Key, dict[Literal, list[int]]] = defaultdict(lambda: defaultdict(list))
    for index, clause in enumerate(program.clauses):
        by_key[clause.rule.head.key][clause.rule.head].append(index)
    for key, heads in by_key.items():
        if len(heads) < 2:
            continue
        groups = sorted(heads.values(), key=lambda g: -sum(program.clauses[i].uses for i in g))
        groups = sorted(groups[:_MAX_GRAPH_NODES])
        node_clauses = [program.clauses[group[0]] for group in groups]
        graph = networkx.transitive_reduction(build_specificity_graph(node_clauses))
        nodes = [
            {"number": first + 1, "head": format_literal(clause.rule.head), "others": len(others)}
            for clause, (first, *others) in zip(node_clauses, groups, strict=True)
        ]
        layers = networkx.topological_generations(graph)
        yield {
            "goal": _format_goal(key),
            "heads": len(heads),
            "layers": [[nodes[index] for index in sorted(layer)] for layer in layers],
            "edges": [[nodes[end]["number"] for end in edge] for edge in sorted(graph.edges)],
        }


def _format_goal(key: Key) -> str:
    return format_literal(make_most_general_goal(key))
