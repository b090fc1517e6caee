"""Equations with conditions, and predicates over computed terms: insertion sort."""

from theories.notation import format_numerals

AXIOMS = """\
fof(zero_least, axiom, ![X]: leq(o,X)).
fof(successor_positive, axiom, ![X]: ~leq(s(X),o)).
fof(leq_successors, axiom, ![X,Y]: (leq(s(X),s(Y)) <=> leq(X,Y))).
fof(leq_transitive, axiom, ![X,Y,Z]: ((leq(X,Y) & leq(Y,Z)) => leq(X,Z))).
fof(insert_nil, axiom, ![X]: insert(X,nil) = cons(X,nil)).
fof(insert_here, axiom, ![X,Y,L]: (leq(X,Y) => insert(X,cons(Y,L)) = cons(X,cons(Y,L)))).
fof(insert_later, axiom, ![X,Y,L]: (~leq(X,Y) => insert(X,cons(Y,L)) = cons(Y,insert(X,L)))).
fof(sort_nil, axiom, sort(nil) = nil).
fof(sort_cons, axiom, ![X,L]: sort(cons(X,L)) = insert(X,sort(L))).
fof(sorted_nil, axiom, sorted(nil)).
fof(sorted_one, axiom, ![X]: sorted(cons(X,nil))).
fof(sorted_more, axiom, ![X,Y,L]: (sorted(cons(X,cons(Y,L))) <=> (leq(X,Y) & sorted(cons(Y,L))))).
"""


def make_conjectures(random, size):
    values = [random.randint(0, size) for _ in range(size)]
    term, result = f"sort({format_numerals(values)})", sorted(values)
    if random.random() < 0.25:
        return (
            f"sorted({term})",
            f"sorted({format_numerals([*result[:-1], result[-1] + 1, result[-1]])})",
        )
    return (
        f"{term} = {format_numerals(result)}",
        f"{term} = {format_numerals([*result[:-1], result[-1] + 1])}",
    )
