:- module(guards, [decode_rule/2, holds/1]).
:- encoding(utf8).
:- use_module(library(apply), [maplist/3]).
:- use_module(library(lists), [append/3, member/2, select/4]).
:- use_module(arithmetic_terms).
:- use_module('../bridge', [decode_literal/2]).

/** <module> The tests and control constructs of a rule's body

The compiler and the meta-interpreter both call holds/1, so a test means the same in each. No test
raises an error: it fails where Prolog's would.
*/

%!  decode_rule(+Encoded, -Rule) is det.
%   Give the body of rule(Number, Head, Body) the goals test(Test), not(Goals), guard(Goals)
%   and or(Branches), where a branch is if(Condition, Goals) or Goals. If the rule has several
%   paths, a test at its end binds Number to that of the path taken.
decode_rule(rule(Number0, Head, Encoded), rule(Number, Head, Body)) :-
    maplist(decode_goal, Encoded, Goals),
    (   select(pos('@?path'(Choices, Table)), Goals, test(path(Choices-Number, Rows)), Body)
    ->  Table =.. [_|EncodedRows],
        maplist(decode_row, EncodedRows, Rows)
    ;   Number = Number0,
        Body = Goals
    ).

decode_row(row(Choices, Symbol), Choices-Number) :-
    atom_number(Symbol, Number).

decode_goal(pos('@?test'(Test)), test(Test)) :- !.
decode_goal(pos('@?not'(Conjunction)), not(Goals)) :- !,
    decode_branch(Conjunction, Goals).
decode_goal(pos('@?call'(Conjunction)), guard(Goals)) :- !,
    decode_branch(Conjunction, Goals).
decode_goal(pos(Disjunction), or(Branches)) :-
    functor(Disjunction, '@?or', _), !,
    Disjunction =.. [_|Encoded],
    maplist(decode_branch, Encoded, Branches).
decode_goal(Goal, Goal).

decode_branch('@?if'(If, Then), if(Condition, Goals)) :- !,
    decode_branch(If, Condition),
    decode_branch(Then, Goals).
decode_branch(Conjunction, Goals) :-
    Conjunction =.. [_|Signed],
    maplist(decode_literal, Signed, Literals),
    maplist(decode_goal, Literals, Goals).

%!  holds(+Test) is semidet.
%   There is a clause for each row of TESTS in tactics/controls.py, except `fail` and `false`.
holds(true).
holds(path(Row, Rows)) :- system:memberchk(Row, Rows).
holds(var(X)) :- var(X).
holds(nonvar(X)) :- nonvar(X).
holds(ground(X)) :- system:ground(X).
holds(atomic(X)) :- atom(X).
holds(atom(X)) :- atom(X), \+ symbol_number(X, _), \+ system:sub_atom(X, 0, 1, _, '"').
holds(number(X)) :- symbol_number(X, _).
holds(integer(X)) :- symbol_number(X, Number), integer(Number).
holds(float(X)) :- symbol_number(X, Number), float(Number).
holds(compound(X)) :- compound(X).
holds(callable(X)) :- ( compound(X) -> true ; holds(atom(X)) ).
holds(is_list(X)) :- nonvar(X), ( X = '\'[|]\''(_, Tail) -> holds(is_list(Tail)) ; X == '\'[]\'' ).
holds(X = Y) :- system:unify_with_occurs_check(X, Y).
holds(X \= Y) :- \+ holds(X = Y).
holds(X == Y) :- X == Y.
holds(X \== Y) :- X \== Y.
holds(subsumes_term(X, Y)) :- system:subsumes_term(X, Y).
holds(contains_var(X, Y)) :- has_subterm(Y, X).
holds(free_of_var(X, Y)) :- \+ has_subterm(Y, X).
holds(enumerate(X, Constructors)) :-
    compound(Constructors),
    system:compound_name_arguments(Constructors, _, Shapes),
    system:term_variables(X, Variables),
    terms_by_size(Variables, Shapes, 0).
holds(X @< Y) :- term_order(X, Y, Order), Order == (<).
holds(X @> Y) :- holds(Y @< X).
holds(X @=< Y) :- term_order(X, Y, Order), Order \== (>).
holds(X @>= Y) :- holds(Y @=< X).
holds(X is Y) :- expression_symbol(Y, Symbol), X = Symbol.
holds(X < Y) :- expression_order(X, Y, <).
holds(X > Y) :- expression_order(X, Y, >).
holds(X =:= Y) :- expression_order(X, Y, =).
holds(X =< Y) :- expression_order(X, Y, Order), Order \== (>).
holds(X >= Y) :- expression_order(X, Y, Order), Order \== (<).
holds(X =\= Y) :- expression_order(X, Y, Order), Order \== (=).

has_subterm(Term, Subterm) :-
    (   Term == Subterm -> true
    ;   compound(Term), system:arg(_, Term, Argument), has_subterm(Argument, Subterm) -> true
    ).

% Bind Variables to terms over the functors of Shapes, by increasing number of compound subterms.
% Once a size has no terms, no greater size has any.
terms_by_size(Variables, Shapes, Size) :-
    (   terms_of_size(Variables, Shapes, Size)
    *-> true
    ;   !, fail
    ).
terms_by_size(Variables, Shapes, Size) :-
    system:succ(Size, Next),
    terms_by_size(Variables, Shapes, Next).

terms_of_size([], _, 0).
terms_of_size([Term|Terms], Shapes, Size) :-
    member(Shape, Shapes),
    nonvar(Shape),
    system:functor(Shape, Symbol, Arity),
    (   Arity == 0 -> Left = Size ; system:succ(Left, Size) ),
    system:functor(Term, Symbol, Arity),
    system:(Term =.. [_|Arguments]),
    append(Arguments, Terms, Open),
    terms_of_size(Open, Shapes, Left).

% The standard order of terms. It fails where two distinct variables would decide, because their
% order is that of their addresses.
term_order(X, Y, Order) :-
    (   var(X)
    ->  ( nonvar(Y) -> Order = (<) ; X == Y, Order = (=) )
    ;   var(Y)
    ->  Order = (>)
    ;   system:functor(X, Name, Arity),
        system:functor(Y, OtherName, OtherArity),
        (   Name == OtherName, Arity == OtherArity
        ->  ( Arity == 0 -> Order = (=) ; arguments_order(1, Arity, X, Y, Order) )
        ;   functor_key(Name, Arity, Key),
            functor_key(OtherName, OtherArity, OtherKey),
            system:compare(Order, Key, OtherKey)
        )
    ).

arguments_order(Index, Arity, X, Y, Order) :-
    system:arg(Index, X, Left),
    system:arg(Index, Y, Right),
    (   Index \== Arity, Left == Right
    ->  system:succ(Index, Next),
        arguments_order(Next, Arity, X, Y, Order)
    ;   term_order(Left, Right, Order)
    ).

functor_key(Symbol, Arity, key(Arity, Value, Symbol)) :-
    (   symbol_number(Symbol, Number) -> Value = Number
    ;   system:sub_atom(Symbol, 0, 1, _, '\'') -> system:sub_atom(Symbol, 1, _, 1, Value)
    ;   Value = Symbol
    ).
