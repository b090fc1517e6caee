:- module(tactic_step,
          [ use_tactics/1, tactic_applies/2, tactic_step/4, out_of_budget_calls/2,
            with_tactic_proofs/2 ]).
:- encoding(utf8).
:- set_prolog_flag(optimise, true).
:- use_module(library(aggregate), [aggregate_all/3]).
:- use_module(library(lists), [member/2]).
:- use_module('../budget').
:- use_module(calculus).
:- use_module('../tactics/compiler').
:- use_module('../tactics/meta_interpreter').
:- use_module('../tactics/program_index').
:- use_module('../timer').

/** <module> A call of a loaded program as a memoized inference step of connection search

The program runs on the goal alone, with no path, and only its first answer is taken. So the result
depends on nothing but the goal, and each goal is tried once. The program's steps count as steps of
the search, and one call may take only a part of what is left.
*/

:- dynamic attempt/2, runner/3.

%!  use_tactics(+Tactics:list) is det.
%   Forget the earlier calls. A tactic is [Index, Runner, MaxSteps]. Runner is [interpreted], or
%   [compiled, Output, Unification] with the variant of compiler.pl that decides a ground goal. No
%   call takes more than MaxSteps.
use_tactics(Tactics) :-
    retractall(attempt(_, _)),
    retractall(runner(_, _, _)),
    forall(member([Index, Parts, MaxSteps], Tactics),
           ( Runner =.. Parts, assertz(runner(Index, Runner, MaxSteps)) )).

%!  tactic_applies(?Index, +Goal) is nondet.
%   The head of some rule of the tactic Index unifies with Goal.
tactic_applies(Index, Goal) :-
    runner(Index, _, _),
    \+ \+ with_program(Index, meta_interpreter:rule(Goal, _, _)).

%!  tactic_step(?Index, +Goal, +Budget, -Action) is nondet.
%   Action is tactic(Index, Call), with the goal as it was before the step. Each tactic gives at
%   most one solution.
tactic_step(Index, Goal, Budget, tactic(Index, Call)) :-
    tactic_applies(Index, Goal),
    variant_sha1(Index-Goal, Key),
    (   attempt(Key, Result)
    ->  true
    ;   call_once(Index, Goal, Budget, Result),
        assertz(attempt(Key, Result))
    ),
    Result = proved(Call, Goal).

call_once(Index, Goal, Budget, Result) :-
    % On a goal with variables a program often does not terminate.
    (   ground(Goal) -> Parts = 3 ; Parts = 8 ),
    steps_left(Budget, Left),
    seconds_left(Budget, Seconds),
    once(runner(Index, Runner, MaxSteps)),
    OwnSteps is min(Left // Parts, MaxSteps),
    OwnSeconds is Seconds / Parts,
    new_budget(OwnSteps, OwnSeconds, Own),
    copy_term(Goal, Answer),
    with_program(Index, run(Runner, verdict, Answer, Own, _, [], Status)),
    (   Status == proved -> Result = proved(Goal, Answer)
    ;   OwnSteps == MaxSteps -> Result = failed
    ;   Result = Status
    ),
    steps_used(Own, Used),
    charge(Budget, Used).

run(compiled(LeastOutput, OnGround), Requested, Goal, Budget, Proof, Tail, Status) :-
    (   LeastOutput == proof -> Output = proof ; Output = Requested ),
    (   ground(Goal) -> Unification = OnGround ; Unification = checked ),
    seconds_left(Budget, Seconds),
    Solve = solve_compiled([Goal], Output-Unification, Budget, Proof, Tail, Status),
    catch(call_with_timeout(Seconds, Solve), time_limit_exceeded, Status = out_of_budget).
run(interpreted, _, Goal, Budget, Proof, Tail, Status) :-
    empty_path(Path),
    catch(( solve([Goal], Path, Budget, Proof, Tail) -> Status = proved ; Status = failed ),
          out_of_budget(_),
          Status = out_of_budget).

%!  out_of_budget_calls(+Budget, -Outcome) is det.
%   Outcome is data(Count).
out_of_budget_calls(_, data(Count)) :-
    aggregate_all(count, attempt(_, out_of_budget), Count).

%!  with_tactic_proofs(+Proof, -Whole) is det.
%   Expand each tactic step of Proof into the program's own steps, by rerunning the call.
with_tactic_proofs([], []).
with_tactic_proofs([Step-Action|Proof], Whole) :-
    (   Action = tactic(Index, Call)
    ->  new_budget(none, none, Budget),
        once(runner(Index, Runner, _)),
        with_program(Index, run(Runner, proof, Call, Budget, [First|Inner], Rest, proved)),
        (   First = _-_ -> Head = First ; Head = _-rule(First) ),
        Head = Step-_,
        Whole = [Head|Inner]
    ;   Whole = [Step-Action|Rest]
    ),
    with_tactic_proofs(Proof, Rest).
