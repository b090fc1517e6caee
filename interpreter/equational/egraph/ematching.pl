:- module(ematching, [compile_triggers/0, trigger/3]).
:- encoding(utf8).
:- use_module(library(aggregate), [aggregate_all/3]).
:- use_module(library(apply), [foldl/4, foldl/5]).
:- use_module(library(lists), [append/3, nth1/3, nth1/4, reverse/2, select/3, member/2]).
:- use_module('../../terms/positions').
:- use_module('../../terms/rewriting').
:- use_module('../equations').
:- use_module(egraph).

/** <module> Incremental relational e-matching: equations compiled to joins over the nodes

An equation is instantiated when a trigger matches: its source or, if its target is a variable, a
minimal subterm of the source with all its variables. The second kind builds a larger term that
is_rule to both sides of a goal.
*/

%!  trigger(+Fact, -Cost, -Instance) is nondet.
%   Instance is instance(Rule, Source, Target), from a match that uses the node Fact. Cost is 0
%   if the graph has both sides already.
:- dynamic trigger/3.

% Compiling a trigger takes time cubic in its size.
small(Term) :-
    max_size(60, Term).

%!  compile_triggers is det.
%   Make the triggers of the theory's axioms and macros.
compile_triggers :-
    retractall(trigger(_, _, _)),
    forall(( rule_cost(Rule, Source-Target, Cost), pattern(Source, Target, Pattern) ),
           compile_trigger(Pattern, Rule, Source, Target, Cost)).

pattern(Source, Target, Pattern) :-
    is_rule(Source, Target),
    (   \+ small(Source)
    ->  ground(Source),
        once(( subterm(Source, [], Pattern, _), atom(Pattern) ))
    ;   Pattern = Source
    ;   var(Target),
        subterm(Source, [], Pattern, [_|_]),
        is_rule(Pattern, Source),
        \+ ( subterm(Pattern, [], Part, [_|_]), is_rule(Part, Source) )
    ).

compile_trigger(Pattern, Rule, Source, Target, Cost) :-
    nodes(Pattern, _, [], Matched),
    (   small(Source), small(Target)
    ->  nodes(Source, From, Matched, WithSource),
        nodes(Target, To, WithSource, All),
        once(append(Later, Matched, All)),
        reverse(Later, Lookups),
        foldl(conjoin, Lookups, true, Present)
    ;   Present = fail
    ),
    forall(select(_-(_-Fact), Matched, Others),
           ( join(Others, Fact, true, Join),
             assertz((trigger(Fact, Priority, instance(Rule, Source, Target)) :-
                          Join,
                          (   Present -> From \== To, Priority = 0 ; Priority = Cost )))
           )).

% Nodes lists Subterm-(Class-Fact) for each distinct subterm, outer ones first.
nodes(Term, Term, Nodes, Nodes) :-
    var(Term),
    !.
nodes(Term, Class, Nodes, Nodes) :-
    member(Known-(KnownClass-_), Nodes),
    Known == Term,
    !,
    Class = KnownClass.
nodes(Term, Class, Nodes0, [Term-(Class-Fact)|Nodes]) :-
    Term =.. [Name|Arguments],
    foldl(nodes, Arguments, Classes, Nodes0, Nodes),
    Flat =.. [Name|Classes],
    node_fact(Flat, Class, _, Fact).

conjoin(_-(_-Fact), Query, (Query, egraph_nodes:Fact)).

% Query first the node that is likely to have the fewest answers.
join([], _, Query, Query) :-
    !.
join(Nodes, Bound, Query0, Query) :-
    aggregate_all(min(Fanout, Index),
                  ( nth1(Index, Nodes, _-(Class-Fact)), fanout(Fact, Class, Bound, Fanout) ),
                  min(_, Best)),
    nth1(Best, Nodes, Node, Others),
    conjoin(Node, Query0, Query1),
    join(Others, Bound-Node, Query1, Query).

fanout(Fact, Class, Bound, Fanout) :-
    term_variables(Fact, All),
    numbervars(Bound, 0, _),
    term_variables(Fact, Free),
    length(Free, Count),
    (   Count =:= 1
    ->  Fanout = 0
    ;   Count =:= 2, var(Class)
    ->  Fanout = 1
    ;   Free == All
    ->  Fanout = 1000
    ;   Fanout = Count
    ).
