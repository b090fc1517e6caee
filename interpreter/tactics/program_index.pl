:- module(program_index, [current_program/1, with_program/2]).
:- encoding(utf8).

/** <module> The index of the program that is loaded or run

The meta-interpreter and the compiler store each program under its index, so several can be loaded
together and share no predicate.
*/

:- meta_predicate with_program(+, 0).

%!  with_program(+Index, :Goal) is semidet.
%   Call Goal once, with Index as the current program. Calls must not nest.
with_program(Index, Goal) :-
    b_setval(program_index, Index),
    once(Goal),
    b_setval(program_index, 0).

%!  current_program(-Index) is det.
%   Index is 0 outside with_program/2.
current_program(Index) :-
    (   system:nb_current(program_index, Value), integer(Value) -> Index = Value ; Index = 0 ).
