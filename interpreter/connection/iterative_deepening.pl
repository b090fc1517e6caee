:- module(iterative_deepening, [search/4]).
:- encoding(utf8).
:- set_prolog_flag(optimise, true).
:- use_module(library(lists), [last/2, member/2]).
:- use_module('../budget').
:- use_module('../counters').
:- use_module(calculus).
:- use_module(tactic_step).

/** <module> Proof search by iterative deepening on the length of the path

Once a goal is closed, `full` backtracking may close it in every other way, `limited` tries its
other first steps but no other proof below each, and `restricted` tries nothing else.
*/

%!  search(+Starts, +Settings, +Budget, -Outcome) is det.
%   Search the loaded matrix from the clauses numbered in Starts. Settings has `backtracking`,
%   the `clause_count` of the clauses that may extend, and the boolean `with_tactic`. Outcome is
%   proved(Proof), or `exhausted` if a greater depth would change nothing.
%   @throws out_of_budget(none)
search(Starts, Settings, Budget, Outcome) :-
    _{backtracking: Backtracking, clause_count: Usable, with_tactic: @(Tactic)} :< Settings,
    deepen(1, Starts, search(Backtracking, Budget, _, Usable, Tactic), Outcome).

deepen(Depth, Starts, Search, Outcome) :-
    count(iterations),
    nb_setarg(3, Search, within_depth),
    empty_path(Path),
    (   member(Number, Starts),
        start(Number, Goals),
        prove(Goals, Path, Depth, [], Search, Proof, [])
    ->  with_tactic_proofs([_-start(Number)|Proof], Whole),
        Outcome = proved(Whole)
    ;   arg(3, Search, within_depth)
    ->  Outcome = exhausted
    ;   Deeper is Depth + 1,
        deepen(Deeper, Starts, Search, Outcome)
    ).

% Lemmas are optional, and searching all of them would take quadratic time on a wide clause.
prove([], _, _, _, _, Proof, Proof).
prove([Goal|Goals], Path, Depth, Lemmas, Search, Proof0, Proof) :-
    (   Goal = pos(Left = Right), postponed(Left, Right, Goals)
    ->  prove(Goals, Path, Depth, Lemmas, Search, Proof1, Proof),
        prove([Goal], Path, Depth, Lemmas, Search, Proof0, Proof1)
    ;   regular([Goal|Goals], Path),
        Proof0 = [Step-Action|Below],
        (   recent_lemma(Lemmas, 256, Goal, Action)
        ->  Proof1 = Below
        ;   arg(1, Search, restricted)
        ->  (   close_goal(Goal, Step, Action, Path, Depth, Lemmas, Search, Below, Proof1) -> true )
        ;   close_goal(Goal, Step, Action, Path, Depth, Lemmas, Search, Below, Proof1)
        ),
        prove(Goals, Path, Depth, [Goal-Step|Lemmas], Search, Proof1, Proof)
    ).

% An equation with an unknown side has infinitely many solutions; the other goals may bind it.
postponed(Left, Right, Goals) :-
    (   var(Left) -> true ; var(Right) ),
    last(Goals, Last),
    Last \= pos(_ = _).

close_goal(Goal, Step, Action, Path, Depth, Lemmas, Search, Proof0, Proof) :-
    Search = search(Backtracking, Budget, _, Usable, Tactic),
    (   Tactic == true,
        tactic_step(_, Goal, Budget, Action),
        spend(Budget, none),
        Proof0 = Proof
    ;   reduction(Goal, Path, Action),
        spend(Budget, none),
        Proof0 = Proof
    ;   extend_path(Goal, Step, Path, Longer),
        Less is Depth - 1,
        (   extension(Goal, Subgoals, Kind, Action),
            Action = extension(Number, _),
            Number < Usable
        ;   rewrite(Goal, Subgoals, Kind, Action)
        ),
        spend(Budget, none),
        (   Depth > 0 -> true
        ;   Subgoals == [] -> true
        ;   Kind == ground -> true
        ;   nb_setarg(3, Search, cut_off), fail
        ),
        (   Backtracking == limited
        ->  (   prove(Subgoals, Longer, Less, Lemmas, Search, Proof0, Proof) -> true )
        ;   prove(Subgoals, Longer, Less, Lemmas, Search, Proof0, Proof)
        )
    ).
