% A tactic program of ilp_tactics.
%@ format(1).
%@ helper(nf(A,B), eq(A,B)).
%@ helper(same(A,B), eq(A,B)).
%@ helper(half_nf(A,B), eq(half(A),B)).
%@ axiom(1, transitivity, [eq(A,B), neg(eq(A,C)), neg(eq(C,B))]).
%@ axiom(2, symmetry, [eq(A,B), neg(eq(B,A))]).
%@ axiom(3, reflexivity, [eq(A,A)]).
%@ axiom(4, 'congruence of half', [eq(half(A),half(B)), neg(eq(A,B))]).
%@ axiom(5, 'congruence of s', [eq(s(A),s(B)), neg(eq(A,B))]).
%@ axiom(6, zero, [eq(half(o),o)]).
%@ axiom(7, more, [eq(half(s(s(A))),s(half(A)))]).
%@ terminates([size(nf(A,B), [0]), size(half_nf(A,B), [0])]).

%@ from([equality]), used(3).
%@ derivation([extension(1,0), premise(0), extension(1,0), premise(2), extension(2,0), premise(1)]).
eq(A,B) :-
    nf(A,C), nf(B,D), same(C,D).

%@ from([equality]), used(0).
%@ derivation([extension(3,0)]).
nf(A,A) :-
    var(A), !.

%@ from([equality]), used(3).
%@ derivation([extension(1,0), extension(4,0), premise(0), premise(1)]).
nf(half(A),B) :-
    !, nf(A,C), half_nf(C,B).

%@ from([equality]), used(9).
%@ derivation([extension(5,0), premise(0)]).
nf(s(A),s(B)) :-
    !, nf(A,B).

%@ from([equality]), used(6).
%@ derivation([extension(3,0)]).
nf(A,A).

%@ from([zero]), used(3).
%@ derivation([extension(6,0)]).
half_nf(o,o) :-
    !.

%@ from([more]), used(3).
%@ derivation([extension(1,0), extension(7,0), extension(5,0), premise(0)]).
half_nf(s(s(A)),s(B)) :-
    !, half_nf(A,B).

%@ from([equality]), used(0).
%@ derivation([extension(3,0)]).
half_nf(A,half(A)).

%@ from([equality]), used(3).
%@ derivation([extension(3,0)]).
same(A,A).
