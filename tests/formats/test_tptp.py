import pytest
from samples import parse_problem

from ilp_tactics import InputError, limits, prove, read_problems

CLEAN = "fof(one, axiom, ![X]: (p(X) => q(X))).\nfof(two, conjecture, p(a) => q(a)).\n"


@pytest.mark.parametrize(
    "variant",
    [
        b"\xef\xbb\xbf" + CLEAN.encode(),
        CLEAN.replace("\n", "\r\n").encode(),
        CLEAN.replace("\n", " % one. 'two\r").encode(),
        f"% Gödel, 定理 it's.\n/* fof(x,axiom,$false). */\n\n{CLEAN}% end".encode(),
        b"% G\xf6del in Latin-1\n" + CLEAN.encode(),
        CLEAN.replace("(", " (\t").replace(",", "\n/* , */,").replace(".", " .").encode(),
        CLEAN.replace(" ", "").replace("\n", "").encode(),
        CLEAN.replace("p(", "'p'(").encode(),
        CLEAN.replace(")).\n", "), file('a.p', one), [status(thm), 1.5]).\n", 1).encode(),
    ],
)
def test_files_as_people_save_them(write, variant):
    (read,) = read_problems(write("my problem (1) [copy].p", variant))
    assert (read.axioms, read.goals) == (parse_problem(CLEAN).axioms, parse_problem(CLEAN).goals)


@pytest.mark.parametrize(
    ("text", "status"),
    [
        ("fof(a,conjecture,$true).", "Theorem"),
        ("fof(a,conjecture,$false).", "CounterSatisfiable"),
        ("fof(a,axiom,$false). fof(b,conjecture,p).", "ContradictoryAxioms"),
        ("cnf(a,axiom,p). cnf(a,axiom,~p|q).", "Satisfiable"),
        (
            "cnf(a,axiom,p|q). cnf(b,negated_conjecture,~p). cnf(1,negated_conjecture,~q).",
            "Unsatisfiable",
        ),
        ("fof(a,axiom,p). fof(b,conjecture,p). fof(c,conjecture,q).", "CounterSatisfiable"),
        (
            "fof(a,axiom,![X]:p(X)). fof(b,conjecture,![Y]:p(Y)). fof(c,conjecture,?[Y]:p(Y)).",
            "Theorem",
        ),
        ("fof(a,axiom,p(a)). cnf(b,conjecture,p(X)).", "CounterSatisfiable"),
        ('fof(a,conjecture,"a" != "b" & 1 != 2 & 2/4 = 1/2 & 1.50 = 15e-1 & +1 = 1).', "Theorem"),
        (
            "fof(fof,axiom,neg(eq(true,fof))). fof(b,conjecture,~eq(true,fof)).",
            "CounterSatisfiable",
        ),
        ("fof(a,conjecture,'='(a,a)).", "CounterSatisfiable"),
        ("fof(a,axiom,![X]:p(X,X)). fof(b,conjecture,?[Y]:p(Y,f(Y))).", "CounterSatisfiable"),
        ("fof(a,axiom,![X]:(p(X) & ?[X]:q(X))). fof(b,conjecture,q(a)).", "CounterSatisfiable"),
        ("fof(a,hypothesis,a=b & p(f(a))). fof(b,conjecture,p(f(b))).", "Theorem"),
    ],
)
def test_meaning(text, status):
    assert prove(parse_problem(text), step_limit=20_000)[0].szs == status


def test_includes_beside_the_file_then_under_tptp(write, tmp_path, monkeypatch):
    write("library/Axioms/far.ax", "fof(x,axiom,far). fof(y,axiom,unselected).")
    write("library/near.ax", "fof(x,axiom,shadowed).")
    write("here/near.ax", "fof(x,axiom,near).")
    path = write("here/a.p", "include('near.ax'). include('Axioms/far.ax',[x]).")
    monkeypatch.setenv("TPTP", str(tmp_path / "library"))
    assert [clause.format() for clause in read_problems(path)[0].axioms] == ["near", "far"]
    assert len(read_problems(tmp_path / "here")) == 1


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("fof(a,axiom,p).\n\nfof(b,axiom,\np(a,)).", "a.p:4: syntax error: expected a term"),
        ("fof(a,axiom,p)\nfof(b,axiom,q).", "a.p:2: syntax error: expected '.'"),
        ("fof(a,axiom,p & q | r).", "brackets must group"),
        ("fof(a,axiom,'p).", "a quote is not closed"),
        ("fof(a,axiom,p).\n/* open", "a.p:2: syntax error: a comment is never closed"),
        ("thf(a,axiom,p @ a).", "THF"),
        ("fof(a,axoim,p).", "'axoim' is not a role"),
        ("fof(a,axiom,$less(1,2)).", "$less is not supported"),
        ("fof(a,axiom,p($sk1_ab)).", "$sk1_ab is not supported"),
        ("fof(a,axiom,p(1/0)).", "1/0 is not a number"),
        (b"fof(a,axiom,'\xe9').", "not UTF-8"),
        ("include('a.p').", "a.p:1: the includes form a cycle"),
        ("include('gone.ax').", "a.p:1: cannot find the included file gone.ax"),
        ("\n", "holds no formula"),
        (b"\x00\x01\x02", "binary"),
        ("fof(a,axiom,p).".encode("utf-16"), "UTF-16"),
        (f"fof(a,axiom,{'~' * (limits.MAX_FORMULA_DEPTH + 1)}p).", "nests deeper than the limit"),
        (
            f"fof(a,axiom,p({'s(' * (limits.MAX_TERM_DEPTH + 200)}o)).",
            "nests deeper than the limit",
        ),
    ],
    ids=lambda value: repr(value[:30]),
)
def test_bad_input_names_file_line_and_cause(write, content, message):
    with pytest.raises(InputError) as raised:
        read_problems(write("a.p", content))
    assert message in str(raised.value)


def test_a_file_past_the_size_limit_is_refused_unread(write):
    path = write("large.p", "")
    with path.open("r+b") as file:
        file.truncate(limits.MAX_FILE_BYTES + 1)
    with pytest.raises(InputError, match="over the limit"):
        read_problems(path)


def test_a_formula_at_the_nesting_limit_is_read():
    depth = limits.MAX_FORMULA_DEPTH
    assert len(parse_problem(f"fof(a,axiom,{'(p & ' * depth}q{')' * depth}).").axioms) == 2


def test_the_time_limit_covers_reading(write):
    path = write("wide.p", "".join(f"fof(a,axiom,p{n} <=> q{n}).\n" for n in range(100_000)))
    (result,) = prove(path, time_limit=0.01)
    assert (result.status, result.szs, result.steps) == ("out_of_budget", "Timeout", 0)
