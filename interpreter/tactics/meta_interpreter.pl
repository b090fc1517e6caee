:- module(meta_interpreter, [load_program/1, load_program/2,
                             execute/3, explain/3, solve/5, solve/6,
                             find_stuck_call/4, find_stuck_goal/4, record_derivation/6]).
:- encoding(utf8).
:- set_prolog_flag(optimise, true).
:- use_module('../budget').
:- use_module('../connection/calculus').
:- use_module(guards).
:- use_module(loop_table).
:- use_module(program_index).
:- use_module('../terms/occurs_check').
:- autoload(derivation_log, [new_log/2, log_call/5, get_last_call/2, get_stuck_call/2,
                             get_open_goal/2, encode_derivation/3]).

/** <module> The meta-interpreter for tactic programs

Depth-first SLD resolution, extended with reduction steps (model elimination), regularity, the
occurs check, a step budget and proof recording. In a plain swipl:

    ?- load_program([rule(0, pos(even(o)), []), rule(1, pos(even(s(s(N)))), [pos(even(N))])]),
       budget:new_budget(1000, none, Budget),
       execute([pos(even(s(s(o))))], Budget, Outcome).
*/

:- dynamic positive/4, negative/4.

%!  load_program(+Rules) is det.
%   A rule is rule(Number, Head, Body). Besides literals, a body may hold `cut`, the goals of
%   guards:decode_rule/2, and given(Literal), which is closed by a unit clause of the matrix.
load_program(Rules) :-
    load_program(Rules, 0).

%!  load_program(+Rules, +Index) is det.
%   Load the program that runs under with_program(Index, _).
load_program(Rules, Index) :-
    retractall(positive(_, Index, _, _)),
    retractall(negative(_, Index, _, _)),
    store_rules(Rules, Index).

store_rules([], _).
store_rules([Rule|Rules], Index) :-
    decode_rule(Rule, rule(Number, Head, Body)),
    (   Head = pos(Atom)
    ->  assert_sound(Atom, meta_interpreter:positive(Atom, Index, Body, rule(Number)))
    ;   Head = neg(Atom),
        assert_sound(Atom, meta_interpreter:negative(Atom, Index, Body, rule(Number)))
    ),
    store_rules(Rules, Index).

%!  execute(+Goals, +Budget, -Outcome) is det.
%   Outcome is proved(Proof), or failed(Goal) with the failed goal of the longest derivation.
%   @throws out_of_budget(Goal)
execute(Goals, Budget, Outcome) :-
    new_loop_table(Table),
    outcome(Goals, Table, Budget, Outcome).

%!  explain(+Goals, +Budget, -Outcome) is det.
%   As execute/3 without regularity: finds the goal at which a compiled run fails.
explain(Goals, Budget, Outcome) :-
    outcome(Goals, unchecked, Budget, Outcome).

outcome(Goals, Table, Budget, Outcome) :-
    empty_path(Path),
    Stuck = stuck(-1, none),
    (   goals(Goals, Path, none, run(Budget, Table, Stuck), 0, _, Proof, [])
    ->  Outcome = proved(Proof)
    ;   arg(2, Stuck, Goal),
        Outcome = failed(Goal)
    ).

%!  solve(+Goals, +Path, +Budget, -Proof, ?Tail) is nondet.
%   Prove Goals by the program, with reductions to Path as well as to its own goals.
solve(Goals, Path, Budget, Proof, Tail) :-
    solve(Goals, Path, regular, Budget, Proof, Tail).

%!  solve(+Goals, +Path, +Regularity, +Budget, -Proof, ?Tail) is nondet.
%   Regularity is `regular`, or `unchecked` for a program that needs no such check.
solve(Goals, Path, Regularity, Budget, Proof, Tail) :-
    new_table(Regularity, Table),
    goals(Goals, Path, none, run(Budget, Table, none), 0, _, Proof, Tail).

new_table(regular, Table) :- new_loop_table(Table).
new_table(unchecked, unchecked).

%!  find_stuck_call(+Goals, +Regularity, +Budget, -Outcome) is det.
%   Outcome is data([Status, Call]). Call is the number of the stuck call (see derivation_log)
%   if Status is `failed`, and of the last call if it is `out_of_budget` or `proved`.
find_stuck_call(Goals, Regularity, Budget, Outcome) :-
    new_log(never, Log),
    catch(( solve_with_log(Goals, Regularity, Budget, Log) -> Status = proved ; Status = failed ),
          out_of_budget(_),
          Status = out_of_budget),
    (   Status == failed -> get_stuck_call(Log, Call) ; get_last_call(Log, Call) ),
    Outcome = data([Status, Call]).

%!  record_derivation(+Goals, +Regularity, +Call, +MaxSteps, +Budget, -Outcome) is semidet.
%   Outcome is data(Rows), with at most MaxSteps steps of the derivation that ends at Call.
record_derivation(Goals, Regularity, Call, MaxSteps, Budget, data(Rows)) :-
    stop_at_call(Goals, Regularity, Call, Budget, Steps),
    encode_derivation(Steps, MaxSteps, Rows).

%!  find_stuck_goal(+Goals, +Regularity, +Budget, -Outcome) is det.
%   Outcome is failed(Goal) with the innermost literal that is open at the stuck call, or `none`.
find_stuck_goal(Goals, Regularity, Budget, Outcome) :-
    (   find_stuck_call(Goals, Regularity, Budget, data([failed, Call])),
        stop_at_call(Goals, Regularity, Call, Budget, Steps),
        get_open_goal(Steps, Goal)
    ->  Outcome = failed(Goal)
    ;   Outcome = none
    ).

stop_at_call(Goals, Regularity, Call, Budget, Steps) :-
    new_log(Call, Log),
    catch(( once(solve_with_log(Goals, Regularity, Budget, Log)), fail ), derivation(Steps), true).

solve_with_log(Goals, Regularity, Budget, Log) :-
    new_table(Regularity, Table),
    empty_path(Path),
    goals(Goals, Path, none, run(Budget, Table, logged(Log)), 0, _, _, []).

goals([], _, _, _, Length, Length, Proof, Proof).
goals([Goal|Goals], Path, Choice, Run, Length0, Length, Proof0, Proof) :-
    Run = run(_, _, Observer),
    (   Observer = logged(Log)
    ->  log_call(Log, Goal, Length0, Proof0,
                 meta_interpreter:goal(Goal, Path, Choice, Run, Length0, Length1, Proof0, Proof1))
    ;   goal(Goal, Path, Choice, Run, Length0, Length1, Proof0, Proof1)
    ),
    goals(Goals, Path, Choice, Run, Length1, Length, Proof1, Proof).

goal(cut, _, Choice, _, Length, Length, Proof, Proof) :- !,
    prolog_cut_to(Choice).
goal(test(Test), _, _, _, Length, Length, Proof, Proof) :- !,
    holds(Test).
goal(not(Goals), Path, Choice, Run, Length, Length, Proof, Proof) :- !,
    \+ goal(guard(Goals), Path, Choice, Run, Length, Length, Proof, Proof).
goal(guard(Goals), _, _, run(Budget, Table, _), Length, Length, Proof, Proof) :- !,
    empty_path(Path),
    opaque_goals(Goals, Path, run(Budget, Table, none), 0, _, _, []).
goal(or(Branches), Path, Choice, Run, Length0, Length, Proof0, Proof) :- !,
    branches(Branches, Path, Choice, Run, Length0, Length, Proof0, Proof).
goal(given(Goal), _, _, run(Budget, _, _), Length, Length, [_-Action|Proof], Proof) :- !,
    extension(Goal, [], _, Action),
    spend(Budget, Goal).
goal(Goal, Path, _, Run, Length0, Length, [Step-Action|Proof0], Proof) :-
    Run = run(Budget, Table, _),
    Length1 is Length0 + 1,
    enter(Table, Goal, Budget, TableEntry),
    (   reduction(Goal, Path, Action),
        spend(Budget, Goal),
        Length = Length1,
        Proof = Proof0
    ;   extend_path(Goal, Step, Path, ExtendedPath),
        prolog_current_choice(Choice),
        rule(Goal, Body, Action),
        spend(Budget, Goal),
        goals(Body, ExtendedPath, Choice, Run, Length1, Length, Proof0, Proof)
    ),
    leave(TableEntry).
goal(Goal, _, _, run(_, _, Stuck), Length, _, _, _) :-
    Stuck = stuck(Furthest, _),
    Length > Furthest,
    nb_setarg(1, Stuck, Length),
    nb_setarg(2, Stuck, Goal),
    fail.

% A cut in Goals is local to them.
opaque_goals(Goals, Path, Run, Length0, Length, Proof0, Proof) :-
    prolog_current_choice(Choice),
    goals(Goals, Path, Choice, Run, Length0, Length, Proof0, Proof).

branches([Branch|Branches], Path, Choice, Run, Length0, Length, Proof0, Proof) :-
    Run = run(Budget, _, _),
    spend(Budget, none),
    (   Branch = if(Condition, Goals)
    ->  (   opaque_goals(Condition, Path, Run, Length0, Length1, Proof0, Proof1)
        ->  goals(Goals, Path, Choice, Run, Length1, Length, Proof1, Proof)
        ;   branches(Branches, Path, Choice, Run, Length0, Length, Proof0, Proof)
        )
    ;   (   goals(Branch, Path, Choice, Run, Length0, Length, Proof0, Proof)
        ;   branches(Branches, Path, Choice, Run, Length0, Length, Proof0, Proof)
        )
    ).

rule(pos(Atom), Body, Action) :- current_program(Index), positive(Atom, Index, Body, Action).
rule(neg(Atom), Body, Action) :- current_program(Index), negative(Atom, Index, Body, Action).
