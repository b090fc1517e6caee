"""Modules of the interpreter as the text of one Prolog file, and encoded data as Prolog text."""

import posixpath
import re
from collections.abc import Iterable
from typing import Any

from ilp_tactics.engine.startup import get_interpreter_directory

_MODULE_HEADER = re.compile(r"\A:- module\(")
_LOCAL_IMPORT = re.compile(r"^:- use_module\((?!library\()'?([\w./]+)'?", re.MULTILINE)
_NEEDS_ESCAPE = re.compile(r"[^ -&(-\[\]-~]")

# A file has at most one module/2 directive, so these predicates stand in for it and use_module.
_PRELUDE = """\
:- '$set_source_module'(bundle).
:- set_module(base(system)).
:- use_module(library(lists), [member/2]).

begin_module(Module, Exports) :-
    '$set_source_module'(Module),
    set_module(Module:base(system)),
    set_prolog_flag(optimise, false),
    forall(member(Export, Exports), export(Module:Export)).

use_bundled(Module) :-
    module_property(Module, exports(Exports)),
    use_bundled(Module, Exports).

use_bundled(Module, Imports) :-
    prolog_load_context(module, Target),
    forall(member(Import, Imports), Target:import(Module:Import)).
"""


def bundle_modules(modules: Iterable[str]) -> str:
    """Return the source of `modules`, each after the modules that it imports."""
    sources: dict[str, str] = {}

    def add_module(module: str) -> None:
        if module in sources:
            return
        text = (get_interpreter_directory() / f"{module}.pl").read_text(encoding="utf-8")
        for path in _LOCAL_IMPORT.findall(text):
            add_module(posixpath.normpath(posixpath.join(posixpath.dirname(module), path)))
        text = _LOCAL_IMPORT.sub(lambda m: f":- bundle:use_bundled({m[1].split('/')[-1]}", text)
        sources[module] = _MODULE_HEADER.sub(":- bundle:begin_module(", text)

    for module in modules:
        add_module(module)
    return "\n".join([_PRELUDE, *sources.values()])


def format_data(data: Any) -> str:
    """Return the term that janus makes of `data`: strings, integers, lists and tuples."""
    if isinstance(data, str):
        return f"""'{_NEEDS_ESCAPE.sub(lambda m: f"\\x{ord(m[0]):x}\\", data)}'"""
    if isinstance(data, int):
        return str(data)
    items = ",".join(map(format_data, data))
    return f"[{items}]" if isinstance(data, list) else f"-({items})"
