:- module(native_terms, [native_literals/3, literal_native/2, internal_native/2]).
:- encoding(utf8).
:- use_module(library(apply), [maplist/3]).
:- use_module(library(error), [must_be/2]).
:- use_module(library(lists), [member/2]).
:- use_module(arithmetic_terms, [symbol_number/2]).

/** <module> Conversion between Prolog's own terms and the interpreter's

In an internal term each symbol is an atom that has its TPTP spelling, quotes included. A native
term has Prolog's atoms, numbers, strings and lists. Variables are shared between the two.
*/

%!  native_literals(+Connective, +Formula, -Literals:list) is det.
%   Formula joins literals by Connective. They are written as in a program file: with eq/2, neg/1,
%   and user/1 around a predicate that has one of these names.
native_literals(Connective, Formula, Literals) :-
    native_literals(Connective, Formula, Literals, []).

native_literals(Connective, Formula, Literals, Tail) :-
    must_be(callable, Formula),
    (   Formula =.. [Connective, Left, Right]
    ->  native_literals(Connective, Left, Literals, Middle),
        native_literals(Connective, Right, Middle, Tail)
    ;   native_literal(Formula, pos, neg, Literal),
        Literals = [Literal|Tail]
    ).

native_literal(Native, Sign, Opposite, Literal) :-
    must_be(callable, Native),
    (   Native = neg(Inner)
    ->  native_literal(Inner, Opposite, Sign, Literal)
    ;   (   ( Native = eq(Left, Right) ; Native = (Left = Right) )
        ->  maplist(native_internal, [Left, Right], Sides),
            Atom =.. [=|Sides]
        ;   Native = user(Inner)
        ->  native_internal(Inner, Atom)
        ;   native_internal(Native, Atom)
        ),
        Literal =.. [Sign, Atom]
    ).

%!  literal_native(+Literal, -Native) is det.
literal_native(neg(Atom), neg(Native)) :- !,
    literal_native(pos(Atom), Native).
literal_native(pos(Atom), Native) :-
    (   Atom = (Left = Right) -> Renamed = eq(Left, Right) ; Renamed = Atom ),
    internal_native(Renamed, Native).

native_internal(Native, Internal) :-
    map_symbols(native_symbol, Native, Internal).

%!  internal_native(+Internal, -Native) is det.
internal_native(Internal, Native) :-
    map_symbols(symbol_native, Internal, Native).

map_symbols(Convert, Term, Converted) :-
    (   var(Term)
    ->  Converted = Term
    ;   Term =.. [Name|Arguments],
        call(Convert, Name, NewName),
        maplist(map_symbols(Convert), Arguments, NewArguments),
        Converted =.. [NewName|NewArguments]
    ).

native_symbol(Native, Symbol) :-
    (   Native == [] -> Symbol = '\'[]\''
    ;   rational(Native, Numerator, Denominator), Denominator > 1
    ->  format(atom(Symbol), '~d/~d', [Numerator, Denominator])
    ;   number(Native) -> format(atom(Symbol), '~w', [Native])
    ;   string(Native) -> quoted_text('"', Native, Symbol)
    ;   is_plain_word(Native) -> Symbol = Native
    ;   quoted_text('\'', Native, Symbol)
    ).

symbol_native(Symbol, Native) :-
    (   Symbol == '\'[]\'' -> Native = []
    ;   symbol_number(Symbol, Number) -> Native = Number
    ;   sub_atom(Symbol, 0, 1, _, '"') -> term_string(Native, Symbol)
    ;   sub_atom(Symbol, 0, 1, _, '\'') -> term_string(Native, Symbol)
    ;   Native = Symbol
    ).

is_plain_word(Atom) :-
    atom_codes(Atom, [First|Codes]),
    between(0'a, 0'z, First),
    forall(member(Code, Codes), ( Code < 128, code_type(Code, csym) )).

quoted_text(Quote, Text, Symbol) :-
    atom_chars(Text, Characters),
    maplist(escaped_character(Quote), Characters, Escaped),
    atomic_list_concat(Escaped, Inner),
    atomic_list_concat([Quote, Inner, Quote], Symbol).

escaped_character(Quote, Character, Escaped) :-
    (   ( Character == Quote ; Character == (\) ) -> atom_concat(\, Character, Escaped)
    ;   Character == '\n' -> Escaped = '\\n'
    ;   Escaped = Character
    ).
