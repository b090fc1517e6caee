"""The names that Prolog systems define: declarations, and predicates that a tactic cannot call."""

from ilp_tactics.logic.terms import Functor

_DECLARATIONS = """
    autoload discontiguous dynamic encoding ensure_loaded expects_dialect export initialization
    license meta_predicate mode module module_transparent multifile noprofile op public reexport
    require set_module set_prolog_flag style_check table thread_local use_module volatile
    create_prolog_flag predicate_options det
"""
_PREDICATES = """
    abolish/1,2 abort/0 aggregate_all/3 append/2,3 arg/3 assert/1,2 asserta/1,2 assertion/1
    assertz/1,2 atom_chars/2 atom_codes/2 atom_concat/3 atom_length/2 atom_number/2 atom_string/2
    atom_to_term/3 atomic_list_concat/2,3 b_getval/2 b_setval/2 bagof/3 between/3
    call/1,2,3,4,5,6,7,8 call_cleanup/2 catch/3 char_code/2 char_type/2 clause/2,3 close/1,2
    compare/3 consult/1 copy_term/2 current_op/3 current_predicate/1 delete/3 dif/2 exclude/3
    findall/3,4 flatten/2 foldl/4,5,6 format/1,2,3 freeze/2 functor/3 get/1 get_char/1,2 halt/0,1
    include/3 keysort/2 last/2 length/2 listing/1 maplist/2,3,4,5 max_list/2 member/2 memberchk/2
    min_list/2 msort/2 must_be/2 name/2 nb_getval/2 nb_setval/2 nl/0,1 nth0/3 nth1/3
    number_chars/2 number_codes/2 numbervars/3 numlist/3 op/3 open/3,4 permutation/2 phrase/2,3
    plus/3 predsort/3 print/1,2 print_message/2 put/1 put_char/1,2 random/1 random_between/3
    read/1,2 read_term/2,3 repeat/0 retract/1 retractall/1 reverse/2 see/1 seen/0 select/3
    setarg/3 setof/3 setup_call_cleanup/3 shell/1,2 sort/2,4 statistics/2 string/1 string_chars/2
    string_codes/2 string_concat/3 sub_atom/5 subtract/3 succ/2 sum_list/2 tab/1,2 tell/1
    term_to_atom/2 term_variables/2 throw/1 time/1 told/0 when/2 write/1,2 write_canonical/1
    write_term/2,3 writeln/1,2 writeq/1,2
"""

DECLARATIONS = frozenset(_DECLARATIONS.split())
"""The directives that a program file may have. None is run."""

UNSUPPORTED_PREDICATES: frozenset[Functor] = frozenset(
    (name, int(arity))
    for name, _, arities in (entry.partition("/") for entry in _PREDICATES.split())
    for arity in arities.split(",")
)
