:- module(budget,
          [ new_budget/3, spend/2, charge/2, steps_used/2, steps_left/2, seconds_left/2,
            spend_steps/2, set_current_budget/1, spend_current/0, call_within_inferences/3 ]).
:- encoding(utf8).
:- set_prolog_flag(optimise, true).

/** <module> Budgets of steps and seconds

A budget is updated destructively, so steps that are backtracked over still count.
*/

%!  new_budget(+Steps, +Seconds, -Budget) is det.
%   Either limit may be `none`.
new_budget(Steps, Seconds, budget(0, 0, MaxSteps, Deadline)) :-
    (   Steps == none -> MaxSteps is 1 << 59 ; MaxSteps = Steps ),
    get_time(Now),
    (   Seconds == none -> Deadline is Now + 1.0e9 ; Deadline is Now + Seconds ).

%!  spend(+Budget, +Goal) is det.
%   Count one step on Goal.
%   @throws out_of_budget(Goal) when no step or no time is left.
spend(Budget, Goal) :-
    Budget = budget(Used, NextCheck, _, _),
    (   Used < NextCheck -> true ; check_limits(Budget, Goal) ),
    Next is Used + 1,
    nb_setarg(1, Budget, Next).

% Reading the clock costs more than a step, so it is read every 128 steps.
check_limits(Budget, Goal) :-
    Budget = budget(Used, _, MaxSteps, Deadline),
    get_time(Now),
    (   Used < MaxSteps, Now < Deadline
    ->  NextCheck is min(Used + 128, MaxSteps),
        nb_setarg(2, Budget, NextCheck)
    ;   throw(out_of_budget(Goal))
    ).

%!  charge(+Budget, +Steps) is det.
%   Count steps that were made under another budget.
charge(Budget, Steps) :-
    Budget = budget(Used, _, MaxSteps, _),
    Next is min(Used + Steps, MaxSteps),
    nb_setarg(1, Budget, Next).

%!  spend_steps(+Budget, +Steps) is det.
%   As spend/2, for any number of steps.
spend_steps(Budget, Steps) :-
    (   Steps > 1 -> Others is Steps - 1, charge(Budget, Others) ; true ),
    (   Steps > 0 -> spend(Budget, none) ; true ).

%!  set_current_budget(+Budget) is det.
%!  spend_current is det.
%   For compiled rewrite rules, which have no budget argument.
set_current_budget(Budget) :-
    b_setval(current_budget, Budget).

spend_current :-
    b_getval(current_budget, Budget),
    spend(Budget, none).

:- meta_predicate call_within_inferences(0, +, -).

%!  call_within_inferences(:Goal, +Limit, -Result) is nondet.
%   As call_with_inference_limit/3, but calls must not nest. That predicate sets the limit outside
%   its own catch/3. A signal handled there can exceed the limit, or throw and leave it set, so
%   that `inference_limit_exceeded` is raised later in unrelated code.
call_within_inferences(Goal, Limit, Result) :-
    catch(catch(call_with_inference_limit(Goal, Limit, Result), Exception, clear_inference_limit),
          inference_limit_exceeded,
          clear_inference_limit),
    (   var(Exception), nonvar(Result) -> true
    ;   ( var(Exception) ; Exception == inference_limit_exceeded ) -> Result = inference_limit_exceeded
    ;   throw(Exception)
    ).

clear_inference_limit :-
    \+ '$inference_limit_false'(0x7fffffffffffffff).

%!  steps_used(+Budget, -Steps) is det.
steps_used(budget(Used, _, _, _), Used).

%!  steps_left(+Budget, -Steps) is det.
steps_left(budget(Used, _, MaxSteps, _), Steps) :-
    Steps is max(0, MaxSteps - Used).

%!  seconds_left(+Budget, -Seconds) is det.
seconds_left(budget(_, _, _, Deadline), Seconds) :-
    get_time(Now),
    Seconds is Deadline - Now.
