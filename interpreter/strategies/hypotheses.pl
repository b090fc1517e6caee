:- module(hypotheses, [fact/2, given/2, assume/2, load_interpreted_atoms/1, stuck_atom/1,
                       clear_stuck_atom/0]).
:- encoding(utf8).
:- use_module(library(lists), [member/2]).
:- use_module('../connection/calculus', [complement/2, extension/4]).

/** <module> The ground facts of a branch: the problem's unit clauses, and the cases assumed

An atom is stuck if a run looks it up, no fact decides it, and no clause decomposes it.
*/

:- dynamic interpreted_atom/1.

%!  load_interpreted_atoms(+Heads:list) is det.
%   Heads are the literals that clauses decompose.
load_interpreted_atoms(Heads) :-
    retractall(interpreted_atom(_)),
    forall(( member(Head, Heads), arg(1, Head, Atom) ), assertz(interpreted_atom(Atom))).

%!  fact(?Literal, -Action) is nondet.
%   Action is an extension with a ground unit clause, or assumption(Depth, Sign).
fact(Literal, Action) :-
    extension(Literal, [], ground, Action).
fact(Literal, assumption(Depth, Sign)) :-
    system:b_getval(assumptions, Assumptions),
    member(Depth-Literal, Assumptions),
    system:functor(Literal, Sign, 1).

%!  assume(+Literal, -Depth) is det.
%   Add the ground Literal to the branch, until backtracking. Depth counts from 0.
assume(Literal, Depth) :-
    system:b_getval(assumptions, Assumptions),
    system:length(Assumptions, Depth),
    system:b_setval(assumptions, [Depth-Literal|Assumptions]).

%!  given(?Literal, -Action) is nondet.
%   As fact/2, and record the first stuck atom.
given(Literal, _) :-
    system:nb_getval(stuck_atom, none),
    system:arg(1, Literal, Atom),
    \+ interpreted_atom(Atom),
    system:ground(Atom),
    \+ fact(Literal, _),
    complement(Literal, Complement),
    \+ fact(Complement, _),
    system:nb_setval(stuck_atom, atom(Atom)),
    fail.
given(Literal, Action) :-
    fact(Literal, Action).

%!  stuck_atom(-Atom) is semidet.
stuck_atom(Atom) :-
    system:nb_getval(stuck_atom, atom(Atom)).

%!  clear_stuck_atom is det.
clear_stuck_atom :-
    system:nb_setval(stuck_atom, none).
