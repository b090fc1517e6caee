% The baseline for regularity: run the clauses of eq/2, comparing each goal with its whole path.

scanning([], _).
scanning([Goal|Goals], Path) :-
    is_new(Path, Goal),
    clause(Goal, Body),
    goals(Body, Subgoals),
    scanning(Subgoals, [Goal|Path]),
    scanning(Goals, Path).

is_new([], _).
is_new([Earlier|Path], Goal) :-
    Earlier \== Goal,
    is_new(Path, Goal).

goals(true, []) :- !.
goals(Body, Goals) :- comma_list(Body, Goals).

numeral(0, o) :- !.
numeral(N, s(Less)) :- M is N - 1, numeral(M, Less).

square(N, eq(mul(Factor, Factor), Product)) :-
    numeral(N, Factor),
    Square is N * N,
    numeral(Square, Product).

% Print the least time of several runs of Goal.
fastest(Goal) :-
    aggregate_all(min(Seconds),
                  ( between(1, 9, _), get_time(Start), once(Goal), get_time(End), Seconds is End - Start ),
                  Fastest),
    print(Fastest).
