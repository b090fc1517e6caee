:- module(derivations,
          [ reset_clauses/0, store_clause/3, stored_clause/3, conclusion/2, apply_steps/3,
            overlap/6, symmetric_variant/4 ]).
:- encoding(utf8).
:- set_prolog_flag(optimise, true).
:- use_module(library(apply), [maplist/3]).
:- use_module(library(lists), [append/3, nth0/3, nth0/4]).
:- use_module('../connection/calculus', [complement/2, start/2]).
:- use_module('../terms/positions').

/** <module> Derivations of clauses, as ground terms from which the conclusion is computed

A derivation is input(Number) for a clause of the matrix, the Id of a stored clause, or
derived(Parent, Steps). Each step applies to the first unprocessed literal of Parent's conclusion,
and the literals that remain after the last step are kept:

  - keep(Count) moves Count literals to the conclusion;
  - merge(Index) unifies the literal with that at Index of the conclusion;
  - extension(Id, Index) resolves it with the literal at Index of a stored clause;
  - step(equation(Id, Index, Backward), Path) paramodulates into it;
  - superposition(Equation, Path) does so at all occurrences of that subterm; it is the last step.
*/

%!  stored_clause(?Id, ?Literals, ?Derivation) is nondet.
:- dynamic stored_clause/3.

%!  reset_clauses is det.
%   Leave only the axioms of equality, whose Id is their name.
reset_clauses :-
    retractall(stored_clause(_, _, _)),
    flag(clause_count, _, 0),
    assertz(stored_clause(reflexivity, [pos(X = X)], axiom)),
    assertz(stored_clause(symmetry, [pos(X = Y), neg(Y = X)], axiom)),
    assertz(stored_clause(transitivity, [pos(X = Y), neg(X = Z), neg(Z = Y)], axiom)).

%!  store_clause(+Literals, +Derivation, -Id) is det.
store_clause(Literals, Derivation, Id) :-
    flag(clause_count, Id, Id+1),
    assertz(stored_clause(Id, Literals, Derivation)).

%!  conclusion(+Derivation, -Literals) is semidet.
%   Fails if a unification does.
conclusion(derived(Parent, Steps), Literals) :-
    !,
    conclusion(Parent, Premise),
    apply_steps(Steps, Premise, Literals).
conclusion(input(Number), Literals) :-
    !,
    once(start(Number, Goals)),
    maplist(complement, Goals, Literals).
conclusion(Id, Literals) :-
    stored_clause(Id, Literals, _),
    !.

%!  apply_steps(+Steps, +Premise, -Conclusion) is semidet.
apply_steps(Steps, Premise, Conclusion) :-
    apply_steps(Steps, Premise, Conclusion, Conclusion).

apply_steps([], Open, _, Open).
apply_steps([Step|Steps], Open0, Conclusion, Kept0) :-
    apply_step(Step, Open0, Open, Conclusion, Kept0, Kept),
    apply_steps(Steps, Open, Conclusion, Kept).

apply_step(keep(Count), Open0, Open, _, Kept0, Kept) :-
    keep(Count, Open0, Open, Kept0, Kept).
apply_step(merge(Index), [Literal|Open], Open, Conclusion, Kept, Kept) :-
    nth0(Index, Conclusion, Earlier),
    unify_with_occurs_check(Literal, Earlier).
apply_step(extension(Id, Index), [Literal|Rest], Open, _, Kept, Kept) :-
    conclusion(Id, Clause),
    nth0(Index, Clause, Resolved, Others),
    complement(Literal, Complement),
    unify_with_occurs_check(Complement, Resolved),
    append(Others, Rest, Open).
apply_step(step(Equation, Path), [Literal|Rest], [New|Open], _, Kept, Kept) :-
    overlap(Equation, Path, Literal, _, New, Conditions),
    append(Conditions, Rest, Open).
apply_step(superposition(Equation, Path), [Literal|Rest], [New|Open], _, Kept, Kept) :-
    overlap(Equation, Path, Literal, Source-Target, _, Conditions),
    Literal =.. [Sign, Atom],
    replace_occurrences(Atom, Source, Target, NewAtom),
    New =.. [Sign, NewAtom],
    append(Conditions, Rest, Open).

%!  overlap(+Equation, +Path, +Literal, -Source-Target, -Rewritten, -Conditions) is semidet.
%   Source unifies with the subterm at Path. Conditions are the other literals of Equation's clause.
overlap(equation(Id, Index, Backward), Path, Literal, Source-Target, New, Conditions) :-
    conclusion(Id, Clause),
    nth0(Index, Clause, pos(Equation), Conditions),
    (   Backward == 0 -> Equation = (Source = Target) ; Equation = (Target = Source) ),
    Literal =.. [Sign, Atom],
    narrow(Path, Atom, Source, Target, NewAtom),
    New =.. [Sign, NewAtom].

keep(0, Open, Open, Kept, Kept) :- !.
keep(Count, [Literal|Open0], Open, [Literal|Kept0], Kept) :-
    Less is Count-1,
    keep(Less, Open0, Open, Kept0, Kept).

%!  symmetric_variant(+Literal, -Variant, -Steps, ?Tail) is multi.
%   Literal itself and, for an equality, the literal with its sides swapped, which Steps derive.
symmetric_variant(Literal, Literal, Tail, Tail).
symmetric_variant(pos(Left = Right), pos(Right = Left), [extension(symmetry, 1)|Tail], Tail).
symmetric_variant(neg(Left = Right), neg(Right = Left), [extension(symmetry, 0)|Tail], Tail).
