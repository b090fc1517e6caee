"""Transitivity over a cyclic graph of hypotheses: tabling, with the middle term from a fact."""

AXIOMS = """\
cnf(direct, axiom, needs(X,Y) | ~imports(X,Y)).
cnf(transitive, axiom, needs(X,Z) | ~needs(X,Y) | ~needs(Y,Z)).
"""


def make_conjectures(random, size):
    modules = [f"m{index}" for index in random.sample(range(size + 2), size + 2)]
    edges = [(modules[index], modules[index + 1]) for index in range(size + 1)]
    edges += [(random.choice(modules), random.choice(modules)) for _ in range(size // 2)]
    edges.append(("main", modules[0]))
    facts = " & ".join(f"imports({a},{b})" for a, b in random.sample(edges, len(edges)))
    return tuple(f"({facts}) => needs({modules[0]},{last})" for last in (modules[-1], "main"))
