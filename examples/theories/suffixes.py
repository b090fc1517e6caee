"""Equations between lists, with unknowns: witnesses by narrowing."""

from theories.notation import format_list

AXIOMS = """\
cnf(append_nil, axiom, append(nil,Y) = Y).
cnf(append_cons, axiom, append(cons(H,X),Y) = cons(H,append(X,Y))).
"""


def make_conjectures(random, size):
    items = random.choices("abc", k=size + 1)
    index = random.randint(0, size)
    tail = random.choice([format_list(items[index + 1 :]), "Y"])
    return tuple(
        f"?[X,Y]: append(X,cons({item},{tail})) = {format_list(items)}"
        for item in (items[index], "d")
    )
