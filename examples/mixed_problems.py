"""Logic around large arithmetic facts: python examples/mixed_problems.py

A tactic is learned from sums and products of small numbers. Then the prover alone, the tactic
alone and the two together each try problems that need both reasoning and a long calculation.
"""

from random import Random

import ilp_tactics
from ilp_tactics.cli.demo_problems import AXIOMS, format_numeral, make_small_problems
from ilp_tactics.formats.sources import Source

# Each shape is an axiom and a conjecture. `term` equals `value`, and `other` is a true equation.
SHAPES = [
    ("(({term} = {value} => (p | q)) & (p => r) & (q => r))", "r"),
    ("![X]: ((X = {value} & known(X)) => good(X))", "known({term}) => good({term})"),
    ("(({term} = {value} & {other}) <=> p)", "q => (p & q)"),
    ("p({term})", "p({value})"),
    ("(![X]: (p(X) => q(X)) & p({value}))", "?[X]: ({term} = X & q(X))"),
    ("((p | q) & (p => {other}) & (q => r))", "{term} = {value} & (r | {other})"),
    ("![X,Y]: (pair(X,Y) => (X != Y | ok))", "pair({term},{value}) => ok"),
    ("(![X]: (man(X) => mortal(X)) & ({other} => man(a)))", "?[X]: mortal(X) & {value} = {term}"),
]


def make_calculation(random):
    if random.random() < 0.5:
        a, b = random.randint(500, 2000), random.randint(500, 2000)
        return f"plus({format_numeral(a)},{format_numeral(b)})", format_numeral(a + b)
    a, b = random.randint(30, 60), random.randint(30, 60)
    return f"mul({format_numeral(a)},{format_numeral(b)})", format_numeral(a * b)


def iter_mixed_problems(count=40, seed=0):
    random = Random(seed)
    for number in range(count):
        term, value = make_calculation(random)
        parts = {"term": term, "value": value, "other": " = ".join(make_calculation(random))}
        axiom, conjecture = (text.format(**parts) for text in SHAPES[number % len(SHAPES)])
        text = f"{AXIOMS}fof(logic, axiom, {axiom}).\nfof(goal, conjecture, {conjecture}).\n"
        yield Source(f"mixed-{number}", text)


if __name__ == "__main__":
    tactic = ilp_tactics.learn(make_small_problems(), jobs=1)
    problems, limits = list(iter_mixed_problems()), {"time_limit": 1, "jobs": 1}
    for name, results in [
        ("prover alone", ilp_tactics.prove(problems, **limits)),
        ("tactic alone", ilp_tactics.cover(tactic, problems, **limits)),
        ("together", ilp_tactics.prove(problems, tactic=tactic, **limits)),
    ]:
        print(f"{name:<14}{sum(result.ok for result in results):>3} of {len(problems)}")
