:- module(literal_selection, [eligible_sides/4]).
:- encoding(utf8).
:- set_prolog_flag(optimise, true).
:- use_module(library(apply), [exclude/3, foldl/4]).
:- use_module(library(lists), [max_member/2, member/2, nth0/3]).
:- use_module('../terms/orderings').
:- use_module('../terms/weights').

/** <module> Literal selection and maximality

A side is side(Term, Other, Sign, Index, Backward): Term is the left (Backward = 0) or the right
side of the equality at Index, and Other is its other side. Any other atom is the side Atom = [].
*/

%!  eligible_sides(+Selection, +Ordering, +Literals, -Sides) is det.
%   The sides that inferences may use: the maximal ones of one selected negative literal, or else of
%   the clause. Selection `largest` selects the largest negative literal, and `maximal` the largest
%   of the maximal negative ones. `specific` is `largest` if that literal has a compound argument.
eligible_sides(Selection, Ordering, Literals, Sides) :-
    (   Selection \== maximal,
        largest_negative(Ordering, Literals, _, Literal, Index),
        ( Selection == largest ; specific(Literal) )
    ->  add_sides(Ordering, Literal, Index-[], _-Sides)
    ;   foldl(add_sides(Ordering), Literals, 0-[], _-Maximal),
        (   largest_negative(Ordering, Literals, Maximal, Literal, Index)
        ->  add_sides(Ordering, Literal, Index-[], _-Sides)
        ;   Sides = Maximal
        )
    ).

% Among the literals that have one of Sides; an unbound Sides admits all.
largest_negative(Ordering, Literals, Sides, Literal, Largest) :-
    arg(1, Ordering, Table),
    findall(key(Size, Rank, Index),
            ( nth0(Index, Literals, neg(Atom)),
              memberchk(side(_, _, _, Index, _), Sides),
              term_weight(Table, Atom, 1, Size),
              symbol_rank(Table, Atom, Rank) ),
            Keys),
    max_member(key(_, _, Largest), Keys),
    nth0(Largest, Literals, Literal).

specific(neg(Atom)) :-
    Atom \= (_ = _),
    compound(Atom),
    arg(_, Atom, Argument),
    compound(Argument).

add_sides(Ordering, Literal, Index-Maximal0, Next-Maximal) :-
    Literal =.. [Sign, Atom],
    Next is Index+1,
    (   Atom = (Left = Right)
    ->  Sides = [side(Left, Right, Sign, Index, 0), side(Right, Left, Sign, Index, 1)]
    ;   Sides = [side(Atom, [], Sign, Index, 0)]
    ),
    foldl(add_side(Ordering), Sides, Maximal0, Maximal).

add_side(Ordering, Side, Maximal0, Maximal) :-
    (   member(Other, Maximal0), side_greater(Ordering, Other, Side)
    ->  Maximal = Maximal0
    ;   exclude(side_greater(Ordering, Side), Maximal0, Others),
        Maximal = [Side|Others]
    ).

side_greater(Ordering, side(Term, Other, Sign, _, _), side(Term2, Other2, Sign2, _, _)) :-
    (   Term \== Term2 -> greater(Ordering, Term, Term2)
    ;   Sign == Sign2 -> greater(Ordering, Other, Other2)
    ;   Sign == neg
    ).
