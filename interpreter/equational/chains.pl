:- module(chains,
          [reset_macros/1, add_macro_chain/2, orientation/2, reversed_chain/2, expanded/2]).
:- encoding(utf8).
:- set_prolog_flag(optimise, true).
:- use_module(library(apply), [foldl/4]).
:- use_module(library(lists), [append/3, member/2]).

/** <module> Rewrite chains, and the macros that abbreviate them

In a chain's step(Rule, Path), Rule is the number of an equation, negated for right to left. The
axioms come first; each later number is a macro, with a short chain of axioms that proves it.
*/

:- dynamic macro_chain/2.

%!  reset_macros(+AxiomCount) is det.
reset_macros(AxiomCount) :-
    retractall(macro_chain(_, _)),
    flag(last_equation, _, AxiomCount).

%!  add_macro_chain(+Chain, -Number) is det.
add_macro_chain(Chain, Number) :-
    flag(last_equation, Last, Last+1),
    Number is Last+1,
    assertz(macro_chain(Number, Chain)).

%!  orientation(+Equation, -Rule) is multi.
%   Rule is rule(SignedNumber, Source, Target). A symmetric equation has one, any other two.
orientation(equation(Number, Left, Right), rule(Number, Left, Right)).
orientation(equation(Number, Left, Right), rule(Reverse, Right, Left)) :-
    Left-Right \=@= Right-Left,
    Reverse is -Number.

%!  reversed_chain(+Chain, -Reversed) is det.
reversed_chain(Chain, Reversed) :-
    foldl(push_reversed, Chain, [], Reversed).

push_reversed(step(Rule, Path), Steps, [step(Reverse, Path)|Steps]) :-
    Reverse is -Rule.

%!  expanded(+Chain, -Steps) is det.
%   Steps is Chain with the axioms of each macro in its place.
expanded(Chain, Steps) :-
    findall(Step, ( member(Outer, Chain), axiom_step(Outer, Step) ), Steps).

axiom_step(step(Rule, Above), Step) :-
    Number is abs(Rule),
    (   macro_chain(Number, Forward)
    ->  (   Rule > 0 -> Chain = Forward ; reversed_chain(Forward, Chain) ),
        member(step(Axiom, Below), Chain),
        append(Below, Above, Path),
        Step = step(Axiom, Path)
    ;   Step = step(Rule, Above)
    ).
