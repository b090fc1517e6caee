"""Arguments of the wrong kind get an error that says what is expected."""

import pytest

import ilp_tactics
from ilp_tactics import IlpTacticsError, Source

THEOREM = Source("theorem", "fof(a, axiom, p). fof(goal, conjecture, p).")
PROGRAM = Source("program", "%@ format(2).\np.")


@pytest.mark.parametrize("value", [None, 3, b"a.p"])
def test_a_single_input_of_another_type_is_a_usage_error(value):
    with pytest.raises(IlpTacticsError, match=f"not {type(value).__name__}$"):
        ilp_tactics.check(value)


def test_a_result_as_an_input_names_its_trace():
    with pytest.raises(IlpTacticsError, match="not Result; pass its `trace`"):
        ilp_tactics.check(ilp_tactics.prove(THEOREM)[0])


def test_a_stored_program_is_not_reported_as_a_syntax_error():
    assert "holds a program, and a problem is expected" in ilp_tactics.prove(PROGRAM)[0].message
    assert "a trace is expected, and this is a program" in ilp_tactics.check(PROGRAM)[0].message


def test_an_output_path_with_a_trailing_slash_is_not_written_as_a_file(tmp_path):
    with pytest.raises(IlpTacticsError, match="Is a directory"):
        ilp_tactics.learn(THEOREM, f"{tmp_path}/new/")
    assert not (tmp_path / "new").exists()


def test_an_export_does_not_omit_a_proved_result_without_a_trace():
    results = [*ilp_tactics.prove(THEOREM), *ilp_tactics.cover(PROGRAM, THEOREM)]
    for subject in (results, results[1]):
        with pytest.raises(IlpTacticsError, match="with_proofs=True"):
            ilp_tactics.show(subject, "lean")


def test_a_tstp_refutation_with_datatype_axioms_is_unsupported_and_not_invalid():
    problem = Source("colours", "(declare-datatype C ((red) (blue))) (prove (not (= red blue)))")
    refutation = ilp_tactics.show(ilp_tactics.prove(problem)[0], "tstp")
    result = ilp_tactics.check(Source("refutation", refutation))[0]
    assert result.status == "error" and "without its datatype" in result.message
