import pickle

from hypothesis import given
from hypothesis import strategies as st
from samples import ground_terms, read_term, terms

from ilp_tactics.logic import terms as term_module
from ilp_tactics.logic.terms import App, list_disagreements, list_variables, substitute_term
from ilp_tactics.logic.text import abbreviate_term, format_term
from ilp_tactics.logic.unification import is_generalization, match_term, unify_terms


def nest_term(depth, inner):
    for _ in range(depth):
        inner = App("s", (inner,))
    return inner


@given(terms, terms)
def test_a_unifier_makes_the_terms_equal(left, right):
    if (values := unify_terms(left, right)) is not None:
        assert substitute_term(left, values) == substitute_term(right, values)


@given(terms, ground_terms, ground_terms, ground_terms)
def test_an_instance_matches_and_unifies(pattern, a, b, c):
    instance = substitute_term(pattern, [a, b, c])
    assert substitute_term(pattern, match_term(pattern, instance)) is instance
    assert substitute_term(pattern, unify_terms(pattern, instance)) is instance


@given(terms, terms, st.lists(terms, min_size=3, max_size=3))
def test_instances_are_equal_exactly_if_their_disagreements_are(pattern, other, values):
    for target in (other, substitute_term(pattern, values)):
        lefts, rights = list_disagreements(pattern, target)
        is_equal = [substitute_term(left, values) for left in lefts] == rights
        assert is_equal == (substitute_term(pattern, values) == target)


def test_shared_and_cyclic_terms_unify_in_linear_time():
    left, right = 0, App("f", (1,))
    for _ in range(100):
        left, right = App("g", (left, left)), App("g", (right, right))
    assert substitute_term(left, unify_terms(left, right)) is right
    assert unify_terms(*read_term("both(h(X,X,Y,X), h(Y,f(X),f(f(Y)),Y))").args) is None


def test_the_occurs_check():
    assert unify_terms(*read_term("both(g(X,Y), g(f(Y),f(X)))").args) is None
    assert not is_generalization(read_term("g(X,X)"), read_term("g(a,b)"))


def test_deep_terms_need_no_recursion():
    open_term, closed = nest_term(100_000, 0), nest_term(100_000, App("o"))
    assert list_variables([open_term]) == [0]
    assert substitute_term(open_term, unify_terms(open_term, closed)) is closed
    assert pickle.loads(pickle.dumps(closed)) is closed
    assert len(format_term(closed)) == 300_001
    assert abbreviate_term(closed) == "s^100000(o)"


def test_dead_terms_are_forgotten_and_live_ones_stay_unique():
    kept = nest_term(50, App("kept"))
    nest_term(1000, App("dropped"))
    with term_module._table_lock:
        term_module._remove_unreferenced_terms()
    assert ("dropped", ()) not in term_module._terms
    assert nest_term(50, App("kept")) is kept
