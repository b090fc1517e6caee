:- module(congruence_proofs, [evaluation_proof/4]).
:- encoding(utf8).
:- set_prolog_flag(optimise, true).
:- use_module(library(apply), [foldl/4, maplist/3]).
:- use_module(library(lists), [member/2, nth0/3]).
:- use_module(chain_proofs).
:- use_module(equations).

/** <module> Proofs of linear size for innermost rewrite chains, by the axioms of congruence

A rewrite step lists its position, so on deep terms a chain of them has quadratic size. Past
max_depth/1 the proof descends by congruence instead, and each rewrite is at the root of a side.
*/

max_depth(16).

%!  evaluation_proof(+GoalIndex, +LeftChain, +RightChain, -Outcome) is det.
%   Outcome is data([GoalIndex, Form, Steps]). Form is `chain`, with Steps as in chain_proofs.pl,
%   or `congruence`: then a step is a rule, an axiom of equality, or the symbol of a congruence.
evaluation_proof(Index, Left, Right, data([Index, Form, Steps])) :-
    max_depth(Depth),
    (   ( member(step(_, Path), Left) ; member(step(_, Path), Right) ), nth0(Depth, Path, _)
    ->  Form = congruence,
        maplist(relative_step, Left, Lefts),
        maplist(relative_step, Right, Rights),
        phrase(( [transitivity], rewrites(0, Lefts, []), [symmetry], rewrites(0, Rights, []) ),
               Steps)
    ;   Form = chain,
        phrase(( foldl(encoded_step(0), Left), foldl(encoded_step(1), Right) ), Steps)
    ).

% In step(Depth, Edges, Rule), Edges lead down from the ancestor at Depth of the previous rewrite.
% Consecutive paths share their tails, and each cell is visited once, and marked with its depth.
relative_step(step(Rule, Path), step(Depth, Edges, Rule)) :-
    mark_path(Path, [], Edges, Depth, _).

mark_path(Path, Below, Edges, SharedDepth, Depth) :-
    (   Path = [at(Name, Index)|Above]
    ->  mark_path(Above, [at(Name, Index)|Below], Edges, SharedDepth, ParentDepth),
        Depth is ParentDepth+1,
        setarg(1, Path, depth(Depth))
    ;   ( Path = [depth(Depth)|_] -> true ; Depth = 0 ),
        Edges = Below, SharedDepth = Depth
    ).

% Close the goal Subterm = Normal, for a subterm at Depth, by the steps at or below it.
rewrites(Depth, Steps0, Steps) -->
    (   { Steps0 = [step(Depth, [], Rule)|Steps1] }
    ->  [Rule], rewrites(Depth, Steps1, Steps)
    ;   { Steps0 = [step(Depth, [at(Name, _)|_], _)|_] }
    ->  { once(symbol(Name, Arity)), arguments(0, Arity, Depth, Steps0, Steps1, Proof, Tail) },
        (   { Steps1 = [step(Depth, _, _)|_] }
        ->  [transitivity, Name], spliced(Proof, Tail), rewrites(Depth, Steps1, Steps)
        ;   [Name], spliced(Proof, Tail), { Steps = Steps1 }
        )
    ;   [reflexivity], { Steps = Steps0 }
    ).

arguments(Arity, Arity, _, Steps, Steps) --> !.
arguments(Index, Arity, Depth, Steps0, Steps) -->
    (   { Steps0 = [step(Depth, [at(_, Index)|Edges], Rule)|Rest] }
    ->  { Below is Depth+1 }, rewrites(Below, [step(Below, Edges, Rule)|Rest], Steps1)
    ;   [reflexivity], { Steps1 = Steps0 }
    ),
    { Next is Index+1 },
    arguments(Next, Arity, Depth, Steps1, Steps).

spliced(List, Tail, List, Tail).
