:- module(training_examples, [proof_examples/5]).
:- encoding(utf8).
:- use_module(library(lists), [append/3, nth0/3]).
:- use_module(features).
:- use_module(search_state).
:- use_module(tactic_step).

/** <module> Training examples from a proof

The proof is followed through the states of the search. Where the tactic or a forced step closes a
goal without binding it, that step replaces the goal's subproof.
*/

%!  proof_examples(+Starts, +Tactic, +Steps, +Budget, -Outcome) is det.
%   Steps has [Number, SizeOfSubproof, Action] for each step, the action as a list. Outcome is
%   data(Examples), with [StateRow, ActionRows, IndexOfTaken, RowsOfOtherStates] for each choice.
proof_examples(Starts, Tactic, Steps, Budget, data(Examples)) :-
    initial_state(Starts, Tactic, State),
    step_examples(Steps, State, Budget, Examples).

step_examples([], _, _, []).
step_examples([[Number, Size, Parts]|Steps], state(_, Frames, Tactic), Budget, Examples) :-
    State = state(Number, Frames, Tactic),
    (   forced(State, Action)
    ->  Examples = More, Skipped is Size - 1
    ;   (   closed_by_tactic(State, Budget, Index)
        ->  Action = tactic(Index), Skipped is Size - 1
        ;   Action =.. Parts, Skipped = 0
        ),
        (   example(State, Action, Budget, Example) -> Examples = [Example|More] ; Examples = More )
    ),
    length(Subproof, Skipped),
    append(Subproof, Rest, Steps),
    (   apply(State, Action, Next, _) -> step_examples(Rest, Next, Budget, More) ; More = [] ).

closed_by_tactic(state(_, [frame([Goal|_], _, _)|_], true), Budget, Index) :-
    copy_term(Goal, Copy),
    tactic_step(Index, Copy, Budget, _),
    Copy =@= Goal.

example(State, Taken, Budget, [Row, Rows, Index, Others]) :-
    findall(Action, action(State, Action), Actions),
    Actions = [_, _|_],
    nth0(Index, Actions, Taken),
    state_features(State, Row),
    policy_features(State, Actions, Rows),
    % One negative state suffices, and it is chosen deterministically.
    length(Actions, Count),
    arg(1, State, Number),
    OtherIndex is (Index + 1 + Number mod (Count - 1)) mod Count,
    nth0(OtherIndex, Actions, Other),
    findall(Negative, ( Other \= tactic(_),
                      step(State, Other, Budget, Next, _, _),
                      \+ arg(2, Next, []),
                      state_features(Next, Negative) ), Others).
