"""Initialization of the SWI-Prolog that janus is linked against, with setup diagnostics."""

import ctypes
import os
import sys
from contextlib import suppress
from functools import cache
from importlib.machinery import PathFinder
from importlib.util import find_spec
from os.path import dirname
from typing import Any
lazy import subprocess
lazy from pathlib import Path

from ilp_tactics.errors import SetupError

_INSTALL_HINT = (
    "Install SWI-Prolog 9.1.12 or later, put its swipl first on PATH, and run: "
    "pip install --force-reinstall --no-cache-dir janus-swi"
)


class _SymbolInfo(ctypes.Structure):
    _fields_ = [("file", ctypes.c_char_p), *((name, ctypes.c_void_p) for name in "abc")]


def get_interpreter_directory() -> Path:
    return Path(get_interpreter_file(""))


def get_interpreter_file(name: str) -> str:
    """Return the path of a Prolog source: in the package in a wheel, beside it in a checkout."""
    package = dirname(dirname(__file__))
    root = package if os.path.isdir(f"{package}/interpreter") else dirname(package)
    return f"{root}/interpreter/{name}"


@cache
def import_janus() -> Any:
    # With the home of any other SWI-Prolog, initializing would kill the process.
    home = _find_prolog_home(_find_linked_library())
    if home is not None:
        os.environ["SWI_HOME_DIR"] = home
    else:
        _check_startup_in_subprocess()
    return _initialize_prolog()


def _initialize_prolog() -> Any:
    """Start Prolog without the user's init file and packs, and return the janus module.

    janus has fixed command-line options, but `PL_initialise` ignores every call after the first.
    """
    extension = _load_extension()
    extension.PL_initialise(*_build_command_line(dirname(extension._name)))
    import janus_swi

    # A forked child would wait on a garbage collection thread that it does not have.
    janus_swi.cmd("system", "set_prolog_gc_thread", "false")
    return janus_swi


@cache
def _build_command_line(janus_directory: str) -> tuple[int, ctypes.Array[ctypes.c_char_p]]:
    """Return `argc` and `argv`. The cache keeps `argv` alive, as Prolog requires."""
    options = ["swipl", "--no-packs", "--no-signals", "-g", "true"]
    options += ["-p", f"library={janus_directory}", "-f", "none"]
    if cache_directory := _create_cache_directory():
        options[-1] = get_interpreter_file("bytecode_cache.pl")
        options += ["-p", f"bytecode_cache={cache_directory}"]
    return len(options), (ctypes.c_char_p * (len(options) + 1))(*map(os.fsencode, options))


def _create_cache_directory() -> str | None:
    """Return the directory for compiled Prolog, or None if this user cannot have one."""
    base = os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache")
    directory = os.path.join(base, "ilp_tactics")
    with suppress(OSError):
        if os.path.isabs(directory):
            os.makedirs(directory, mode=0o700, exist_ok=True)
            return directory if os.stat(directory).st_uid == os.geteuid() else None
    return None


def _load_extension() -> ctypes.CDLL:
    package = find_spec("janus_swi")
    extension = package and PathFinder.find_spec("_swipl", package.submodule_search_locations)
    if extension is None:
        raise SetupError(f"janus-swi is not installed. {_INSTALL_HINT}")
    try:
        return ctypes.CDLL(extension.origin)
    except OSError as error:
        raise SetupError(
            f"janus-swi cannot load its SWI-Prolog ({error}). {_INSTALL_HINT}"
        ) from None


def _find_linked_library() -> str:
    info = _SymbolInfo()
    ctypes.CDLL(None).dladdr(_load_extension().PL_initialise, ctypes.byref(info))
    return os.path.realpath(os.fsdecode(info.file))


def _find_prolog_home(library: str) -> str | None:
    """SWI-Prolog's own layout keeps the library in HOME/lib/ARCHITECTURE."""
    parents = (os.path.normpath(library + "/.." * depth) for depth in (1, 2, 3))
    return next((path for path in parents if os.path.isfile(f"{path}/boot.prc")), None)


def _check_startup_in_subprocess() -> None:
    script = (
        "import sys; sys.path[:] = sys.argv[1:]; "
        f"from {__name__} import _initialize_prolog; _initialize_prolog()"
    )
    process = subprocess.run(
        [sys.executable, "-c", script, *sys.path], capture_output=True, text=True, check=False
    )
    if process.returncode:
        raise SetupError(
            f"SWI-Prolog does not start ({' '.join(process.stderr.split())[:300]}). "
            f"The swipl on PATH or $SWI_HOME_DIR may be of another version. {_INSTALL_HINT}"
        )
