"""Lean identifiers for a problem's sorts, symbols and formulas, and comments for its text."""

import json
import re
from collections import Counter

from ilp_tactics.logic.text import unquote_symbol

KEYWORDS = """
Prop Sort StateRefT Type abbrev add_decl_doc assert_not_exists assert_not_imported at attribute
axiom bif binder_predicate break builtin_cbv_simproc builtin_cbv_simproc_decl builtin_dsimproc
builtin_dsimproc_decl builtin_grind_propagator builtin_initialize builtin_simproc
builtin_simproc_decl by by_elab calc catch cbv_eval cbv_simproc cbv_simproc_decl class coinductive
coinductive_fixpoint continue dbg_trace declare_bitwise_int_theorems declare_bitwise_uint_theorems
declare_int_theorems declare_simp_like_tactic declare_syntax_cat declare_uint_theorems
decreasing_by def deprecated_module deprecated_syntax deriving do docs_to_verso dsimproc
dsimproc_decl elab elab_rules else end eval_prec eval_prio example exists export extends finally
for forall from fun generalizing grind_annotated grind_pattern grind_propagator have haveI hiding
idbg if import in include include_str inductive inductive_fixpoint inferInstanceAs infix infixl
infixr init_grind_norm init_quot initialize instance leading_parser let letI let_delayed let_expr
let_fun let_tmp local logNamedError logNamedErrorAt logNamedWarning logNamedWarningAt macro
macro_rules match match_expr matches max_prec meta mod_cast mut mutual namespace nat_lit no_index
nofun nomatch noncomputable nonrec norm_cast_add_elim notation omit opaque open partial
partial_fixpoint postfix prefix private protected public recommended_spelling
register_error_explanation register_sym_dsimp register_sym_simp register_tactic_tag renaming repeat
return run_cmd run_elab run_meta scoped seal section set_library_suggestions set_option show
show_term show_term_elab simproc simproc_decl sorry structure suffices syntax tactic_alt
tactic_extension tactic_name tactic_tag termination_by then theorem throwNamedError
throwNamedErrorAt trailing_parser try unif_hint universe unless unlock_limits unsafe unseal until
using variable where while with with_weak_namespace without_expected_type
"""
"""The tokens of Lean 4.33 that have the form of an identifier."""

_DECLARED_BY_LEAN = """
below brecOn casesOn congr_simp ctorElim ctorElimType ctorIdx mk noConfusion noConfusionType rec
recOn toCtorIdx
"""
_USED_BY_EXPORT = """
A And Classical Eq False H Hypotheses Iff Logic M Model Nonempty Or Prod Symbols True Unit
congr inferInstance rfl statement
"""
_RESERVED = frozenset(f"{KEYWORDS} {_DECLARED_BY_LEAN} {_USED_BY_EXPORT}".split())
_GENERATED = re.compile(r"[A-Z][a-z]*[0-9]+|hcongr_[0-9]+")


class NameTable:
    """The identifiers of one namespace. `renamed` pairs each changed one with its original."""

    def __init__(self) -> None:
        self._taken: set[str] = set()
        self._counts: Counter[str] = Counter()
        self.renamed: list[tuple[str, str]] = []

    def create_identifier(self, symbol: str) -> str:
        """Return a new identifier of ASCII letters, digits and `_` that resembles `symbol`."""
        text = unquote_symbol(symbol)
        stem = "_".join(re.findall(r"[A-Za-z0-9_]+", text))
        if not stem[:1].isalpha():
            stem = f"c{stem}"
        if stem in _RESERVED or _GENERATED.fullmatch(stem):
            stem += "_"
        identifier = stem
        while identifier in self._taken:
            self._counts[stem] += 1
            identifier = f"{stem}__{self._counts[stem] + 1}"
        self._taken.add(identifier)
        if identifier != text:
            self.renamed.append((identifier, symbol))
        return identifier

    def generate_identifier(self, prefix: str) -> str:
        """Return `prefix`, a capitalized word, with a new number. No symbol gets such a name."""
        identifier = self.get_next_identifier(prefix)
        self._counts[prefix] += 1
        return identifier

    def get_next_identifier(self, prefix: str) -> str:
        return f"{prefix}{self._counts[prefix] + 1}"


def quote_text(text: str) -> str:
    """Return `text` as one line of printable ASCII, which cannot end a `--` comment."""
    return json.dumps(text)
