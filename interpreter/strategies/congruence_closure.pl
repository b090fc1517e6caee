:- module(congruence_closure, [new_closure/2, add_equation/4, rewrite_term/5]).
:- encoding(utf8).
:- set_prolog_flag(optimise, true).
:- use_module(library(hashtable), [ht_get/3, ht_new/1, ht_put/3, ht_size/2]).
:- use_module(library(lists), [append/3]).
:- use_module('../tactics/subproofs', [store_subproof/2]).

/** <module> Congruence closure with explanations (Nieuwenhuis and Oliveras)

A closure is changed in place, and restored on backtracking. It is a cyclic term, so the flag
occurs_check must be false. Each ground term has a node:

    node(Id, Term, Arguments, Parent, ClassSize, Uses, Edge, Representative)

Parent is that of union-find, and the root of a class holds ClassSize, Uses and Representative.
Edge is `none`, or edge(Node, Equation) in the proof forest. An Equation is equation(Left, Right,
Entry), where Entry is unbound until an equation that follows by congruence is first explained.
*/

%!  new_closure(+Constructors:list, -Closure) is det.
%   The representative of a class is its smallest stated term, of those that have the functor of one
%   of Constructors if there is one.
new_closure(Constructors, closure(Table, Constructors)) :-
    ht_new(Table).

%!  add_equation(+Closure, +Left, +Right, +Entry) is det.
%   Entry is the proof of Left = Right.
add_equation(Closure, Left, Right, Entry) :-
    Closure = closure(Table, Constructors),
    term_node(Table, Left, LeftNode),
    term_node(Table, Right, RightNode),
    offer_representatives([LeftNode, RightNode], Constructors, 0, _),
    merge(Table, LeftNode, RightNode, Entry).

%!  rewrite_term(+Closure, +Scope, +Term, -Result, -Proof:list) is det.
%   Replace the outermost subterms of Term that have a representative. Scope is `term`, or
%   `arguments` to leave the root in place. Proof proves Term = Result.
rewrite_term(closure(Table, _), Scope, Term, Result, Proof) :-
    (   ht_size(Table, 0)
    ->  Result = Term, Proof = [_-reflexivity]
    ;   term_node(Table, Term, Node),
        (   Scope == term
        ->  rewrite_node(Node, Result, _, Proof, [])
        ;   rewrite_arguments(Node, Result, _, Proof, [])
        )
    ).

rewrite_node(Node, Result, IsChanged, Proof, Tail) :-
    class_root(Node, node(_, _, _, _, _, _, _, Representative)),
    (   Representative = _-Other
    ->  Other = node(_, Result, _, _, _, _, _, _),
        ( is_same_node(Node, Other) -> true ; IsChanged = true ),
        explain(Node, Other, Proof, Tail)
    ;   rewrite_arguments(Node, Result, IsChanged, Proof, Tail)
    ).

rewrite_arguments(node(_, Term, Arguments, _, _, _, _, _), Result, IsChanged, Proof, Tail) :-
    rewrite_nodes(Arguments, Results, HasChange, Inner, End),
    (   HasChange == true
    ->  system:functor(Term, Symbol, Arity),
        system:(Result =.. [Symbol|Results]),
        IsChanged = true, Proof = [_-congruence(Symbol, Arity)|Inner], End = Tail
    ;   Result = Term, Proof = [_-reflexivity|Tail]
    ).

rewrite_nodes([], [], _, Proof, Proof).
rewrite_nodes([Node|Nodes], [Result|Results], IsChanged, Proof, Tail) :-
    rewrite_node(Node, Result, IsChanged, Proof, Rest),
    rewrite_nodes(Nodes, Results, IsChanged, Rest, Tail).

term_node(Table, Term, Node) :-
    system:(Term =.. [Symbol|Terms]),
    term_nodes(Terms, Table, Arguments, Ids),
    (   ht_get(Table, term(Symbol, Ids), Known)
    ->  Node = Known
    ;   ht_size(Table, Id),
        Node = node(Id, Term, Arguments, none, 1, [], none, none),
        ht_put(Table, term(Symbol, Ids), Node),
        add_uses(Arguments, Node),
        update_signatures([Node], Table)
    ).

term_nodes([], _, [], []).
term_nodes([Term|Terms], Table, [Node|Nodes], [Id|Ids]) :-
    term_node(Table, Term, Node),
    Node = node(Id, _, _, _, _, _, _, _),
    term_nodes(Terms, Table, Nodes, Ids).

add_uses([], _).
add_uses([Argument|Arguments], Node) :-
    class_root(Argument, Root),
    Root = node(_, _, _, _, _, Uses, _, _),
    system:setarg(6, Root, [Node|Uses]),
    add_uses(Arguments, Node).

offer_representatives([], _, Size, Size).
offer_representatives([Node|Nodes], Constructors, Size0, Size) :-
    Node = node(Id, Term, Arguments, _, _, _, _, _),
    offer_representatives(Arguments, Constructors, 1, Own),
    (   \+ \+ system:memberchk(Term, Constructors) -> Rank = 0 ; Rank = 1 ),
    class_root(Node, Root),
    offer_representative(key(Rank, Own, Id)-Node, Root),
    Size1 is Size0 + Own,
    offer_representatives(Nodes, Constructors, Size1, Size).

offer_representative(Offer, Root) :-
    Root = node(_, _, _, _, _, _, _, Current),
    (   Offer = Key-_, \+ ( Current = CurrentKey-_, system:(CurrentKey @=< Key) )
    ->  system:setarg(8, Root, Offer)
    ;   true
    ).

class_root(Node, Root) :-
    Node = node(_, _, _, Parent, _, _, _, _),
    (   Parent == none -> Root = Node ; class_root(Parent, Root) ).

is_same_node(node(Id, _, _, _, _, _, _, _), node(Id, _, _, _, _, _, _, _)).

update_signatures([], _).
update_signatures([Node|Nodes], Table) :-
    Node = node(_, Term, Arguments, _, _, _, _, _),
    system:functor(Term, Symbol, _),
    root_ids(Arguments, Ids),
    (   ht_get(Table, signature(Symbol, Ids), Congruent)
    ->  merge(Table, Node, Congruent, _)
    ;   ht_put(Table, signature(Symbol, Ids), Node)
    ),
    update_signatures(Nodes, Table).

root_ids([], []).
root_ids([Node|Nodes], [Id|Ids]) :-
    class_root(Node, node(Id, _, _, _, _, _, _, _)),
    root_ids(Nodes, Ids).

merge(Table, Left, Right, Entry) :-
    class_root(Left, LeftRoot),
    class_root(Right, RightRoot),
    LeftRoot = node(LeftId, _, _, _, LeftSize, _, _, _),
    RightRoot = node(RightId, _, _, _, RightSize, _, _, _),
    Equation = equation(Left, Right, Entry),
    (   LeftId == RightId -> true
    ;   LeftSize =< RightSize
    ->  set_edge(Left, edge(Right, Equation)), unite(Table, LeftRoot, RightRoot)
    ;   set_edge(Right, edge(Left, Equation)), unite(Table, RightRoot, LeftRoot)
    ).

unite(Table, Smaller, Larger) :-
    Smaller = node(_, _, _, _, SmallerSize, SmallerUses, _, Representative),
    Larger = node(_, _, _, _, LargerSize, LargerUses, _, _),
    Size is SmallerSize + LargerSize,
    append(SmallerUses, LargerUses, Uses),
    system:setarg(4, Smaller, Larger),
    system:setarg(5, Larger, Size),
    system:setarg(6, Larger, Uses),
    offer_representative(Representative, Larger),
    update_signatures(SmallerUses, Table).

% The path from Node to the root of its proof tree is reversed.
set_edge(Node, Edge) :-
    Node = node(_, _, _, _, _, _, OldEdge, _),
    (   OldEdge = edge(Next, Equation) -> set_edge(Next, edge(Node, Equation)) ; true ),
    system:setarg(7, Node, Edge).

explain(From, To, Proof, Tail) :-
    path_from_root(From, [], FromPath),
    path_from_root(To, [], ToPath),
    remove_common_prefix(FromPath, ToPath, Upward, Downward),
    downward_steps(Downward, Later),
    upward_steps(Upward, Later, Steps),
    explain_steps(Steps, Proof, Tail).

% Path lists the nodes below the root, down to Node.
path_from_root(Node, Below, Path) :-
    Node = node(_, _, _, _, _, _, Edge, _),
    (   Edge = edge(Next, _) -> path_from_root(Next, [Node|Below], Path) ; Path = Below ).

remove_common_prefix(First0, Second0, First, Second) :-
    (   First0 = [Node|First1], Second0 = [Other|Second1], is_same_node(Node, Other)
    ->  remove_common_prefix(First1, Second1, First, Second)
    ;   First = First0, Second = Second0
    ).

% A step is Source-Equation: it leads from Source to the other side of Equation.
downward_steps([], []).
downward_steps([node(_, _, _, _, _, _, edge(Above, Equation), _)|Nodes], [Above-Equation|Steps]) :-
    downward_steps(Nodes, Steps).

upward_steps([], Steps, Steps).
upward_steps([Node|Nodes], Later, Steps) :-
    Node = node(_, _, _, _, _, _, edge(_, Equation), _),
    upward_steps(Nodes, [Node-Equation|Later], Steps).

explain_steps([], [_-reflexivity|Tail], Tail).
explain_steps([Source-equation(Left, Right, Entry)|Steps], Proof, Tail) :-
    (   var(Entry) -> explain_congruence(Left, Right, Entry) ; true ),
    Entry = _-Action,
    (   is_same_node(Source, Left) -> Own = [_-Action|Rest] ; Own = [_-symmetry, _-Action|Rest] ),
    (   Steps == []
    ->  Proof = Own, Rest = Tail
    ;   Proof = [_-transitivity|Own], explain_steps(Steps, Rest, Tail)
    ).

explain_congruence(node(_, Term, Lefts, _, _, _, _, _), node(_, _, Rights, _, _, _, _, _), Entry) :-
    system:functor(Term, Symbol, Arity),
    explain_arguments(Lefts, Rights, Proof),
    store_subproof([_-congruence(Symbol, Arity)|Proof], Entry).

explain_arguments([], [], []).
explain_arguments([Left|Lefts], [Right|Rights], Proof) :-
    explain(Left, Right, Proof, Rest),
    explain_arguments(Lefts, Rights, Rest).

% library(hashtable) autoloads predicates on first use, which must not count as steps of a run.
:- new_closure([], Closure),
   add_equation(Closure, f(a, b, c, d), g(a), _-reflexivity),
   rewrite_term(Closure, term, f(a, b, c, d), _, _).
