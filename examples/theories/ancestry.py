"""Horn clauses over facts that each problem brings with it: a transitive closure."""

AXIOMS = """\
fof(parents, axiom, ![X,Y]: (parent(X,Y) => ancestor(X,Y))).
fof(transitive, axiom, ![X,Y,Z]: ((ancestor(X,Y) & ancestor(Y,Z)) => ancestor(X,Z))).
"""


def make_conjectures(random, size):
    line = [f"p{number}" for number in random.sample(range(100 * size), size + 1)]
    facts = [f"parent({line[n]},{line[n + 1]})" for n in range(size)]
    facts += [f"parent({person},other_child_of_{person})" for person in line[::2]]
    random.shuffle(facts)
    known = " & ".join(facts)
    return tuple(
        f"({known}) => ancestor({a},{b})" for a, b in [(line[0], line[-1]), (line[-1], line[0])]
    )
