:- module(bidirectional_search, [search/4, compile_moves/0, move/4]).
:- encoding(utf8).
:- set_prolog_flag(optimise, true).
:- use_module(library(aggregate), [aggregate_all/3]).
:- use_module(library(heaps), [add_to_heap/4, empty_heap/1, get_from_heap/4]).
:- use_module(library(lists), [append/3, member/2]).
:- use_module('../budget').
:- use_module('../counters').
:- use_module('../terms/positions').
:- use_module('../terms/rewriting').
:- use_module(chain_proofs).
:- use_module(equations).

/** <module> Bidirectional best-first narrowing from both sides of a goal

A move narrows one subterm by an equation, in either direction, and then normalizes. The two
frontiers alternate in expanding their cheapest term, until a new term unifies with one of the
other side. Each term is stored with its goal's index and variables, so both sides agree on them.
*/

% Priorities are in symbols. A new variable lets any move apply, so it weighs more than one.
variable_weight(2).
expansion_delay(40).

%!  move(?Source, ?Target, ?Rule, ?Cost) is nondet.
%   An expansion is a move from a variable or a constant, which normalization would undo. It is
%   delayed, and its result is not normalized.
:- dynamic move/4, expansion/4.

%!  compile_moves is det.
%   Moves by the axioms and macros, and the system `collapsing_rules` of the axioms that rewrite
%   to a variable or a constant. A large source is left out: it almost matches at many positions.
compile_moves :-
    retractall(move(_, _, _, _)),
    retractall(expansion(_, _, _, _)),
    new_system(collapsing_rules),
    forall(( rule_cost(Rule, Source-Target, Cost), max_size(300, Source) ),
           (   \+ compound(Source), compound(Target)
           ->  assertz(expansion(Source, Target, Rule, Cost))
           ;   assertz(move(Source, Target, Rule, Cost))
           )),
    forall(( axiom(Source, Target, Rule), compound(Source), \+ compound(Target),
             max_size(300, Source), is_rule(Source, Target) ),
           add_rule(collapsing_rules, Rule, Source-Target, true, _)).

%!  search(+Sides, +Settings, +Budget, -Outcome) is det.
%   Prove one of the goals. Outcome is a proof as in chain_proof/3, or `exhausted`.
search(Sides, _, Budget, Outcome) :-
    cached(moves, compile_moves),
    numbered_goals(Sides, Goals),
    (   setup_call_cleanup(
            ( trie_new(LeftSeen), trie_new(RightSeen) ),
            once(connect(Budget, Goals, LeftSeen, RightSeen, Index-Chains)),
            ( trie_destroy(LeftSeen), trie_destroy(RightSeen) ))
    ->  memberchk(Index-Goal, Goals),
        chain_proof(Index-Goal, Chains, Outcome)
    ;   Outcome = exhausted
    ).

connect(Budget, Goals, LeftSeen, RightSeen, Found) :-
    initial_frontier(Goals, 1, LeftSeen, Left),
    initial_frontier(Goals, 2, RightSeen, Right),
    arg(4, Left, Nodes),
    (   connection(Nodes, Left, Right, Found) -> true ; alternate(Budget, Left, Right, Found) ).

% A node is node(Number, TrieEntry, Cost, Chain, Parent), where Chain starts at Parent.
initial_frontier(Goals, Side, Seen, frontier(Side, Seen, Queue, Nodes)) :-
    findall(child(0, false, node(Number, Entry, 0, Chain, _)),
            ( member(Index-Goal, Goals),
              arg(Side, Goal, Term),
              term_variables(Goal, Unknowns),
              normal_form(collapsing_rules, Term, Normal, Chain, []),
              Number is -Index,
              trie_insert(Seen, Normal-[Index|Unknowns], Number, Entry) ),
            Roots),
    empty_heap(Empty),
    enqueue(Roots, none, Empty-[], Queue-Nodes, _).

alternate(Budget, frontier(Side, Seen, Queue0, Nodes0), Other, Found) :-
    (   get_from_heap(Queue0, Priority-_, Task, Queue1)
    ->  arg(1, Task, Parent),
        schedule_expansion(Task, Priority, Queue1, Queue2),
        arg(2, Other, OtherSeen),
        findall(Child, child(Budget, Task, Seen, OtherSeen, Child), Children),
        count(expanded_terms),
        enqueue(Children, Parent, Queue2-Nodes0, Queue-Nodes, Unifiable),
        Own = frontier(Side, Seen, Queue, Nodes),
        (   ( connection(Unifiable, Own, Other, Found) ; connection([Parent], Own, Other, Found) )
        ->  true
        ;   alternate(Budget, Other, Own, Found)
        )
    ;   arg(3, Other, OtherQueue),
        \+ empty_heap(OtherQueue),
        alternate(Budget, Other, frontier(Side, Seen, Queue0, Nodes0), Found)
    ).

schedule_expansion(expansion(_), _, Queue, Queue).
schedule_expansion(move(Node), Priority, Queue0, Queue) :-
    expansion_delay(Delay),
    Later is Priority+Delay,
    arg(1, Node, Number),
    add_to_heap(Queue0, Later-Number, expansion(Node), Queue).

child(Budget, Task, Seen, OtherSeen,
      child(Priority, Unifies, node(Number, Entry, Cost, [step(Rule, Path)|Chain], _))) :-
    arg(1, Task, node(_, ParentEntry, ParentCost, _, _)),
    trie_term(ParentEntry, Term-Unknowns),
    term_size(Term, 1, Size),
    Steps is 1+Size//40,
    spend_steps(Budget, Steps),
    subterm_context(Term, Source, Target, Rewritten, Path),
    (   Task = move(_)
    ->  move(Source, Target, Rule, MoveCost),
        acyclic_term(Source),
        normal_form(collapsing_rules, Rewritten, Next, Chain, [])
    ;   expansion(Source, Target, Rule, MoveCost),
        Next = Rewritten,
        Chain = []
    ),
    spend_steps(Budget, Steps),
    steps_used(Budget, Number),
    Key = Next-Unknowns,
    \+ trie_lookup(Seen, Key, _),
    trie_insert(Seen, Key, Number, Entry),
    Cost is ParentCost+MoveCost,
    variable_weight(VariableWeight),
    term_size(Next, VariableWeight, Weight),
    Priority is Cost+Weight,
    (   cheap_lookup(Next, OtherSeen), \+ \+ unifiable_entry(OtherSeen, Key, _)
    ->  Unifies = true
    ;   Unifies = false
    ).

% A variable makes the lookup walk much of the trie. In a large one it waits for the expansion.
cheap_lookup(Term, Seen) :-
    (   ground(Term) -> true ; trie_property(Seen, value_count(Count)), Count < 300 ).

unifiable_entry(Seen, Key, Number) :-
    trie_gen(Seen, Key, Number),
    acyclic_term(Key).

enqueue([], _, State, State, []).
enqueue([child(Priority, Unifies, Node)|Children], Parent, Queue0-Nodes, State, Unifiable) :-
    Node = node(Number, _, _, _, Parent),
    add_to_heap(Queue0, Priority-Number, move(Node), Queue),
    (   Unifies == true -> Unifiable = [Node|Rest] ; Unifiable = Rest ),
    enqueue(Children, Parent, Queue-[Node|Nodes], State, Rest).

% A trie yields its matches in an order that depends on addresses, so the oldest is taken.
connection(Nodes, frontier(Side, _, _, _), frontier(_, OtherSeen, _, OtherNodes), Index-Chains) :-
    member(Node, Nodes),
    arg(2, Node, Entry),
    trie_term(Entry, Key),
    aggregate_all(min(Number), unifiable_entry(OtherSeen, Key, Number), Oldest),
    Key = _-[Index|_],
    Partner = node(Oldest, _, _, _, _),
    memberchk(Partner, OtherNodes),
    chain_to(Node, [], Own),
    chain_to(Partner, [], Others),
    (   Side == 1 -> Chains = Own-Others ; Chains = Others-Own ).

chain_to(none, Chain, Chain).
chain_to(node(_, _, _, Steps, Parent), Tail, Chain) :-
    append(Steps, Tail, Longer),
    chain_to(Parent, Longer, Chain).
