"""Derivations are reconstructed step by step, and a step that does not follow is refused."""

import shutil
import subprocess
from itertools import product
from random import Random

import pytest
from derivation_samples import E_LOG, PROBLEM, VAMPIRE_LOG

from benchmarks.derivation_steps import get_e_status, iter_step_problems, mutate_derivation
from ilp_tactics import check, compress, cover, learn, read_traces, show
from ilp_tactics.formats.sources import Source
from ilp_tactics.proofs.traces import IntroducedFormula, Rewrite

needs_e = pytest.mark.skipif(not shutil.which("eprover"), reason="E is not installed")


def check_text(text, problem=None):
    (result,) = check(Source("log.s", text), problem=problem and Source("p.p", problem), jobs=1)
    return result


def make_derivation(*lines):
    """Each line is `name: role: formula: source`; parents in brackets stand for an inference."""
    statements = []
    for line in lines:
        name, role, formula, *source = line.split(": ", 3)
        annotation = "".join(f",inference(r,[],{s})" if s[0] == "[" else f",{s}" for s in source)
        statements.append(f"fof({name},{role},{formula}{annotation}).\n")
    return "".join(statements)


def run_e(problem, options="--auto"):
    command = ["eprover", *options.split(), "--proof-object", "--silent", "--cpu-limit=60"]
    return subprocess.run(command, input=problem, capture_output=True, text=True).stdout


@pytest.mark.parametrize("log", [E_LOG, VAMPIRE_LOG], ids=["E", "Vampire"])
def test_a_log_is_valid_however_it_is_saved(write, log):
    bare = "".join(line for line in log.splitlines(keepends=True) if line[0] not in "#%")
    backwards = "".join(f"{statement}).\n" for statement in bare.split(").\n")[-2::-1])
    for text in (log, "\ufeff" + log.replace("\n", "\r\n"), bare, backwards, f"Output:\n{log}Done"):
        assert check(write("log.s", text))[0].status == "valid"
    assert len(read_traces(write("two.s", log + log))) == 2


def test_each_inference_is_one_lemma_over_our_own_clauses():
    (trace,) = read_traces(Source("log.s", E_LOG))
    assert [formula.name for formula in trace.statement.formulas] == [
        "goal",
        "halves",
        "twice_step",
    ]
    assert [lemma.name for lemma in trace.lemmas] == ["c7", "c10"]
    assert all(Rewrite in map(type, lemma.steps) for lemma in trace.lemmas)
    assert "esk" not in show(trace)


def test_only_the_problem_that_was_proved_is_accepted():
    assert check_text(E_LOG, PROBLEM).status == "valid"
    assert check_text(E_LOG, PROBLEM.replace("halves", "renamed")).status == "valid"
    for old, new in [("<=>", "=>"), ("even(s(s(X)))", "even(s(X))"), ("conjecture", "axiom")]:
        result = check_text(E_LOG, PROBLEM.replace(old, new))
        assert result.status == "invalid"
        assert "cannot be derived from the formulas of p.p" in result.message


@pytest.mark.parametrize(
    "text",
    [
        "# Failure: Resource limit exceeded (time)\n# SZS status ResourceOut\n",
        "% Time limit reached!\n% Termination reason: Time limit\n",
        "# SZS status Satisfiable\n# SZS output start Saturation\ncnf(a,axiom,p).\n"
        "cnf(b,plain,p,inference(cn,[],[a])).\n# SZS output end Saturation\n",
    ],
)
def test_a_log_without_a_refutation_is_no_proof(text):
    assert check_text(text).status == "no_proof"


WRONG = {
    "conjecture as an axiom": (
        "c cannot be derived from a, g",
        ["a: axiom: ~p", "g: conjecture: p", "c: plain: $false: [a,g]"],
    ),
    "one of two conjectures": (
        "n cannot be derived from g",
        [
            *("a: axiom: p", "g: conjecture: p", "h: conjecture: q"),
            *("n: negated_conjecture: ~p: [g]", "c: plain: $false: [a,n]"),
        ],
    ),
    "Skolem symbol of the problem": (
        "s cannot be derived from a",
        [
            "a: axiom: ?[X]:p(X)",
            "b: axiom: ~p(k)",
            "s: plain: p(k): [a]",
            "c: plain: $false: [s,b]",
        ],
    ),
    "Skolem symbol used twice": (
        "t cannot be derived from b",
        [
            *("a: axiom: ?[X]:p(X)", "b: axiom: ?[X]:~p(X)", "s: plain: p(k): [a]"),
            *("t: plain: ~p(k): [b]", "c: plain: $false: [s,t]"),
        ],
    ),
    "Skolem term without its argument": (
        "s cannot be derived from a",
        [
            *("a: axiom: ![X]:?[Y]:r(X,Y)", "b: axiom: ![X]:~r(X,X)"),
            *("s: plain: ![X]:r(X,k): [a]", "c: plain: $false: [s,b]"),
        ],
    ),
    "error in an argument that our Skolem term lacks": (
        "t cannot be derived from s, b",
        [
            *("a: axiom: ![X]:(q(X) => ?[Y]:p(Y))", "b: axiom: q(u)", "e: axiom: ![X]:~p(X)"),
            *("s: plain: ![X]:(q(X) => p(k(X))): [a]", "t: plain: p(k(v)): [s,b]"),
            "c: plain: $false: [t,e]",
        ],
    ),
    "circular definition": (
        "d is neither",
        ["d: plain: p <=> ~p: introduced(definition)", "c: plain: $false: [d]"],
    ),
    "mutually recursive definitions": (
        "e is neither",
        [
            *(
                "d: plain: p <=> q: introduced(definition)",
                "e: plain: q <=> ~p: introduced(definition)",
            ),
            "c: plain: $false: [d,e]",
        ],
    ),
    "definition of a symbol of the problem": (
        "d is neither",
        [
            *("a: axiom: p", "d: plain: p <=> $false: introduced(definition)"),
            *("n: plain: ~p: [d]", "c: plain: $false: [a,n]"),
        ],
    ),
    "definition with a variable too few": (
        "d is neither",
        ["d: plain: ![X]:(p <=> q(X)): introduced(definition)", "c: plain: $false: [d]"],
    ),
    "introduced clause": (
        "d cannot be derived from the axioms of equality",
        ["a: axiom: p", "d: plain: ~p: introduced(tautology)", "c: plain: $false: [a,d]"],
    ),
    "no source": (
        "b has the role plain",
        ["a: axiom: p", "b: plain: ~p", "c: plain: $false: [a,b]"],
    ),
    "cycle": ("derived from itself", ["a: plain: $false: [b]", "b: plain: $false: [a]"]),
    "missing parent": ("parent b, which is missing", ["a: plain: $false: [b]"]),
    "parent that is not cited": (
        "c cannot be derived from a",
        ["a: axiom: p", "b: axiom: ~p", "c: plain: $false: [a]"],
    ),
    "wrong step that the refutation does not need": (
        "x cannot be derived from a",
        ["a: axiom: p", "b: axiom: ~p", "x: plain: q: [a]", "c: plain: $false: [a,b]"],
    ),
    "occurs check": (
        "c cannot be derived from a",
        ["a: axiom: ![X]:X != f(X)", "c: plain: $false: [a]"],
    ),
    "truncated": ("does not reach $false", ["a: axiom: p", "b: plain: p: [a]"]),
}


@pytest.mark.parametrize("name", WRONG)
def test_a_wrong_derivation_is_invalid(name):
    message, lines = WRONG[name]
    result = check_text(make_derivation(*lines))
    assert result.status == "invalid"
    assert message in result.message


CORRECT = {
    "axiom of choice as a parent": [
        *("a: axiom: ![X]:?[Y]:r(X,Y)", "b: axiom: ![Y]:~r(u,Y)"),
        "x: plain: ![X]:((?[Y]:r(X,Y)) => r(X,k(X))): introduced(choice_axiom,[])",
        *("s: plain: ![X]:r(X,k(X)): [a,x]", "c: plain: $false: [s,b]"),
    ],
    "function definition": [
        *("a: axiom: ![X]:p(f(X))", "b: axiom: ~p(f(u))"),
        "d: plain: k = f(u): introduced(function_definition,[])",
        *("s: plain: ~p(k): [b,d]", "t: plain: p(k): [a,d]", "c: plain: $false: [s,t]"),
    ],
    "half of a definition": [
        *("a: axiom: p | (q & r)", "b: axiom: ~p", "e: axiom: ~r"),
        *("d: plain: (q & r) | ~n: introduced(definition)", "s: plain: p | n: [a,d]"),
        *("t: plain: r | ~n: [d]", "c: plain: $false: [s,b,t,e]"),
    ],
    "miniscoping": [
        *("a: axiom: ![X]:?[Y]:(p(X) | q(Y))", "b: axiom: ~p(u)", "e: axiom: ![Y]:~q(Y)"),
        *("s: plain: ![X]:(p(X) | q(k)): [a]", "c: plain: $false: [s,b,e]"),
    ],
    "equality factoring": [
        *("a: axiom: ![X]:(f(X) = u | f(v) = u)", "b: axiom: f(v) != u"),
        *("s: plain: (f(v) = u | u != u): [a]", "c: plain: $false: [s,b]"),
    ],
    "rewrite below a variable that a later literal binds": [
        *("a: axiom: ![X]:(p(X) | ~q(X))", "b: axiom: q(f(u))", "e: axiom: u = v"),
        *("n: axiom: ~p(f(v))", "s: plain: p(f(v)): [a,b,e]", "c: plain: $false: [s,n]"),
    ],
    "paramodulation into one occurrence of a variable": [
        *("a: axiom: ![X]:p(X,X)", "e: axiom: ![X]:X = f(X)", "b: axiom: ~p(u,f(u))"),
        *("s: plain: ![X]:p(X,f(X)): [a,e]", "c: plain: $false: [s,b]"),
    ],
    "SAT refutation that needs decisions": [
        *(
            f"a{n}: axiom: {a}p | {b}q | {c}r"
            for n, (a, b, c) in enumerate(product(" ~", repeat=3))
        ),
        "c: plain: $false: [a0,a1,a2,a3,a4,a5,a6,a7]",
    ],
    "axioms with one name": [
        *("a: axiom: p", "a: axiom: ~p", "s: plain: p: [a]", "t: plain: ~p: [a]"),
        "c: plain: $false: [s,t]",
    ],
}


@pytest.mark.parametrize("name", CORRECT)
def test_a_correct_derivation_is_valid(name):
    result = check_text(make_derivation(*CORRECT[name]))
    assert result.status == "valid", result.message


def test_deep_terms_and_deeply_nested_inferences():
    depth = 3000
    source = "inference(rw,[],[" * depth + "b" + ",e])" * depth
    deep = f"{'s(' * depth}o{')' * depth}"
    lines = ["a: axiom: ![X]:p(o,X)", f"b: axiom: ~p(f(o),{deep})", "e: axiom: f(o) = o"]
    text = make_derivation(*lines, f"s: plain: ~p(o,{deep}): {source}", "c: plain: $false: [a,s]")
    assert check_text(text).status == "valid"


def test_a_long_chain_of_definitions():
    lines = [f"d{n}: plain: p{n + 1} <=> p{n}: introduced(definition)" for n in range(1200)]
    lines += ["s: plain: ~p1200 | p1199: [d1199]", "a: axiom: p0", "b: axiom: ~p0"]
    assert check_text(make_derivation(*lines, "c: plain: $false: [a,b]")).status == "valid"


def test_a_syntax_error_names_its_line():
    result = check_text(E_LOG.replace("(even(esk1_0)),", "(even(esk1_0,)),"))
    assert result.status == "error"
    assert result.message.startswith("log.s:19: syntax error")


@needs_e
@pytest.mark.parametrize("log", [E_LOG, VAMPIRE_LOG], ids=["E", "Vampire"])
def test_a_mutant_is_valid_only_if_e_proves_its_steps(log):
    rng, invalid_count = Random(0), 0
    for _ in range(80):
        name, text = mutate_derivation(log, rng)
        status = check_text(text).status
        invalid_count += status == "invalid"
        for _, problem in iter_step_problems(text, {name}) if status == "valid" else ():
            # E rejects a mutant that uses one symbol as a predicate and as a term.
            assert problem is None or get_e_status(problem) in ("Theorem", "Error"), text
    assert invalid_count > 50


_SUM = """cnf(c,axiom,add(X,Y) = add(Y,X)). cnf(a,axiom,add(add(X,Y),Z) = add(X,add(Y,Z)))."""
E_PROBLEMS = {
    "Skolem functions": PROBLEM,
    "nested equivalences": """fof(g, conjecture,
        ((?[X]:![Y]:(p(X) <=> p(Y))) <=> ((?[X]:p(X)) => ![Y]:p(Y)))).""",
    "named subformulas": """fof(a,axiom,
        ![X]:((a(X)&b(X)&c(X)) | (d(X)&e(X)&f(X)) | (g(X)&?[Y]:r(X,Y)))).
        fof(g,conjecture,![X]:?[Y]:(b(X) | e(X) | r(X,Y))).""",
    "miniscoping": """fof(a,axiom,![X]:?[Y]:(s(X) | t(Y))). fof(g,conjecture,s(c) | ?[Y]:t(Y)).""",
    "truth values": """fof(a,axiom,![X]:(X = X => (p(X) | $false))).
        fof(g,conjecture,p(c) & $true & (q | ~q)).""",
    "distinct objects": """fof(a,axiom,![X]:(p(X) => X = "a")). fof(g,conjecture,~p("b")).""",
    "AC rewriting": _SUM
    + "cnf(g,negated_conjecture,add(a,add(b,add(c,add(d,e)))) != add(add(e,b),add(add(d,a),c))).",
}
E_OPTIONS = ["--auto", "--definitional-cnf=2 -WSelectComplexG --split-clauses=7 -tLPO4"]


@needs_e
@pytest.mark.parametrize("options", E_OPTIONS)
@pytest.mark.parametrize("name", E_PROBLEMS)
def test_the_proofs_of_e_are_valid(name, options):
    log = run_e(E_PROBLEMS[name], options)
    for problem in (None, E_PROBLEMS[name]):
        result = check_text(log, problem)
        assert result.status == "valid", result.message


def test_a_named_subformula_is_introduced_by_a_definition():
    (trace,) = read_traces(Source("log.s", VAMPIRE_LOG))
    names = {lemma.name for lemma in trace.lemmas if isinstance(lemma, IntroducedFormula)}
    assert names == {"f4", "f9", "f10"}


def make_doubling_problem(number):
    operand, result = (f"{'s(' * n}o{')' * n}" for n in (number, 2 * number))
    axioms = "".join(PROBLEM.splitlines(keepends=True)[:3])
    return f"{axioms}fof(goal, conjecture, twice({operand}) = {result})."


@needs_e
def test_a_program_is_learned_from_the_logs_of_e():
    logs = [Source(f"{n}.s", run_e(make_doubling_problem(n))) for n in range(1, 4)]
    program = learn(logs, jobs=1)
    assert cover(program, Source("large.p", make_doubling_problem(40)), jobs=1)[0].ok
    assert all(result.ok for result in compress(program, logs, jobs=1))
