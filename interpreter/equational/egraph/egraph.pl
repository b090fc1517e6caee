:- module(egraph,
          [ new_graph/0, node_fact/4, add_term/2, add_instance/1, same_class/2, next_new_node/1,
            term_node/2, reason/3, reversed_reason/2 ]).
:- encoding(utf8).
:- set_prolog_flag(optimise, true).
:- use_module(library(apply), [maplist/3]).
:- use_module(library(lists), [append/3, member/2]).
:- use_module('../equations').

/** <module> An e-graph with a proof forest (Nieuwenhuis and Oliveras, 2005)

Every term added has a number, and the least number of a class is its representative. A node is a
fact Name(ArgumentClasses..., Class, Number) of the module egraph_nodes, so that e-matching is a
conjunctive query. Each merge is an edge of the proof forest, labelled with its reason.
*/

%!  term_node(?Number, ?Flat) is nondet.
%   The term of Number is Flat with the terms of its numbers.

%!  reason(?Number, ?Parent, ?Reason) is nondet.
%   An edge of the forest. Reason is `congruence` or rule(Rule, SourceTree, TargetTree).
:- dynamic term_node/2, union_parent/2, reason/3, class_use/2, new_node/1,
           egraph_nodes:constant/3.

%!  new_graph is det.
new_graph :-
    forall(member(Table, [ term_node(_, _), union_parent(_, _), reason(_, _, _), class_use(_, _),
                           new_node(_), egraph_nodes:constant(_, _, _) ]),
           retractall(Table)),
    forall(( symbol(Name, Arity), functor(Term, Name, Arity), node_fact(Term, _, _, Fact) ),
           retractall(egraph_nodes:Fact)),
    nb_setval(last_term_number, 0).

%!  node_fact(+Flat, ?Class, ?Number, -Fact) is det.
%   Fact is the node of Flat, a symbol applied to classes.
node_fact(Flat, Class, Number, Fact) :-
    (   Flat =.. [Name, First|Classes]
    ->  append(Classes, [Class, Number], Rest),
        Fact =.. [Name, First|Rest]
    ;   Fact = constant(Flat, Class, Number)
    ).

%!  add_term(+Term, -Number) is det.
add_term(Term, Number) :-
    add_tree(Term, _, Number).

% A tree records which node matched each part of a pattern. Integers are terms already added.
add_tree(Number, leaf(Number), Number) :-
    integer(Number),
    !.
add_tree(Term, tree(Number, Trees), Number) :-
    Term =.. [Name|Arguments],
    add_trees(Arguments, Trees, Numbers, Classes),
    Flat =.. [Name|Classes],
    node_fact(Flat, Class, Number, Fact),
    (   egraph_nodes:Fact
    ->  true
    ;   nb_getval(last_term_number, Last),
        Number is Last+1,
        nb_setval(last_term_number, Number),
        Class = Number,
        Node =.. [Name|Numbers],
        assertz(term_node(Number, Node)),
        add_node(Fact, Number, [Class|Classes])
    ).

add_trees([], [], [], []).
add_trees([Term|Terms], [Tree|Trees], [Number|Numbers], [Class|Classes]) :-
    add_tree(Term, Tree, Number),
    class(Number, Class),
    add_trees(Terms, Trees, Numbers, Classes).

add_node(Fact, Number, Classes) :-
    assertz(egraph_nodes:Fact, Reference),
    assertz(new_node(Fact)),
    forall(member(Class, Classes), assertz(class_use(Class, Number-Reference))).

class(Number, Class) :-
    (   union_parent(Number, Older) -> class(Older, Class) ; Class = Number ).

%!  same_class(+Number, +Other) is semidet.
same_class(Number, Other) :-
    class(Number, Class),
    class(Other, OtherClass),
    Class == OtherClass.

%!  next_new_node(-Fact) is nondet.
%   Take each node that was added or changed since the last call, and is not erased.
next_new_node(Fact) :-
    retract(new_node(Fact)),
    once(egraph_nodes:Fact).

%!  add_instance(+Instance) is det.
%   Instance is instance(Rule, Source, Target), with numbers of terms for its variables.
add_instance(instance(Rule, Source, Target)) :-
    add_tree(Source, SourceTree, From),
    add_tree(Target, TargetTree, To),
    merge(From, To, rule(Rule, SourceTree, TargetTree)).

merge(From, To, Reason) :-
    class(From, FromClass),
    class(To, ToClass),
    (   FromClass == ToClass
    ->  true
    ;   FromClass > ToClass
    ->  add_proof_edge(From, To, Reason),
        union(FromClass, ToClass)
    ;   reversed_reason(Reason, Reversed),
        add_proof_edge(To, From, Reversed),
        union(ToClass, FromClass)
    ).

% Number becomes the root of its tree, and then a child of Parent.
add_proof_edge(Number, Parent, Reason) :-
    (   retract(reason(Number, OldParent, OldReason))
    ->  reversed_reason(OldReason, Reversed),
        add_proof_edge(OldParent, Number, Reversed)
    ;   true
    ),
    assertz(reason(Number, Parent, Reason)).

%!  reversed_reason(+Reason, -Reversed) is det.
reversed_reason(congruence, congruence).
reversed_reason(rule(Rule, Source, Target), rule(Reverse, Target, Source)) :-
    Reverse is -Rule.

union(Newer, Older) :-
    assertz(union_parent(Newer, Older)),
    forall(( retract(class_use(Newer, Number-Reference)), erase_node(Reference) ),
           repair_node(Number)).

erase_node(Reference) :-
    \+ clause_property(Reference, erased),
    erase(Reference).

repair_node(Number) :-
    term_node(Number, Node),
    Node =.. [Name|Numbers],
    maplist(class, Numbers, Classes),
    Flat =.. [Name|Classes],
    node_fact(Flat, Class, Congruent, Fact),
    (   egraph_nodes:Fact
    ->  merge(Number, Congruent, congruence)
    ;   Congruent = Number,
        class(Number, Class),
        add_node(Fact, Number, [Class|Classes])
    ).
