:- module(equality_saturation, [search/4]).
:- encoding(utf8).
:- set_prolog_flag(optimise, true).
:- use_module(library(aggregate), [aggregate_all/3]).
:- use_module(library(lists), [member/2]).
:- use_module('../../budget').
:- use_module('../../counters').
:- use_module('../chain_proofs').
:- use_module('../equations').
:- use_module(egraph).
:- use_module(ematching).
:- use_module(explanation).

/** <module> Equality saturation: both sides of each ground goal grow in one e-graph

Instances of equations are added in order of their distance from the goal, a sum of rule costs,
and at once if they need no new node. Steps are spent only where the search can be resumed.
*/

:- dynamic goal_terms/3, pending/2, urgent/1, distance/1.

%!  search(+Sides, +Settings, +Budget, -Outcome) is det.
%   If `resume` is true, continue the last call, which ran out of steps on the same goals.
%   Outcome is a proof as in chain_proof/3, or `exhausted`.
search(Sides, Settings, Budget, Outcome) :-
    numbered_goals(Sides, Goals),
    (   get_dict(resume, Settings, @(true)) -> true ; start(Goals) ),
    (   repeat,
        (   goal_terms(Index, From, To), same_class(From, To) -> ! ; \+ grow(Budget), !, fail )
    ->  set_current_budget(Budget),
        explanation(From, To, Chain),
        memberchk(Index-Goal, Goals),
        chain_proof(Index-Goal, Chain-[], Outcome)
    ;   Outcome = exhausted
    ).

start(Goals) :-
    cached(triggers, compile_triggers),
    new_graph,
    forall(member(Table, [goal_terms(_, _, _), pending(_, _), urgent(_), distance(_)]),
           retractall(Table)),
    assertz(distance(0)),
    forall(( member(Index-(Left=Right), Goals), ground(Left=Right) ),
           ( add_term(Left, From), add_term(Right, To), assertz(goal_terms(Index, From, To)) )).

% Match the new nodes, then add the next instances. Fails if none is left.
grow(Budget) :-
    aggregate_all(min(Distance), distance(Distance), Nearest),
    forall(next_new_node(Fact),
           ( aggregate_all(count, ( trigger(Fact, Cost, Instance),
                                    schedule(Cost, Nearest, Instance) ), Matches),
             spend_steps(Budget, Matches) )),
    (   urgent(_)
    ->  forall(retract(urgent(Instance)), add_instance(Instance))
    ;   retract(pending(Nearest, Instance))
    ->  add_instance(Instance),
        count(instances),
        spend(Budget, none)
    ;   retractall(distance(Nearest))
    ).

schedule(0, _, Instance) :-
    !,
    assertz(urgent(Instance)).
schedule(Cost, Distance, Instance) :-
    Later is Distance+Cost,
    (   distance(Later) -> true ; assertz(distance(Later)) ),
    assertz(pending(Later, Instance)).
