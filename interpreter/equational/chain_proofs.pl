:- module(chain_proofs, [chain_proof/3, encoded_step//2]).
:- encoding(utf8).
:- set_prolog_flag(optimise, true).
:- use_module(library(apply), [maplist/3]).
:- use_module(library(lists), [append/3, reverse/2, same_length/2]).
:- use_module('../terms/positions').
:- use_module(chains).
:- use_module(equations).

/** <module> From rewrite chains to the steps of a trace

A step of a trace is [Rule, Position]. Position leads down from the goal's atom, so its first
index is the side. Rule is a number, or the name of a symbol: then the subterm at Position is still
a variable, and is bound to that symbol because a later step rewrites inside it.
*/

% The number of terms ahead that a shortcut may lead to: fewer in a long chain, to bound the work.
lookahead(Length, Lookahead) :-
    Lookahead is max(4, min(40, 1000//(Length+1))).

%!  encoded_step(+Side, +Step)// is det.
encoded_step(Side, step(Rule, Path)) -->
    { path_position(Path, Position) },
    [[Rule, [Side|Position]]].

%!  chain_proof(+GoalIndex-Goal, +LeftChain-RightChain, -Outcome) is det.
%   The chains lead from the sides of Goal to unifiable terms. Outcome is
%   data([GoalIndex, chain, Steps]), with macros expanded and detours removed.
chain_proof(Index-(Left=Right), LeftChain-RightChain, data([Index, chain, Steps])) :-
    reversed_chain(RightChain, Back),
    append(LeftChain, Back, Whole),
    expanded(Whole, Chain),
    findall(Short, shortened(Left, Right, Chain, Short), [Shortened]),
    findall(Found, phrase(trace_steps(Shortened, 0, Left), Found), [Forward]),
    (   \+ same_length(Forward, Shortened),
        reversed_chain(Shortened, Reversed),
        phrase(trace_steps(Reversed, 1, Right), Backward),
        same_length(Backward, Shortened)
    ->  Steps = Backward
    ;   Steps = Forward
    ).

shortened(Left, Right, Chain, Short) :-
    links(Chain, Left, Links, Last),
    unify_with_occurs_check(Last, Right),
    numbervars(Left-Links, 0, _),
    shortest(Left, Links, Fewest),
    maplist(arg(1), Fewest, Short).

% A link is Step-Term, with the term that the step leads to.
links([], Term, [], Term).
links([Step|Chain], Term, [Step-Next|Links], Last) :-
    apply_step(Step, Term, Next),
    links(Chain, Next, Links, Last).

shortest(Start, Links, Fewest) :-
    length(Links, Before),
    lookahead(Before, Lookahead),
    remove_detours(Links, Lookahead, Start, Fewer),
    length(Fewer, After),
    (   After < Before*0.8 -> shortest(Start, Fewer, Fewest) ; Fewest = Fewer ).

remove_detours([], _, _, []).
remove_detours([Link|Links], Lookahead, Term, Fewer) :-
    longest_shortcut([Link|Links], Lookahead, Term, [Link]-Links, Taken-Rest),
    append(Taken, More, Fewer),
    (   Taken = [_-Next] -> true ; Next = Term ),
    remove_detours(Rest, Lookahead, Next, More).

longest_shortcut([_-Later|Links], Lookahead, Term, Best0, Best) :-
    Lookahead > 0,
    !,
    (   Term == Later
    ->  Best1 = []-Links
    ;   one_step(Term, Later, [], Step)
    ->  Best1 = [Step-Later]-Links
    ;   Best1 = Best0
    ),
    Less is Lookahead-1,
    longest_shortcut(Links, Less, Term, Best1, Best).
longest_shortcut(_, _, _, Best, Best).

trace_steps([], _, _) -->
    [].
trace_steps([step(Rule, Path)|Chain], Side, Term) -->
    { reverse(Path, Downwards) },
    bind_path(Downwards, Side, Term, []),
    encoded_step(Side, step(Rule, Path)),
    { apply_step(step(Rule, Path), Term, Next) },
    trace_steps(Chain, Side, Next).

bind_path([], _, _, _) -->
    [].
bind_path([at(Name, Index)|Downwards], Side, Term, Above) -->
    (   { var(Term) }
    ->  { symbol(Name, Arity), functor(Term, Name, Arity) },
        encoded_step(Side, step(Name, Above))
    ;   []
    ),
    { Number is Index+1, arg(Number, Term, Argument) },
    bind_path(Downwards, Side, Argument, [at(Name, Index)|Above]).
