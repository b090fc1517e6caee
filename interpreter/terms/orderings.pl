:- module(orderings,
          [compile_ordering/2, greater/3, lpo_greater/4, symbol_rank/3, ordering_guard/4]).
:- encoding(utf8).
:- set_prolog_flag(optimise, true).
:- use_module(library(apply), [foldl/4, foldl/5]).
:- use_module(library(lists), [member/2, nth0/3, reverse/2]).
:- use_module(weights).

/** <module> The Knuth-Bendix ordering (KBO) and the lexicographic path ordering (LPO)

An ordering is kbo(Table) or lpo(Table), where Table has the symbols' weights and precedence.
*/

%!  compile_ordering(+Table:atom, +Weights:list) is det.
%   Weights has Name/Arity-Weight by increasing precedence. Unlisted constants are the least.
compile_ordering(Table, Weights) :-
    compile_weights(Table, Weights, none),
    retractall(Table:rank(_, _, _)),
    forall(nth0(Rank, Weights, Name/Arity-_), assertz(Table:rank(Name, Arity, Rank))).

%!  greater(+Ordering, +Left, +Right) is semidet.
%   Each instance of Left is greater than the same instance of Right.
greater(kbo(Table), Left, Right) :-
    kbo_greater(Table, Left, Right).
greater(lpo(Table), Left, Right) :-
    lpo_greater(Left, Right, total(Table), _).

kbo_greater(Table, Left, Right) :-
    nonvar(Left),
    (   var(Right)
    ->  \+ unify_with_occurs_check(Right, Left)
    ;   term_weight(Table, Left, 1, LeftWeight),
        term_weight(Table, Right, 1, RightWeight),
        (   LeftWeight =\= RightWeight
        ->  LeftWeight > RightWeight
        ;   same_symbol(Left, Right, Lefts, Rights)
        ->  first_difference(Lefts, Rights, [First|_], [Second|_]),
            kbo_greater(Table, First, Second)
        ;   precedes(total(Table), Right, Left, _)
        ),
        variable_condition(Table, Left, Right)
    ).

% No variable occurs more often in Right than in Left.
variable_condition(Table, Left, Right) :-
    term_variables(Right, Variables),
    (   term_singletons(Right, Singletons), Singletons == Variables
    ->  term_variables(Left, Own), term_variables(Own-Variables, All), Own == All
    ;   weight_difference(Table, Left, Right, Before),
        \+ ( member(constant, Variables),
             weight_difference(Table, Left, Right, After),
             After < Before )
    ).

% Variables weigh 0 here, so binding one to a constant adds its number of occurrences.
weight_difference(Table, Left, Right, Difference) :-
    term_weight(Table, Left, 0, LeftWeight),
    term_weight(Table, Right, 0, RightWeight),
    Difference is LeftWeight-RightWeight.

%!  lpo_greater(+Left, +Right, +Precedence0, -Precedence) is semidet.
%   A precedence is total(Table), or partial(Constraints), which is extended greedily as needed.
%   A constraint is Greater>Less or Name-Status, with the Status `left_to_right` or `right_to_left`.
%   With a total precedence the time is polynomial (Loechner, 2006).
lpo_greater(Left, Right, Precedence0, Precedence) :-
    nonvar(Left),
    Left =.. [Name|Lefts],
    (   var(Right)
    ->  \+ unify_with_occurs_check(Right, Left), Precedence = Precedence0
    ;   member(Argument, Lefts), Argument == Right
    ->  Precedence = Precedence0
    ;   same_symbol(Left, Right, _, Rights)
    ->  status(Precedence0, Name, Lefts-Rights, Firsts-Seconds, Precedence1),
        first_difference(Firsts, Seconds, [First|MoreFirsts], [Second|MoreSeconds]),
        (   lpo_greater(First, Second, Precedence1, Precedence2)
        ->  foldl(lpo_greater(Left), MoreSeconds, Precedence2, Precedence)
        ;   some_greater(MoreFirsts, Right, Precedence1, Precedence)
        )
    ;   precedes(Precedence0, Right, Left, Precedence1)
    ->  (   Right =.. [_|Rights], foldl(lpo_greater(Left), Rights, Precedence1, Precedence)
        ;   Precedence1 \== Precedence0, some_greater(Lefts, Right, Precedence0, Precedence)
        )
    ;   some_greater(Lefts, Right, Precedence0, Precedence)
    ),
    !.

some_greater(Terms, Other, Precedence0, Precedence) :-
    member(Term, Terms),
    lpo_greater(Term, Other, Precedence0, Precedence).

status(total(Table), _, Arguments, Arguments, total(Table)).
status(partial(Constraints0), Name, Lefts-Rights, Firsts-Seconds, partial(Constraints)) :-
    (   Status = left_to_right, Firsts = Lefts, Seconds = Rights
    ;   Status = right_to_left, reverse(Lefts, Firsts), reverse(Rights, Seconds)
    ),
    (   memberchk(Name-Fixed, Constraints0) -> Fixed = Status ; true ),
    sort([Name-Status|Constraints0], Constraints).

% The root symbol of the first term is less than that of the second.
precedes(total(Table), Term, Other, total(Table)) :-
    symbol_rank(Table, Term, Rank),
    symbol_rank(Table, Other, OtherRank),
    Rank @< OtherRank.
precedes(partial(Constraints0), Term, Other, partial(Constraints)) :-
    functor(Term, Less, _),
    functor(Other, Greater, _),
    \+ memberchk(Less>Greater, Constraints0),
    findall(Above>Below,
            ( ( Above = Greater ; member(Above>Greater, Constraints0) ),
              ( Below = Less ; member(Less>Below, Constraints0) ) ),
            Closure, Constraints0),
    sort(Closure, Constraints).

%!  symbol_rank(+Table, +Term, -Rank) is det.
%   The standard order of Rank is the precedence of the root symbol of Term.
symbol_rank(Table, Term, Rank-Name) :-
    functor(Term, Name, Arity),
    (   Table:rank(Name, Arity, Rank) -> true ; Rank = -1 ).

same_symbol(Left, Right, Lefts, Rights) :-
    functor(Left, Name, Arity),
    functor(Right, Name, Arity),
    Left =.. [_|Lefts],
    Right =.. [_|Rights].

first_difference([Left|Lefts], [Right|Rights], Firsts, Seconds) :-
    (   Left == Right
    ->  first_difference(Lefts, Rights, Firsts, Seconds)
    ;   Firsts = [Left|Lefts], Seconds = [Right|Rights]
    ).

%!  ordering_guard(+Ordering, +Left, +Right, -Guard) is det.
%   For each instance, Guard is equivalent to greater(Ordering, Left, Right). Under KBO, where the
%   sides only permute the same subterms, as in commutativity, it compares just those.
ordering_guard(lpo(Table), Left, Right, orderings:greater(lpo(Table), Left, Right)).
ordering_guard(kbo(Table), Left, Right, orderings:first_greater(Pairs, Table)) :-
    deciding_pairs(Table, Left, Right, Pairs, []).

deciding_pairs(Table, Left, Right, Pairs, Tail) :-
    (   Left == Right
    ->  Pairs = Tail
    ;   nonvar(Left), nonvar(Right),
        same_symbol(Left, Right, Lefts, Rights),
        weight_difference(Table, Left, Right, 0),
        variable_condition(Table, Left, Right),
        variable_condition(Table, Right, Left)
    ->  foldl(deciding_pairs(Table), Lefts, Rights, Pairs, Tail)
    ;   Pairs = [Left-Right|Tail]
    ).

first_greater([Left-Right|Pairs], Table) :-
    (   Left == Right -> first_greater(Pairs, Table) ; kbo_greater(Table, Left, Right) ).
