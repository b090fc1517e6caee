:- module(rewriting,
          [new_system/2, add_rule/5, is_rule/2, rule_guard/4, normal_form/5, normal_form/6]).
:- encoding(utf8).
:- use_module(library(apply), [foldl/5]).
:- use_module(library(lists), [append/3, member/2, nth0/3]).
:- use_module(orderings).

/** <module> Innermost rewriting to normal form, with compiled rules

A rewrite system is a module of generated clauses: one predicate for each symbol, so that Prolog
indexes on the symbol's arguments. The heads match without binding (`?=>`), and the bodies
normalize only the rule's right side, since the values of its variables are already normal.
A chain is a list of step(Rule, Path), one for each rewrite.
*/

%!  new_system(+System:atom, +Symbols:list) is det.
%   Make System a rewrite system with no rules. Symbols has Name/Arity for each non-constant.
new_system(System, Symbols) :-
    % retractall/1 does not match clauses with `=>`.
    findall(Reference,
            ( current_predicate(_, System:Head), nth_clause(System:Head, _, Reference) ),
            References),
    forall(member(Reference, References), erase(Reference)),
    assertz(System:(normal(Term, Normal, _, Chain, Tail) :-
                        var(Term), !, Normal = Term, Chain = Tail)),
    forall(( nth0(Number, Symbols, Name/Arity), Arity > 0 ),
           compile_symbol(System, Number, Name, Arity)),
    assertz(System:(normal(Term, Normal, Path, Chain, Tail) :-
                        constant(Term, Normal, Path, Chain, Tail))),
    add_default_clause(System, _).

compile_symbol(System, Number, Name, Arity) :-
    atom_concat(root_, Number, Predicate),
    assertz(System:root_predicate(Name, Arity, Predicate)),
    length(Arguments, Arity),
    Term =.. [Name|Arguments],
    foldl(argument_code(Name, Path), Arguments, Normals, 0-true-Chain, _-Body-Rest),
    Rebuilt =.. [Name|Normals],
    root_call(System, Rebuilt, [Normal, Path, Rest, Tail], Root),
    assertz(System:(normal(Term, Normal, Path, Chain, Tail) :- !, Body, Root)),
    add_default_clause(System, Term).

argument_code(Name, Path, Argument, Normal, Index-Body-Chain, Next-(Body, Call)-Tail) :-
    Call = normal(Argument, Normal, [at(Name, Index)|Path], Chain, Tail),
    Next is Index+1.

add_default_clause(System, Term) :-
    root_call(System, Term, [Normal, _, Chain, Tail], Head),
    assertz(System:(Head => Normal = Term, Chain = Tail)).

root_call(System, Term, Extra, Call) :-
    (   compound(Term)
    ->  Term =.. [Name|Arguments],
        functor(Term, _, Arity),
        once(System:root_predicate(Name, Arity, Predicate)),
        append(Arguments, Extra, All),
        Call =.. [Predicate|All]
    ;   Call =.. [constant, Term|Extra]
    ).

%!  is_rule(+Left, +Right) is semidet.
%   Left is not a variable and has all the variables of Right.
is_rule(Left, Right) :-
    nonvar(Left),
    term_variables(Left, Variables),
    term_variables(Left-Right, All),
    Variables == All.

%!  rule_guard(+Ordering, +Left, +Right, -Guard) is semidet.
%   Ordered rewriting may replace an instance of Left by Right if Guard holds.
rule_guard(Ordering, Left, Right, Guard) :-
    (   greater(Ordering, Left, Right)
    ->  Guard = true
    ;   is_rule(Left, Right),
        \+ greater(Ordering, Right, Left),
        ordering_guard(Ordering, Left, Right, Guard)
    ).

%!  add_rule(+System, +Rule, +Left-Right, +Guard, -Reference) is det.
%   Rewrite instances of Left for which the module-qualified Guard holds, before any older rule.
%   Erasing Reference removes the rule.
add_rule(System, Rule, Left-Right, Guard, Reference) :-
    root_call(System, Left, [Normal, Path, Chain, Tail], Head),
    right_side_code(System, Right, Built, Path, true-Rest, Body-End),
    Action = (Chain = [step(Rule, Path)|Rest], Body, Normal = Built, End = Tail),
    asserta(System:'?=>'(Head, (Guard, !, Action)), Reference).

right_side_code(System, Term, Normal, Path, Code0, Code) :-
    (   var(Term)
    ->  Normal = Term, Code = Code0
    ;   Term =.. [Name|Arguments],
        foldl(subterm_code(System, Name, Path), Arguments, Normals, 0-Code0, _-(Body-Chain)),
        Rebuilt =.. [Name|Normals],
        root_call(System, Rebuilt, [Normal, Path, Chain, Tail], Root),
        Code = (Body, Root)-Tail
    ).

subterm_code(System, Name, Path, Argument, Normal, Index-Code0, Next-Code) :-
    right_side_code(System, Argument, Normal, [at(Name, Index)|Path], Code0, Code),
    Next is Index+1.

%!  normal_form(+System, +Term, -Normal, -Chain, ?Tail) is det.
%!  normal_form(+System, +Term, -Normal, +Path, -Chain, ?Tail) is det.
%   Term is at Path, or at the root.
normal_form(System, Term, Normal, Chain, Tail) :-
    System:normal(Term, Normal, [], Chain, Tail).

normal_form(System, Term, Normal, Path, Chain, Tail) :-
    System:normal(Term, Normal, Path, Chain, Tail).
