:- module(derivation_log, [new_log/2, log_call/5, get_last_call/2, get_stuck_call/2,
                           get_open_goal/2, encode_derivation/3]).
:- encoding(utf8).
:- set_prolog_flag(optimise, true).
:- use_module(library(apply), [maplist/3]).
:- use_module(library(lists), [append/3, member/2, reverse/2]).
:- use_module('../bridge', [term_table/2, term_table/3]).

/** <module> The log of the current derivation of the meta-interpreter

Calls are numbered in the order of the search. A first pass finds the number of the stuck call: of
the calls without an answer that are inside no call with an answer, the one after the most steps.
A second pass stops at that call. The steps are backtrackable, so they hold no abandoned branch,
and no goal is copied before then.
*/

%!  new_log(+StopCall, -Log) is det.
%   StopCall is the number of a call, or `never`.
new_log(StopCall, log(StopCall, 0, stuck(-1, 0), current(0, []))).

%!  get_last_call(+Log, -Call) is det.
get_last_call(log(_, Call, _, _), Call).

%!  get_stuck_call(+Log, -Call) is det.
get_stuck_call(log(_, _, stuck(_, Call), _), Call).

:- meta_predicate log_call(+, +, +, ?, 0).

%!  log_call(+Log, +Goal, +Length, ?Proof, :Solve) is nondet.
%   Call Solve, which proves Goal after Length steps and begins Proof with the action for it.
%   @throws derivation(Steps) at the call that Log stops at. Steps has the last step first.
log_call(_, Goal, _, _, Solve) :-
    ( Goal = cut ; Goal = or(_) ), !,
    call(Solve).
log_call(Log, Goal, Length, Proof, Solve) :-
    Log = log(StopCall, Previous, Stuck, Current),
    Call is Previous + 1,
    nb_setarg(2, Log, Call),
    Current = current(Depth, Steps),
    Step = step(Depth, Goal, Proof, Exited),
    (   StopCall == Call
    ->  throw(derivation([Step|Steps]))
    ;   is_proof_goal(Goal)
    ->  Deeper is Depth + 1,
        setarg(1, Current, Deeper),
        setarg(2, Current, [Step|Steps]),
        Rank is 2 * Length + 1
    ;   Rank is 2 * Length  % at equal Length, a failed goal is preferred to a failed test
    ),
    Stuck = stuck(OuterRank, OuterCall),
    Outer = stuck(OuterRank, OuterCall),
    Redo = redo(false),
    (   call(Solve),
        Exited = true,
        setarg(1, Current, Depth),
        copy_stuck(Outer, Stuck),  % discards the failures inside this call
        (   true
        ;   copy_stuck(Stuck, Outer),  % saves the failures that followed it
            nb_setarg(1, Redo, true),
            fail
        )
    ;   (   Redo == redo(true) -> copy_stuck(Outer, Stuck)
        ;   arg(1, Stuck, BestRank), Rank > BestRank -> copy_stuck(stuck(Rank, Call), Stuck)
        ),
        fail
    ).

copy_stuck(stuck(Rank, Call), Stuck) :-
    nb_setarg(1, Stuck, Rank),
    nb_setarg(2, Stuck, Call).

%!  get_open_goal(+Steps, -Goal) is semidet.
%   Goal is the last literal of Steps that has no answer.
get_open_goal(Steps, Goal) :-
    member(step(_, Goal, _, Exited), Steps),
    var(Exited),
    ( Goal = pos(_) ; Goal = neg(_) ), !.

is_proof_goal(pos(_)).
is_proof_goal(neg(_)).
is_proof_goal(given(_)).

%!  encode_derivation(+Steps, +MaxSteps, -Rows) is det.
%   A row is [Number, Depth, Exited, Action, Table]. Of more than MaxSteps steps, half of the rows
%   are the last steps, and the others are the least deep of the earlier ones.
encode_derivation(Reversed, MaxSteps, Rows) :-
    length(Reversed, Count),
    number_steps(Reversed, Count, Numbered),
    LastCount is MaxSteps - MaxSteps // 2,
    split_list(LastCount, Numbered, Last, Earlier),
    reverse(Earlier, InOrder),
    sort(2, @=<, InOrder, ByDepth),
    OuterCount is MaxSteps // 2,
    split_list(OuterCount, ByDepth, Outer, _),
    append(Outer, Last, Selected),
    sort(1, @<, Selected, Sorted),
    copy_term(Sorted, Copy),
    numbervars(Copy, 0, _),
    maplist(encode_row(Count), Copy, Rows).

number_steps([], _, []).
number_steps([step(Depth, Goal, Proof, Exited)|Steps], Number, [Row|Rows]) :-
    Row = row(Number, Depth, Flag, Action, Term),
    ( Exited == true -> Flag = 1 ; Flag = 0 ),
    get_action(Proof, Action),
    encode_goal(Goal, Term),
    Previous is Number - 1,
    number_steps(Steps, Previous, Rows).

% A rule with several paths has no number until its body has succeeded.
get_action(Proof, Action) :-
    (   nonvar(Proof), Proof = [_-Found|_], nonvar(Found)
    ->  ( Found = rule(Number), integer(Number) -> Action = Number ; functor(Found, Action, _) )
    ;   Action = none
    ).

encode_goal(test(path(_, _)), path) :- !.
encode_goal(or(_), '...') :- !.
encode_goal(guard([Goal]), Term) :- !,
    encode_goal(Goal, Term).
encode_goal(not(Goals), Term) :- !,
    maplist(encode_goal, Goals, Terms),
    Term =.. [not|Terms].
encode_goal(Goal, Goal).

% The last two goals are encoded whole, because their sides are compared.
encode_row(Count, row(Number, Depth, Flag, Action, Term), [Number, Depth, Flag, Action, Table]) :-
    (   Number >= Count - 1 -> term_table(Term, Table) ; term_table(Term, 2000, Table) ).

split_list(Count, List, Prefix, Suffix) :-
    (   length(Prefix, Count), append(Prefix, Suffix, List) -> true ; Prefix = List, Suffix = [] ).
