:- module(answers, [solve_each/5]).
:- encoding(utf8).
:- use_module('../bridge', [encode_proof/3, term_table/2]).
:- use_module('../budget').
:- use_module(compiler).

/** <module> Many small queries against a compiled program, in one call from Python
*/

%!  solve_each(+Queries, +Variant, +StepLimit, +Budget, -Outcome) is det.
%   Each query is a list of one goal, and gets StepLimit steps. Outcome is data(Rows), with a row
%   [Result, Steps, Rules, Table] for each. In the `proof` variant, Rules are the rules that a proof
%   used and Table is the instantiated goal; otherwise both are empty.
solve_each(Queries, Variant, StepLimit, _, data(Rows)) :-
    solve_queries(Queries, Variant, StepLimit, Rows).

solve_queries([], _, _, []).
solve_queries([[Goal]|Queries], Variant, StepLimit, [[Result, Steps, Rules, Table]|Rows]) :-
    new_budget(StepLimit, none, Budget),
    solve_compiled([Goal], Variant, Budget, Proof, [], Result),
    steps_used(Budget, Steps),
    (   Result == proved, Variant = proof-_
    ->  encode_proof(Proof, 0, Rules),
        term_table(Goal, Table)
    ;   Rules = [], Table = []
    ),
    solve_queries(Queries, Variant, StepLimit, Rows).
