"""Mutate programs and their derivations with our internal names, and run them on non-theorems."""

import re
from collections import Counter
from pathlib import Path
from random import Random
from unittest.mock import patch

from ilp_tactics import InputError, read_problems, read_program
from ilp_tactics.formats.sources import Source
from ilp_tactics.limits import Budget
from ilp_tactics.logic.terms import list_functors
from ilp_tactics.runs.cover import CoverJob

_HALF = "fof(z,axiom,half(o) = o). fof(m,axiom,![X]: half(s(s(X))) = s(half(X)))."
_ORDER = "fof(r,axiom,![X]: le(X,X)). fof(n,axiom,![X,Y]: (le(X,Y) => le(X,s(Y))))."
_WITNESS = 'fof(w,axiom,![X]: ?[Y]: le(X,Y)). fof(d,axiom,le("a","b") & "a" != "b").'

# Each holds in the natural numbers, with "a" = 0 and "b" = 1, and its conjecture does not.
_NON_THEOREMS = {
    "equality": [
        "fof(a,axiom,![X]: o != s(X)). fof(c,conjecture,o = s(o)).",
        f"{_HALF} fof(c,conjecture,half(s(s(o))) = o).",
        f"{_HALF} fof(c,conjecture,![X]: half(X) = X).",
        f'{_HALF} fof(c,conjecture,"a" = "b").',
    ],
    "order": [
        f"{_ORDER} fof(c,conjecture,le(s(o),o)).",
        f"{_ORDER} fof(c,conjecture,?[X]: le(s(X),X)).",
        f"{_ORDER} {_WITNESS} fof(c,conjecture,?[Y]: ![X]: le(X,Y)).",
        f"{_ORDER} {_WITNESS} fof(c,conjecture,![X,Y]: (le(X,Y) => le(Y,X))).",
    ],
}
_EQUALITY_RULES = """%@ axiom(1, reflexivity, [eq(A,A)]).
%@ derivation([extension(1,0)]).
eq(A,A).
%@ derivation([extension(1,0)]).
eq(B,B).
eq(A,B) :- eq(A,C), eq(C,B).
"""
_ORDER_RULES = r"""%@ axiom(1, r, [le(A,A)]).
%@ axiom(2, n, [le(A,s(B)), neg(le(A,B))]).
%@ derivation([extension(1,0)]).
le(A,A).
%@ derivation([extension(2,0), extension(2,0), premise(0)]).
le(A,s(s(B))) :- \+ small(B), le(A,B).
le(A,B) :- ( A = B ; A @< B -> B = s(C), le(A,C) ; given(le(A,B)) ).
small(o).
"""
_LIBRARY = """%@ tactic(order, le(A,B), saved(1)).
le(A,s(B)) :- le(A,B).
le(A,B) :- $axiom(specific,closed).
"""
_PROGRAMS = {
    "equality": [
        _EQUALITY_RULES,
        f"%@ run(compiled).\n{_EQUALITY_RULES}",
        (Path(__file__).parents[1] / "stored" / "program-1.pl").read_text(),
    ],
    "order": [
        _ORDER_RULES,
        f"%@ run(compiled).\n{_ORDER_RULES}",
        f"%@ terminates([size(le(A,B), [1])]).\n{_ORDER_RULES}",
        _LIBRARY,
    ],
}
_INTERNAL_NAMES = [
    *["$any0", "$any1", "$any", "$def1", "$axiom", "$object_bit0", "'$VAR'", "'$any0'", "'='"],
    *["'@!'", "'@?test'", "'@?given'", "'@?path'", "'@?remembered'", "'@?guard le'", "'@nf'"],
    *["pos", "neg", "cut", "test", "or", "rule", "remembered", "none", "'pos le'", "'...'"],
]
_GOALS = ["true", "!", "A = B", "A == B", r"\+ le(B,A)", "given(eq(A,B))", "( true ; le(A,B) )"]
_OPERAND = re.compile(r"(?<=[(, ])(?:[A-Z]|o)(?=[,) ])")
_FUNCTOR = re.compile(r"\b(?:s|le|eq|nf|same|half|half_nf|small|given|var)(?=\()")
_INDEX = re.compile(r"(?<=[(,])[0-9](?=[,)])")
_STEP = re.compile(r"(?:extension|premise)\([0-9,]+\)")
_DERIVED_HEAD = re.compile(r"%@ derivation.*\n.*")
_BODY_GOAL = re.compile(r"\b(?:le|eq|nf|same)\([A-Z],[A-Z]\)(?=[,.]\s)")


def _replace_random_match(text, pattern, replacement, rng):
    if not (matches := list(pattern.finditer(text))):
        return text
    start, end = rng.choice(matches).span()
    return text[:start] + replacement + text[end:]


def mutate_program(text, names, rng):
    replacements = [
        (_OPERAND, lambda: rng.choice(names)),
        (_OPERAND, lambda: rng.choice(["$any0", "$any1"])),
        (_OPERAND, lambda: rng.choice(["A", "B", "C", "o", "s(A)", f"{rng.choice(names)}(A)"])),
        (_FUNCTOR, lambda: rng.choice(names)),
        (_INDEX, lambda: rng.choice("012")),
        (_STEP, lambda: rng.choice(["reduction(0)", "premise(0)", "rewrite(1,0,l2r,[0])"])),
        (_BODY_GOAL, lambda: rng.choice(_GOALS)),
    ]
    mutant = text
    if rng.random() < 0.3:  # Clauses that are to work together must share a constant.
        name = rng.choice([rng.choice(names), "$any0"])
        mutant = _DERIVED_HEAD.sub(
            lambda head: _replace_random_match(head[0], _OPERAND, name, rng), text
        )
    while mutant == text:
        for pattern, choose_replacement in rng.choices(replacements, k=rng.randint(1, 4)):
            mutant = _replace_random_match(mutant, pattern, choose_replacement(), rng)
    return mutant


@patch("ilp_tactics.search.programs.clause_proofs._STEPS_PER_CLAUSE", 300)
def run_mutants(count, seed=0):
    """Count the mutants that are `refused`, those that `ran`, and the statuses of their runs.

    Also return the text of each mutant that has a status other than `failed` or `out_of_budget`.
    """
    rng, counts, unsound_mutants = Random(seed), Counter(), []
    theories = []
    for theory, texts in _NON_THEOREMS.items():
        problems = [read_problems(Source(f"{n}.p", text))[0] for n, text in enumerate(texts)]
        atoms = [x.atom for problem in problems for c in problem.matrix for x in c.literals]
        introduced = [symbol for symbol, _ in list_functors(atoms) if symbol.startswith("$")]
        theories.append((_PROGRAMS[theory], problems, _INTERNAL_NAMES + 2 * introduced))
    while counts["ran"] < count:
        programs, problems, names = rng.choice(theories)
        text = mutate_program(rng.choice(programs), names, rng)
        try:
            program = read_program(Source("mutant.pl", text))
        except InputError:
            counts["refused"] += 1
            continue
        job = CoverJob(program, Budget(steps=300))
        statuses = [str(job.run_guarded(problem).status) for problem in problems]
        counts.update(["ran", *statuses])
        if not set(statuses) <= {"failed", "out_of_budget"}:
            unsound_mutants.append(text)
    return counts, unsound_mutants
