"""The `ilp-tactics` command: dispatch, signal handling and exit statuses."""

# Lazy, so that these imports run inside the handlers for Ctrl-C.
import os
import sys
lazy import atexit
lazy import signal
lazy import warnings
lazy from collections.abc import Sequence
lazy from importlib import import_module
lazy from typing import NoReturn

lazy from ilp_tactics.cli.arguments import build_parser
lazy from ilp_tactics.errors import IlpTacticsError, escape_controls
lazy from ilp_tactics.limits import raise_gc_thresholds

_INTERRUPTED_STATUS = 130
_received_signals: list[int] = []


def run_cli(argv: Sequence[str] | None = None) -> int:
    try:
        status = _dispatch_command(argv)
        sys.stdout.flush()
    except BrokenPipeError:
        return 128 + signal.SIGPIPE
    except (IlpTacticsError, OSError, MemoryError) as error:
        if _received_signals:
            raise
        _print_error(_format_message(str(error) or "out of memory"))
        return 2
    return status


def _dispatch_command(argv: Sequence[str] | None) -> int:
    try:
        arguments = build_parser().parse_args(argv)
    except SystemExit as request:
        return int(request.code or 0)
    return int(import_module(f"ilp_tactics.cli.{arguments.command}").main(arguments))


def main() -> NoReturn:
    try:
        _set_up_process()
        status = run_cli()
        _set_signal_handler(signal.SIG_DFL)
    except BaseException as error:
        # An extension module can turn a KeyboardInterrupt in its import into another exception.
        if not _received_signals and not isinstance(error, KeyboardInterrupt):
            raise
        _set_signal_handler(signal.SIG_DFL)
        _print_error("ilp-tactics: interrupted\n")
        status = _INTERRUPTED_STATUS
    _exit_process(status)


def _set_up_process() -> None:
    _set_signal_handler(_raise_interrupt)
    sys.unraisablehook = _handle_unraisable
    # A closed standard stream gets /dev/null, so that no output file takes its descriptor.
    for name in ("stdin", "stdout", "stderr"):
        if getattr(sys, name) is None:
            setattr(sys, name, open(os.devnull, "w"))  # noqa: SIM115
            os.set_inheritable(getattr(sys, name).fileno(), True)
    sys.stdout.reconfigure(errors="backslashreplace")  # type: ignore[union-attr]
    warnings.formatwarning = lambda message, *_: _format_message(f"warning: {message}")
    raise_gc_thresholds()


def _set_signal_handler(handler: signal._HANDLER) -> None:
    signal.signal(signal.SIGTERM, handler)
    # A shell's background job ignores SIGINT.
    if signal.getsignal(signal.SIGINT) is not signal.SIG_IGN:
        signal.signal(signal.SIGINT, handler)


def _raise_interrupt(number: int, _frame: object) -> NoReturn:
    _received_signals.append(number)
    raise KeyboardInterrupt


def _handle_unraisable(unraisable: sys.UnraisableHookArgs) -> None:
    """Python drops a KeyboardInterrupt in a finalizer or in a callback of the import system."""
    if unraisable.exc_type is KeyboardInterrupt:
        _print_error("ilp-tactics: interrupted\n")
        os._exit(_INTERRUPTED_STATUS)
    sys.__unraisablehook__(unraisable)


def _format_message(message: str) -> str:
    """Prefix every line, so that a line break in a file name cannot forge a line of results."""
    return "".join(f"ilp-tactics: {escape_controls(line)}\n" for line in message.split("\n"))


def _print_error(text: str) -> None:
    try:
        print(text, end="", file=sys.stderr, flush=True)
    except OSError:
        return


def _exit_process(status: int) -> NoReturn:
    try:
        atexit._run_exitfuncs()
        sys.stdout.flush()
    finally:
        # Freeing a large proof term by term takes longer than finding it did.
        os._exit(status)
