:- module(calculus,
          [ load_matrix/2, matrix_version/2, start/2, extension/4, rewrite/4, reduction/3,
            identical_reduction/3, lemma/3, empty_path/1, extend_path/4, path_length/2,
            path_goals/2, regular/2, recent_lemma/4, complement/2 ]).
:- encoding(utf8).
:- set_prolog_flag(optimise, true).
:- use_module(library(lists), [append/3, nth0/4]).
:- use_module(library(pairs), [pairs_values/2]).
:- use_module('../terms/occurs_check').

/** <module> The connection calculus

A literal is pos(Atom) or neg(Atom), a clause is a list of literals, and a goal is a literal to
prove. A proof is a list of Step-Action in depth-first order, where Step is a variable that stands
for the step's number. Clauses and their literals are numbered from 0.
*/

:- dynamic start_goals/2, positive/4, negative/4, equation/4.

%!  load_matrix(+Clauses, +Rewriting:boolean) is det.
%   Make Clauses the matrix. Its equations are used to rewrite only if Rewriting is `true`.
load_matrix(Clauses, Rewriting) :-
    flag(matrix_version, Version, Version + 1),
    retractall(start_goals(_, _)),
    retractall(positive(_, _, _, _)),
    retractall(negative(_, _, _, _)),
    retractall(equation(_, _, _, _)),
    forall(numbered(Clauses, 0, Number, Clause), store_clause(Number, Clause, Rewriting)).

%!  matrix_version(+Budget, -Outcome) is det.
%   Outcome is data(Version), a number that changes with each load.
matrix_version(_, data(Version)) :-
    flag(matrix_version, Version, Version).

store_clause(Number, Clause, Rewriting) :-
    complements(Clause, Goals),
    assertz(start_goals(Number, Goals)),
    (   ground(Clause) -> Kind = ground ; Kind = general ),
    length(Goals, Width),
    forall(stored_contrapositive(Width, Number, Goals, Index, Head, Body, Lookup),
           (   store_extension(Head, Body, Lookup, Kind, extension(Number, Index)),
               (   Rewriting == true, Head = pos(Left = Right)
               ->  store_rewrite(Left, Right, Body, Lookup, rewrite(Number, Index, 0)),
                   store_rewrite(Right, Left, Body, Lookup, rewrite(Number, Index, 1))
               ;   true
               )
           )).

% Storing every contrapositive takes space quadratic in Width. For a wide clause only the heads
% are stored, and the goal Lookup computes Body from the clause when a head has matched.
stored_contrapositive(Width, Number, Goals, Index, Head, Body, Lookup) :-
    (   Width =< 16
    ->  contrapositive(Goals, 0, Index, Head, Body),
        Lookup = true
    ;   numbered(Goals, 0, Index, Goal),
        complement(Goal, Head),
        Lookup = clause_body(Number, Index, Head, Body)
    ).

% Head is an instance of the fresh copy's literal, so unifying them needs no occurs check.
clause_body(Number, Index, Head, Body) :-
    start_goals(Number, Goals),
    nth0(Index, Goals, Goal, Others),
    complement(Goal, Head),
    Body = Others.

store_extension(pos(Atom), Body, Lookup, Kind, Action) :-
    assert_sound(Atom, calculus:positive(Atom, Body, Kind, Action), Lookup).
store_extension(neg(Atom), Body, Lookup, Kind, Action) :-
    assert_sound(Atom, calculus:negative(Atom, Body, Kind, Action), Lookup).

% A source that is a variable, or a target with new variables, would apply nearly everywhere.
store_rewrite(Source, Target, Conditions, Lookup, Action) :-
    term_variables(Source, Before),
    term_variables(Source-Target, After),
    (   nonvar(Source), Source \== Target, Before == After
    ->  assert_sound(Source, calculus:equation(Source, Target, Conditions, Action), Lookup)
    ;   true
    ).

contrapositive([Goal|Goals], Index, Index, Head, Goals) :-
    complement(Goal, Head).
contrapositive([Goal|Goals], Index0, Index, Head, [Goal|Body]) :-
    Index1 is Index0 + 1,
    contrapositive(Goals, Index1, Index, Head, Body).

numbered([Item|_], Number, Number, Item).
numbered([_|Items], Number0, Number, Item) :-
    Number1 is Number0 + 1,
    numbered(Items, Number1, Number, Item).

complements([], []).
complements([Literal|Literals], [Goal|Goals]) :-
    complement(Literal, Goal),
    complements(Literals, Goals).

%!  complement(+Literal, -Complement) is det.
complement(pos(Atom), neg(Atom)).
complement(neg(Atom), pos(Atom)).

%!  start(?Number, -Goals) is nondet.
%   Starting with the clause Number opens Goals.
start(Number, Goals) :-
    start_goals(Number, Goals).

%!  extension(+Goal, -Subgoals, -Kind, -Action) is nondet.
%   Kind is `ground` if the clause has no variables, else `general`.
extension(pos(Atom), Subgoals, Kind, Action) :-
    positive(Atom, Subgoals, Kind, Action).
extension(neg(Atom), Subgoals, Kind, Action) :-
    negative(Atom, Subgoals, Kind, Action).

%!  rewrite(+Goal, -Subgoals, -Kind, -Action) is nondet.
%   Paramodulate into a subterm of Goal that is not a variable.
rewrite(Goal, [Rewritten|Conditions], general, rewrite(Number, Index, Backward, Position)) :-
    \+ \+ equation(_, _, _, _),
    Goal =.. [Sign, Atom],
    rewrite_below(Atom, NewAtom, Position, Conditions, rewrite(Number, Index, Backward)),
    Rewritten =.. [Sign, NewAtom].

rewrite_below(Term, NewTerm, [Index|Position], Conditions, Action) :-
    compound(Term),
    compound_name_arguments(Term, Name, Args),
    replace(Args, 0, Index, Arg, NewArg, NewArgs),
    nonvar(Arg),
    (   Position = [],
        equation(Arg, NewArg, Conditions, Action)
    ;   rewrite_below(Arg, NewArg, Position, Conditions, Action)
    ),
    compound_name_arguments(NewTerm, Name, NewArgs).

replace([Old|Items], Index, Index, Old, New, [New|Items]).
replace([Item|Items], Index0, Index, Old, New, [Item|NewItems]) :-
    Index1 is Index0 + 1,
    replace(Items, Index1, Index, Old, New, NewItems).

%!  empty_path(-Path) is det.
%   A path keeps its signs apart: regularity looks at one of them, and reduction at the other.
empty_path(path([], [])).

%!  extend_path(+Goal, +Step, +Path, -Longer) is det.
extend_path(pos(Atom), Step, path(Positive, Negative), path([Atom-Step|Positive], Negative)).
extend_path(neg(Atom), Step, path(Positive, Negative), path(Positive, [Atom-Step|Negative])).

%!  path_length(+Path, -Length) is det.
path_length(path(Positive, Negative), Length) :-
    length(Positive, Some),
    length(Negative, Others),
    Length is Some + Others.

%!  path_goals(+Path, -Goals) is det.
%   Nearest first. The steps must be numbers.
path_goals(path(Positive, Negative), Goals) :-
    signed(Positive, pos, Firsts),
    signed(Negative, neg, Seconds),
    append(Firsts, Seconds, Entries),
    sort(1, @>=, Entries, Sorted),
    pairs_values(Sorted, Goals).

signed([], _, []).
signed([Atom-Step|Entries], Sign, [Step-Goal|Goals]) :-
    Goal =.. [Sign, Atom],
    signed(Entries, Sign, Goals).

%!  reduction(+Goal, +Path, -Action) is nondet.
reduction(pos(Atom), path(_, Negative), reduction(Step)) :-
    unifiable_entry(Negative, Atom, Step).
reduction(neg(Atom), path(Positive, _), reduction(Step)) :-
    unifiable_entry(Positive, Atom, Step).

unifiable_entry([Other-OtherStep|Entries], Atom, Step) :-
    (   unify_with_occurs_check(Other, Atom),
        Step = OtherStep
    ;   unifiable_entry(Entries, Atom, Step)
    ).

%!  identical_reduction(+Goal, +Path, -Action) is semidet.
%   A reduction that binds no variable.
identical_reduction(pos(Atom), path(_, Negative), reduction(Step)) :-
    identical_entry(Negative, Atom, Step).
identical_reduction(neg(Atom), path(Positive, _), reduction(Step)) :-
    identical_entry(Positive, Atom, Step).

%!  lemma(+Goal, +Lemmas, -Action) is semidet.
%   Lemmas is a list of Goal-Step.
lemma(Goal, Lemmas, lemma(Step)) :-
    identical_entry(Lemmas, Goal, Step).

%!  recent_lemma(+Lemmas, +Count, +Goal, -Action) is semidet.
%   As lemma/3, for the first Count lemmas.
recent_lemma([Other-Step|Lemmas], Count, Goal, Action) :-
    (   Other == Goal
    ->  Action = lemma(Step)
    ;   Count > 1,
        Remaining is Count - 1,
        recent_lemma(Lemmas, Remaining, Goal, Action)
    ).

%!  regular(+Goals, +Path) is semidet.
%   None of the first 64 goals is identical to one on the path. The bound keeps a wide clause
%   from taking quadratic time; its other goals are checked once they are among the first.
regular(Goals, Path) :-
    regular(Goals, 64, Path).

regular([], _, _).
regular([Goal|Goals], Count, Path) :-
    \+ on_path(Goal, Path),
    (   Count > 1 -> Remaining is Count - 1, regular(Goals, Remaining, Path) ; true ).

on_path(pos(Atom), path(Positive, _)) :- identical_entry(Positive, Atom, _).
on_path(neg(Atom), path(_, Negative)) :- identical_entry(Negative, Atom, _).

identical_entry([Other-OtherStep|Entries], Item, Step) :-
    (   Other == Item -> Step = OtherStep ; identical_entry(Entries, Item, Step) ).
