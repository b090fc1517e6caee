:- module(compression, [compress/7]).
:- encoding(utf8).
:- set_prolog_flag(optimise, true).
:- use_module('../bridge').
:- use_module('../budget').
:- use_module('../connection/calculus').
:- use_module(meta_interpreter).

/** <module> Proof compression: greedy top-down replacement of subproofs by tactic calls

The proof is replayed from its start. At each goal the program is called on the goal and the path
as they stand at that moment, so it learns nothing from the steps that it is to replace.
*/

%!  compress(+Steps, +Rules, +Finals, +Effort, +Regularity, +Budget, -Outcome) is det.
%   Steps has [Size, Kind, Argument] for each step: the size of its subproof, and either `rule`
%   and the index in Rules of the [Head|Body] that it applies, or `reduction` or `lemma` and the
%   step that it uses. Finals has each step's goal under the proof's final substitution. A call may
%   try Effort times as many steps as it replaces, with Regularity as in solve/6. Outcome is
%   data(Calls), with [Step, Tried, Actions] for each call. A reduction in Actions names a goal
%   outside the call by minus its step.
compress(Steps, Rules, Finals, Effort, Regularity, Budget, data(Calls)) :-
    numbervars(Finals, 0, _),
    compound_name_arguments(StepTable, steps, Steps),
    compound_name_arguments(RuleTable, rules, Rules),
    compound_name_arguments(FinalTable, finals, Finals),
    length(Steps, Count),
    compound_name_arity(Goals, goals, Count),
    Rules = [[_|Start]|_],
    copy_term(Start, Subgoals),
    empty_path(Path),
    Proof = proof(StepTable, RuleTable, Goals, FinalTable, calls(Effort, Regularity), Budget),
    goals(Subgoals, 1, Path, Count, Proof, Calls, []).

goals([], _, _, _, _, Calls, Calls).
goals([Goal|Goals], Step, Path, MaxSize, Proof, Calls0, Calls) :-
    Proof = proof(Steps, _, Selected, _, _, _),
    arg(Step, Selected, Goal),
    arg(Step, Steps, [Size, Kind, Argument]),
    (   Size > 1, Size =< MaxSize
    ->  try_call(Goal, Step, Path, Size, Proof, Tried, Actions)
    ;   Tried = 0, Actions = none
    ),
    (   Actions == none
    ->  child_size_limit(Size, Tried, MaxSize, ChildMaxSize),
        replay_step(Kind, Argument, Goal, Proof, Subgoals),
        Outside is -Step,
        extend_path(Goal, Outside, Path, ExtendedPath),
        First is Step + 1,
        goals(Subgoals, First, ExtendedPath, ChildMaxSize, Proof, Calls0, Calls1)
    ;   Calls0 = [[Step, Tried, Actions]|Calls1]
    ),
    Next is Step + Size,
    goals(Goals, Next, Path, MaxSize, Proof, Calls1, Calls).

% Back off after a costly failure: retrying at each step of a long branch takes quadratic time.
child_size_limit(Size, Tried, MaxSize, ChildMaxSize) :-
    (   Tried > 300 -> ChildMaxSize is Size - Tried // 10 ; ChildMaxSize = MaxSize ).

replay_step(rule, Index, Goal, proof(_, Rules, _, _, _, _), Subgoals) :-
    arg(Index, Rules, Rule),
    copy_term(Rule, [Goal|Subgoals]).
replay_step(reduction, Ancestor, Goal, proof(_, _, Selected, _, _, _), []) :-
    arg(Ancestor, Selected, Other),
    complement(Goal, Other).
replay_step(lemma, Earlier, Goal, proof(_, _, Selected, _, _, _), []) :-
    arg(Earlier, Selected, Goal).

% An answer inconsistent with the final substitution is rejected, and its steps are charged.
try_call(Goal, Step, Path, Size, Proof, Tried, Actions) :-
    Proof = proof(_, _, Selected, Finals, calls(Effort, Regularity), Budget),
    MaxSteps is Effort * Size,
    new_budget(MaxSteps, none, CallBudget),
    (   catch(( solve([Goal], Path, Regularity, CallBudget, Found, []),
                \+ \+ consistent([_-reduction(-Step)|Found], Selected, Finals)
              ), out_of_budget(_), fail)
    ->  encode_proof(Found, 0, Actions)
    ;   Actions = none
    ),
    steps_used(CallBudget, Tried),
    charge(Budget, Tried).

% A call binds only variables of its goal, and of the goals on the path that it reduces with.
consistent([], _, _).
consistent([Entry|Found], Selected, Finals) :-
    (   Entry = _-reduction(Outside), nonvar(Outside)
    ->  Step is -Outside,
        arg(Step, Selected, Goal),
        arg(Step, Finals, Goal)
    ;   true
    ),
    consistent(Found, Selected, Finals).
