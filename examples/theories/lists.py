"""Equations: appending, reversing and measuring lists."""

from theories.notation import format_list, format_numeral

AXIOMS = """\
fof(append_nil, axiom, ![L]: append(nil,L) = L).
fof(append_cons, axiom, ![X,K,L]: append(cons(X,K),L) = cons(X,append(K,L))).
fof(reverse, axiom, ![L]: reverse(L) = onto(L,nil)).
fof(onto_nil, axiom, ![L]: onto(nil,L) = L).
fof(onto_cons, axiom, ![X,K,L]: onto(cons(X,K),L) = onto(K,cons(X,L))).
fof(length_nil, axiom, length(nil) = o).
fof(length_cons, axiom, ![X,L]: length(cons(X,L)) = s(length(L))).
fof(append_associative, axiom, ![J,K,L]: append(append(J,K),L) = append(J,append(K,L))).
"""


def make_conjectures(random, size):
    first, second = (
        [f"e{random.randrange(size)}" for _ in range(random.randint(0, size))] for _ in "ab"
    )
    term, value = f"append({format_list(first)},{format_list(second)})", first + second
    if random.random() < 0.5:
        term, value = f"reverse({term})", value[::-1]
    if random.random() < 0.3:
        return tuple(f"length({term}) = {format_numeral(len(value) + error)}" for error in (0, 1))
    return f"{term} = {format_list(value)}", f"{term} = {format_list([*value[:-1], 'other'])}"
