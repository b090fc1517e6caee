:- module(occurs_check, [assert_sound/2, assert_sound/3]).
:- encoding(utf8).

/** <module> Sound unification by head linearization

A head in which no variable repeats cannot make a cycle with a goal. So only the repeats need the
occurs check, and the rest of the head unifies at full speed.
*/

%!  assert_sound(+Term, +Fact) is det.
%   Fact is Module:Head, and Term is the first argument of Head. Assert Fact so that Term unifies
%   with the occurs check. The other arguments must be unbound or ground in calls.
assert_sound(Term, Fact) :-
    assert_sound(Term, Fact, true).

%!  assert_sound(+Term, +Head, +Body) is det.
%   As assert_sound/2, for the clause Head :- Body.
assert_sound(Term, Module:Fact, Body) :-
    (   ground(Term)
    ->  Linear = Term, Checks = Body
    ;   copy_term(Term, Marks),
        linear(Term, Marks, Linear, Body, Checks)
    ),
    compound_name_arguments(Fact, Name, [_|Others]),
    compound_name_arguments(Head, Name, [Linear|Others]),
    assertz(Module:(Head :- Checks)).

% Marks is a copy of Term in which each variable is bound to `seen` at its first occurrence.
linear(Term, Marks, Linear, Checks0, Checks) :-
    (   compound(Term)
    ->  compound_name_arguments(Term, Name, Args),
        compound_name_arguments(Marks, _, ArgMarks),
        linear_list(Args, ArgMarks, LinearArgs, Checks0, Checks),
        compound_name_arguments(Linear, Name, LinearArgs)
    ;   var(Term), nonvar(Marks)
    ->  Checks = (unify_with_occurs_check(Term, Linear), Checks0)
    ;   Linear = Term,
        Checks = Checks0,
        (   var(Marks) -> Marks = seen ; true )
    ).

linear_list([], [], [], Checks, Checks).
linear_list([Term|Terms], [Mark|Marks], [Linear|Linears], Checks0, Checks) :-
    linear(Term, Mark, Linear, Checks0, Checks1),
    linear_list(Terms, Marks, Linears, Checks1, Checks).
