:- module(standalone, [tactic/1, cover/0, cover/1, define_predicate/2]).
:- encoding(utf8).
:- use_module(library(apply), [maplist/3]).
:- use_module(library(error), [must_be/2]).
:- use_module(library(lists), [member/2, nth0/3]).
:- use_module(library(pairs), [pairs_keys_values/3]).
:- use_module('../bridge', [decode/2]).
:- use_module('../budget', [new_budget/3]).
:- use_module('../connection/calculus', [complement/2, load_matrix/2]).
:- use_module('../strategies/case_splitting', [load_case_clauses/1]).
:- use_module('../strategies/hypotheses', [load_interpreted_atoms/1]).
:- use_module(compiler, [compile_program/3, run_compiled/4]).
:- use_module(meta_interpreter, [execute/3, load_program/1]).
:- use_module(native_terms).

/** <module> Queries against a tactic program, without Python

An exported file has this module, those that it uses, and the following facts. Rules and clauses
are encoded as for bridge:decode/2.

  - rules(Runner, Rules). Runner is `interpreted`, or a variant of compiler.pl.
  - ground_runner(Runner) and general_runner(Runner): the one for goals without and with variables.
  - facts(Roles, Clauses). A role is [Source, Use]: Source is `axiom` or `conjecture`, and Use is
    `case` for a clause that may split or close a branch, else `fact`.
  - decomposed_literals(Literals), if the program has case splits.
  - starts(Conjunctions): the goals of each start clause of the conjecture.
*/

:- dynamic rules/2, ground_runner/1, general_runner/1, facts/2, decomposed_literals/1, starts/1.
:- dynamic is_loaded/1, user:given/1.
:- multifile user:given/1.
:- create_prolog_flag(tactic_step_limit, none, [type(term)]).

%!  tactic(+Goal) is semidet.
%   Find the first answer to Goal, a literal or a conjunction. The program may use each given/1.
%   @throws out_of_budget after as many steps as the flag `tactic_step_limit` says.
tactic(Goal) :-
    term_variables(Goal, Variables),
    copy_term(Variables-Goal, Values-Copy),
    native_literals(',', Copy, Goals),
    findall(Use-Clause, query_clause(Goals, Use, Clause), Clauses),
    load_clauses(Clauses),
    run(Goals, Status),
    require_proved(Status),
    maplist(internal_native, Values, Answers),
    Variables = Answers.

query_clause([Goal|Goals], case, Clause) :-
    ground([Goal|Goals]),
    maplist(complement, [Goal|Goals], Clause).
query_clause(_, case, Clause) :-
    user:given(Disjunction),
    native_literals(;, Disjunction, Clause).
query_clause(_, Use, Clause) :-
    stored_clause(axiom, Use, Clause).

%!  cover is semidet.
%!  cover(-Goals:list) is semidet.
%   Prove the conjecture of the exported problem. Goals are those that were proved.
cover :-
    cover_conjecture(_).

cover(Answer) :-
    cover_conjecture(Goals),
    maplist(literal_native, Goals, Answer).

cover_conjecture(Goals) :-
    (   starts(Encoded) -> true ; throw(error(existence_error(conjecture, '--problem'), _)) ),
    decode(Encoded, Starts),
    findall(Use-Clause, stored_clause(_, Use, Clause), Clauses),
    load_clauses(Clauses),
    first_proved(Starts, failed, Goals).

first_proved([], Status, _) :-
    require_proved(Status).
first_proved([Start|Starts], Status0, Goals) :-
    run(Start, Status),
    (   Status == proved -> Goals = Start
    ;   Status == failed -> first_proved(Starts, Status0, Goals)
    ;   first_proved(Starts, Status, Goals)
    ).

require_proved(proved).
require_proved(out_of_budget) :-
    throw(out_of_budget).

stored_clause(Source, Use, Clause) :-
    facts(Roles, Encoded),
    decode(Encoded, Clauses),
    pairs_keys_values(Pairs, Roles, Clauses),
    member([Source, Use]-Clause, Pairs).

load_clauses(Pairs) :-
    pairs_keys_values(Pairs, Uses, Clauses),
    load_matrix(Clauses, false),
    (   decomposed_literals(Encoded)
    ->  findall(Number, nth0(Number, Uses, case), Numbers),
        load_case_clauses(Numbers),
        decode(Encoded, Literals),
        load_interpreted_atoms(Literals)
    ;   true
    ).

run(Goals, Status) :-
    (   ground(Goals) -> ground_runner(Runner) ; general_runner(Runner) ),
    load_runner(Runner),
    current_prolog_flag(tactic_step_limit, Limit),
    (   Limit == none -> true ; must_be(positive_integer, Limit) ),
    new_budget(Limit, none, Budget),
    (   Runner == interpreted
    ->  catch(execute(Goals, Budget, Outcome), out_of_budget(_), Outcome = out_of_budget)
    ;   run_compiled(Goals, Runner, Budget, Outcome)
    ),
    functor(Outcome, Status, _).

load_runner(Runner) :-
    is_loaded(Runner), !.
load_runner(Runner) :-
    once(rules(Runner, Encoded)),
    decode(Encoded, Rules),
    (   Runner == interpreted -> load_program(Rules) ; compile_program(Rules, Runner, 0) ),
    assertz(is_loaded(Runner)).

%!  define_predicate(+Symbol, +Arity) is det.
%   Make the theory's predicate callable in `user`, unless Prolog depends on its own definition.
define_predicate(Symbol, Arity) :-
    internal_native(Symbol, Name),
    functor(Head, Name, Arity),
    (   is_reserved(Head)
    ->  true
    ;   (   current_predicate(system:Name/Arity) -> redefine_system_predicate(user:Head) ; true ),
        assertz(user:(Head :- standalone:tactic(Head)))
    ).

is_reserved(Head) :-
    functor(Head, Name, Arity),
    (   current_predicate(system:Name/Arity)
    ->  (   Arity == 0
        ;   predicate_property(system:Head, transparent)
        ;   predicate_property(system:Head, dynamic)
        ;   member(Name, [halt, throw])
        )
    ;   current_predicate(user:Name/Arity)
    ),
    !.
