:- module(paramodulants, [paramodulants/4, paramodulant/5]).
:- encoding(utf8).
:- use_module(library(pairs), [pairs_values/2]).
:- use_module('../terms/positions').
:- use_module(chain_proofs).
:- use_module(equations).
:- use_module(postfix).

/** <module> The paramodulants of a goal, for the advised search

An axiom is used in either direction at any non-variable subterm, and the unifier applies to both
sides of the goal.
*/

%!  paramodulants(+Sides, +Detail, +Budget, -Outcome) is det.
%   Outcome is data(List), with one paramodulant for each class up to renaming, the smallest
%   first. For Detail `steps` each is [Rule, Position, Identical], and for `goals` its sides
%   in postfix.
paramodulants(Sides, Detail, _, data(Described)) :-
    setup_call_cleanup(
        trie_new(Seen),
        findall(Size-Description,
                ( rewritten(Sides, Side, Step, [Left, Right]),
                  trie_insert(Seen, Left=Right, seen),
                  term_size(Left, 1, LeftSize),
                  term_size(Right, 1, RightSize),
                  Size is LeftSize+RightSize,
                  describe(Detail, Side, Step, [Left, Right], Description)
                ),
                Sized),
        trie_destroy(Seen)),
    keysort(Sized, Sorted),
    pairs_values(Sorted, Described).

rewritten([Left, Right], 0, Step, [Next, Right]) :-
    narrowed(Left, Step, Next).
rewritten([Left, Right], 1, Step, [Left, Next]) :-
    narrowed(Right, Step, Next).

narrowed(Term, step(Rule, Path), Next) :-
    subterm_context(Term, Source, Target, Next, Path),
    axiom(Source, Target, Rule),
    acyclic_term(Source).

describe(steps, Side, Step, [Left, Right], [Rule, Position, Identical]) :-
    encoded_step(Side, Step, [[Rule, Position]], []),
    (   Left == Right -> Identical = 1 ; Identical = 0 ).
describe(goals, _, _, Sides, Tokens) :-
    postfix(Sides, Tokens).

%!  paramodulant(+Sides, +Rule, +Position, +Budget, -Outcome) is det.
%   Outcome is data(Tokens): the sides after one of the steps that paramodulants/4 lists.
paramodulant(Sides, Rule, [Side|Position], _, data(Tokens)) :-
    Step = step(Rule, _),
    rewritten(Sides, Side, Step, Next),
    encoded_step(Side, Step, [[Rule, [Side|Position]]], []),
    !,
    postfix(Next, Tokens).
