:- module(arithmetic_terms, [symbol_number/2, expression_symbol/2, expression_order/3]).
:- encoding(utf8).
:- set_prolog_flag(optimise, true).
:- use_module(library(lists), [member/2]).

/** <module> Arithmetic on object terms

A number is an atom in TPTP's notation, and an operator is a quoted symbol. Only the functions of
function/2 are evaluated. Evaluation fails on any other term, on an arithmetic error, and on an
integer of more than 13,000 bits, which is about the readers' limit of 4,000 digits.
*/

%!  symbol_number(@Term, -Number) is semidet.
symbol_number(Symbol, Number) :-
    atom(Symbol),
    system:atom_codes(Symbol, [First|_]),
    (   First == 0'- -> true ; First >= 0'0, First =< 0'9 ),
    system:atomic_list_concat(Parts, /, Symbol),
    system:atomic_list_concat(Parts, r, Text),
    system:atom_number(Text, Number).

%!  expression_symbol(@Expression, -Symbol) is semidet.
%   Symbol is the value of Expression.
expression_symbol(Expression, Symbol) :-
    expression_value(Expression, Value),
    system:format(atom(Symbol), '~w', [Value]).

%!  expression_order(@Left, @Right, ?Order) is semidet.
expression_order(Left, Right, Order) :-
    expression_value(Left, X),
    expression_value(Right, Y),
    (   X < Y -> Order = (<) ; X > Y -> Order = (>) ; Order = (=) ).

expression_value(Expression, Value) :-
    system:catch(arithmetic_terms:value(Expression, Value), error(Error, Context),
                 arithmetic_terms:fail_or_throw(Error, Context)).

fail_or_throw(resource_error(Resource), Context) :-
    throw(error(resource_error(Resource), Context)).

value(Expression, Value) :-
    (   symbol_number(Expression, Number)
    ->  (   rational(Number, Numerator, Denominator), Denominator > 1
        ->  Value is Numerator / Denominator
        ;   Value = Number
        )
    ;   compound(Expression),
        system:compound_name_arguments(Expression, Symbol, Args),
        function(Symbol, Name),
        values(Args, Values),
        system:compound_name_arguments(Call, Name, Values),
        \+ too_large(Call),
        system:is(Value, Call),
        \+ ( integer(Value), abs(Value) >> 13000 > 0 )
    ).

values([], []).
values([Arg|Args], [Value|Values]) :-
    value(Arg, Value),
    values(Args, Values).

too_large(X ^ Y) :- integer(X), abs(X) > 1, msb(abs(X)) * abs(Y) > 13000.
too_large(X ** Y) :- too_large(X ^ Y).
too_large(_ << Y) :- abs(Y) > 13000.
too_large(_ >> Y) :- Y < -13000.

term_expansion(functions(Operators, Words), Clauses) :-
    findall(function(Symbol, Name),
            (   member(Name, Operators), atomic_list_concat(['\'', Name, '\''], Symbol)
            ;   member(Name, Words), Symbol = Name
            ),
            Clauses).

functions([+, -, *, /, //, ^, **, <<, >>],
          [mod, rem, div, min, max, abs, sign, gcd, succ, sqrt, truncate, round, floor, ceiling]).
