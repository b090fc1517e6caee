:- module(mcts, [tree_search/5]).
:- encoding(utf8).
:- set_prolog_flag(optimise, true).
:- use_module(library(apply), [foldl/4, maplist/3]).
:- use_module(library(pairs), [pairs_keys_values/3]).
:- use_module(library(terms), [term_size/2]).
:- use_module('../budget').
:- use_module('../counters').
:- use_module(calculus).
:- use_module(features).
:- use_module(search_state).

/** <module> Monte Carlo tree search, with big steps and no rollouts

A node is node(Visits, Reward, Prior, Action, Children, Forced) and is changed in place. It keeps
no state: a playout takes Action and the Forced steps again, and backtracking undoes them. Children
is `new` before the first visit and `dead` once no proof can lie below; dead nodes are never entered
again. Each new node is one step. A History is the actions that lead to a node, the latest first.
*/

%!  tree_search(+Starts, +Tactic, +Settings, +Budget, -Outcome) is det.
%   Settings has the `exploration` constant, the `playouts` for each big step, and the `guide`:
%   @(none) or a Python object with a method advise(StateRow, ActionRows). Outcome is proved(Proof)
%   or `exhausted`. If `recording` is true and the budget runs out, it is data(Rows), with the
%   features of the states on the principal variation.
%   @throws out_of_budget(none)
tree_search(Starts, Tactic, Settings, Budget, Outcome) :-
    _{exploration: Exploration, playouts: Playouts, guide: Guide, recording: @(Recording)}
        :< Settings,
    initial_state(Starts, Tactic, State),
    Root = node(0, 0.0, 1.0, none, new, []),
    Search = search(Exploration, Playouts, Guide, Budget),
    catch(( expand(Root, State, [], 0.5, Search, _), big_steps(Root, State, [], Search) ),
          Ball,
          true),
    (   var(Ball)
    ->  Outcome = exhausted
    ;   Ball = proved(History)
    ->  foldl(encoded, History, [], Actions),
        proof_of(Starts, Tactic, Actions, Budget, Outcome)
    ;   Ball = out_of_budget(_), Recording == true
    ->  principal_variation(Root, State, Budget, Rows),
        Outcome = data(Rows)
    ;   throw(Ball)
    ).

encoded(Action, Later, [Parts|Later]) :-
    Action =.. Parts.

% Succeeds once Node is dead. A big step into a dead end is thus undone.
big_steps(Node, State, History, Search) :-
    Search = search(_, Playouts, _, Budget),
    (   arg(5, Node, dead)
    ->  true
    ;   forall(( between(1, Playouts, _), \+ arg(5, Node, dead) ),
               playout(Node, State, History, Search, _)),
        (   most_visited(Node, Child)
        ->  arg(4, Child, Action),
            count(big_steps),
            \+ \+ ( step(State, Action, Budget, Next, _, _),
                    big_steps(Child, Next, [Action|History], Search) )
        ;   true
        ),
        big_steps(Node, State, History, Search)
    ).

most_visited(node(_, _, _, _, Children, _), Child) :-
    is_list(Children),
    foldl(more_visited, Children, node(0, _, _, _, _, _), Child),
    \+ arg(1, Child, 0).

more_visited(Node, Best0, Best) :-
    Node = node(Visits, _, _, _, Children, _),
    (   Children \== dead, arg(1, Best0, Max), Visits > Max -> Best = Node ; Best = Best0 ).

principal_variation(Node, State, Budget, Rows) :-
    (   most_visited(Node, Child)
    ->  arg(4, Child, Action),
        step(State, Action, Budget, Next, _, _),
        state_features(Next, Row),
        Rows = [Row|More],
        principal_variation(Child, Next, Budget, More)
    ;   Rows = []
    ).

playout(Node, State, History, Search, Value) :-
    Node = node(Visits, Reward, _, _, Children, _),
    Search = search(Exploration, _, _, Budget),
    Mean is Reward / Visits,
    ExplorationWeight is Exploration * sqrt(log(Visits + 1)),
    best_child(Children, Mean, ExplorationWeight, -1.0, none, Child),
    (   Child = node(_, _, _, Action, Below, Forced)
    ->  (   Below \== new
        ->  retrace(State, Action, Forced, Budget, Next),
            playout(Child, Next, [Action|History], Search, Value)
        ;   spend(Budget, none),
            (   step(State, Action, Budget, Next, [_|NewForced], [])
            ->  nb_setarg(6, Child, NewForced),
                expand(Child, Next, [Action|History], Mean, Search, Value)
            ;   mark_dead(Child, Value)
            )
        ),
        More is Visits + 1,
        Total is Reward + Value,
        nb_setarg(1, Node, More),
        nb_setarg(2, Node, Total)
    ;   mark_dead(Node, Value)
    ).

% UCT with priors. Children are sorted by prior, so only the first new one can be the best.
best_child([], _, _, _, Best, Best).
best_child([Child|Children], Mean, ExplorationWeight, Highest, Best0, Best) :-
    Child = node(Visits, Reward, Prior, _, Below, _),
    (   Below == dead
    ->  best_child(Children, Mean, ExplorationWeight, Highest, Best0, Best)
    ;   Below == new
    ->  (   Mean + ExplorationWeight * Prior > Highest -> Best = Child ; Best = Best0 )
    ;   Score is Reward / Visits + ExplorationWeight * Prior / sqrt(Visits + 1),
        (   Score > Highest
        ->  best_child(Children, Mean, ExplorationWeight, Score, Child, Best)
        ;   best_child(Children, Mean, ExplorationWeight, Highest, Best0, Best)
        )
    ).

expand(Node, State, History, Inherited, search(_, _, Guide, _), Value) :-
    (   arg(2, State, []) -> throw(proved(History)) ; true ),
    findall(Action, action(State, Action), Actions),
    (   ( Actions == [] ; too_deep(State) )
    ->  mark_dead(Node, Value)
    ;   evaluate_node(Guide, State, Actions, Inherited, Value, Weighted),
        maplist(new_node, Weighted, Children),
        nb_setarg(1, Node, 1),
        nb_setarg(2, Node, Value),
        nb_setarg(5, Node, Children)
    ).

% A step costs more the longer its path is, so infinite branches are cut off.
too_deep(state(_, [frame(_, Path, _)|_], _)) :-
    path_length(Path, Length),
    Length > 250.

mark_dead(Node, 0.0) :-
    nb_setarg(5, Node, dead).

new_node(Prior-Action, node(0, 0.0, Prior, Action, new, [])).

evaluate_node(@(none), state(_, Frames, _), Actions, _, Value, Weighted) :- !,
    open_size(Frames, 0, Size),
    Value is 1 / (1 + exp(2.5 - 3.7 * exp(-0.02 * Size))),
    length(Actions, Count),
    Prior is 1.0 / Count,
    maplist(weighted(Prior), Actions, Weighted).
evaluate_node(_, _, [Only], Inherited, Inherited, [1.0-Only]) :- !.
evaluate_node(Guide, State, Actions, _, Value, Weighted) :-
    state_features(State, Row),
    policy_features(State, Actions, Rows),
    janus:py_call(Guide:advise(Row, Rows), Value-Priors),
    pairs_keys_values(Pairs, Priors, Actions),
    sort(1, @>=, Pairs, Weighted).

weighted(Prior, Action, Prior-Action).

% Past a size the value no longer changes.
open_size(Frames, Size0, Size) :-
    (   Frames = [frame(Goals, _, _)|Outer], Size0 < 1000
    ->  term_size(Goals, Own),
        Size1 is Size0 + Own,
        open_size(Outer, Size1, Size)
    ;   Size = Size0
    ).
