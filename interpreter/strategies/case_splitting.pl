:- module(case_splitting, [load_case_clauses/1, solve_by_cases/5]).
:- encoding(utf8).
:- set_prolog_flag(optimise, true).
:- use_module(library(apply), [foldl/4, maplist/2]).
:- use_module(library(lists), [member/2]).
:- use_module(library(solution_sequences), [limit/2]).
:- use_module('../connection/calculus', [complement/2, start/2]).
:- use_module('../tactics/subproofs', [store_subproof/2]).
:- use_module(hypotheses).

/** <module> Case splits: a ground tableau with backjumping, whose branches the program closes

The negated goal is assumed. A branch closes when the program proves the complement of one of its
literals. Otherwise it is split, on a ground instance of a case clause or else on the stuck atom.
A choice of split is never undone, so the first open branch that cannot be split ends the search.

A refutation is a list of proof entries. It begins with start(Clause), or with `contradiction`,
which opens a literal and its complement. discharge(Depth, Sign, Symbol, Arity) and a refutation
prove the complement of the assumption at Depth.
*/

:- dynamic unit_goal/2, case_clause/2, subproof_mask/2.

max_instance_terms(32).

%!  load_case_clauses(+Numbers:list) is det.
%   Use these clauses of the matrix: the units to close branches, and the others to split them.
load_case_clauses(Numbers) :-
    retractall(unit_goal(_, _)),
    retractall(case_clause(_, _)),
    retractall(subproof_mask(_, _)),
    forall(( member(Number, Numbers), start(Number, Goals) ),
           (   Goals = [Goal], ground(Goal)
           ->  assertz(unit_goal(Number, Goal))
           ;   assertz(case_clause(Number, Goals))
           )).

%!  solve_by_cases(+Goal, :Call, ?CallProof, :Program, -Proof) is nondet.
%   Call runs the clauses of Goal and binds the difference list CallProof. Program is
%   program(Solve, Prepare): call(Solve, Literal, Entries) runs the program on a literal, and
%   Prepare is called after each assumption. A goal with variables, or in a branch, is not split.
solve_by_cases(Goal, Call, CallProof, Program, Proof) :-
    (   system:b_getval(assumptions, []),
        system:ground(Goal)
    ->  CallProof = Entries-[],
        system:findall(Entry,
                       case_splitting:goal_entry(Goal, run(Call, Entries, Program), Entry),
                       [Found]),
        Proof = [Found|Tail]-Tail
    ;   Proof = CallProof,
        call(Call)
    ).

goal_entry(Goal, Run, Entry) :-
    system:b_setval(is_tabling, false),
    refute_case(Goal, Run, Depth, Refutation),
    discharge(Goal, Depth, Refutation, Entry).

% Refutation refutes the branch with the complement of Goal assumed at Depth.
refute_case(Goal, Run, Depth, Refutation) :-
    Run = run(_, _, program(_, Prepare)),
    complement(Goal, Literal),
    assume(Literal, Depth),
    call(Prepare),
    clear_stuck_atom,
    (   close_branch(Run, Refutation)
    ->  true
    ;   select_split(Run, First, Goals)
    ->  prove_cases(Goals, Run, Entries, Backjump),
        (   var(Backjump) -> Refutation = [_-First|Entries] ; Refutation = Backjump )
    ).

close_branch(run(Call, Entries, _), [_-contradiction, _-assumption(0, Sign)|Entries]) :-
    call(Call),
    system:b_getval(assumptions, Assumptions),
    system:memberchk(0-Literal, Assumptions),
    system:functor(Literal, Sign, 1).
close_branch(run(_, _, program(Solve, _)), [_-contradiction, _-assumption(Depth, Sign)|Entries]) :-
    system:b_getval(assumptions, Assumptions),
    member(Depth-Literal, Assumptions),
    Depth > 0,
    complement(Literal, Goal),
    call(Solve, Goal, Entries),
    system:functor(Literal, Sign, 1).
close_branch(run(_, _, program(Solve, _)), [_-start(Number)|Entries]) :-
    system:b_getval(assumptions, Assumptions),
    unit_goal(Number, Goal),
    complement(Goal, Literal),
    \+ system:memberchk(0-Literal, Assumptions),
    call(Solve, Goal, Entries).

% Backjump is bound to a refutation of one case that does not use the case's assumption.
prove_cases([], _, [], _).
prove_cases([Goal|Goals], Run, [Entry|Entries], Backjump) :-
    (   fact(Goal, Action)
    ->  Entry = _-Action,
        prove_cases(Goals, Run, Entries, Backjump)
    ;   system:findall(D-R, case_splitting:refute_case(Goal, Run, D, R), [Depth-Refutation]),
        foldl(add_entry_mask, Refutation, 0, Mask),
        (   Mask >> Depth =:= 0
        ->  Backjump = Refutation
        ;   discharge(Goal, Depth, Refutation, Entry),
            prove_cases(Goals, Run, Entries, Backjump)
        )
    ).

discharge(Goal, Depth, Refutation, Entry) :-
    system:(Goal =.. [Sign, Atom]),
    system:functor(Atom, Symbol, Arity),
    store_subproof([_-discharge(Depth, Sign, Symbol, Arity)|Refutation], Entry).

% Bit D of a mask is set if the proof uses the assumption at depth D.
add_entry_mask(Entry, Mask0, Mask) :-
    (   Entry = _-assumption(Depth, _) -> Mask is Mask0 \/ (1 << Depth)
    ;   Entry = _-subproof(Id) -> stored_mask(Id, Own), Mask is Mask0 \/ Own
    ;   Mask = Mask0
    ).

stored_mask(Id, Mask) :-
    (   subproof_mask(Id, Mask)
    ->  true
    ;   subproofs:subproof(Id, Proof),
        foldl(add_entry_mask, Proof, 0, Used),
        (   Proof = [_-discharge(Depth, _, _, _)|_]
        ->  Mask is Used /\ \(1 << Depth)
        ;   Mask = Used
        ),
        system:assertz(case_splitting:subproof_mask(Id, Mask))
    ).

% An instance that only assumptions suggest is seldom relevant, so the stuck atom precedes it.
select_split(run(_, _, program(Solve, _)), First, Goals) :-
    (   stuck_atom(Atom) -> Stuck = [Atom] ; Stuck = [] ),
    system:findall(Key-(N-Gs), case_splitting:matched_clause(Stuck, Key, N, Gs), Keyed),
    system:keysort(Keyed, Matches),
    (   open_instance(Matches, stated, Stuck, Solve, First, Goals)
    ;   Stuck = [Atom], First = contradiction, Goals = [neg(Atom), pos(Atom)]
    ;   open_instance(Matches, assumed, Stuck, Solve, First, Goals)
    ).

open_instance(Matches, Source, Stuck, Solve, start(Number), Goals) :-
    clause_instance(Matches, Source, Stuck, Number-Goals),
    \+ ( member(Goal, Goals), complement(Goal, Literal), is_known(Literal, Solve) ).

is_known(Literal, Solve) :-
    (   fact(Literal, _) -> true ; call(Solve, Literal, _) ).

% First the instances that facts and the stuck atom determine, those with few cases before others.
% Then those of domain axioms, such as X = a | X = b, on the smallest terms of the branch.
clause_instance(Matches, Source, _, Instance) :-
    member(key(Source, 0, _)-Instance, Matches).
clause_instance(Matches, Source, Stuck, Instance) :-
    \+ \+ ( member(key(Source, Count, _)-_, Matches), Count > 0 ),
    branch_terms(Stuck, Terms),
    member(key(Source, Count, _)-Instance, Matches),
    Count > 0,
    system:term_variables(Instance, Variables),
    maplist(term_among(Terms), Variables).

matched_clause(Stuck, key(Source, VariableCount, CaseCount), Number, Goals) :-
    case_clause(Number, Goals),
    match_goals(Goals, Stuck, Actions, 0, CaseCount),
    (   Actions \== [], \+ system:memberchk(extension(_, _), Actions)
    ->  Source = assumed
    ;   Source = stated
    ),
    system:term_variables(Goals, Variables),
    \+ ( member(Variable, Variables), \+ is_equated(Variable, Goals) ),
    system:length(Variables, VariableCount).

is_equated(Variable, Goals) :-
    member(neg(Left = Right), Goals),
    (   Variable == Left ; Variable == Right ), !.

% Actions are those of the facts that bind a variable.
match_goals([], _, [], Count, Count).
match_goals([Goal|Goals], Stuck, Actions, Count0, Count) :-
    (   system:ground(Goal)
    ->  complement(Goal, Literal),
        \+ symmetric_fact(Literal, _),
        ( symmetric_fact(Goal, _) -> Count1 = Count0 ; Count1 is Count0 + 1 ),
        Actions = Later
    ;   symmetric_fact(Goal, Action), Count1 = Count0, Actions = [Action|Later]
    ;   ( Stuck = [Atom], system:arg(1, Goal, Atom) ; true ), Count1 is Count0 + 1, Actions = Later
    ),
    match_goals(Goals, Stuck, Later, Count1, Count).

symmetric_fact(Literal, Action) :-
    fact(Literal, Action).
symmetric_fact(pos(Left = Right), Action) :-
    fact(pos(Right = Left), Action).
symmetric_fact(neg(Left = Right), Action) :-
    fact(neg(Right = Left), Action).

term_among(Terms, Term) :-
    member(Term, Terms).

branch_terms(Stuck, Terms) :-
    system:b_getval(assumptions, Assumptions),
    system:memberchk(0-Literal, Assumptions),
    system:findall(Goal, case_splitting:unit_goal(_, Goal), Goals),
    foldl(literal_terms, [Literal|Goals], Sized, StuckTerms),
    foldl(atom_terms, Stuck, StuckTerms, []),
    system:sort(Sized, Distinct),
    max_instance_terms(Limit),
    system:findall(Term, case_splitting:limit(Limit, lists:member(_-Term, Distinct)), Terms).

literal_terms(Literal, Terms, Tail) :-
    system:arg(1, Literal, Atom),
    atom_terms(Atom, Terms, Tail).

atom_terms(Atom, Terms, Tail) :-
    system:(Atom =.. [_|Arguments]),
    sized_subterms(Arguments, 0, _, Terms, Tail).

sized_subterms([], Size, Size, Tail, Tail).
sized_subterms([Term|Terms], Size0, Size, [Own-Term|Subterms], Tail) :-
    system:(Term =.. [_|Arguments]),
    sized_subterms(Arguments, 1, Own, Subterms, Rest),
    Size1 is Size0 + Own,
    sized_subterms(Terms, Size1, Size, Rest, Tail).
