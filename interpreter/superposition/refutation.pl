:- module(refutation, [refutation/2]).
:- encoding(utf8).
:- set_prolog_flag(optimise, true).
:- use_module(library(lists), [append/3, member/2, nth0/3, nth1/3]).
:- use_module('../bridge', [term_table/3]).
:- use_module('../terms/positions').
:- use_module(derivations).

/** <module> A refutation as a sequence of lemmas, one for each inference

A lemma is [Table, Actions]: the term clause(Literal...) and its tableau. An action refers to a
clause of the matrix by its number. The numbers -1, -2 and -3 are reflexivity, symmetry and
transitivity, and the lemmas continue from -4 downwards.
*/

:- dynamic clause_number/2.

%!  refutation(+Derivation, -Outcome) is det.
%   Derivation concludes the empty clause. Outcome is data(Lemmas), and the last is that clause.
refutation(Derivation, data(Lemmas)) :-
    retractall(clause_number(_, _)),
    forall(( nth1(Index, [reflexivity, symmetry, transitivity], Id), Number is -Index ),
           assertz(clause_number(Id, Number))),
    flag(last_lemma, _, -3),
    (   Derivation = derived(_, _) -> Root = Derivation ; Root = derived(Derivation, []) ),
    phrase(lemmas(Root, _), Lemmas).

% The lemmas that a derivation needs and that are not listed yet.
lemmas(input(Number), Number) --> !.
lemmas(derived(Parent, Steps), Number) -->
    !,
    { conclusion(derived(Parent, Steps), Literals), length(Literals, Length) },
    lemmas(Parent, Start),
    { single_steps(Steps, Parent, Singles) },
    actions(Singles, 0, Length, Actions),
    { Clause =.. [clause|Literals],
      term_table(Clause, inf, Table),
      flag(last_lemma, Last, Last-1),
      Number is Last-1 },
    [[Table, [[start, Start]|Actions]]].
lemmas(Id, Number) -->
    (   { clause_number(Id, Number) }
    ->  []
    ;   { once(stored_clause(Id, _, Derivation)) },
        lemmas(Derivation, Number),
        { assertz(clause_number(Id, Number)) }
    ).

% A superposition is a rewrite at each occurrence, and each opens the same conditions.
single_steps([keep(Index), superposition(Equation, Path)], Parent, [keep(Index)|Steps]) :-
    !,
    conclusion(Parent, Literals),
    nth0(Index, Literals, Literal),
    overlap(Equation, Path, Literal, Source-_, _, Conditions),
    arg(1, Literal, Atom),
    findall(step(Equation, Other),
            ( subterm(Atom, [], Subterm, Other), Subterm == Source, Other \== Path, Other \== [] ),
            Rewrites),
    length([Literal|Conditions], Count),
    findall(merge(Number),
            ( member(_, Rewrites), nth1(Offset, Conditions, _), Number is Index+Offset ),
            Merges),
    append([step(Equation, Path)|Rewrites], [keep(Count)|Merges], Steps).
single_steps(Steps, _, Steps).

% Kept of the Length literals of the conclusion have been closed by their premise.
actions([], Kept, Length, Actions) -->
    { premises(Kept, Length, Actions, []) }.
actions([keep(Count)|Steps], Kept, Length, Actions) -->
    !,
    { Next is Kept+Count, premises(Kept, Next, Actions, Rest) },
    actions(Steps, Next, Length, Rest).
actions([Step|Steps], Kept, Length, [Action|Actions]) -->
    action(Step, Action),
    actions(Steps, Kept, Length, Actions).

premises(From, To, Actions, Tail) :-
    Last is To-1,
    findall([premise, Index], between(From, Last, Index), Actions, Tail).

action(merge(Index), [premise, Index]) --> [].
action(extension(Id, Index), [extension, Number, Index]) -->
    lemmas(Id, Number).
action(step(equation(Id, Index, Backward), Path), [rewrite, Number, Index, Backward, Position]) -->
    lemmas(Id, Number),
    { path_position(Path, Position) }.
