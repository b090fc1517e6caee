% A tactic program of ilp_tactics.
%@ format(2).
%@ axiom(1, arrived, [route(A,A,stop)]).
%@ axiom(2, go_up, [neg(route(s(A),B,C)), route(A,B,up(C))]).
%@ axiom(3, go_down, [neg(route(A,B,C)), route(s(A),B,down(C))]).
%@ axiom(4, ground_floor, [below(o,s(A))]).
%@ axiom(5, upper_floors, [neg(below(A,B)), below(s(A),s(B))]).
%@ run(compiled).

%@ from([arrived]), used(60).
%@ derivation([extension(1,0)]).
route(A,A,stop).

%@ from([go_up]), used(51).
%@ derivation([extension(2,1), premise(1)]).
route(A,B,up(C)) :-
    below(A,B), !, route(s(A),B,C).

%@ from([go_down]), used(54).
%@ derivation([extension(3,1), premise(0)]).
route(s(A),B,down(C)) :-
    route(A,B,C).

%@ from([ground_floor]), used(51).
%@ derivation([extension(4,0)]).
below(o,s(A)).

%@ from([upper_floors]), used(90).
%@ derivation([extension(5,1), premise(0)]).
below(s(A),s(B)) :-
    below(A,B).
