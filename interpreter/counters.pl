:- module(counters, [count/1, take_counters/1]).
:- encoding(utf8).
:- set_prolog_flag(optimise, true).

/** <module> Named event counters of the running search */

:- dynamic counter/1.

%!  count(+Name:atom) is det.
count(Name) :-
    get_flag(Name, Count),
    (   Count == 0 -> assertz(counter(Name)) ; true ),
    Next is Count+1,
    set_flag(Name, Next).

%!  take_counters(-Counters:dict) is det.
%   The counts since the last call.
take_counters(Counters) :-
    findall(Name-Count, ( retract(counter(Name)), flag(Name, Count, 0), Count > 0 ), Pairs),
    dict_pairs(Counters, py, Pairs).
