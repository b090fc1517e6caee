import pytest
from equational_problems import LOOP_FILE, parse_problem

from ilp_tactics import InputError, read_problems

AXIOM = "ARTICLE\nAxiom unit : e * x = x.\n"


def test_the_theorems_variables_become_constants_and_the_axioms_keep_theirs():
    problem = parse_problem(
        AXIOM + "Definition T(u,x) := x \\ (u*x).\nTheorem t: T(y,e) = y / z.\nAdmitted."
    )
    assert [str(clause) for clause in problem.axioms] == [
        "'*'(e,A) = A",
        "'T'(A,B) = '\\\\'(B,'*'(A,B))",
    ]
    assert [clause.name for clause in problem.axioms] == ["unit", "T"]
    assert [str(clause) for clause in problem.goals] == ["'T'(y,e) != '/'(y,z)"]


@pytest.mark.parametrize(
    "change",
    [
        lambda text: "\ufeff" + text.replace("\n", "\r\n"),
        lambda text: "(*** Dots. And (brackets) ***)\n\n" + text + "\n(* the end. *)\n",
        lambda text: text.replace(" * ", "*").replace(" : ", "\t:\n"),
        lambda text: text.replace("ARTICLE", "").replace("Admitted.", ""),
    ],
)
def test_layout_does_not_matter(tmp_path, change):
    (tmp_path / "problem").write_bytes(change(LOOP_FILE.read_text()).encode())
    clean, changed = read_problems([LOOP_FILE, tmp_path / "problem"])
    assert (changed.axioms, changed.goals) == (clean.axioms, clean.goals)


@pytest.mark.parametrize(
    ("rest", "message"),
    [
        ("Theorem t: x * y * z = x.", "problem:3: the operators do not associate"),
        ("(* one\ntwo *)\nTheorem t: (x * y = x.", r"problem:5: syntax error: expected '\)'"),
        ("Theorem t: x = x", r"problem:3: syntax error: expected '\.'"),
        ("Theorem t: (x, y) = x.", r"problem:3: syntax error: expected '\)'"),
        ("Remark t: x = x.", "problem:3: syntax error: expected Axiom"),
        ("(*** open\nTheorem t: x = x.", "problem:3: syntax error: a comment is never closed"),
        ("Definition c := e.", "problem:3: a definition begins with"),
        ("Definition f(x) := y.", "problem:3: y is not a parameter"),
        ("Theorem t: x = x.\nTheorem u: x = y.", "problem:4: a second Theorem"),
        ("", "problem: the file states no Theorem"),
    ],
)
def test_faults_are_named_with_their_line(rest, message):
    with pytest.raises(InputError, match=message):
        parse_problem(AXIOM + rest)


def test_deep_terms_need_no_recursion():
    depth = 20_000
    problem = parse_problem(f"{AXIOM}Theorem t: {'(e * ' * depth}x{')' * depth} = x.")
    assert problem.size == 2 * depth + 3
