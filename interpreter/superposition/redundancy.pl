:- module(redundancy,
          [ reset_simplifiers/1, simplify/4, subsumption_resolution/2, add_simplifier/5,
            remove_simplifier/1 ]).
:- encoding(utf8).
:- set_prolog_flag(optimise, true).
:- use_module(library(aggregate), [aggregate_all/3]).
:- use_module(library(apply), [foldl/4, maplist/4]).
:- use_module(library(lists), [member/2, nth0/3, nth0/4, select/3]).
:- use_module(library(pairs), [map_list_to_pairs/3, pairs_values/2]).
:- use_module(library(terms), [term_size/2]).
:- use_module(library(varnumbers), [varnumbers/2]).
:- use_module('../budget').
:- use_module('../connection/calculus', [complement/2]).
:- use_module('../terms/orderings').
:- use_module('../terms/positions').
:- use_module('../terms/rewriting').
:- use_module(ac_redundancy).
:- use_module(derivations).

/** <module> Demodulation, unit deletion, tautology deletion, subsumption and its resolution

A frozen clause has '$VAR'(N) for its variables, so that unification with it is matching.
*/

:- dynamic unit/4, demodulator/2, subsumer/5, subsumer_rest/3,
           frozen_clause/2, frozen_literal/5, frozen_term/2.

%!  reset_simplifiers(+Symbols) is det.
%   Symbols has Name/Arity for each symbol.
reset_simplifiers(Symbols) :-
    retractall(demodulator(_, _)),
    retractall(ac_symbol(_)),
    remove_simplifier(_),
    flag(indexed_cells, _, 0),
    new_system(demodulators, Symbols).

%!  simplify(+Literals-Derivation, -Simplified, -Frozen, -SimplifiedDerivation) is semidet.
%   Fails if the clause is a tautology or is subsumed by an active unit.
simplify(Literals-Derivation0, Simplified, Frozen, Derivation) :-
    (   demodulator(_, _)
    ->  maplist(demodulated, Literals, Normal, Chains)
    ;   Normal = Literals, Chains = none
    ),
    copy_term(Normal, Copy),
    numbervars(Copy, 0, _),
    delete_literals(Normal, Copy, Chains, 0, [], Simplified, Frozen, Steps),
    (   Simplified == Literals -> Derivation = Derivation0
    ;   Derivation = derived(Derivation0, Steps)
    ).

demodulated(Literal, Normal, Chain-Tail) :-
    Literal =.. [Sign, Atom],
    Atom =.. [Name|Arguments],
    normal_arguments(Arguments, Name, 0, Normals, Chain, Tail),
    NormalAtom =.. [Name|Normals],
    Normal =.. [Sign, NormalAtom].

normal_arguments([], _, _, [], Tail, Tail).
normal_arguments([Term|Terms], Name, Index, [Normal|Normals], Chain, Tail) :-
    normal_form(demodulators, Term, Normal, [at(Name, Index)], Chain, Rest),
    Next is Index+1,
    normal_arguments(Terms, Name, Next, Normals, Rest, Tail).

% Earlier has Frozen-Index for each of the Count literals that are kept so far.
delete_literals([], [], _, _, _, [], [], []).
delete_literals([Literal|Literals], [Frozen|Copies], Chains0, Count, Earlier, Kept, Keys, Steps) :-
    (   Chains0 = [Steps-Own|Chains] -> true ; Own = Steps, Chains = none ),
    (   redundant_literal(Frozen, Earlier, Truth, Own, Rest)
    ->  Truth == false,
        delete_literals(Literals, Copies, Chains, Count, Earlier, Kept, Keys, Rest)
    ;   Own = [keep(1)|Rest], Kept = [Literal|More], Keys = [Frozen|MoreKeys],
        Next is Count+1,
        Longer = [Frozen-Count|Earlier],
        delete_literals(Literals, Copies, Chains, Next, Longer, More, MoreKeys, Rest)
    ).

% The literal is `true` or `false`, given the active units and that the Earlier literals are false.
redundant_literal(pos(Term = Term), _, true, _, _).
redundant_literal(neg(Term = Term), _, false, [extension(reflexivity, 0)|Tail], Tail).
redundant_literal(pos(Left = Right), _, true, _, _) :-
    equal_below_root(Left, Right).
redundant_literal(Literal, Earlier, Truth, Steps, Tail) :-
    symmetric_variant(Literal, Variant, Steps, [Step|Tail]),
    Variant =.. [Sign, Atom],
    (   unit(Atom, UnitSign, Step, _)
    ->  ( UnitSign == Sign -> Truth = true ; Truth = false )
    ;   memberchk(Variant-Index, Earlier)
    ->  Step = merge(Index), Truth = false
    ;   complement(Variant, Complement), memberchk(Complement-_, Earlier),
        Truth = true
    ).

equal_below_root(Left, Right) :-
    only_difference(Left, Right, _, Inner, Other),
    (   unit(Inner = Other, pos, _, _) ; unit(Other = Inner, pos, _, _)
    ;   equal_below_root(Inner, Other)
    ).

%!  subsumption_resolution(+Clause0, -Clause) is semidet.
%   A clause is Frozen-Literals-Derivation. Fails if an active non-unit clause subsumes Clause0, as
%   a multiset. A literal is removed if such a clause would subsume it with that literal negated.
subsumption_resolution(Frozen0-Literals0-Derivation, Clause) :-
    (   subsumer_of(Frozen0, Id, Match)
    ->  Match = resolved(Literal),
        nth0(Index, Frozen0, Literal, Frozen),
        nth0(Index, Literals0, _, Literals),
        resolution_steps(Id, Literal, Frozen, Steps),
        !,
        Shorter = Frozen-Literals-derived(Derivation, [keep(Index)|Steps]),
        subsumption_resolution(Shorter, Clause)
    ;   Clause = Frozen0-Literals0-Derivation
    ).

subsumer_of(Frozen, Id, Match) :-
    length(Frozen, Length),
    predicate_mask(Frozen, Mask),
    select(Literal, Frozen, Rest),
    symmetric_variant(Literal, Variant, _, _),
    Variant =.. [Sign, Atom],
    subsumer(Atom, KeySign, SubsumerLength, SubsumerMask, Id),
    SubsumerLength =< Length,
    popcount(SubsumerMask /\ \Mask) =< 1,
    subsumer_rest(Id, Atom, Others),
    (   KeySign == Sign -> Match0 = subsumed ; Match0 = resolved(Literal) ),
    matches_within_limit(Others, Rest, Match0, Match).

% A bit for each signed predicate: a feature vector that rules out most candidates without a match.
predicate_mask(Literals, Mask) :-
    foldl(add_predicate_bit, Literals, 0, Mask).

add_predicate_bit(Literal, Mask0, Mask) :-
    arg(1, Literal, Atom),
    symbol_rank(saturation_ordering, Atom, Rank-_),
    (   Literal = pos(_) -> Bit is Rank mod 27 ; Bit is Rank mod 27+27 ),
    Mask is Mask0 \/ 1 << Bit.

resolution_steps(Id, Literal, Kept, Steps) :-
    conclusion(Id, Clause),
    symmetric_variant(Literal, Variant, Steps, [extension(Id, Index)|Merges]),
    complement(Variant, Complement),
    nth0(Index, Clause, Complement, Others),
    foldl(merge_steps(Kept), Others, Merges, []).

merge_steps(Kept, Literal, Steps, Tail) :-
    symmetric_variant(Literal, Variant, Steps, [merge(Index)|Tail]),
    nth0(Index, Kept, Variant).

% Subsumption is NP-complete, so a long match is abandoned after a fixed number of inferences.
matches_within_limit(Literals, Frozen, Match0, Match) :-
    (   Literals = [_, _, _, _|_]
    ->  call_within_inferences(matches(Literals, Frozen, Match0, Match), 2000, Result),
        Result \== inference_limit_exceeded
    ;   matches(Literals, Frozen, Match0, Match)
    ),
    !.

% One literal may match with the opposite sign if Match0 is `subsumed`; not if it is `strict`.
matches([], _, Match, Match).
matches([Literal|Literals], Frozen, Match0, Match) :-
    (   select_variant(Literal, Frozen, _, Rest), Match1 = Match0
    ;   Match0 == subsumed,
        complement(Literal, Complement),
        select_variant(Complement, Frozen, Selected, Rest),
        Match1 = resolved(Selected)
    ),
    matches(Literals, Rest, Match1, Match).

select_variant(Literal, Frozen, Variant, Rest) :-
    symmetric_variant(Literal, Variant, _, _),
    \+ \+ memberchk(Variant, Frozen),
    select(Variant, Frozen, Rest).

%!  add_simplifier(+Id, +Literals-Frozen, +Ordering, -Subsumed, -Reducible) is det.
%   Subsumed and Reducible have the Ids of the active clauses that this one subsumes and simplifies.
add_simplifier(Id, Literals-Frozen, Ordering, Subsumed, Reducible) :-
    length(Literals, Length),
    map_list_to_pairs(term_size, Literals, Sized),
    sort(1, @>=, Sized, Pairs),
    pairs_values(Pairs, [Key|Others]),
    predicate_mask(Literals, Mask),
    findall(Other, subsumes(Key, Others, Length-Mask, Other), SubsumedIds),
    sort(SubsumedIds, Subsumed),
    Key =.. [Sign, Atom],
    (   Others == []
    ->  assertz(unit(Atom, Sign, extension(Id, 0), Id)),
        forall(completes_ac_axioms(Key, Name), assertz(ac_symbol(Name))),
        forall(rule(Key, Ordering, Backward, Sides, Guard),
               ( add_rule(demodulators, equation(Id, 0, Backward), Sides,
                          (Guard, budget:spend_current), Reference),
                 assertz(demodulator(Id, Reference)) )),
        findall(Other, ( simplifies(Key, Ordering, Other), \+ memberchk(Other, Subsumed) ), Ids),
        sort(Ids, Reducible)
    ;   assertz(subsumer(Atom, Sign, Length, Mask, Id)),
        assertz(subsumer_rest(Id, Atom, Others)),
        Reducible = []
    ),
    index_frozen(Id, Length-Mask, Frozen).

completes_ac_axioms(pos(Left = _), Name) :-
    compound(Left),
    compound_name_arity(Left, Name, 2),
    \+ ac_symbol(Name),
    ac_axioms(Name, First = Second, Commutativity),
    once(( unit(Commutativity, pos, _, _),
           ( unit(First = Second, pos, _, _) ; unit(Second = First, pos, _, _) ) )).

rule(pos(Left = Right), Ordering, Backward, Source-Target, Guard) :-
    (   Backward-Source-Target = 0-Left-Right
    ;   Left-Right \=@= Right-Left, Backward-Source-Target = 1-Right-Left
    ),
    rule_guard(Ordering, Source, Target, Guard).

subsumes(Key, Others, Length-Mask, Id) :-
    symmetric_variant(Key, Variant, _, _),
    Variant =.. [Sign, Atom],
    frozen_literal(Atom, Sign, OtherLength-OtherMask, Index, Id),
    OtherLength >= Length,
    Mask /\ \OtherMask =:= 0,
    frozen_clause(Id, Frozen),
    nth0(Index, Frozen, _, Rest),
    matches_within_limit(Others, Rest, strict, _).

simplifies(Unit, _, Id) :-
    complement(Unit, Complement),
    subsumes(Complement, [], 1-0, Id).
simplifies(Unit, Ordering, Id) :-
    rule(Unit, Ordering, _, Source-Target, Guard),
    (   Guard == true
    ->  frozen_term(Source, Id)
    ;   frozen_term(Source, Id),
        varnumbers(Source-Target, Left-Right),
        greater(Ordering, Left, Right)
    ).

index_frozen(Id, Features, Frozen) :-
    assertz(frozen_clause(Id, Frozen)),
    forall(( nth0(Index, Frozen, Literal), Literal =.. [Sign, Atom] ),
           assertz(frozen_literal(Atom, Sign, Features, Index, Id))),
    findall(Term, ( member(Literal, Frozen), arg(1, Literal, Atom), subterm(Atom, [], Term, [_|_]),
                    Term \= '$VAR'(_), \+ integer(Term) ), Terms),
    sort(Terms, Distinct),
    aggregate_all(sum(Size), ( member(Term, Distinct), assertz(frozen_term(Term, Id)),
                               term_size(Term, Size) ), Cells),
    flag(indexed_cells, Total, Total+Cells).

%!  remove_simplifier(?Id) is det.
%   With Id unbound, remove them all.
remove_simplifier(Id) :-
    forall(retract(demodulator(Id, Reference)), erase(Reference)),
    retractall(unit(_, _, _, Id)),
    retractall(subsumer(_, _, _, _, Id)),
    retractall(subsumer_rest(Id, _, _)),
    retractall(frozen_literal(_, _, _, _, Id)),
    retractall(frozen_clause(Id, _)),
    retractall(frozen_term(_, Id)).
