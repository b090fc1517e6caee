"""Guards from proofs: the axioms let an elevator go up or down, and do not say which helps."""

from theories.notation import format_numeral

AXIOMS = """\
fof(arrived, axiom, ![F]: route(F,F,stop)).
fof(go_up, axiom, ![F,T,R]: (route(s(F),T,R) => route(F,T,up(R)))).
fof(go_down, axiom, ![F,T,R]: (route(F,T,R) => route(s(F),T,down(R)))).
fof(ground_floor, axiom, ![F]: below(o,s(F))).
fof(upper_floors, axiom, ![F,T]: (below(F,T) => below(s(F),s(T)))).
"""


def make_conjectures(random, size):
    start, target = (format_numeral(random.randint(0, 2 * size)) for _ in range(2))
    return f"?[R]: route({start},{target},R)", f"?[R]: route({start},roof,R)"
