"""No axioms, only hypotheses about pointers: congruence closure, under a predicate."""

AXIOMS = ""


def make_conjectures(random, size):
    fields = [random.choice(["left", "right"]) for _ in range(size)]
    facts = ["p0 = q0", f"allocated(p{size})"]
    facts += [f"{x}{i + 1} = {field}({x}{i})" for i, field in enumerate(fields) for x in "pq"]
    hypotheses = " & ".join(random.sample(facts, len(facts)))
    return tuple(f"({hypotheses}) => allocated(q{index})" for index in (size, size - 1))
