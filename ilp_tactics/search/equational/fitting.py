"""From checked proofs to a model of the default search."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from ilp_tactics.learning.macros import Chain, learn_macros, learn_rule_costs, reverse_chain
from ilp_tactics.logic.clauses import Role
from ilp_tactics.logic.problems import Problem
from ilp_tactics.logic.terms import App, Term, get_functor, iter_subterms
from ilp_tactics.proofs.kernel import Proof
from ilp_tactics.proofs.traces import Rewrite
from ilp_tactics.search.equational.canonical import FlatTerm, flatten_terms
from ilp_tactics.search.equational.models import EquationalModel, compute_translation, get_session
from ilp_tactics.search.equational.session import decode_sides, encode_chain
from ilp_tactics.search.equational.theories import Theory, build_task, encode_terms


@dataclass(frozen=True)
class ProofChain:
    """A proof as one chain from its goal's left side to the right, and the terms on the way."""

    theory: Theory
    chain: Chain
    terms: tuple[App, ...]


def extract_chain(problem: Problem, proof: Proof) -> ProofChain:
    """The chain is empty if the proof branches or has lemmas."""
    theory = build_task(problem).theory
    numbers = {e.clause: -n if e.swapped else n for n, e in enumerate(theory.equations, 1)}
    sides: tuple[list[tuple[int, tuple[tuple[str, int], ...]]], ...] = ([], [])
    atoms: list[Term] = []
    for step, goal in zip(proof.trace.steps[1:-1], proof.refutation.goals[1:], strict=False):
        if not isinstance(step, Rewrite) or goal is None or proof.trace.lemmas:
            return ProofChain(theory, (), ())
        if step.clause.role is not Role.EQUALITY:
            side, *position = step.position
            rule = numbers[step.clause] * (-1 if step.backward else 1)
            sides[side].append((rule, _build_path(theory, goal.atom.args[side], position)))
            atoms += goal.atom.args
    terms = tuple(term for term in iter_subterms(atoms) if isinstance(term, App) and term.args)
    return ProofChain(theory, (*sides[0], *reverse_chain(tuple(sides[1]))), terms)


def _build_path(theory: Theory, term: Term, position: list[int]) -> tuple[tuple[str, int], ...]:
    path = []
    for index in position:
        assert isinstance(term, App)
        path.append((theory.names[get_functor(term)], index))
        term = term.args[index]
    return tuple(path)


def fit_model(
    proofs: Sequence[ProofChain], macros: bool = True, prices: bool = True
) -> EquationalModel:
    """The model is of the most common theory. Other proofs count where they use its equations."""
    if not proofs:
        return EquationalModel(Theory((), ()))
    shape = Counter(proof.theory.shape for proof in proofs).most_common(1)[0][0]
    theory = next(proof.theory for proof in proofs if proof.theory.shape == shape)
    chains = [chain for proof in proofs for chain in _list_shared_subchains(proof, theory)]
    learned = learn_macros(chains, lambda found: _compose_chains(theory, found)) if macros else []
    model = EquationalModel(theory, tuple(macro.chain for macro in learned))
    if not prices:
        return model
    uses = Counter(abs(rule) for chain in chains for rule, _ in chain)
    for number, macro in enumerate(learned, len(theory.equations) + 1):
        uses[number] = macro.support
    return EquationalModel(
        theory, model.macros, learn_rule_costs(uses, _count_matches(model, proofs))
    )


def _list_shared_subchains(proof: ProofChain, theory: Theory) -> list[Chain]:
    shared = compute_translation(proof.theory, theory)
    subchains: list[list[Chain]] = [[]]
    for step in proof.chain:
        if translated := shared.translate_chain((step,)):
            subchains[-1].append(translated)
        else:
            subchains.append([])
    return [tuple(step for (step,) in subchain) for subchain in subchains if subchain]


def _compose_chains(theory: Theory, chains: list[Chain]) -> list[frozenset[FlatTerm] | None]:
    encoded = [encode_chain(chain) for chain in chains]
    reply = get_session(theory).call("macros", "compositions", encoded, steps=None)
    equations = (tokens and decode_sides(tokens, theory.functors) for tokens in reply.data)
    return [frozenset((flatten_terms(e), flatten_terms(e[::-1]))) if e else None for e in equations]


def _count_matches(model: EquationalModel, proofs: Sequence[ProofChain]) -> Counter[int]:
    session = get_session(model.theory, model)
    matches: Counter[int] = Counter()
    for proof in proofs:
        shared = compute_translation(proof.theory, model.theory).names
        names = {
            get_functor(t): f"'{t.symbol}" for t in iter_subterms(proof.terms) if isinstance(t, App)
        }
        names |= {x: shared[name] for x, name in proof.theory.names.items() if name in shared}
        terms = encode_terms(proof.terms, names)
        matches.update(session.call("macros", "matching_rules", terms, steps=None).data)
    return matches
