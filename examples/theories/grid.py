"""A route between two squares, by moves that undo each other: best-first search."""

from theories.notation import format_numeral

AXIOMS = """\
cnf(arrived, axiom, route(S,S,nil)).
cnf(onward, axiom, route(S,G,cons(M,P)) | ~step(M,S,T) | ~route(T,G,P)).
cnf(east, axiom, step(east,at(X,Y),at(s(X),Y))).
cnf(west, axiom, step(west,at(s(X),Y),at(X,Y))).
cnf(north, axiom, step(north,at(X,Y),at(X,s(Y)))).
cnf(south, axiom, step(south,at(X,s(Y)),at(X,Y))).
"""


def make_conjectures(random, size):
    x, y, u, v = (format_numeral(random.randint(0, size)) for _ in range(4))
    return tuple(f"?[P]: route(at({x},{y}),{goal},P)" for goal in (f"at({u},{v})", "outside"))
