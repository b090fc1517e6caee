:- module(postfix, [postfix/2]).
:- encoding(utf8).
:- use_module(library(apply), [foldl/4]).

/** <module> Postfix encoding of many small terms, for Python */

%!  postfix(+Terms:list, -Tokens:list) is det.
%   The names of the symbols, each after its arguments, with a number for each variable.
postfix(Terms, Tokens) :-
    (   ground(Terms)
    ->  Numbered = Terms
    ;   copy_term(Terms, Numbered),
        term_variables(Numbered, Variables),
        foldl(number_variable, Variables, 0, _)
    ),
    tokens(Numbered, Tokens, []).

number_variable(Number, Number, Next) :-
    Next is Number+1.

tokens([], Tail, Tail).
tokens([Term|Terms], Tokens, Tail) :-
    Term =.. [Name|Arguments],
    tokens(Arguments, Tokens, [Name|Rest]),
    tokens(Terms, Rest, Tail).
