:- module(evaluation, [all_oriented/2, search/4]).
:- encoding(utf8).
:- use_module(library(aggregate), [aggregate_all/3]).
:- use_module(library(apply), [foldl/4, partition/4]).
:- use_module(library(lists), [append/3, member/2]).
:- use_module('../budget').
:- use_module('../terms/critical_pairs').
:- use_module('../terms/orderings').
:- use_module('../terms/positions').
:- use_module('../terms/rewriting').
:- use_module(chains).
:- use_module(congruence_proofs).
:- use_module(equations).

/** <module> Evaluation: normalization by the axioms, oriented as a functional program

Each equation gets the orientation that is closest to a clause of a definition, among those that
decrease in one LPO, whose precedence is inferred. So evaluation terminates.
*/

:- dynamic program_rule/2, unoriented/0.

% Inferring a precedence can take exponential time, and each equation is compared with all rules.
max_inferences(20000).
max_equations(400).

%!  all_oriented(+Budget, -Outcome) is det.
%   Outcome is `yes` if every axiom is a rule of the program, else `no`.
all_oriented(_, Outcome) :-
    cached(program, compile_program),
    (   unoriented -> Outcome = no ; Outcome = yes ).

compile_program :-
    retractall(program_rule(_, _)),
    retractall(unoriented),
    new_system(program_rules),
    remove_from_index(program_index, _),
    axiom_equations(Equations),
    length(Equations, Count),
    (   max_equations(Max), Count > Max
    ->  assertz(unoriented)
    ;   partition(has_one_orientation, Equations, Forced, Free),
        append(Forced, Free, Ordered),
        foldl(orient, Ordered, partial([]), _)
    ).

has_one_orientation(Equation) :-
    aggregate_all(count, candidate_rule(Equation, _), 1).

candidate_rule(Equation, Rule) :-
    orientation(Equation, Rule),
    Rule = rule(_, Source, Target),
    is_rule(Source, Target),
    \+ ( subterm(Target, [], Subterm, _), Subterm == Source ).

orient(Equation, Precedence0, Precedence) :-
    max_inferences(Max),
    call_within_inferences(best_rule(Equation, Rule, Precedence0, Precedence), Max, Result),
    Result \== inference_limit_exceeded,
    !,
    Rule = rule(Number, Source, Target),
    assertz(program_rule(Source, Target)),
    add_source(program_index, Number, Source, Target),
    add_rule(program_rules, Number, Source-Target, budget:spend_current, _).
orient(_, Precedence, Precedence) :-
    assertz(unoriented).

best_rule(Equation, Rule, Precedence0, Precedence) :-
    findall(Penalty-Rule, ( candidate_rule(Equation, Rule), penalty(Rule, Penalty) ), Rules),
    keysort(Rules, Sorted),
    member(_-Rule, Sorted),
    Rule = rule(_, Source, Target),
    lpo_greater(Source, Target, Precedence0, Precedence).

% A clause of a definition overlaps no other, and applies a defined symbol to constructors.
penalty(rule(_, Source, _), penalty(Overlaps, Nested, Undefined, NegatedSize)) :-
    aggregate_all(count, ( subterm(Source, [], Subterm, _),
                           unifiable_source(program_index, Subterm, _) ), Overlaps),
    aggregate_all(count, ( subterm(Source, [], Subterm, [_|_]), defined(Subterm) ), Nested),
    (   defined(Source) -> Undefined = 0 ; Undefined = 1 ),
    term_size(Source, 1, Size),
    NegatedSize is -Size.

defined(Term) :-
    functor(Term, Name, Arity),
    functor(General, Name, Arity),
    \+ \+ unifiable_source(program_index, General, _).

%!  search(+Sides, +Settings, +Budget, -Outcome) is det.
%   Outcome is a proof as in evaluation_proof/4, `exhausted`, or `satisfiable` if the program is
%   convergent and gives the sides of each ground goal different normal forms.
search(Sides, _, Budget, Outcome) :-
    cached(program, compile_program),
    set_current_budget(Budget),
    numbered_goals(Sides, Goals),
    (   member(Index-(Left=Right), Goals),
        normal_form(program_rules, Left, LeftValue, LeftChain, []),
        normal_form(program_rules, Right, RightValue, RightChain, []),
        \+ \+ unify_with_occurs_check(LeftValue, RightValue)
    ->  evaluation_proof(Index, LeftChain, RightChain, Outcome)
    ;   ground(Goals), \+ unoriented, locally_confluent
    ->  Outcome = satisfiable
    ;   Outcome = exhausted
    ).

locally_confluent :-
    forall(( program_rule(Source, Target), critical_pair(program_index, Source, Reduct) ),
           ( normal_form(program_rules, Target, Normal, _, []),
             normal_form(program_rules, Reduct, Other, _, []),
             Normal == Other )).
