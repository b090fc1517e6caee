% A tactic program of ilp_tactics.
%@ format(2).
%@ helper(same(A,B), eq(A,B)).
%@ helper(differ(A,B), neg(eq(A,B))).
%@ helper(canonical(A,B), eq(A,B)).
%@ axiom(1, transitivity, [eq(A,B), neg(eq(A,C)), neg(eq(C,B))]).
%@ axiom(2, symmetry, [eq(A,B), neg(eq(B,A))]).
%@ axiom(3, reflexivity, [eq(A,A)]).
%@ split(eq(A,B)).
%@ cases([eq(A,ne), eq(A,se), eq(A,sw), eq(A,nw)]).
%@ congruence(canonical(A,B)).
%@ run(compiled).

%@ from([equality]), used(186).
%@ derivation([extension(1,0), premise(0), extension(1,0), premise(2), extension(2,0), premise(1)]).
eq(A,B) :-
    canonical(A,C), canonical(B,D), same(C,D).

%@ from([equality]), used(0).
%@ derivation([extension(1,1), extension(1,2), premise(2), extension(2,0), premise(0), premise(1)]).
neg(eq(A,B)) :-
    canonical(A,C), canonical(B,D), differ(C,D).

%@ from([equality]), used(0).
%@ derivation([extension(3,0)]).
canonical(A,A).

%@ from([equality]), used(186).
%@ derivation([extension(3,0)]).
same(A,A).

%@ from(['given facts']), used(0).
%@ derivation([premise(0)]).
differ(A,B) :-
    given(neg(eq(A,B))).

%@ from(['given facts']), used(0).
%@ derivation([extension(1,1), extension(1,2), premise(2), extension(2,0), extension(1,0), premise(0), extension(2,0), premise(3), extension(1,0), premise(1), extension(2,0), premise(4)]).
differ(A,B) :-
    canonical(A,C), canonical(B,D), given(neg(eq(E,F))), canonical(E,C), canonical(F,D).

%@ from(['given facts']), used(0).
%@ derivation([extension(2,1), premise(0)]).
differ(A,B) :-
    given(neg(eq(B,A))).

%@ from(['given facts']), used(0).
%@ derivation([extension(1,1), extension(1,2), extension(2,1), premise(2), extension(2,0), extension(1,0), premise(0), extension(2,0), premise(3), extension(1,0), premise(1), extension(2,0), premise(4)]).
differ(A,B) :-
    canonical(A,C), canonical(B,D), given(neg(eq(E,F))), canonical(F,C), canonical(E,D).
