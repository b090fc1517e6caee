:- module(compiler, [compile_program/3, run_compiled/4, solve_compiled/6]).
:- encoding(utf8).
:- use_module(library(lists), [member/2]).
:- use_module('../budget').
:- use_module('../connection/calculus', []).
:- use_module(guards, [decode_rule/2]).
:- use_module(program_index).
:- use_module(subproofs).

/** <module> Compiler from tactic programs to native Prolog clauses

Each rule becomes a clause, with no path and so with no reduction and no regularity check. Every
predicate gets a new name, so that a symbol of the problem never calls a predicate of the system.
A step is one call. There is a program for each Variant, which is Output-Unification:

  - Output is `verdict`, or `proof` to record the rules used.
  - Unification is `unchecked`, for ground goals of a well-moded program, or `checked`.

Linking a built-in on its first use counts as a call, which would make a problem's steps depend on
what ran before it. So those in counted code are written with `system:`, or are used on loading.
*/

:- dynamic compiled/3.

%!  compile_program(+Rules, +Variant, +Index) is det.
%   Rules are as for meta_interpreter:load_program/1. A body may also hold remembered(Literal),
%   whose answers are computed once per run, and assumed(Literal), which is given/1 in a branch of
%   a case split. The module of each strategy that a rule names must be loaded: see strategy_for/5.
compile_program(Rules, Variant, Index) :-
    with_program(Index, replace_program(Rules, Variant)).

replace_program(Rules, Variant) :-
    variant_module(Variant, Module),
    forall(retract(compiled(Module, Name, Arity)),
           ( functor(Head, Name, Arity), retractall(Module:Head) )),
    set_prolog_flag(Module:unknown, fail),
    compile_rules(Rules, Variant, Module).

variant_module(Output-Unification, Module) :-
    current_program(Index),
    system:atomic_list_concat([compiled, Output, Unification, Index], '_', Module).

compile_rules([], _, _).
compile_rules([Rule|Rules], Variant, Module) :-
    decode_rule(Rule, rule(Number, Head, Body)),
    (   Body = [pos('@?strategy'(Strategy)), Inner]
    ->  call_for(Head, Variant, Proof, Tail, Call),
        strategy_for(Strategy, Inner, Variant, Proof-Tail, Calls)
    ;   call_for(Head, Variant, [Number|Proof], Tail, Call),
        body_for(Body, Variant, Proof, Tail, Calls)
    ),
    add_clause(Module, Call, Calls),
    compile_rules(Rules, Variant, Module).

add_clause(Module, Head, Body) :-
    functor(Head, Name, Arity),
    (   compiled(Module, Name, Arity) -> true ; assertz(compiled(Module, Name, Arity)) ),
    assertz(Module:(Head :- Body)).

% Inner is the goal under which the predicate's own clauses are compiled. The output is `proof`.
strategy_for(table, Inner, Variant, [Entry|Tail]-Tail,
             tabled_resolution:solve_tabled(Inner, Module:Call, Proof, Entry)) :-
    variant_module(Variant, Module),
    call_for(Inner, Variant, Proof, [], Call).
strategy_for(best_first(State, Distance), Inner, Variant, Proof-Tail,
             best_first:solve_best_first(Name, State, Distance, Module:Call)) :-
    variant_module(Variant, Module),
    call_for(Inner, Variant, Proof, Tail, Call),
    functor(Call, Name, _).
strategy_for(split(Literal), Inner, Variant, Proof,
             case_splitting:solve_by_cases(Literal, Module:Call, Own-Tail, Program, Proof)) :-
    variant_module(Variant, Module),
    call_for(Inner, Variant, Own, Tail, Call),
    Program = program(compiler:solve_literal(Variant), compiler:prepare_branch(Module)).
strategy_for(congruence(Kind, Patterns), Inner, Variant, Proof-Tail, Calls) :-
    variant_module(Variant, Module),
    call_for(Inner, Variant, Proof, Tail, Call),
    Call =.. [Name, Term, Value|_],
    (   Kind == identity -> Evaluate = none ; Evaluate = Module:Name ),
    Patterns =.. [_|Constructors],
    add_clause(Module, prepare, ground_equations:update_closure(Evaluate, Constructors)),
    Calls = ( system:ground(Term)
            ->  ground_equations:evaluate_modulo(Evaluate, Term, Value, Proof-Tail)
            ;   Call
            ).

solve_literal(Variant, Literal, Proof) :-
    variant_module(Variant, Module),
    call_for(Literal, Variant, Proof, [], Call),
    functor(Call, Name, Arity),
    compiled(Module, Name, Arity),
    call(Module:Call).

prepare_branch(Module) :-
    (   compiled(Module, prepare, 0) -> call(Module:prepare), ! ; true ).

body_for([], _, Proof, Proof, true).
body_for([Goal|Goals], Variant, Proof0, Proof, Calls) :-
    (   Goals == []
    ->  goal_for(Goal, Variant, Proof0, Proof, Calls)
    ;   Calls = (First, Others),
        goal_for(Goal, Variant, Proof0, Proof1, First),
        body_for(Goals, Variant, Proof1, Proof, Others)
    ).

goal_for(cut, _, Proof, Proof, !) :- !.
goal_for(test(var(Term)), _, Proof, Proof, var(Term)) :- !.
goal_for(test(Test), _, Proof, Proof, guards:holds(Test)) :- !.
goal_for(not(Goals), Variant, Proof, Proof, \+ Calls) :- !,
    body_for(Goals, Variant, _, _, Calls).
goal_for(guard(Goals), Variant, Proof, Proof, Calls) :- !,
    body_for(Goals, Variant, _, _, Calls).
goal_for(or(Branches), Variant, Proof0, Proof, Calls) :- !,
    branches_for(Branches, Variant, Proof0, Proof, Calls).
% Only ground facts, since the mode analysis assumes that a fact grounds its goal.
goal_for(given(Goal), _, [_-Action|Proof], Proof, calculus:extension(Goal, [], ground, Action)) :- !.
goal_for(assumed(Goal), _, [_-Action|Proof], Proof, hypotheses:given(Goal, Action)) :- !.
goal_for(remembered(Goal), Variant, Proof0, Proof,
         compiler:remembered(Goal, Module:Call, Own, Entry)) :- !,
    variant_module(Variant, Module),
    Proof0 = [Entry|Proof],
    call_for(Goal, Variant, Own, [], Call).
goal_for(Goal, Variant, Proof0, Proof, Call) :-
    call_for(Goal, Variant, Proof0, Proof, Call).

branches_for([], _, _, _, fail).
branches_for([Branch|Branches], Variant, Proof0, Proof, (First ; Others)) :-
    (   Branch = if(Condition, Goals)
    ->  First = (If -> Then),
        branch_for(Condition, Variant, Proof0, Proof1, If),
        branch_for(Goals, Variant, Proof1, Proof, Then)
    ;   branch_for(Branch, Variant, Proof0, Proof, First)
    ),
    branches_for(Branches, Variant, Proof0, Proof, Others).

% A branch that adds no step joins the ends of the proof when it runs, not when it is compiled. It
% makes at least one call, so that the step limit also bounds backtracking through disjunctions.
branch_for(Goals, Variant, Proof0, Proof, (guards:holds(true), Calls)) :-
    body_for(Goals, Variant, Start, End, Body),
    (   Variant = proof-_ -> Calls = (Proof0 = Start, Proof = End, Body) ; Calls = Body ).

% A predicate has at most 1024 arguments, and a compound term any number.
call_for(Literal, Output-_, Proof0, Proof, Call) :-
    Literal =.. [Sign, Atom],
    functor(Atom, Symbol, Arity),
    (   Arity =< 1000
    ->  Atom =.. [_|Args], Separator = ' '
    ;   Args = [Atom], Separator = '_packed '
    ),
    atomic_list_concat([Sign, Separator, Symbol], Name),
    (   Output == proof -> append_pair(Args, Proof0, Proof, AllArgs) ; AllArgs = Args ),
    Call =.. [Name|AllArgs].

append_pair([], First, Second, [First, Second]).
append_pair([Arg|Args], First, Second, [Arg|All]) :-
    append_pair(Args, First, Second, All).

% Proof stays unbound where the output is `verdict`.
remembered(Goal, Call, Proof, Entry) :-
    system:nb_getval(remembered_answers, Table),
    (   system:trie_lookup(Table, Goal, Answers)
    ->  true
    ;   findall(Goal-Entry, stored_answer(Call, Proof, Entry), All),
        system:sort(1, @<, All, Answers),
        system:trie_update(Table, Goal, Answers)
    ),
    answer(Answers, Goal-Entry).

stored_answer(Call, Proof, Entry) :-
    call(Call),
    (   var(Proof) -> true ; store_subproof(Proof, Entry) ).

answer([First|Others], Answer) :-
    (   Others == [] -> Answer = First ; ( Answer = First ; answer(Others, Answer) ) ).

%!  run_compiled(+Goals, +Variant, +Budget, -Outcome) is det.
%   Outcome is proved(Proof), `failed` or `out_of_budget`.
run_compiled(Goals, Variant, Budget, Outcome) :-
    solve_compiled(Goals, Variant, Budget, Proof, [], Result),
    (   Result \== proved -> Outcome = Result
    ;   Variant = proof-_ -> Outcome = proved(Proof)
    ;   Outcome = proved([])
    ).

%!  solve_compiled(+Goals, +Variant, +Budget, -Proof, ?Tail, -Result) is det.
%   Find the first proof of Goals. Result is `proved`, `failed` or `out_of_budget`. In Proof, a
%   rule is its bare number.
solve_compiled(Goals, Variant, Budget, Proof, Tail, Result) :-
    variant_module(Variant, Module),
    body_for(Goals, Variant, Entries, End, Body),
    (   compiled(Module, prepare, 0) -> Calls = (prepare -> Body) ; Calls = Body ),
    clear_subproofs,
    b_setval(assumptions, []),
    b_setval(is_tabling, false),
    b_setval(best_first_mode, none),
    nb_setval(stuck_atom, none),
    trie_new(Table),
    nb_setval(remembered_answers, Table),
    steps_left(Budget, Limit),
    current_prolog_flag(occurs_check, SavedOccursCheck),
    (   Variant = _-checked -> OccursCheck = true ; OccursCheck = false ),
    setup_call_cleanup(
        ( set_prolog_flag(occurs_check, OccursCheck), statistics(inferences, Before) ),
        within_limit(Module:Calls, Limit, Result),
        ( finish(Budget, Before, Limit, SavedOccursCheck), trie_destroy(Table) )),
    (   Result == proved, Variant = proof-_, has_subproofs
    ->  End = [],
        attach_subproofs(Entries, Proof, Tail)
    ;   Proof-Tail = Entries-End
    ).

within_limit(Calls, Limit, Result) :-
    (   call_within_inferences(Calls, Limit, Status)
    ->  (   Status == inference_limit_exceeded -> Result = out_of_budget ; Result = proved )
    ;   Result = failed
    ).

:- forall(member(Calls, [true, fail, (repeat, fail)]), within_limit(Calls, 100, _)).

finish(Budget, Before, Limit, OccursCheck) :-
    system:statistics(inferences, After),
    set_prolog_flag(occurs_check, OccursCheck),
    Steps is min(Limit, After - Before),
    charge(Budget, Steps).
