:- module(ac_redundancy, [ac_symbol/1, ac_axioms/3, ac_redundant/2]).
:- encoding(utf8).
:- use_module(library(apply), [maplist/3]).
:- use_module(library(terms), [term_size/2]).

/** <module> Equations whose sides are equal modulo associativity and commutativity (AC)

Ordered rewriting sorts the operands of an AC symbol with three equations of at most three operands
each (Martin and Nipkow, 1990). The infinitely many larger ones add nothing.
*/

%!  ac_symbol(?Name) is nondet.
:- dynamic ac_symbol/1.

%!  ac_axioms(+Name, -Associativity, -Commutativity) is det.
%   Both equations are frozen.
ac_axioms(Name, Left = Right, XY = YX) :-
    numbervars([X, Y, Z], 0, _),
    maplist(=.., [XY, YX, YZ], [[Name, X, Y], [Name, Y, X], [Name, Y, Z]]),
    maplist(=.., [Left, Right], [[Name, XY, Z], [Name, X, YZ]]).

%!  ac_redundant(+Left, +Right) is semidet.
%   The frozen terms are equal modulo AC, and larger than the 12 cells of three operands.
ac_redundant(Left, Right) :-
    once(ac_symbol(_)),
    term_size(Left, Cells), Cells > 12,
    ac_normal_form(Left, Normal),
    ac_normal_form(Right, Normal).

ac_normal_form(Term, Name-Normals) :-
    Term =.. [Name|Arguments],
    (   Arguments = [_, _], ac_symbol(Name)
    ->  phrase(operands(Name, Term), Operands), msort(Operands, Normals)
    ;   maplist(ac_normal_form, Arguments, Normals)
    ).

operands(Name, Term) -->
    (   { Term =.. [Name, Left, Right] }
    ->  operands(Name, Left), operands(Name, Right)
    ;   { ac_normal_form(Term, Normal) }, [Normal]
    ).
