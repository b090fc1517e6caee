:- module(macros, [compositions/3, matching_rules/3]).
:- encoding(utf8).
:- use_module(library(apply), [maplist/3]).
:- use_module(library(lists), [member/2]).
:- use_module('../terms/rewriting').
:- use_module(bidirectional_search, [compile_moves/0, move/4]).
:- use_module(equations).
:- use_module(postfix).

/** <module> Composition and matching of rules, for learning macros and rule costs */

%!  compositions(+Macros, +Budget, -Outcome) is det.
%   Outcome is data(List), with the most general equation of each chain in postfix. It is empty
%   where the search would gain nothing: an axiom subsumes it, or a side is not in normal form.
compositions(Macros, _, data(Equations)) :-
    cached(moves, compile_moves),
    maplist(composition, Macros, Equations).

composition(Macro, Tokens) :-
    (   macro_equation(Macro, _, Left, Right),
        forall(member(Side, [Left, Right]), normal_form(collapsing_rules, Side, _, [], [])),
        \+ ( numbervars(Left-Right, 0, _), one_step(Left, Right, [], _) )
    ->  postfix([Left, Right], Tokens)
    ;   Tokens = []
    ).

%!  matching_rules(+Terms, +Budget, -Outcome) is det.
%   Outcome is data(Rules), with a rule once for each of Terms that it rewrites at the root.
matching_rules(Terms, _, data(Rules)) :-
    cached(moves, compile_moves),
    numbervars(Terms, 0, _),
    findall(Rule, ( member(Term, Terms), move(Term, _, Rule, _) ), Rules).
