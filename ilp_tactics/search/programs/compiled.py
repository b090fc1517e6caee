"""Loading a program into the meta-interpreter, or as compiled Prolog.

The caller holds `prolog.exclusive` from the load to the end of the run.
"""

from collections import defaultdict

from ilp_tactics.engine import prolog
from ilp_tactics.engine.encoding import encode_rules
from ilp_tactics.logic.clauses import Key, Literal, Rule
from ilp_tactics.logic.terms import App
from ilp_tactics.logic.unification import can_unify_apart
from ilp_tactics.search.programs.evaluation import load_strategy_modules
from ilp_tactics.tactics.activation import ActiveProgram
from ilp_tactics.tactics.analysis.guarantees import Guarantees, compute_guarantees
from ilp_tactics.tactics.analysis.modes import Call
from ilp_tactics.tactics.analysis.overlapping_calls import find_overlapping_calls
from ilp_tactics.tactics.analysis.repeated_calls import find_repeated_calls
from ilp_tactics.tactics.programs import CUT
from ilp_tactics.tactics.strategies.rules import apply_strategies

type Variant = tuple[str, str]

_loaded: dict[int, ActiveProgram] = {}
_compiled: dict[tuple[int, Variant], tuple[ActiveProgram, Guarantees | None]] = {}


def load_program(active: ActiveProgram) -> None:
    """Make `active` the program that `meta_interpreter.pl` runs."""
    if _loaded.get(active.index) is not active:
        _loaded.pop(active.index, None)
        prolog.call_predicate(
            "tactics/meta_interpreter",
            "load_program",
            encode_rules(active.rules | active.guard_rules),
            active.index,
        )
        _loaded[active.index] = active


def load_compiled(
    active: ActiveProgram,
    ground_goals: bool,
    with_proof: bool,
    calls: tuple[Call, ...] | None = None,
) -> Variant:
    """Compile the program, and return the variant to ask `compiler.pl` for.

    `calls` are the modes of goals that are not ground, if they are known.
    """
    variant, guarantees = choose_variant(active, ground_goals, with_proof, calls)
    if _compiled.get((active.index, variant)) != (active, guarantees):
        _compiled.pop((active.index, variant), None)
        load_strategy_modules(active.program)
        rules = encode_rules(prepare_compiled_rules(active, guarantees))
        prolog.call_predicate("tactics/compiler", "compile_program", rules, variant, active.index)
        _compiled[active.index, variant] = active, guarantees
    return variant


def choose_variant(
    active: ActiveProgram,
    ground_goals: bool,
    with_proof: bool,
    calls: tuple[Call, ...] | None = None,
) -> tuple[Variant, Guarantees | None]:
    """Return the variant, and for an `unchecked` one the guarantees that it relies on."""
    calls = None if ground_goals else calls
    guarantees = compute_guarantees(active.program, calls)
    output = "proof" if with_proof or active.program.strategies else "verdict"
    if (ground_goals or calls is not None) and guarantees.well_moded:
        return (output, "unchecked"), guarantees
    return (output, "checked"), None


def prepare_compiled_rules(active: ActiveProgram, guarantees: Guarantees | None) -> dict[int, Rule]:
    """Return the rules for `compiler.pl`, with the optimizations that `guarantees` allow."""
    rules = _add_final_cuts(active, guarantees.tests) if guarantees else active.rules
    if guarantees and guarantees.terminates:
        rules = _add_tabling(active, rules)
    return apply_strategies(active.program, rules | active.guard_rules)


def _add_final_cuts(active: ActiveProgram, tests: frozenset[Key]) -> dict[int, Rule]:
    """Make calls on ground goals deterministic: redoing them can take exponential time."""
    rules = dict(active.rules)
    later_heads: dict[Key, list[App]] = defaultdict(list)
    for number, rule in reversed(active.rules.items()):
        key, head = rule.head.key, rule.head.atom
        has_body_variables = Rule(rule.head).variable_count < rule.variable_count
        overlaps = (
            can_unify_apart(head, other)
            for other in later_heads[key]
            if not (head.ground and other.ground) or head is other
        )
        if key in tests and CUT not in rule.body and (has_body_variables or any(overlaps)):
            rules[number] = Rule(rule.head, [*rule.body, CUT])
        later_heads[key].append(head)
    return rules


def _add_tabling(active: ActiveProgram, rules: dict[int, Rule]) -> dict[int, Rule]:
    """Table each repeated call. All answers are computed eagerly, so it must terminate."""
    for number, index in find_repeated_calls(active.rules) | find_overlapping_calls(active.rules):
        body = list(rules[number].body)
        body[index] = Literal(body[index].positive, App("@?remembered", (body[index].atom,)))
        rules[number] = Rule(rules[number].head, body)
    return rules
