:- module(critical_pairs,
          [ remove_from_index/2, add_source/4, add_target/5, unifiable_source/3,
            unifiable_target/4, critical_pair/3 ]).
:- encoding(utf8).
:- use_module(positions).

/** <module> Overlaps of rewrite rules, found through Prolog's clause indexing

An index is a module. A source is the side of an equation that is replaced, and a target is a
subterm that may be replaced. An entry has its owner's Id, and Data that shares its variables.
*/

%!  remove_from_index(+Index:atom, ?Id) is det.
%   With Id unbound, make Index empty.
remove_from_index(Index, Id) :-
    retractall(Index:source(_, _, Id)),
    retractall(Index:target(_, _, _, Id)).

%!  add_source(+Index, +Id, +Source, +Data) is det.
add_source(Index, Id, Source, Data) :-
    assertz(Index:source(Source, Data, Id)).

%!  add_target(+Index, +Id, +Term, +Above, +Data) is det.
%   Add the non-variable subterms of Term, which is at the path Above.
add_target(Index, Id, Term, Above, Data) :-
    forall(subterm(Term, Above, Subterm, Path), assertz(Index:target(Subterm, Path, Data, Id))).

%!  unifiable_source(+Index, ?Term, -Data) is nondet.
unifiable_source(Index, Term, Data) :-
    Index:source(Term, Data, _),
    acyclic_term(Term).

%!  unifiable_target(+Index, ?Term, -Path, -Data) is nondet.
unifiable_target(Index, Term, Path, Data) :-
    Index:target(Term, Path, Data, _),
    acyclic_term(Term).

%!  critical_pair(+Index, ?Source, -Reduct) is nondet.
%   A subterm of Source unifies with an indexed source, whose Data is the side that replaces it.
critical_pair(Index, Source, Reduct) :-
    subterm_context(Source, Redex, Contractum, Reduct, _),
    unifiable_source(Index, Redex, Contractum).
