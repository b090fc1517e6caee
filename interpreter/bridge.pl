:- module(bridge, [request/7, send_interrupt/2, table_terms/2, term_table/2, term_table/3,
                    encode_proof/3, decode/2, decode_literal/2]).
:- encoding(utf8).
:- set_prolog_flag(optimise, true).
:- use_module(budget).
:- use_module(counters).

/** <module> Request dispatch and term serialization for calls from Python

Terms cross in both directions as flat tables, because janus converts nested data by recursion in
C. A row is a number for a variable, or a list of a symbol and the rows of its arguments.
*/

%!  request(+Id, +Module, +Name, +Arguments, +Steps, +Seconds, -Reply) is det.
%   Call Module:Name on the decoded Arguments. Unless Steps is `unbudgeted`, Budget and Outcome
%   are appended to them. Reply is [Status, StepsUsed, Data, Counters].
request(Id, Module, Name, Arguments, Steps, Seconds, [Status, Used, Data, Counters]) :-
    (   Steps == unbudgeted
    ->  new_budget(none, none, Budget), Extra = [], Outcome = done
    ;   new_budget(Steps, Seconds, Budget), Extra = [Budget, Outcome]
    ),
    catch(( b_setval(running, Id),
            decode_arguments(Arguments, Extra, Decoded),
            Goal =.. [Name|Decoded],
            (   Module:Goal -> Result = Outcome ; Result = error('a Prolog call failed') ),
            b_setval(running, none)
          ),
          Exception,
          exception_outcome(Exception, Result)),
    steps_used(Budget, Used),
    take_counters(Counters),
    encode_outcome(Result, Status, Data).

%!  send_interrupt(+Thread, +Id) is det.
%   Stop request Id in Thread. The signal does nothing if it arrives after that request has ended.
send_interrupt(Thread, Id) :-
    thread_signal(Thread, interrupt(Id)).

interrupt(Id) :-
    (   nb_current(running, Id) -> throw(interrupted) ; true ).

exception_outcome(out_of_budget(Goal), out_of_budget(Goal)) :- !.
exception_outcome(interrupted, out_of_budget(none)) :- !.
exception_outcome(error(resource_error(_), _), out_of_memory) :- !,
    garbage_collect,
    trim_stacks.
exception_outcome(Exception, error(Message)) :-
    format(atom(Message), '~W', [Exception, [max_depth(8), quoted(true)]]).

decode_arguments([], Extra, Extra).
decode_arguments([Argument|Arguments], Extra, [Decoded|Rest]) :-
    decode(Argument, Decoded),
    decode_arguments(Arguments, Extra, Rest).

%!  decode(+Encoded, -Decoded) is det.
%   Encoded is plain data, or the result of an encoder in engine/encoding.py.
decode(-(terms, Table, Rows), Decoded) :- !,
    table_terms(Table, Terms),
    rows_terms(Rows, Terms, Decoded).
decode(-(clauses, Table, Rows), Clauses) :- !,
    table_terms(Table, Terms),
    decode_clauses(Rows, Terms, Clauses).
decode(goals-Clauses, Goals) :- !,
    decode(Clauses, [Goals]).
decode(-(rules, Numbers, Clauses), Rules) :- !,
    decode(Clauses, Decoded),
    decode_rules(Numbers, Decoded, Rules).
decode(@(Constant), Constant) :- !.
decode(Plain, Plain).

% The clauses share the table's variables, so all but the last are renamed apart.
decode_clauses([], _, []).
decode_clauses([Rows|More], Terms, [Clause|Clauses]) :-
    decode_literals(Rows, Terms, Shared),
    (   More == [] -> Clause = Shared ; copy_term(Shared, Clause) ),
    decode_clauses(More, Terms, Clauses).

decode_literals([], _, []).
decode_literals([Signed|Rows], Terms, [Literal|Literals]) :-
    Row is abs(Signed),
    arg(Row, Terms, Atom),
    (   Signed > 0 -> Plain = pos(Atom) ; Plain = neg(Atom) ),
    decode_literal(Plain, Literal),
    decode_literals(Rows, Terms, Literals).

%!  decode_literal(+Signed, -Literal) is det.
%   Literal is Signed, or the control goal that its atom encodes.
decode_literal(Signed, Literal) :-
    arg(1, Signed, Atom),
    (   control(Atom, Signed, Control) -> Literal = Control ; Literal = Signed ).

control('@!', _, cut).
control('@?given'(Atom), Plain, given(Literal)) :-
    with_sign_of(Plain, Atom, Literal).
control('@?assumed'(Atom), Plain, assumed(Literal)) :-
    with_sign_of(Plain, Atom, Literal).
control('@?remembered'(Atom), Plain, remembered(Literal)) :-
    with_sign_of(Plain, Atom, Literal).

with_sign_of(Plain, Atom, Literal) :-
    functor(Plain, Sign, 1),
    Literal =.. [Sign, Atom].

decode_rules([], [], []).
decode_rules([Number|Numbers], [[Head|Body]|Clauses], [rule(Number, Head, Body)|Rules]) :-
    decode_rules(Numbers, Clauses, Rules).

%!  table_terms(+Table, -Terms) is det.
%   The N-th argument of Terms is the term of row N.
table_terms(Table, Terms) :-
    length(Table, Count),
    compound_name_arity(Terms, terms, Count),
    fill_rows(Table, 1, Terms).

fill_rows([], _, _).
fill_rows([Node|Nodes], Row, Terms) :-
    (   Node = [Symbol|Rows]
    ->  rows_terms(Rows, Terms, Args),
        Term =.. [Symbol|Args],
        arg(Row, Terms, Term)
    ;   true
    ),
    Next is Row + 1,
    fill_rows(Nodes, Next, Terms).

rows_terms([], _, []).
rows_terms([Row|Rows], Terms, [Term|Rest]) :-
    arg(Row, Terms, Term),
    rows_terms(Rows, Terms, Rest).

encode_outcome(proved(Proof), proved, Actions) :- !,
    encode_proof(Proof, 0, Actions).
encode_outcome(error(Message), error, Message) :- !.
encode_outcome(data(Data), done, Data) :- !.
encode_outcome(Outcome, Status, Data) :-
    Outcome =.. [Status|Details],
    (   Details = [Goal], compound(Goal) -> term_table(Goal, Data) ; Data = [] ).

%!  encode_proof(+Proof, +First, -Actions) is det.
%   Number the steps from First, and write each action as plain data.
encode_proof([], _, []).
encode_proof([Entry|Proof], Number, [Encoded|Actions]) :-
    (   Entry = Number-Action
    ->  (   Action = rule(Encoded) -> true ; Action =.. Encoded )
    ;   Encoded = Entry
    ),
    Next is Number + 1,
    encode_proof(Proof, Next, Actions).

%!  term_table(+Term, -Table) is det.
%   Term is the last row. Sharing can make the tree exponential, so it is truncated at Limit rows.
term_table(Term, Table) :-
    '$term_size'(Term, _, Cells),
    Limit is min(1000000, 2000 + 20 * Cells),
    term_table(Term, Limit, Table).

%!  term_table(+Term, +Limit, -Table) is det.
term_table(Term, Limit, Table) :-
    copy_term(Term, Copy),
    numbervars(Copy, 0, _),
    term_rows(Copy, Limit, 0, _, Table, []).

term_rows('$VAR'(Variable), _, Row0, Row, [Variable|Table], Table) :- !,
    Row is Row0 + 1.
term_rows(_, Limit, Row0, Row, [['...']|Table], Table) :-
    Row0 > Limit, !,
    Row is Row0 + 1.
term_rows(Term, Limit, Row0, Row, Table0, Table) :-
    Term =.. [Symbol|Args],
    argument_rows(Args, Limit, Rows, Row0, Row1, Table0, [[Symbol|Rows]|Table]),
    Row is Row1 + 1.

argument_rows([], _, [], Row, Row, Table, Table).
argument_rows([Arg|Args], Limit, [Row1|Rows], Row0, Row, Table0, Table) :-
    term_rows(Arg, Limit, Row0, Row1, Table0, Table1),
    argument_rows(Args, Limit, Rows, Row1, Row, Table1, Table).
