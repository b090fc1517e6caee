:- module(positions,
          [ subterm/4, subterm_context/5, narrow/5, replace_occurrences/4, path_position/2,
            only_difference/5 ]).
:- encoding(utf8).
:- set_prolog_flag(optimise, true).
:- use_module(library(lists), [reverse/2]).

/** <module> Positions in terms

A path lists the edges from a subterm up to the root, so that extending it takes constant time.
An edge is at(Name, Index), with a 0-based Index. A position lists the indices from the root down.
*/

%!  subterm(+Term, +Above, -Subterm, -Path) is nondet.
%   The non-variable subterms of Term, which is at the path Above, in preorder.
subterm(Term, Above, Subterm, Path) :-
    nonvar(Term),
    (   Subterm = Term, Path = Above
    ;   compound(Term),
        compound_name_arity(Term, Name, _),
        arg(Number, Term, Argument),
        Index is Number-1,
        subterm(Argument, [at(Name, Index)|Above], Subterm, Path)
    ).

%!  subterm_context(+Term, -Subterm, -Hole, -Context, -Path) is nondet.
%   As subterm/4. Context is Term with the variable Hole at Path.
subterm_context(Term, Subterm, Hole, Context, Path) :-
    nonvar(Term),
    subterm_context(Term, Subterm, Hole, Context, [], Path).

subterm_context(Term, Term, Hole, Hole, Path, Path).
subterm_context(Term, Subterm, Hole, Context, Above, Path) :-
    compound(Term),
    compound_name_arguments(Term, Name, Arguments),
    replaced(Arguments, 0, Index, Argument, Inner, NewArguments),
    nonvar(Argument),
    compound_name_arguments(Context, Name, NewArguments),
    subterm_context(Argument, Subterm, Hole, Inner, [at(Name, Index)|Above], Path).

replaced([Old|Items], Index, Index, Old, New, [New|Items]).
replaced([Item|Items], Index0, Index, Old, New, [Item|NewItems]) :-
    Index1 is Index0+1,
    replaced(Items, Index1, Index, Old, New, NewItems).

%!  narrow(+Path, +Term, ?Source, ?Target, -Result) is semidet.
%   The subterm of Term at Path unifies with Source, and Result has Target at Path.
narrow(Path, Term, Source, Target, Result) :-
    reverse(Path, Edges),
    narrow_below(Edges, Term, Source, Target, Result).

narrow_below([], Term, Source, Target, Target) :-
    unify_with_occurs_check(Term, Source).
narrow_below([at(Name, Index)|Edges], Term, Source, Target, Result) :-
    compound_name_arguments(Term, Name, Arguments),
    replaced(Arguments, 0, Index, Argument, Inner, NewArguments),
    !,
    compound_name_arguments(Result, Name, NewArguments),
    narrow_below(Edges, Argument, Source, Target, Inner).

%!  replace_occurrences(+Term, +Old, +New, -Result) is det.
%   Replace each proper subterm of the compound Term that is identical to Old.
replace_occurrences(Term, Old, New, Result) :-
    compound_name_arguments(Term, Name, Arguments),
    replace_in_list(Arguments, Old, New, NewArguments),
    compound_name_arguments(Result, Name, NewArguments).

replace_in_list([], _, _, []).
replace_in_list([Term|Terms], Old, New, [Result|Results]) :-
    (   Term == Old -> Result = New
    ;   compound(Term) -> replace_occurrences(Term, Old, New, Result)
    ;   Result = Term
    ),
    replace_in_list(Terms, Old, New, Results).

%!  path_position(+Path, -Position) is det.
path_position(Path, Position) :-
    path_position(Path, [], Position).

path_position([], Position, Position).
path_position([at(_, Index)|Path], Below, Position) :-
    path_position(Path, [Index|Below], Position).

%!  only_difference(+Term, +Other, -Edge, -Inner, -OtherInner) is semidet.
%   The terms differ in exactly one argument. A '$VAR'(N) counts as a constant.
only_difference(Term, Other, at(Name, Index), Inner, OtherInner) :-
    Term =.. [Name|Arguments],
    Name \== '$VAR',
    Other =.. [Name|Others],
    only_difference(Arguments, Others, 0, Index, Inner, OtherInner).

only_difference([Argument|Arguments], [Other|Others], Index0, Index, Inner, OtherInner) :-
    (   Argument == Other
    ->  Index1 is Index0+1,
        only_difference(Arguments, Others, Index1, Index, Inner, OtherInner)
    ;   Arguments == Others,
        Index-Inner-OtherInner = Index0-Argument-Other
    ).
