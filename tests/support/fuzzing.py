"""Damage sample files at random, and give each to its reader and on to what uses the result."""

import re
from contextlib import suppress
from pathlib import Path
from random import Random

from derivation_samples import E_LOG, VAMPIRE_LOG
from inductive_problems import LISTS, POLYMORPHIC, state_conjecture

from ilp_tactics import IlpTacticsError, format_program
from ilp_tactics.formats.loading import load_problem, load_program, load_traces
from ilp_tactics.formats.sources import Source
from ilp_tactics.proofs.kernel import verify_proof
from ilp_tactics.tactics.activation import Tactic
from tests.formats.test_leancop import CONNECT, LEANTPTP, QUOTED_CONNECT, READABLE
from tests.formats.test_plcop import CHOOSING, REWRITING
from tests.formats.test_smtlib import CLEAN as SCRIPT
from tests.formats.test_tff import CLEAN as TYPED

_ROOT = Path(__file__).parents[2]
_TPTP = r"""% comment
fof(one, axiom, ![X,Y]: ((p(X) <=> ~q(Y,'a b')) => ?[Z]: (f(Z) != X | $false)), file('x', [1])).
cnf(2, negated_conjecture, ~p("object") | X = -1/2 | r(2.5e3)).  /* block */
fof(goal, conjecture, (a & b) <~> (c ~| $true)).
"""
_PROPERTY = "(prove (par (a) (forall ((x (Seq a))) (= (keep (lambda ((y a)) true) x) x))))"
_PROGRAM = (_ROOT / "tests" / "stored" / "program-1.pl").read_text()
_FOR_PROGRAMS = load_problem(
    Source("p", "fof(a,axiom,half(o) = o). fof(b,axiom,![X]:(p(X) => q(X))).")
)
_NOISE = [
    *"()[]{},.'\"%\\\n -~^#$_=:!|0é\ufffd",
    "/*",
    "*/",
    ":-",
    "%@",
    "9" * 5000,
    "(" * 50,
    "1e999",
    "[]",
]
_PIECE = re.compile(r"\w+|\s+|.", re.DOTALL)


def _load_matrix(source):
    return load_problem(source).matrix


def _verify_traces(source):
    return [verify_proof(trace) for trace in load_traces(source)]


def _activate_program(source):
    program = load_program(source)
    return str(program), format_program(program), Tactic(program).activate(_FOR_PROGRAMS)


READERS = {
    "TPTP": (_load_matrix, [_TPTP]),
    "TFF": (_load_matrix, [TYPED]),
    "SMT-LIB": (_load_matrix, [SCRIPT, state_conjecture(LISTS, "(=> (le a b) (= (size u) b))")]),
    "TIP": (_load_matrix, [POLYMORPHIC + _PROPERTY]),
    "aimleap": (_load_matrix, [(_ROOT / "examples" / "equational" / "loop.aim").read_text()]),
    "program": (
        _activate_program,
        [_PROGRAM, "p(X) :- neg(q(X, 'a')), given(r(1)), var(X), !, true.\n"],
    ),
    "trace": (_verify_traces, [(_ROOT / "tests" / "stored" / "trace-1.jsonl").read_text()]),
    "plCoP": (_verify_traces, [REWRITING, CHOOSING]),
    "leanCoP connect": (_verify_traces, [CONNECT, QUOTED_CONNECT]),
    "leanCoP readable": (_verify_traces, [READABLE]),
    "leanCoP TSTP": (_verify_traces, [LEANTPTP]),
    "TSTP": (_verify_traces, [E_LOG, VAMPIRE_LOG]),
}


def mutate_text(text, random):
    pieces = _PIECE.findall(text)
    for _ in range(random.randint(1, 3)):
        start = random.randrange(len(pieces) or 1)
        other = random.randrange(len(pieces) or 1)
        pieces[start : start + random.choice([0, 1, 1, 1, 2, 4, 20, 10_000])] = random.choice(
            [[], [random.choice(_NOISE)], pieces[other : other + 1], pieces[other : other + 9]]
        )
    return "".join(pieces)


def fuzz_reader(name, count, seed=0):
    """How many inputs gave a result. The others gave our own error; anything else is raised."""
    use, samples = READERS[name]
    random, accepted = Random(seed), 0
    for _ in range(count):
        text = mutate_text(random.choice(samples), random)
        try:
            with suppress(IlpTacticsError):
                use(Source("fuzzed", text))
                accepted += 1
        except Exception as error:
            error.add_note(text)
            raise
    return accepted
