:- module(inferences, [index_side/2, remove_sides/1, eligible_premise/4, inference/5]).
:- encoding(utf8).
:- set_prolog_flag(optimise, true).
:- use_module(library(apply), [maplist/3]).
:- use_module(library(lists), [member/2, nth0/3, select/3]).
:- use_module('../terms/critical_pairs').
:- use_module('../terms/orderings').
:- use_module('../terms/positions').
:- use_module(derivations).

/** <module> The superposition calculus with selection (Bachmair and Ganzinger, 1994)

The rules are ordered resolution, factoring, simultaneous superposition, equality resolution and
equality factoring. A premise is premise(Id, Index, Backward, Origin, Constraints), for a side
of an active clause. Origin is Distance-Cost. Distance is 0 for descendants of the conjecture, else
1, and Cost sums those of the input clauses in the derivation. Constraints has Rival-Term for each
other maximal side: after unification, Rival must not be the greater.
*/

%!  eligible_premise(+Id, +Origin, +Sides, -Entry) is nondet.
%   Entry is atom(Sign, Atom, Premise) or equation(Sign, Term, Premise), for one of Sides.
eligible_premise(Id, Origin, Sides, Entry) :-
    select(side(Term, Other, Sign, Index, Backward), Sides, Rivals),
    maplist(constraint(Term), Rivals, Constraints),
    Premise = premise(Id, Index, Backward, Origin, Constraints),
    (   Other == [] -> Entry = atom(Sign, Term, Premise) ; Entry = equation(Sign, Term, Premise) ).

constraint(Term, side(Rival, _, _, _, _), Rival-Term).

%!  index_side(+Id, +Entry) is det.
index_side(Id, Entry) :-
    (   Entry = atom(Sign, Atom, Premise)
    ->  atom_index(Sign, Index, _), add_source(Index, Id, Atom, Premise)
    ;   Entry = equation(pos, Term, Premise)
    ->  add_source(superposition_index, Id, Term, Premise)
    ;   true
    ),
    forall(target(Entry, Target, Path, Into),
           add_target(superposition_index, Id, Target, Path, Into)).

atom_index(pos, positive_atoms, negative_atoms).
atom_index(neg, negative_atoms, positive_atoms).

target(equation(_, Term, Premise), Term, [at(=, Backward)], Premise) :-
    arg(3, Premise, Backward).
target(atom(_, Atom, Premise), Term, [at(Name, Index)], Premise) :-
    Atom =.. [Name|Arguments],
    nth0(Index, Arguments, Term).

%!  remove_sides(?Id) is det.
%   With Id unbound, remove those of all clauses.
remove_sides(Id) :-
    forall(member(Index, [positive_atoms, negative_atoms, superposition_index]),
           remove_from_index(Index, Id)).

%!  inference(+Entry, +Literals, +Ordering, -Derivation, -Origin) is nondet.
%   An inference on Entry, a side of the clause Literals, alone or with an indexed side.
inference(Entry, Literals, Ordering, Derivation, Origin) :-
    arg(3, Entry, premise(Id, Index, _, OwnOrigin, Constraints)),
    (   binary_inference(Entry, premise(_, _, _, OtherOrigin, OtherConstraints), Derivation),
        satisfied(OtherConstraints, Ordering),
        merge_origins(OwnOrigin, OtherOrigin, Origin)
    ;   unary_inference(Entry, Literals, Id, Index, Derivation),
        Origin = OwnOrigin
    ),
    satisfied(Constraints, Ordering).

merge_origins(Distance1-Cost1, Distance2-Cost2, Distance-Cost) :-
    Distance is min(Distance1, Distance2),
    Cost is min(Cost1+Cost2, 1 << 20).

satisfied([], _).
satisfied([Rival-Term|Constraints], Ordering) :-
    \+ greater(Ordering, Rival, Term),
    satisfied(Constraints, Ordering).

binary_inference(atom(Sign, Atom, Own), Other, derived(Id, Steps)) :-
    atom_index(Sign, _, Opposite),
    unifiable_source(Opposite, Atom, Other),
    (   Sign == neg -> Own-Other = Negative-Positive ; Own-Other = Positive-Negative ),
    Negative = premise(Id, Index, _, _, _),
    Positive = premise(PositiveId, PositiveIndex, _, _, _),
    Steps = [keep(Index), extension(PositiveId, PositiveIndex)].
binary_inference(equation(pos, Term, From), Into, Derivation) :-
    unifiable_target(superposition_index, Term, Path, Into),
    superposition(From, Into, Path, Derivation).
binary_inference(Entry, From, Derivation) :-
    target(Entry, Term, Above, Into),
    subterm(Term, Above, Subterm, Path),
    unifiable_source(superposition_index, Subterm, From),
    superposition(From, Into, Path, Derivation).

superposition(premise(From, FromIndex, Backward, _, _), premise(Into, Index, _, _, _), Path,
              derived(Into, [keep(Index), superposition(Equation, Path)])) :-
    Equation = equation(From, FromIndex, Backward).

unary_inference(equation(neg, _, _), Literals, Id, Index, derived(Id, Steps)) :-
    nth0(Index, Literals, neg(Left = Right)),
    unify_with_occurs_check(Left, Right),
    Steps = [keep(Index), extension(reflexivity, 0)].
unary_inference(atom(pos, Atom, _), Literals, Id, Index, derived(Id, Steps)) :-
    nth0(Other, Literals, Literal),
    Other \== Index,
    unify_with_occurs_check(Literal, pos(Atom)),
    merge_steps(Index, Other, Merge, Merge, Steps).
% By transitivity s = t becomes s = Y or t != Y, and s = Y is merged with the other equation.
unary_inference(equation(pos, Term, Premise), Literals, Id, Index, derived(Split, Steps)) :-
    nth0(Other, Literals, Literal),
    Other \== Index,
    symmetric_variant(Literal, pos(Source = _), Swap, Merge),
    unify_with_occurs_check(Term, Source),
    (   arg(3, Premise, 0) -> Oriented = Id
    ;   Oriented = derived(Id, [keep(Index), extension(symmetry, 1)])
    ),
    Split = derived(Oriented, [keep(Index), extension(transitivity, 1)]),
    (   Other > Index -> Shifted is Other+1 ; Shifted = Other ),
    merge_steps(Index, Shifted, Swap, Merge, Steps).

% Merge the later literal into the earlier one, after the steps from Before to Merge.
merge_steps(Index, Other, Before, [merge(Earlier)], [keep(Later)|Before]) :-
    Earlier is min(Index, Other),
    Later is max(Index, Other).
