:- module(loop_table, [new_loop_table/1, enter/4, leave/1]).
:- encoding(utf8).
:- set_prolog_flag(optimise, true).
:- use_module('../budget').
:- autoload(library(terms), [term_size/2]).

/** <module> The regularity check (ancestor loop detection) by hashing

The goals of the current path, hashed, so that a repeat is found without scanning the path. A goal
is keyed by the hash of its upper levels, or by its full hash on a collision. Goals with
variables can change after insertion, so they go to a list that every goal is compared with.
*/

%!  new_loop_table(-Table) is det.
new_loop_table(table(Buckets, open([]))) :-
    functor(Buckets, buckets, 4096).

%!  enter(+Table, +Goal, +Budget, -Undo) is semidet.
%   Add Goal to the path; fails if it is on it already. Undone on backtracking. A long comparison
%   counts as several steps, so that a step limit also bounds the time of a run that loops.
%   The table `unchecked` admits every goal.
enter(unchecked, _, _, unchecked).
enter(table(Buckets, Open), Goal, Budget, Undo) :-
    Open = open(Unhashed),
    absent(Unhashed, Goal, 0, Compared),
    (   Compared < 64 -> true ; Extra is Compared >> 6, charge(Budget, Extra) ),
    shallow_hash(Goal, Shallow),
    (   nonvar(Shallow),
        bucket(Buckets, Shallow, Index, Entries)
    ->  (   memberchk(Shallow-Other, Entries)
        ->  Other \== Goal,
            enter_by_full_hash(Buckets, Open, Goal, Budget, Undo)
        ;   push(Buckets, Index, Shallow-Goal, Entries, Undo)
        )
    ;   push(Open, 1, Goal, Unhashed, Undo)
    ).

% The bound is on size: one on depth would let shared subterms cost exponential time.
shallow_hash(Goal, Hash) :-
    arg(1, Goal, Atom),
    Result = hash(_),
    (   size_abstract_term(320, Atom, Upper),  % of each argument
        unifiable(Upper, Atom, Cuts),
        mark_cuts(Cuts),
        term_hash(Upper, Found),
        nb_setarg(1, Result, Found),
        fail  % which frees the copy
    ;   Result = hash(Hash)
    ).

mark_cuts([]).
mark_cuts([cut = _|Cuts]) :-
    mark_cuts(Cuts).

enter_by_full_hash(Buckets, Open, Goal, Budget, Undo) :-
    term_size(Goal, Cells),
    Extra is Cells >> 9,
    charge(Budget, Extra),
    term_hash(Goal, FullHash),
    (   nonvar(FullHash)
    ->  bucket(Buckets, FullHash, Index, Entries),
        \+ memberchk(whole(FullHash, Goal), Entries),
        push(Buckets, Index, whole(FullHash, Goal), Entries, Undo)
    ;   Open = open(Unhashed),
        push(Open, 1, Goal, Unhashed, Undo)
    ).

%!  leave(+Undo) is det.
%   Take the goal of Undo off the path.
leave(unchecked).
leave(restore(Container, Index, Entries)) :-
    setarg(Index, Container, Entries).

bucket(Buckets, Hash, Index, Entries) :-
    Index is (Hash /\ 4095) + 1,
    arg(Index, Buckets, Stored),
    (   var(Stored) -> Entries = [] ; Entries = Stored ).

push(Container, Index, Entry, Entries, restore(Container, Index, Entries)) :-
    setarg(Index, Container, [Entry|Entries]).

absent([], _, Count, Count).
absent([Other|Others], Goal, Count0, Count) :-
    Other \== Goal,
    Count1 is Count0 + 1,
    absent(Others, Goal, Count1, Count).
