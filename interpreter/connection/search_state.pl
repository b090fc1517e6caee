:- module(search_state,
          [ initial_state/3, action/2, step/6, retrace/5, apply/4, forced/2, describe/5,
            proof_of/5 ]).
:- encoding(utf8).
:- set_prolog_flag(optimise, true).
:- use_module(library(apply), [maplist/3]).
:- use_module(library(lists), [append/2, member/2]).
:- use_module('../bridge', [term_table/2]).
:- use_module('../budget').
:- use_module(calculus).
:- use_module(tactic_step).

/** <module> The calculus as states and actions

A state is state(Step, Frames, Tactic). Step is the number of the next step, and Tactic says
whether the tactics are actions. Before the first step Frames is starts(Numbers). After it, Frames
is a stack of frame(Goals, Path, Lemmas), none without goals, and the first goal is the selected
one. An action is one of the calculus, start(Number) or tactic(Index), and is ground.
*/

%!  initial_state(+Starts, +Tactic:boolean, -State) is det.
initial_state(Starts, Tactic, state(0, starts(Starts), Tactic)).

%!  action(+State, -Action) is nondet.
%   Binds the variables of State as the action does.
action(state(_, starts(Starts), _), start(Number)) :-
    member(Number, Starts).
action(state(_, [frame([Goal|_], Path, _)|_], Tactic), Action) :-
    (   Tactic == true, tactic_applies(Index, Goal), Action = tactic(Index)
    ;   inference(Goal, Path, Action, Subgoals),
        regular(Subgoals, Path)
    ).

inference(Goal, Path, reduction(Step), []) :-
    reduction(Goal, Path, reduction(Step)).
inference(Goal, _, extension(Number, Index), Subgoals) :-
    extension(Goal, Subgoals, _, extension(Number, Index)).
inference(Goal, _, rewrite(Number, Index, Backward, Position), Subgoals) :-
    rewrite(Goal, Subgoals, _, rewrite(Number, Index, Backward, Position)).

%!  step(+State, +Action, +Budget, -Next, -Proof, ?Tail) is semidet.
%   Take the action and then the forced ones. Fails if the tactic does, or a goal is irregular.
%   Only the tactic's own steps are charged to Budget.
step(State, Action, Budget, Next, [Step-Taken|Proof], Tail) :-
    arg(1, State, Step),
    take(State, Action, Budget, Applied, Taken),
    apply_forced_steps(Applied, Next, Proof, Tail).

%!  retrace(+State, +Action, +Forced, +Budget, -Next) is det.
%   Repeat a step/6 whose proof went on with Forced. This does not scan the path.
retrace(State, Action, Forced, Budget, Next) :-
    take(State, Action, Budget, Applied, _),
    apply_forced(Forced, Applied, Next).

apply_forced([], State, State).
apply_forced([_-Action|Forced], State, Final) :-
    apply(State, Action, Next, _),
    apply_forced(Forced, Next, Final).

take(State, Action, Budget, Next, Taken) :-
    (   Action = tactic(Index)
    ->  arg(2, State, [frame([Goal|_], _, _)|_]),
        once(tactic_step(Index, Goal, Budget, Taken))
    ;   Taken = Action
    ),
    apply(State, Action, Next, _).

apply_forced_steps(State, Final, Proof, Tail) :-
    (   State = state(Step, [frame(Goals, Path, _)|_], _)
    ->  regular(Goals, Path),
        (   forced(State, Action)
        ->  Proof = [Step-Action|More],
            apply(State, Action, Next, _),
            apply_forced_steps(Next, Final, More, Tail)
        ;   Final = State, Proof = Tail
        )
    ;   Final = State, Proof = Tail
    ).

%!  forced(+State, -Action) is semidet.
%   A lemma or a reduction that binds nothing, so that no other action can be better.
forced(state(_, [frame([Goal|_], Path, Lemmas)|_], _), Action) :-
    (   lemma(Goal, Lemmas, Action) -> true ; identical_reduction(Goal, Path, Action) ).

%!  apply(+State, +Action, -Next, -Subgoals) is semidet.
%   One step and no more. For a tactic it only closes the goal.
apply(state(Step, Frames0, Tactic), Action, state(Next, Frames, Tactic), Subgoals) :-
    Next is Step + 1,
    (   Action = start(Number)
    ->  once(start(Number, Subgoals)),
        empty_path(Path),
        push(Subgoals, Path, [], [], Frames)
    ;   Frames0 = [frame([Goal|Goals], Path, Lemmas)|Outer],
        (   Action = tactic(_) -> Subgoals = []
        ;   Action = lemma(Earlier)
        ->  memberchk(Lemma-Earlier, Lemmas),
            unify_with_occurs_check(Lemma, Goal),
            Subgoals = []
        ;   inference(Goal, Path, Action, Subgoals) -> true
        ),
        push(Goals, Path, [Goal-Step|Lemmas], Outer, Waiting),
        extend_path(Goal, Step, Path, Longer),
        push(Subgoals, Longer, Lemmas, Waiting, Frames)
    ).

push([], _, _, Frames, Frames).
push([Goal|Goals], Path, Lemmas, Frames, [frame([Goal|Goals], Path, Lemmas)|Frames]).

replay([], State, _, State, Proof, Proof).
replay([Action|Actions], State, Budget, Final, Proof0, Proof) :-
    step(State, Action, Budget, Next, Proof0, Proof1),
    replay(Actions, Next, Budget, Final, Proof1, Proof).

%!  describe(+Starts, +Tactic, +Actions, +Budget, -Outcome) is det.
%   For Python, where an action is a list of its name and arguments. Outcome is `dead`, or
%   data([NextActions, Table]) with the table of state(goals(OpenGoal...), path(Ancestor...)).
describe(Starts, Tactic, Encoded, Budget, Outcome) :-
    (   reached(Starts, Tactic, Encoded, Budget, State, _)
    ->  findall(Parts, ( action(State, Action), Action =.. Parts ), Actions),
        (   State = state(_, Frames, _), Frames = [frame(_, Path, _)|_]
        ->  maplist(arg(1), Frames, Lists), append(Lists, Goals), path_goals(Path, Ancestors)
        ;   Goals = [], Ancestors = []
        ),
        Open =.. [goals|Goals],
        Above =.. [path|Ancestors],
        term_table(state(Open, Above), Table),
        Outcome = data([Actions, Table])
    ;   Outcome = dead
    ).

%!  proof_of(+Starts, +Tactic, +Actions, +Budget, -Outcome) is semidet.
%   Actions are as for describe/5, and leave no goal open. Outcome is proved(Proof).
proof_of(Starts, Tactic, Encoded, Budget, proved(Proof)) :-
    reached(Starts, Tactic, Encoded, Budget, state(Count, [], _), Numbered),
    functor(Steps, steps, Count),
    maplist(unnumbered(Steps), Numbered, Entries),
    with_tactic_proofs(Entries, Proof).

reached(Starts, Tactic, Encoded, Budget, State, Proof) :-
    maplist(=.., Actions, Encoded),
    initial_state(Starts, Tactic, Initial),
    replay(Actions, Initial, Budget, State, Proof, []).

% The tactic's own steps are yet to be put in, and will shift the numbers.
unnumbered(Steps, Number-Action, Step-Unnumbered) :-
    variable(Steps, Number, Step),
    (   Action =.. [Name, Earlier], memberchk(Name, [lemma, reduction])
    ->  variable(Steps, Earlier, Variable),
        Unnumbered =.. [Name, Variable]
    ;   Unnumbered = Action
    ).

variable(Steps, Number, Variable) :-
    Position is Number + 1,
    arg(Position, Steps, Variable).
