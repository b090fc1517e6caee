:- module(best_first, [solve_best_first/4]).
:- encoding(utf8).
:- set_prolog_flag(optimise, true).
:- use_module(library(heaps), [add_to_heap/4, empty_heap/1, get_from_heap/4]).
:- use_module(library(lists), [reverse/2]).

/** <module> Greedy best-first search through the calls of a tail-recursive predicate

A state is a call, and its successors are the recursive calls that its clauses reach. No state is
expanded twice. The least distance goes first, and the oldest among equals, so a constant distance
gives breadth-first search. Once a call succeeds without recursion, the clauses are run again along
the path to it, which binds the outputs and the proof.
*/

%!  solve_best_first(+Name, +State, +Distance, :Call) is nondet.
%   Call runs the clauses of the predicate Name. State is the term that identifies the call, and
%   Distance is distance(Term, Target).
solve_best_first(Name, State, Distance, Call) :-
    system:b_getval(best_first_mode, Mode),
    (   Mode = Name-expand(Successors)
    ->  system:trie_insert(Successors, State, true),
        system:shift(successor(State, Distance, Call))
    ;   Mode = Name-replay(Path)
    ->  Path = [Expected|Rest],
        system:(State =@= Expected),
        call_in_mode(Name-replay(Rest), Call)
    ;   system:setup_call_cleanup(
            trie_new(Visited), best_first:find_path(Name, Visited, State, Call, Path),
            trie_destroy(Visited)),
        call_in_mode(Name-replay(Path), Call)
    ).

call_in_mode(Mode, Call) :-
    system:b_getval(best_first_mode, OuterMode),
    system:b_getval(is_tabling, IsTabling),
    system:b_setval(best_first_mode, Mode),
    system:b_setval(is_tabling, false),
    call(Call),
    system:b_setval(best_first_mode, OuterMode),
    system:b_setval(is_tabling, IsTabling).

find_path(Name, Visited, State, Call, Path) :-
    system:trie_insert(Visited, State, true),
    empty_heap(Frontier),
    expand(node(Call, []), Name-expand(Visited), Frontier, 0, Path).

% The occurs check would traverse the frontier at each of its operations.
expand(node(Call, Reversed), Mode, Frontier0, Count0, Path) :-
    system:findall(Result, best_first:call_result(Mode, Call, Result), Results),
    (   system:memberchk(solved, Results),
        reverse(Reversed, Path)
    ;   system:current_prolog_flag(occurs_check, OccursCheck),
        system:set_prolog_flag(occurs_check, false),
        add_successors(Results, Reversed, Frontier0, Frontier1, Count0, Count),
        (   get_from_heap(Frontier1, _, Node, Frontier)
        ->  system:set_prolog_flag(occurs_check, OccursCheck)
        ;   system:set_prolog_flag(occurs_check, OccursCheck), fail
        ),
        expand(Node, Mode, Frontier, Count, Path)
    ).

call_result(Mode, Call, Result) :-
    system:reset(best_first:call_in_mode(Mode, Call), successor(State, Distance, Next), Rest),
    (   Rest == 0
    ->  Result = solved
    ;   Distance = distance(Term, Target),
        term_distance(Term, Target, Value),
        Result = successor(Value, State, Next)
    ).

add_successors([], _, Frontier, Frontier, Count, Count).
add_successors([Result|Results], Reversed, Frontier0, Frontier, Count0, Count) :-
    (   Result = successor(Value, State, Call)
    ->  add_to_heap(Frontier0, Value-Count0, node(Call, [State|Reversed]), Frontier1)
    ;   Frontier1 = Frontier0
    ),
    Count1 is Count0 + 1,
    add_successors(Results, Reversed, Frontier1, Frontier, Count1, Count).

%!  term_distance(+Term, +Target, -Distance) is det.
%   The number of constructors to remove from the arguments of Term, and to add, to get those of
%   Target. An argument is a stack: only its outermost constructor can change.
term_distance(Term, Target, Distance) :-
    (   compound(Term), compound(Target),
        system:compound_name_arguments(Term, Name, Arguments),
        system:compound_name_arguments(Target, Name, TargetArguments),
        arguments_distance(Arguments, TargetArguments, 0, Sum)
    ->  Distance = Sum
    ;   stack_distance(Term, Target, Distance)
    ).

arguments_distance([], [], Distance, Distance).
arguments_distance([Term|Terms], [Target|Targets], Distance0, Distance) :-
    stack_distance(Term, Target, Own),
    Distance1 is Distance0 + Own,
    arguments_distance(Terms, Targets, Distance1, Distance).

stack_distance(Term, Target, Distance) :-
    term_spine(Term, [], Spine),
    term_spine(Target, [], TargetSpine),
    spine_distance(Spine, TargetSpine, Distance).

% The spine follows the largest argument, and lists the innermost subterm first.
term_spine(Term, Outer, Spine) :-
    (   compound(Term)
    ->  system:compound_name_arguments(Term, _, [First|Others]),
        largest_term(Others, First, Inner),
        term_spine(Inner, [Term|Outer], Spine)
    ;   Spine = [Term|Outer]
    ).

largest_term([], Largest, Largest).
largest_term([Term|Terms], Largest0, Largest) :-
    (   compound(Largest0), \+ compound(Term) -> Largest1 = Largest0 ; Largest1 = Term ),
    largest_term(Terms, Largest1, Largest).

spine_distance(Spine, TargetSpine, Distance) :-
    (   Spine = [Term|Terms], TargetSpine = [Target|Targets], Term == Target
    ->  spine_distance(Terms, Targets, Distance)
    ;   system:length(Spine, Removed),
        system:length(TargetSpine, Added),
        Distance is Removed + Added
    ).
