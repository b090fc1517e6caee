:- module(features, [load_codes/2, state_features/2, policy_features/3]).
:- encoding(utf8).
:- set_prolog_flag(optimise, true).
:- use_module(library(aggregate), [aggregate_all/3]).
:- use_module(library(apply), [foldl/4, include/3, maplist/3]).
:- use_module(library(lists), [append/2, append/3, member/2, nth0/3]).
:- use_module(library(terms), [term_size/2]).
:- use_module(calculus).
:- use_module(search_state).

/** <module> Features of states and actions

A row is [Counts, Walks]. Counts are a few numbers that mean the same in every theory. Walks are
hashes of the downward walks of one to three symbols in literals, salted by the literal's role in
the state. Each problem brings the codes of its symbols, which are equal for all Skolem symbols.
*/

:- dynamic symbol_code/2, clause_code/3.

%!  load_codes(+Symbols, +Clauses) is det.
%   Symbols lists [Name, Code], and Clauses has [Role, Code] for each clause of the matrix.
load_codes(Symbols, Clauses) :-
    retractall(symbol_code(_, _)),
    retractall(clause_code(_, _, _)),
    forall(member([Name, Code], Symbols), assertz(symbol_code(Name, Code))),
    forall(nth0(Number, Clauses, [Role, Code]), assertz(clause_code(Number, Role, Code))).

%!  state_features(+State, -Row) is det.
state_features(State, [[Count, Clauses, Depth, Equations|Counts], Walks]) :-
    state_parts(State, Goals, Path, _),
    length(Goals, Count),
    arg(2, State, Frames),
    (   is_list(Frames) -> length(Frames, Clauses) ; Clauses = 0 ),
    path_goals(Path, Ancestors),
    length(Ancestors, Depth),
    equations(Ancestors, Equations),
    prefix(12, Goals, Next),
    goal_counts(Next, Path, Counts),
    prefix(1, Goals, Selected),
    prefix(3, Ancestors, Near),
    phrase(( literals(Selected, 1, 3), literals(Next, 2, 2), literals(Near, 3, 1) ), Walks).

%!  policy_features(+State, +Actions, -Rows) is det.
%   A row for each action, which includes features of the selected goal and its path.
policy_features(State, Actions, Rows) :-
    state_parts(State, Goals, Path, Lemmas),
    prefix(1, Goals, Selected),
    path_goals(Path, Ancestors),
    length(Ancestors, Depth),
    length(Actions, Choices),
    equations(Ancestors, Equations),
    term_variables(Selected, Variables),
    length(Variables, Unbound),
    term_size(Selected, Size),
    prefix(1, Ancestors, Parent),
    prefix(6, Ancestors, Near),
    phrase(( literals(Selected, 1, 3), literals(Parent, 3, 2), literals(Near, 4, 1) ), Walks),
    Shared = [[Depth, Choices, Equations, Unbound, Size], Walks],
    findall(Row, ( member(Action, Actions),
                   action_row(State, Action, Variables, Lemmas, Shared, Row) ), Rows).

action_row(State, Action, Variables, Lemmas, [Shared, SharedWalks], [Counts, Walks]) :-
    apply(State, Action, After, Subgoals),
    (   Subgoals == [] -> empty_path(Path) ; state_parts(After, _, Path, _) ),
    action_code(Action, Kind, Role, Code),
    length(Subgoals, Count),
    include(nonvar, Variables, Bound),
    length(Bound, Binds),
    aggregate_all(count, ( member(Goal, Subgoals), lemma(Goal, Lemmas, _) ), Known),
    goal_counts(Subgoals, Path, GoalCounts),
    % The effect of the action's bindings on the next open goals.
    state_parts(State, Goals, Above, _),
    prefix(4, Goals, Waiting),
    (   Waiting = [_|Siblings], Binds > 0 -> true ; Siblings = [] ),
    goal_counts(Siblings, Above, SiblingCounts),
    append([Shared, [Kind, Role, Count, Binds, Known], GoalCounts, SiblingCounts], Counts),
    phrase(literals(Subgoals, 5, 2), Own, SharedWalks),
    Walks = [Code|Own].

action_code(tactic(_), 1, 0, 1).
action_code(reduction(_), 2, 0, 2).
action_code(start(Number), 3, Role, Code) :-
    clause_code(Number, Role, Code).
action_code(extension(Number, Index), 4, Role, Code) :-
    clause_code(Number, Role, Clause),
    Code is Clause + Index + 1.
action_code(rewrite(Number, _, Backward, _), 5, Role, Code) :-
    clause_code(Number, Role, Clause),
    Code is Clause - Backward - 1.

state_parts(state(_, Frames, _), Goals, Path, Lemmas) :-
    (   Frames = [frame(_, Path, Lemmas)|_]
    ->  maplist(arg(1), Frames, Lists), append(Lists, Goals)
    ;   Goals = [], Lemmas = [], empty_path(Path)
    ).

goal_counts(Goals, Path, [Size, Unbound, Equations, Negative, Ground, Closable, Reducible, Dead]) :-
    term_size(Goals, Size),
    term_variables(Goals, Variables),
    length(Variables, Unbound),
    equations(Goals, Equations),
    foldl(count_goal(Path), Goals, counts(0, 0, 0, 0, 0), Counts),
    Counts = counts(Negative, Ground, Closable, Reducible, Dead).

count_goal(Path, Goal, Before, counts(Negative, Ground, Closable, Reducible, Dead)) :-
    Before = counts(Negative0, Ground0, Closable0, Reducible0, Dead0),
    count_if(Goal = neg(_), Negative0, Negative),
    count_if(ground(Goal), Ground0, Ground),
    count_if(extension(Goal, [], _, _), Closable0, Closable),
    count_if(reduction(Goal, Path, _), Reducible0, Reducible),
    count_if(( Reducible == Reducible0, \+ extension(Goal, _, _, _) ), Dead0, Dead).

count_if(Test, Before, After) :-
    (   \+ Test -> After = Before ; After is Before + 1 ).

equations(Goals, Count) :-
    aggregate_all(count, ( member(Goal, Goals), arg(1, Goal, _ = _) ), Count).

prefix(Count, Items, Firsts) :-
    (   length(Firsts, Count), append(Firsts, _, Items) -> true ; Firsts = Items ).

literals([], _, _) --> [].
literals([Literal|Literals], Part, Levels) -->
    { ( Literal = pos(Atom) -> Sign = 1 ; Literal = neg(Atom), Sign = 2 ) },
    walks(Atom, Part, Levels, Sign, 0),
    literals(Literals, Part, Levels).

% Parent is the hash of the symbol above, and Above that of the two above. Levels bounds the depth.
walks(Term, Part, Levels, Parent, Above) -->
    { (   var(Term) -> Code = 7, Args = [] ; Term =.. [Name|Args], symbol_code(Name, Code) ),
      Two is (Parent * 8191 + Code) mod 1000003,
      Salted is Two * 31 + Part },
    [Salted],
    (   { Above == 0 }
    ->  []
    ;   { One is Code * 31 + Part, Three is (Above * 8191 + Code) mod 1000003 * 31 + Part },
        [One, Three]
    ),
    (   { Levels > 1 } -> { Less is Levels - 1 }, arguments(Args, Part, Less, Code, Two) ; [] ).

arguments([], _, _, _, _) --> [].
arguments([Arg|Args], Part, Levels, Parent, Above) -->
    walks(Arg, Part, Levels, Parent, Above),
    { Next is Parent + 1 },
    arguments(Args, Part, Levels, Next, Above).
