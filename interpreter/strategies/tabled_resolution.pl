:- module(tabled_resolution, [solve_tabled/4]).
:- encoding(utf8).
:- set_prolog_flag(optimise, true).
:- use_module('../tactics/subproofs', [store_subproof/2]).

/** <module> Tabled resolution by delimited control (Desouter, van Dooren and Schrijvers)

Each variant of a call is solved once. A caller is suspended as a consumer of the call's table, and
resumed once for each answer. Tasks run first in, first out, so the search is fair. Unlike the
system's tabling, it returns an answer before the table is complete, in an order that does not
depend on memory addresses.

An evaluation keeps its tables, and its logs of tasks, answers and consumers, in one trie.
*/

%!  solve_tabled(+Goal, :Call, ?Proof, -Entry) is nondet.
%   Call runs the clauses of Goal and binds Proof. Entry refers to the proof of the answer.
solve_tabled(Goal, Call, Proof, Entry) :-
    (   system:b_getval(is_tabling, true)
    ->  system:shift(call(Goal, Call, Proof, Entry))
    ;   system:setup_call_cleanup(
            trie_new(Trie), tabled_resolution:evaluate(Trie, Goal, Call, Proof, Entry),
            trie_destroy(Trie))
    ).

evaluate(Trie, Goal, Call, Proof, Entry) :-
    goal_table(Trie, Goal, Call, Proof, Root, Variables),
    root_answer(Trie, Root, 1, Variables-Entry),
    (   Variables == [] -> ! ; true ).

root_answer(Trie, Root, Index, Answer) :-
    system:trie_lookup(Trie, item(tasks, Index), Task),
    (   Task = answer(Root, Number, _),
        system:trie_lookup(Trie, item(answers(Root), Number), Answer)
    ;   \+ ( system:b_setval(is_tabling, true), run_task(Task, Trie), fail ),
        Next is Index + 1,
        root_answer(Trie, Root, Next, Answer)
    ).

% A task joins a new answer with the consumers that preceded it, or the other way round.
run_task(solve(Table, Variables, Call, Proof), Trie) :-
    run_until_suspended(Call, Trie, owner(Table, Variables, Proof)).
run_task(answer(Table, Answer, ConsumerCount), Trie) :-
    system:between(1, ConsumerCount, Consumer),
    resume(Trie, Table, Consumer, Answer).
run_task(consumer(Table, Consumer, AnswerCount), Trie) :-
    system:between(1, AnswerCount, Answer),
    resume(Trie, Table, Consumer, Answer).

resume(Trie, Table, Consumer, Answer) :-
    system:trie_lookup(Trie, item(consumers(Table), Consumer), Result-Continuation-Owner),
    system:trie_lookup(Trie, item(answers(Table), Answer), Result),
    run_until_suspended(Continuation, Trie, Owner).

run_until_suspended(Goal, Trie, Owner) :-
    system:reset(Goal, call(Subgoal, Call, Proof, Entry), Continuation),
    (   Continuation == 0
    ->  add_answer(Trie, Owner)
    ;   goal_table(Trie, Subgoal, Call, Proof, Table, Variables),
        append_item(Trie, consumers(Table), Variables-Entry-Continuation-Owner, Consumer),
        item_count(Trie, answers(Table), AnswerCount),
        (   AnswerCount > 0
        ->  append_item(Trie, tasks, consumer(Table, Consumer, AnswerCount), _)
        ;   true
        )
    ).

add_answer(Trie, owner(Table, Variables, Proof)) :-
    variant_bucket(Table-Variables, Bucket),
    \+ ( bucket_item(Trie, Bucket, answers(Table), _, Known-_), system:(Known =@= Variables) ),
    store_subproof(Proof, Entry),
    append_item(Trie, answers(Table), Variables-Entry, Answer),
    append_item(Trie, Bucket, Answer, _),
    item_count(Trie, consumers(Table), ConsumerCount),
    append_item(Trie, tasks, answer(Table, Answer, ConsumerCount), _).

% A table is numbered by the task that solves its goal.
goal_table(Trie, Goal, Call, Proof, Table, Variables) :-
    system:term_variables(Goal, Variables),
    variant_bucket(Goal, Bucket),
    (   bucket_item(Trie, Bucket, tasks, Table, solve(_, _, Known, _)),
        system:(Known =@= Call)
    ->  true
    ;   append_item(Trie, tasks, solve(Table, Variables, Call, Proof), Table),
        append_item(Trie, Bucket, Table, _)
    ).

% Terms are found by hash. As keys they would take a trie node a symbol, and lose their sharing.
variant_bucket(Term, bucket(Hash)) :-
    system:copy_term(Term, Copy),
    system:numbervars(Copy, 0, _),
    system:term_hash(Copy, Hash).

bucket_item(Trie, Bucket, Log, Index, Item) :-
    item_count(Trie, Bucket, Count),
    system:between(1, Count, Position),
    system:trie_lookup(Trie, item(Bucket, Position), Index),
    system:trie_lookup(Trie, item(Log, Index), Item).

append_item(Trie, Log, Item, Index) :-
    item_count(Trie, Log, Count),
    Index is Count + 1,
    system:trie_update(Trie, count(Log), Index),
    system:trie_insert(Trie, item(Log, Index), Item).

item_count(Trie, Log, Count) :-
    (   system:trie_lookup(Trie, count(Log), Stored) -> Count = Stored ; Count = 0 ).
