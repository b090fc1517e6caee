:- module(timer, [call_with_timeout/2]).
:- encoding(utf8).

/** <module> Timeouts that also expire in a forked child

library(time) has one scheduler thread for the process, which a fork does not copy and nothing
restarts. Here each calling thread starts its own timer thread, and a child has a new caller.
*/

:- meta_predicate call_with_timeout(+, 0).

%!  call_with_timeout(+Seconds, :Goal) is semidet.
%   Call Goal once. Calls do not nest.
%   @throws time_limit_exceeded after Seconds.
call_with_timeout(Seconds, Goal) :-
    timer_thread(Timer),
    flag(timer_id, Id, Id + 1),
    b_setval(timed_call, Id),
    setup_call_cleanup(thread_send_message(Timer, start(Id, Seconds)),
                       once(Goal),
                       thread_send_message(Timer, cancel)),
    b_setval(timed_call, none).

timer_thread(Timer) :-
    (   nb_current(timer_thread, Timer)
    ->  true
    ;   thread_self(Caller),
        thread_create(run_timer(Caller), Timer, [detached(true)]),
        nb_setval(timer_thread, Timer)
    ).

run_timer(Caller) :-
    thread_self(Timer),
    repeat,
    thread_get_message(start(Id, Seconds)),
    (   thread_get_message(Timer, cancel, [timeout(Seconds)])
    ->  true
    ;   thread_signal(Caller, expire(Id)),
        thread_get_message(cancel)
    ),
    fail.

% The signal does nothing if it arrives after the call Id has ended.
expire(Id) :-
    (   nb_current(timed_call, Id) -> throw(time_limit_exceeded) ; true ).
