import pytest
from samples import parse_problem

from ilp_tactics import InputError, prove, read_problems

TYPES = """tff(c, type, color: $tType).
tff(p, type, person: $tType).
tff(r, type, red: color).  tff(g, type, green: color).
tff(a, type, ann: person). tff(b, type, bob: person). tff(e, type, eve: person).
tff(f, type, likes: (person * color) > $o).
tff(h, type, hair: person > color).
"""
TWO_COLORS = TYPES + "tff(two, axiom, ![X:color]: (X = red | X = green)).\n"
CLEAN = TWO_COLORS + "tff(goal, conjecture, ?[C:color]: hair(ann) = C).\n"


@pytest.mark.parametrize(
    "variant",
    [
        b"\xef\xbb\xbf" + CLEAN.replace("\n", "\r\n").encode(),
        CLEAN.replace(":", " /* : */ :\n").replace("(", " (\t").encode(),
        CLEAN.replace(" ", "").replace("\n", "").encode(),
        CLEAN.replace("hair: person > color", "('hair': ((person) > color)), file(x)").encode(),
        CLEAN.replace("(person * color) > $o", "((person * color) > $o)").encode(),
    ],
)
def test_layout_and_brackets_do_not_change_the_problem(write, variant):
    (read,) = read_problems(write("a.p", variant))
    clean = parse_problem(CLEAN)
    assert (read.axioms, read.goals, read.signature) == (clean.axioms, clean.goals, clean.signature)


@pytest.mark.parametrize(
    ("text", "status"),
    [
        (
            TWO_COLORS + "tff(g, conjecture, ann = bob | ann = eve | bob = eve).",
            "CounterSatisfiable",
        ),
        (
            TWO_COLORS + "tff(d, axiom, $distinct(ann, bob, eve)). tff(g, conjecture, hair(ann) = "
            "hair(bob) | hair(ann) = hair(eve) | hair(bob) = hair(eve)).",
            "Theorem",
        ),
        (
            TYPES + "tff(a, axiom, ![X:color, Y:color]: X = Y). tff(g, conjecture, ann = bob).",
            "CounterSatisfiable",
        ),
        (
            TYPES + "tff(a, axiom, ![X:color, Y:color]: X = Y). tff(g, conjecture, red = green).",
            "Theorem",
        ),
        (
            TWO_COLORS + "tff(a, axiom, likes(ann, red) & likes(ann, green))."
            "tff(g, conjecture, ![C:color]: likes(ann, C)).",
            "Theorem",
        ),
        ("tff(s, type, s: $tType). tff(g, conjecture, ?[X:s]: X = X).", "Theorem"),
        (TYPES + 'fof(a, axiom, ![X]: q(X)). tff(1, conjecture, q(k) & "x" != "y").', "Theorem"),
    ],
)
def test_an_axiom_says_nothing_about_another_sort(text, status):
    assert prove(parse_problem(text), step_limit=100_000)[0].szs == status


def test_an_include_with_a_selection_keeps_the_declarations(write):
    write("types.ax", TWO_COLORS + "tff(other, axiom, ann = bob).")
    path = write("a.p", "include('types.ax', [two]). tff(g, conjecture, ann = bob).")
    assert prove(path, step_limit=100_000)[0].szs == "CounterSatisfiable"


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (
            TYPES + "tff(a, axiom, ann = bob &\nlikes(red, red)).",
            "a.p:8: sort error: likes(red,red)",
        ),
        (TYPES + "tff(a, axiom, ![X]: hair(X) = red).", "has the sort $i where person is expected"),
        (TYPES + "tff(a, axiom, ann = red).", "a.p:7: sort error"),
        (TYPES + "tff(a, axiom, hair(ann)).", "a.p:7: sort error"),
        (TYPES + "tff(a, axiom, likes(ann)).", "likes takes 2 arguments, not 1"),
        (TYPES + "tff(a, type, ann: color).", "ann has another type above"),
        (
            "\ntff(a, axiom, ![X:shape]: X = X).",
            "a.p:2: sort error: the type shape is not declared",
        ),
        ("tff(a, type, n: $int).", "$int: arithmetic is not supported"),
        ("tff(a, axiom, p(1)).", "1: arithmetic is not supported"),
        ("tff(a, type, list: $tType > $tType).", "polymorphic TFF (TF1) is not supported"),
        ("tff(a, type, nil: !>[A:$tType]: list(A)).", "polymorphic TFF (TF1) is not supported"),
        ("tff(a, type, p: $o > $o).", "(TXF) is not supported"),
        ("tff(a, type, p: $i * $i).", "expected '>'"),
    ],
    ids=lambda value: repr(value[-30:]),
)
def test_bad_input_names_file_line_and_cause(write, content, message):
    with pytest.raises(InputError) as raised:
        read_problems(write("a.p", content))
    assert message in str(raised.value)
