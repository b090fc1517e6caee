:- module(equations,
          [ load_theory/5, is_loaded/3, symbol/2, axiom/3, axiom_equations/1, term_size/3,
            max_size/2, new_system/1, apply_step/3, one_step/4, macro_equation/4,
            rule_cost/3, cached/2, numbered_goals/2 ]).
:- encoding(utf8).
:- set_prolog_flag(optimise, true).
:- use_module(library(apply), [foldl/4, maplist/3]).
:- use_module(library(lists), [member/2, nth0/4, reverse/2]).
:- use_module('../terms/positions').
:- use_module('../terms/rewriting').
:- use_module('../terms/weights').
:- use_module(chains).

/** <module> The loaded equational theory, and the cache of what is compiled from it

Consecutive problems tend to share their axioms, so what is derived from those alone is cached.
Symbols have generated names, each with one arity. Constants of the goals alone are not listed.
*/

%!  symbol(?Name, ?Arity) is nondet.
%!  axiom(?Source, ?Target, ?Rule) is nondet.
%   Each axiom in both directions.
:- dynamic loaded/1, symbol/2, axiom/3, equation/1, is_cached/1, learned_cost/2.

%!  is_loaded(+Key, +Budget, -Answer) is det.
is_loaded(Key, _, Answer) :-
    (   loaded(Key) -> Answer = yes ; Answer = no ).

%!  load_theory(+Key, +Symbols, +Sides, +Macros, +Costs) is det.
%   Symbols has Name-Arity. Sides has the left and right side of each axiom in turn. A macro is
%   a chain; its equation is computed here, so a model cannot introduce a false one. Costs has
%   Rule-Cost, with the macros numbered after the axioms.
load_theory(Key, Symbols, Sides, Macros, Costs) :-
    forall(member(Table, [loaded(_), symbol(_, _), axiom(_, _, _), equation(_), is_cached(_),
                          learned_cost(_, _)]),
           retractall(Table)),
    forall(member(Name-Arity, Symbols), assertz(symbol(Name, Arity))),
    findall(Name/Arity-1, symbol(Name, Arity), Sizes),
    compile_weights(equational_sizes, Sizes, none),
    add_axioms(Sides, 0, Count),
    reset_macros(Count),
    forall(member(Macro, Macros), add_macro(Macro)),
    forall(member(Rule-Cost, Costs), assertz(learned_cost(Rule, Cost))),
    assertz(loaded(Key)).

%!  term_size(+Term, +VariableWeight, -Size) is det.
term_size(Term, VariableWeight, Size) :-
    term_weight(equational_sizes, Term, VariableWeight, Size).

%!  max_size(+Max, +Term) is semidet.
max_size(Max, Term) :-
    term_size(Term, 1, Size),
    Size =< Max.

%!  new_system(+System) is det.
%   An empty rewrite system over the theory's symbols.
new_system(System) :-
    findall(Name/Arity, symbol(Name, Arity), Symbols),
    new_system(System, Symbols).

%!  numbered_goals(+Sides, -Goals) is det.
%   Sides has the left and right side of each goal in turn, and Goals has Index-(Left=Right).
numbered_goals(Sides, Goals) :-
    numbered_goals(Sides, 0, Goals).

numbered_goals([], _, []).
numbered_goals([Left, Right|Sides], Index, [Index-(Left=Right)|Goals]) :-
    Next is Index+1,
    numbered_goals(Sides, Next, Goals).

add_axioms([], Count, Count).
add_axioms([Left, Right|Sides], Last, Count) :-
    Number is Last+1,
    Reverse is -Number,
    assertz(equation(equation(Number, Left, Right))),
    assertz(axiom(Left, Right, Number)),
    assertz(axiom(Right, Left, Reverse)),
    add_axioms(Sides, Number, Count).

add_macro(Macro) :-
    (   macro_equation(Macro, Chain, Left, Right)
    ->  add_macro_chain(Chain, Number),
        assertz(equation(equation(Number, Left, Right)))
    ;   add_macro_chain([], _)
    ).

%!  macro_equation(+Macro, -Chain, -Left, -Right) is semidet.
%   The most general equation that the steps of Macro prove, unless it is trivial.
macro_equation(Macro, Chain, Left, Right) :-
    maplist(decode_step, Macro, Chain),
    foldl(apply_step, Chain, Left, Right),
    Left \== Right.

decode_step(Rule-Edges, step(Rule, Path)) :-
    findall(at(Name, Index), member(Name-Index, Edges), Downwards),
    reverse(Downwards, Path).

%!  axiom_equations(-Equations:list) is det.
axiom_equations(Equations) :-
    findall(equation(Rule, Left, Right), ( axiom(Left, Right, Rule), Rule > 0 ), Equations).

%!  apply_step(+Step, ?Term, -Next) is semidet.
%   Narrow Term by a step with an axiom. A variable on the step's path takes that path's symbols.
apply_step(step(Rule, Path), Term, Next) :-
    axiom(Source, Target, Rule),
    foldl(wrap_in_symbol, Path, Source-Target, Before-Next),
    !,
    unify_with_occurs_check(Term, Before).

wrap_in_symbol(at(Name, Index), Old-New, Before-After) :-
    symbol(Name, Arity),
    length(Olds, Arity),
    nth0(Index, Olds, Old, Others),
    nth0(Index, News, New, Others),
    Before =.. [Name|Olds],
    After =.. [Name|News].

%!  one_step(+Term, +Other, +Path, -Step) is nondet.
%   An axiom rewrites the ground Term, which is at Path, to Other.
one_step(Term, Other, Path, step(Rule, Path)) :-
    axiom(Term, Other, Rule).
one_step(Term, Other, Path, Step) :-
    only_difference(Term, Other, Edge, Inner, OtherInner),
    one_step(Inner, OtherInner, [Edge|Path], Step).

%!  rule_cost(-Rule, -Source-Target, -Cost) is nondet.
%   Each direction of each axiom and macro. Cost is in symbols.
rule_cost(Rule, Source-Target, Cost) :-
    equation(Equation),
    orientation(Equation, rule(Rule, Source, Target)),
    (   learned_cost(Rule, Learned) -> Cost = Learned ; Cost = 6 ).

%!  cached(+Key, :Compile) is det.
%   Call Compile once for this theory. If it is interrupted, the theory no longer counts as loaded.
:- meta_predicate cached(+, 0).
cached(Key, Compile) :-
    (   is_cached(Key)
    ->  true
    ;   retract(loaded(Theory)), once(Compile), assertz(is_cached(Key)), assertz(loaded(Theory))
    ).
