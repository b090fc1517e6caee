:- module(weights, [compile_weights/3, term_weight/4]).
:- encoding(utf8).
:- use_module(library(apply), [foldl/4]).
:- use_module(library(lists), [member/2]).

/** <module> Symbol-counting weight functions, compiled to one clause for each symbol */

%!  compile_weights(+Table:atom, +Weights:list, +MaxWeight) is det.
%   Weights has Name/Arity-Weight; any other constant weighs 1. MaxWeight is a number or `none`.
%   It bounds the time spent on a term that is exponentially larger than its shared representation.
compile_weights(Table, Weights, MaxWeight) :-
    retractall(Table:add_weight(_, _, _, _)),
    current_prolog_flag(optimise, Previous),
    setup_call_cleanup(
        set_prolog_flag(optimise, true),
        (   assertz(Table:(add_weight(Term, Own, Sum0, Sum) :- var(Term), !, Sum is Sum0+Own)),
            forall(member(Symbol, Weights), compile_symbol(Table, Symbol, MaxWeight)),
            assertz(Table:(add_weight(_, _, Sum0, Sum) :- Sum is Sum0+1))
        ),
        set_prolog_flag(optimise, Previous)).

compile_symbol(Table, Name/Arity-Weight, MaxWeight) :-
    length(Arguments, Arity),
    Term =.. [Name|Arguments],
    (   MaxWeight == none -> Test = true ; Test = (Sum1 =< MaxWeight) ),
    foldl(argument_code(VariableWeight), Arguments, (Sum1 is Sum0+Weight, Test)-Sum1, Body-Sum),
    assertz(Table:(add_weight(Term, VariableWeight, Sum0, Sum) :- !, Body)).

argument_code(VariableWeight, Argument, Body-Sum0,
              (Body, add_weight(Argument, VariableWeight, Sum0, Sum))-Sum).

%!  term_weight(+Table, +Term, +VariableWeight, -Weight) is semidet.
%   Fails if the weight exceeds the MaxWeight of Table.
term_weight(Table, Term, VariableWeight, Weight) :-
    Table:add_weight(Term, VariableWeight, 0, Weight).
