% A tactic program of ilp_tactics.
%@ format(2).
%@ axiom(1, base, [p(o)]).
%@ axiom(2, left, [neg(p(A)), neg(r), neg(r2), neg(r3), neg(r4), neg(r5), neg(r6), p(s(A))]).
%@ terminates([size(p(A), [0])]).

%@ from([base]), used(8).
%@ derivation([extension(1,0)]).
p(o).

%@ from([left]), used(36).
%@ derivation([extension(2,7), premise(0), premise(1), premise(2), premise(3), premise(4), premise(5), premise(6)]).
p(s(A)) :-
    p(A), r, r2, r3, r4, r5, r6.

%@ from(['given facts']), used(36).
%@ derivation([premise(0)]).
r :-
    given(r).

%@ from(['given facts']), used(36).
%@ derivation([premise(0)]).
r2 :-
    given(r2).

%@ from(['given facts']), used(36).
%@ derivation([premise(0)]).
r3 :-
    given(r3).

%@ from(['given facts']), used(36).
%@ derivation([premise(0)]).
r4 :-
    given(r4).

%@ from(['given facts']), used(36).
%@ derivation([premise(0)]).
r5 :-
    given(r5).

%@ from(['given facts']), used(36).
%@ derivation([premise(0)]).
r6 :-
    given(r6).
