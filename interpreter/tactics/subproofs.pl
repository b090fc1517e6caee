:- module(subproofs, [clear_subproofs/0, has_subproofs/0, store_subproof/2, attach_subproofs/3]).
:- encoding(utf8).
:- use_module(library(apply), [foldl/4]).
:- use_module('../bridge', [encode_proof/3]).

/** <module> Proofs as directed acyclic graphs

The proof of a tabled answer is stored once. A proof that uses the answer has the one entry
subproof(Id), so that it is as large as the table and not as the tree.
*/

:- dynamic subproof/2.

%!  clear_subproofs is det.
clear_subproofs :-
    retractall(subproof(_, _)).

%!  has_subproofs is semidet.
has_subproofs :-
    \+ \+ subproof(_, _).

%!  store_subproof(+Proof:list, -Entry) is det.
%   Entry closes the goal that Proof proves.
store_subproof(Proof, _-subproof(Id)) :-
    system:flag(subproof_count, Id, Id + 1),
    system:assertz(subproofs:subproof(Id, Proof)).

:- store_subproof([], _).

%!  attach_subproofs(+Proof:list, -Attached, ?Tail) is det.
%   Attached-Tail is Proof with each subproof(Id) replaced by subproof(Id, Definitions).
%   Definitions lists [Id, Actions] for the subproofs that it is the first to need, callees first.
attach_subproofs([], Tail, Tail).
attach_subproofs([Entry|Entries], [Attached|Rest], Tail) :-
    (   Entry = Step-subproof(Id)
    ->  Attached = Step-subproof(Id, Definitions),
        entry_definitions(Entry, Definitions, [])
    ;   Attached = Entry
    ),
    attach_subproofs(Entries, Rest, Tail).

entry_definitions(Entry, Definitions, Tail) :-
    (   Entry = _-subproof(Id),
        retract(subproof(Id, Proof))
    ->  foldl(entry_definitions, Proof, Definitions, [[Id, Actions]|Tail]),
        encode_proof(Proof, 0, Actions)
    ;   Definitions = Tail
    ).
