% A tactic program of ilp_tactics.
%@ format(2).
%@ helper(nf(A,B), eq(A,B)).
%@ helper(same(A,B), eq(A,B)).
%@ helper(inverse_nf(A,B), eq(inverse(A),B)).
%@ helper(op_nf(A,B,C), eq(op(A,B),C)).
%@ axiom(1, right_unit, [eq(op(A,unit),A)]).
%@ axiom(2, right_inverse, [eq(op(A,inverse(A)),unit)]).
%@ axiom(3, associative, [eq(op(A,op(B,C)),op(op(A,B),C))]).
%@ axiom(4, reflexivity, [eq(A,A)]).
%@ axiom(6, symmetry, [eq(A,B), neg(eq(B,A))]).
%@ axiom(23, transitivity, [eq(A,B), neg(eq(A,C)), neg(eq(C,B))]).
%@ axiom(24, 'congruence of op', [eq(op(A,B),op(C,D)), neg(eq(A,C)), neg(eq(B,D))]).
%@ axiom(25, 'congruence of inverse', [eq(inverse(A),inverse(B)), neg(eq(A,B))]).
%@ lemma(5, lemma1, [eq(op(inverse(A),A),unit)], [rewrite(1,0,r2l,[0]), rewrite(2,0,r2l,[0, 1]), rewrite(1,0,r2l,[0, 1, 1, 0]), rewrite(2,0,r2l,[0, 1, 1, 0, 1]), rewrite(3,0,l2r,[0, 1, 1, 0]), rewrite(3,0,l2r,[0]), rewrite(2,0,l2r,[0]), extension(4,0)]).
%@ lemma(7, lemma2, [eq(op(op(A,B),C),op(A,op(B,C)))], [start(3), extension(6,1), premise(0)]).
%@ lemma(8, lemma3, [eq(op(unit,A),op(B,op(inverse(B),A)))], [start(7), rewrite(2,0,l2r,[0, 0]), premise(0)]).
%@ lemma(9, lemma4, [eq(op(unit,inverse(inverse(A))),op(A,unit))], [start(8), rewrite(2,0,l2r,[1, 1]), premise(0)]).
%@ lemma(10, lemma5, [eq(op(unit,inverse(inverse(A))),A)], [start(9), rewrite(1,0,l2r,[1]), premise(0)]).
%@ lemma(11, lemma6, [eq(op(A,B),op(A,op(unit,B)))], [start(7), rewrite(1,0,l2r,[0, 0]), premise(0)]).
%@ lemma(12, lemma7, [eq(op(A,inverse(inverse(B))),op(A,B))], [start(11), rewrite(10,0,l2r,[1, 1]), premise(0)]).
%@ lemma(13, lemma8, [eq(op(unit,A),A)], [start(10), rewrite(12,0,l2r,[0]), premise(0)]).
%@ lemma(14, lemma9, [eq(op(A,op(B,inverse(op(A,B)))),unit)], [start(2), rewrite(7,0,l2r,[0]), premise(0)]).
%@ lemma(15, lemma10, [eq(op(unit,A),op(inverse(B),op(B,A)))], [start(7), rewrite(5,0,l2r,[0, 0]), premise(0)]).
%@ lemma(16, lemma11, [eq(A,op(inverse(B),op(B,A)))], [start(15), rewrite(13,0,l2r,[0]), premise(0)]).
%@ lemma(17, lemma12, [eq(op(A,inverse(op(B,A))),op(inverse(B),unit))], [start(16), rewrite(14,0,l2r,[1, 1]), premise(0)]).
%@ lemma(18, lemma13, [eq(op(A,inverse(op(B,A))),inverse(B))], [start(17), rewrite(1,0,l2r,[1]), premise(0)]).
%@ lemma(19, lemma14, [eq(inverse(inverse(A)),op(unit,A))], [start(12), rewrite(13,0,l2r,[0]), premise(0)]).
%@ lemma(20, lemma15, [eq(inverse(inverse(A)),A)], [start(19), rewrite(13,0,l2r,[1]), premise(0)]).
%@ lemma(21, lemma16, [eq(inverse(op(A,B)),op(inverse(B),inverse(A)))], [start(16), rewrite(18,0,l2r,[1, 1]), premise(0)]).
%@ lemma(22, lemma17, [eq(inverse(unit),unit)], [start(2), rewrite(13,0,l2r,[0]), premise(0)]).
%@ lemma(26, lemma18, [eq(op(A,op(inverse(A),B)),B)], [extension(23,0), extension(3,0), extension(23,0), extension(24,0), extension(23,0), extension(24,0), extension(4,0), extension(23,0), extension(25,0), extension(4,0), extension(4,0), extension(2,0), extension(4,0), extension(13,0)]).
%@ lemma(27, lemma19, [eq(op(inverse(A),op(A,B)),B)], [extension(23,0), extension(6,0), extension(23,0), extension(24,0), extension(23,0), extension(25,0), extension(4,0), extension(4,0), extension(23,0), extension(24,0), extension(23,0), extension(25,0), extension(23,0), extension(25,0), extension(4,0), extension(4,0), extension(20,0), extension(4,0), extension(4,0), extension(4,0), extension(26,0)]).
%@ terminates([size(nf(A,B), [0]), size(op_nf(A,B,C), [0]), size(inverse_nf(A,B), [0])]).

%@ from([equality]), used(60).
%@ derivation([extension(23,0), premise(0), extension(23,0), premise(2), extension(6,0), premise(1)]).
eq(A,B) :-
    nf(A,C), nf(B,D), same(C,D).

%@ from([equality]), used(0).
%@ derivation([extension(4,0)]).
nf(A,A) :-
    var(A), !.

%@ from([equality]), used(156).
%@ derivation([extension(23,0), extension(25,0), premise(0), premise(1)]).
nf(inverse(A),B) :-
    !, nf(A,C), inverse_nf(C,B).

%@ from([equality]), used(272).
%@ derivation([extension(23,0), extension(24,0), premise(0), premise(1), premise(2)]).
nf(op(A,B),C) :-
    !, nf(A,D), nf(B,E), op_nf(D,E,C).

%@ from([equality]), used(392).
%@ derivation([extension(4,0)]).
nf(A,A).

%@ from([lemma17]), used(4).
%@ derivation([extension(22,0)]).
inverse_nf(unit,unit) :-
    !.

%@ from([lemma15]), used(23).
%@ derivation([extension(20,0)]).
inverse_nf(inverse(A),A) :-
    !.

%@ from([lemma16]), used(42).
%@ derivation([extension(23,0), extension(21,0), extension(23,0), extension(24,0), premise(0), premise(1), premise(2)]).
inverse_nf(op(A,B),C) :-
    !, inverse_nf(B,D), inverse_nf(A,E), op_nf(D,E,C).

%@ from([equality]), used(171).
%@ derivation([extension(4,0)]).
inverse_nf(A,inverse(A)).

%@ from([right_unit]), used(63).
%@ derivation([extension(1,0)]).
op_nf(A,unit,A) :-
    !.

%@ from([lemma8]), used(2).
%@ derivation([extension(13,0)]).
op_nf(unit,A,A) :-
    !.

%@ from([right_inverse]), used(7).
%@ derivation([extension(2,0)]).
op_nf(A,inverse(A),unit) :-
    !.

%@ from([lemma1]), used(4).
%@ derivation([extension(5,0)]).
op_nf(inverse(A),A,unit) :-
    !.

%@ from([associative]), used(50).
%@ derivation([extension(23,0), extension(6,0), extension(3,0), extension(23,0), extension(24,0), extension(4,0), premise(0), premise(1)]).
op_nf(op(A,B),C,D) :-
    !, op_nf(B,C,E), op_nf(A,E,D).

%@ from([lemma18]), used(2).
%@ derivation([extension(26,0)]).
op_nf(A,op(inverse(A),B),B) :-
    !.

%@ from([lemma19]), used(1).
%@ derivation([extension(27,0)]).
op_nf(inverse(A),op(A,B),B) :-
    !.

%@ from([equality]), used(285).
%@ derivation([extension(4,0)]).
op_nf(A,B,op(A,B)).

%@ from([equality]), used(60).
%@ derivation([extension(4,0)]).
same(A,A).
