:- module(explanation, [explanation/3]).
:- encoding(utf8).
:- use_module(library(apply), [maplist/3]).
:- use_module(library(lists), [append/3, reverse/2]).
:- use_module('../../budget').
:- use_module('../chains').
:- use_module(egraph).

/** <module> From a path in the e-graph's proof forest to a rewrite chain */

%!  explanation(+From, +To, -Chain) is det.
%   Chain leads from the term of From to the term of To, which is of the same class. A chain
%   repeats shared explanations and can be exponential, so each rewrite costs a step of the current
%   budget. Superposition then finds a proof with lemmas.
explanation(From, To, Chain) :-
    phrase(explain(From, To, []), Chain).

explain(Same, Same, _) -->
    !.
explain(From, To, Path) -->
    { edges_to_root(From, [], Up0),
      edges_to_root(To, [], Down0),
      drop_shared(Up0, Down0, Up1, Down1),
      reverse(Up1, Up),
      maplist(reversed_edge, Down1, Down),
      append(Up, Down, Edges)
    },
    edges(Edges, Path).

edges_to_root(Number, Edges0, Edges) :-
    (   reason(Number, Parent, Reason)
    ->  edges_to_root(Parent, [edge(Number, Parent, Reason)|Edges0], Edges)
    ;   Edges = Edges0
    ).

drop_shared([edge(Same, _, _)|Up0], [edge(Same, _, _)|Down0], Up, Down) :-
    !,
    drop_shared(Up0, Down0, Up, Down).
drop_shared(Up, Down, Up, Down).

reversed_edge(edge(From, To, Reason), edge(To, From, Reversed)) :-
    reversed_reason(Reason, Reversed).

edges([], _) -->
    [].
edges([edge(From, To, Reason)|Edges], Path) -->
    edge(Reason, From, To, Path),
    edges(Edges, Path).

edge(congruence, From, To, Path) -->
    { term_node(To, Node), Node =.. [_|Numbers], maplist(leaf, Numbers, Leaves) },
    unfold(tree(From, Leaves), Path).
edge(rule(Rule, Source, Target), _, _, Path) -->
    unfold(Source, Path),
    [step(Rule, Path)],
    { spend_current },
    { phrase(unfold(Target, Path), Unfolding), reversed_chain(Unfolding, Folding) },
    steps(Folding).

leaf(Number, leaf(Number)).

steps(Steps, List, Tail) :-
    append(Steps, Tail, List).

% From the term of the tree's number to the instance of the pattern that the tree records.
unfold(leaf(_), _) -->
    [].
unfold(tree(Number, Trees), Path) -->
    { term_node(Number, Node), Node =.. [Name|Numbers] },
    unfold_arguments(Numbers, Trees, Name, 0, Path).

unfold_arguments([], [], _, _, _) -->
    [].
unfold_arguments([Number|Numbers], [Tree|Trees], Name, Index, Path) -->
    { arg(1, Tree, Matched), Next is Index+1 },
    explain(Number, Matched, [at(Name, Index)|Path]),
    unfold(Tree, [at(Name, Index)|Path]),
    unfold_arguments(Numbers, Trees, Name, Next, Path).
