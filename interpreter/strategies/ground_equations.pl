:- module(ground_equations, [update_closure/2, evaluate_modulo/4]).
:- encoding(utf8).
:- use_module(library(apply), [maplist/2]).
:- use_module(library(lists), [append/3]).
:- use_module('../tactics/subproofs', [store_subproof/2]).
:- use_module(congruence_closure).
:- use_module(hypotheses, [fact/2]).

/** <module> Evaluation modulo the ground equations of a branch

call(Evaluate, Term, Value, Proof, Tail) runs the program's clauses for Term = Value. They take
turns with rewriting by the congruence closure of the equations, until neither changes the term.
*/

%!  update_closure(:Evaluate, +Constructors:list) is det.
%   Add the equations of the branch that the closure lacks: the problem's at the start of a run, and
%   later the newest assumption. Each side is equated with its value too.
update_closure(Evaluate, Constructors) :-
    system:b_getval(assumptions, Assumptions),
    (   Assumptions = [Depth-Literal|_]
    ->  (   Literal = pos(Left = Right)
        ->  add_equations([equation(Left, Right, assumption(Depth, pos))], Evaluate)
        ;   true
        )
    ;   new_closure(Constructors, Closure),
        system:b_setval(closure, Closure),
        branch_equations(Equations),
        add_equations(Equations, Evaluate)
    ).

branch_equations(Equations) :-
    system:findall(equation(L, R, Action), hypotheses:fact(pos(L = R), Action), Equations).

add_equations(Equations, Evaluate) :-
    maplist(add_stated_equation, Equations),
    (   Evaluate == none
    ->  true
    ;   branch_equations(All),
        maplist(add_values(Evaluate), All)
    ).

add_stated_equation(equation(Left, Right, Action)) :-
    with_closure(Closure, add_equation(Closure, Left, Right, _-Action)).

add_values(Evaluate, equation(Left, Right, _)) :-
    add_value(Evaluate, Left),
    add_value(Evaluate, Right).

add_value(Evaluate, Term) :-
    with_closure(Closure, rewrite_term(Closure, arguments, Term, Rewritten, First)),
    (   evaluate_once(Evaluate, Rewritten, Value, Second)
    ->  join_proofs(Term, Rewritten, First, Second, Proof),
        store_subproof(Proof, Entry),
        with_closure(Same, add_equation(Same, Term, Value, Entry))
    ;   true
    ).

%!  evaluate_modulo(:Evaluate, +Term, ?Value, -Proof) is semidet.
%   Proof is a difference list that proves Term = Value. Term is ground.
evaluate_modulo(Evaluate, Term, Value, Proof-Tail) :-
    (   evaluate_once(Evaluate, Term, Evaluated, First) -> true ; Evaluated = Term ),
    rewrite_to_fixpoint(Evaluate, Evaluated, Result, Second),
    join_proofs(Term, Evaluated, First, Second, Entries),
    Value = Result,
    append(Entries, Tail, Proof).

rewrite_to_fixpoint(Evaluate, Term, Result, Proof) :-
    with_closure(Closure, rewrite_term(Closure, term, Term, Rewritten, First)),
    (   Rewritten \== Term,
        evaluate_once(Evaluate, Rewritten, Value, Second),
        Value \== Term
    ->  rewrite_to_fixpoint(Evaluate, Value, Result, Third),
        append(Second, Third, Later),
        join_proofs(Term, Rewritten, First, [_-transitivity|Later], Proof)
    ;   Result = Rewritten,
        Proof = First
    ).

% Fails unless Value is ground and differs from Term.
evaluate_once(Evaluate, Term, Value, Proof) :-
    Evaluate \== none,
    system:b_getval(is_tabling, IsTabling),
    system:b_setval(is_tabling, false),
    call(Evaluate, Term, Value, Proof, []), !,
    system:b_setval(is_tabling, IsTabling),
    Value \== Term,
    system:ground(Value).

% First proves Start = Middle, and Second continues from Middle.
join_proofs(Start, Middle, First, Second, Proof) :-
    (   Start == Middle -> Proof = Second
    ;   Second = [_-reflexivity] -> Proof = First
    ;   Proof = [_-transitivity|Both], append(First, Second, Both)
    ).

% Closure is bound only while the occurs check is off, because the check would traverse it.
with_closure(Closure, Goal) :-
    system:current_prolog_flag(occurs_check, OccursCheck),
    system:set_prolog_flag(occurs_check, false),
    system:b_getval(closure, Closure),
    call(Goal), !,
    system:set_prolog_flag(occurs_check, OccursCheck).
