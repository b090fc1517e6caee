import pytest

from ilp_tactics import check, read_traces
from ilp_tactics.formats.sources import Source
from ilp_tactics.proofs.traces import Reduction, Rewrite

REWRITING = """
init.
extension. neg(hashMark). neg(hashMark):- neg(likes(ann,twin(1^[]))).
paramodulation. neg(likes(ann,twin(1^[]))). [0,1]. r2l. eq(A,twin(A)):- person(A).
extension. neg(likes(ann,1^[])). neg(likes(A,1^[])):- hashMark.
reduction.
extension. person(1^[]). person(A).
"""
# The reduction could take either ancestor; only the farther gives the next goal.
CHOOSING = """
init.
extension. neg(hashMark). neg(hashMark):- p(a).
extension. p(a). p(a):- p(b).
extension. p(b). p(b):- neg(p(A)), q(A).
reduction.
extension. q(a). q(a).
"""


def test_paramodulation_below_a_negation_with_the_start_mark():
    (trace,) = read_traces(Source("t", REWRITING))
    assert trace.steps[1] == Rewrite(trace.steps[1].clause, 0, True, (1,))
    assert (check(trace)[0].status, len(trace.steps)) == ("valid", 4)


def test_a_reduction_takes_the_ancestor_that_fits_what_follows():
    assert read_traces(Source("t", CHOOSING))[0].steps[3] == Reduction(1)


def test_every_proof_of_a_file_is_read():
    assert len(read_traces(Source("t", CHOOSING + REWRITING))) == 2


@pytest.mark.parametrize(
    ("text", "status"),
    [
        ("", "no_proof"),
        ("init.\n", "no_proof"),
        (CHOOSING.replace("q(a). q(a).", "q(c). q(c)."), "invalid"),
        (CHOOSING.replace("extension. q(a). q(a).", ""), "invalid"),
        (CHOOSING + "extension. q(a).", "error"),
        ("init. extension. q(a). q(a).", "invalid"),
        (CHOOSING + "swap.", "error"),
    ],
)
def test_files_that_hold_no_valid_proof(text, status):
    assert check(Source("t", text))[0].status == status
