:- module(saturation, [saturate/5]).
:- encoding(utf8).
:- set_prolog_flag(optimise, true).
:- use_module(library(apply), [foldl/4, maplist/2]).
:- use_module(library(heaps), [add_to_heap/4, empty_heap/1, get_from_heap/4]).
:- use_module(library(lists), [append/3, member/2, nth0/3]).
:- use_module(library(terms), [term_size/2]).
:- use_module('../budget').
:- use_module('../counters').
:- use_module('../terms/orderings').
:- use_module('../terms/weights').
:- use_module(ac_redundancy).
:- use_module(derivations).
:- use_module(inferences).
:- use_module(literal_selection).
:- use_module(redundancy).
:- use_module(refutation).

/** <module> Saturation by the given-clause algorithm, in its DISCOUNT variant

Passive clauses are in three queues: by `weight`, by weight for descendants of the `conjecture`, and
by `age`. The costs of its input clauses add to the weight of a clause.
The given clause is simplified, becomes active, and is combined with the active ones.
*/

:- dynamic active/2, deferred/2.

variable_weight(10).
max_clause_weight(8000).
max_deferred_cells(20000).
% Each subterm of an active clause is indexed, which takes space quadratic in its depth.
max_indexed_cells(10000000).

%!  saturate(+Inputs, +Symbols, +Settings, +Budget, -Outcome) is det.
%   Inputs has [Number, Distance, Cost, Swapped] for the clauses of the loaded matrix to use; if
%   Swapped is true, the sides of the first literal are exchanged.
%   Symbols has [Name, Arity, KBOWeight,
%   Weight] by increasing precedence. Settings has the literal `selection`, the term `ordering`,
%   the `queues` to use in rotation, and the boolean `eliminate_variables`. Outcome is a proof as
%   in refutation/2, `out_of_memory`, `satisfiable`, or `exhausted` if a clause that may not be
%   redundant was deleted.
%   @throws out_of_budget(none)
saturate(Inputs, Symbols, Settings, Budget, Outcome) :-
    _{selection: Selection, ordering: Kind, queues: Rotation,
      eliminate_variables: @(Eliminate)} :< Settings,
    Ordering =.. [Kind, saturation_ordering],
    reset(Symbols),
    set_current_budget(Budget),
    empty_heap(Empty),
    setup_call_cleanup(
        trie_new(Seen),
        (   Search = search(Selection, Ordering, Seen, Budget, Eliminate),
            findall(Entry, ( member([Number, Distance, Cost, Swapped], Inputs),
                             input_derivation(Swapped, input(Number), Input),
                             passive_entry(Input, Distance-Cost, Search, Entry) ), Entries),
            once(enqueue(Entries, Rotation, queues(0, Empty, Empty, Ages-Ages), Search, Outcome))
        ),
        trie_destroy(Seen)).

input_derivation(@(false), Input, Input).
input_derivation(@(true), Input, derived(Input, [Step])) :-
    conclusion(Input, [Literal|_]),
    symmetric_variant(Literal, _, [Step], []).

reset(Symbols) :-
    findall(Name/Arity, member([Name, Arity|_], Symbols), Functors),
    findall(Name/Arity-Weight, member([Name, Arity, Weight, _], Symbols), OrderingWeights),
    findall(Name/Arity-Weight, member([Name, Arity, _, Weight], Symbols), Weights),
    max_clause_weight(Max),
    compile_ordering(saturation_ordering, OrderingWeights),
    compile_weights(clause_weights, Weights, Max),
    retractall(active(_, _)),
    retractall(deferred(_, _)),
    set_flag(saturation_outcome, satisfiable),
    reset_clauses,
    reset_simplifiers(Functors),
    remove_sides(_).

% The last argument of an entry is bound once it has been taken from one of the queues.
passive_entry(Derivation0, Origin, search(_, Ordering, Seen, Budget, Eliminate), Entry) :-
    conclusion(Derivation0, Literals0),
    spend(Budget, none),
    count(generated),
    ( Derivation0 = input(_) -> Mode = input ; Mode = Eliminate ),
    resolve_disequations(Mode, Literals0-Derivation0, Resolved),
    simplify(Resolved, Literals, Frozen, Derivation),
    (   foldl(add_literal_weight, Literals, 0, Weight)
    ->  true
    ;   mark_incomplete(too_large),
        defer(Derivation0, Literals-Derivation, Origin, Ordering),
        fail
    ),
    sort(Frozen, Key),
    trie_insert(Seen, Key),
    \+ ( Frozen = [pos(Left = Right)], ac_redundant(Left, Right), mark_incomplete(ac_redundant) ),
    Entry = entry(Literals-Derivation, Origin, Weight, _).

% An input clause that is too large is normalized again after each new unit equation. Only under
% KBO, where that cannot make it larger.
defer(Parent, Literals-Derivation, Origin, kbo(_)) :-
    (   Parent = input(_) ; Parent = derived(input(_), _) ; integer(Parent) ),
    term_size(Literals, Cells), max_deferred_cells(Max), Cells =< Max,
    !,
    (   integer(Derivation) -> Id = Derivation ; store_clause(Literals, Derivation, Id) ),
    assertz(deferred(Id, Origin)).

mark_incomplete(Counter) :-
    count(Counter),
    set_flag(saturation_outcome, exhausted).

add_literal_weight(Literal, Weight0, Weight) :-
    arg(1, Literal, Atom),
    variable_weight(VariableWeight),
    term_weight(clause_weights, Atom, VariableWeight, Own),
    Weight is Weight0+Own,
    max_clause_weight(Max),
    Weight < Max.

% Destructive equality resolution. Unless it only renames, it is incomplete on derived clauses
% (Waldmann, 2024). Mode is `input`, or whether to apply it to those.
resolve_disequations(Mode, Literals-Derivation, Resolved) :-
    (   memberchk(neg(_ = _), Literals),
        nth0(Index, Literals, neg(Left = Right)),
        ( Mode == false -> var(Left), var(Right) ; var(Left) -> true ; var(Right) ),
        Steps = [keep(Index), extension(reflexivity, 0)],
        apply_steps(Steps, Literals, Others)
    ->  (   Mode == true, nonvar(Left) -> mark_incomplete(variables_eliminated) ; true ),
        resolve_disequations(Mode, Others-derived(Derivation, Steps), Resolved)
    ;   Resolved = Literals-Derivation
    ).

enqueue([], Rotation, Queues, Search, Outcome) :-
    select_given(Rotation, Queues, Search, Outcome).
enqueue([Entry|Entries], Rotation, queues(Age, All0, Goals0, Old-[Entry|New]), Search, Outcome) :-
    Entry = entry(Literals-Derivation, Distance-Cost, Weight, _),
    (   Literals == []
    ->  refutation(Derivation, Outcome)
    ;   Next is Age+1,
        Key is (Weight+Cost) << 32 + Age,
        add_to_heap(All0, Key, Entry, All),
        (   Distance == 0 -> add_to_heap(Goals0, Key, Entry, Goals) ; Goals = Goals0 ),
        enqueue(Entries, Rotation, queues(Next, All, Goals, Old-New), Search, Outcome)
    ).

select_given([Queue|Later], Queues0, Search, Outcome) :-
    (   get_flag(indexed_cells, Cells), max_indexed_cells(Max), Cells > Max
    ->  Outcome = out_of_memory
    ;   ( take(Queue, Queues0, Entry, Queues) ; take(weight, Queues0, Entry, Queues) )
    ->  Entry = entry(Clause, Origin, _, _),
        arg(4, Search, Budget),
        spend(Budget, none),
        (   simplify(Clause, Literals0, Frozen0, Derivation0),
            subsumption_resolution(Frozen0-Literals0-Derivation0, Frozen-Literals-Derivation)
        ->  (   Literals == []
            ->  refutation(Derivation, Outcome)
            ;   findall(New, consequence(Literals-Frozen, Derivation, Origin, Search, New), News),
                append(Later, [Queue], Rotation),
                enqueue(News, Rotation, Queues, Search, Outcome)
            )
        ;   count(forward_subsumed),
            select_given([Queue|Later], Queues, Search, Outcome)
        )
    ;   get_flag(saturation_outcome, Outcome)
    ).

take(Queue, Queues0, Entry, Queues) :-
    pop(Queue, Queues0, First, Queues1),
    arg(4, First, Taken),
    (   var(Taken)
    ->  Taken = true, Entry = First, Queues = Queues1
    ;   take(Queue, Queues1, Entry, Queues)
    ).

pop(weight, queues(Age, All0, Goals, Old), Entry, queues(Age, All, Goals, Old)) :-
    get_from_heap(All0, _, Entry, All).
pop(conjecture, queues(Age, All, Goals0, Old), Entry, queues(Age, All, Goals, Old)) :-
    get_from_heap(Goals0, _, Entry, Goals).
pop(age, queues(Age, All, Goals, Old0-New), Entry, queues(Age, All, Goals, Old-New)) :-
    nonvar(Old0),
    Old0 = [Entry|Old].

% Activate the given clause. Entry is an active clause that it simplifies, or an inference with it.
consequence(Literals-Frozen, Derivation, Origin, Search, Entry) :-
    Search = search(Selection, Ordering, _, _, _),
    count(activated),
    store_clause(Literals, Derivation, Id),
    assertz(active(Id, Origin)),
    add_simplifier(Id, Literals-Frozen, Ordering, Subsumed, Reducible),
    findall(Other-Own, ( member(Other, Reducible), active(Other, Own) ), Reopened),
    maplist(deactivate, Subsumed),
    maplist(deactivate, Reducible),
    eligible_sides(Selection, Ordering, Literals, Sides),
    forall(eligible_premise(Id, Origin, Sides, Side), index_side(Id, Side)),
    (   member(New-NewOrigin, Reopened)
    ;   Literals = [pos(_ = _)], retract(deferred(New, NewOrigin))
    ;   eligible_premise(Id, Origin, Sides, Side),
        inference(Side, Literals, Ordering, New, NewOrigin)
    ),
    passive_entry(New, NewOrigin, Search, Entry).

deactivate(Id) :-
    count(backward_simplified),
    retractall(active(Id, _)),
    remove_simplifier(Id),
    remove_sides(Id).
