"""The commands and their options. Each command runs the `main` of the module of its name."""

from argparse import ArgumentParser, HelpFormatter
from functools import partial
lazy from typing import Any, NoReturn

from ilp_tactics import __version__
from ilp_tactics.errors import escape_controls

_SHARED_OPTIONS: dict[str, dict[str, Any]] = {
    "--paramodulation": {"action": "store_true", "help": "let the connection prover rewrite goals"},
    "--traces": {"metavar": "DIR", "help": "write one trace a proof there"},
    "--jobs": {"type": int, "metavar": "N", "help": "worker processes (default: all cores)"},
    "--scheduler": {"metavar": "ADDRESS", "help": "run on this Dask cluster"},
    "--json": {"action": "store_true", "help": "print one JSON row an input"},
    "--report": {"metavar": "FILE.html", "help": "write a report there, as one page"},
    "--results": {"metavar": "FILE", "help": "append the rows there, and resume from it"},
}
_BATCH_OPTIONS = ("--jobs", "--scheduler", "--json")


class _Parser(ArgumentParser):
    """Queries the terminal's width only to print, since that imports `shutil` and its codecs."""

    def __init__(self, **options: Any) -> None:
        super().__init__(formatter_class=partial(HelpFormatter, width=80), **options)

    def print_usage(self, file: Any = None) -> None:
        self.formatter_class = HelpFormatter
        super().print_usage(file)

    def print_help(self, file: Any = None) -> None:
        self.formatter_class = HelpFormatter
        super().print_help(file)

    def error(self, message: str) -> NoReturn:
        """A shell glob can pass a file name that `message` quotes as an unknown option."""
        super().error(escape_controls(message))


def build_parser() -> ArgumentParser:
    parser = _Parser(
        prog="ilp-tactics",
        description="Learn prover tactics from proofs, and check what they cover.",
        epilog="Exit status: 0 if every input is proved or valid, 1 if some are not, "
        "2 for bad usage or an unreadable input.",
    )
    parser.add_argument("--version", action="version", version=__version__)
    commands = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")

    def add_command(name: str, summary: str) -> ArgumentParser:
        return commands.add_parser(name, help=summary, description=summary)

    demo = add_command("demo", "learn two tactics from small problems, and run them on large ones")
    _add_options(demo, "--jobs", "--scheduler")

    prove = add_command("prove", "search for proofs")
    _add_inputs(prove, "PROBLEM")
    prove.add_argument(
        "--prover", default="auto", help="auto (default), connection, mcts, equational or eprover"
    )
    prove.add_argument(
        "--tactic",
        action="append",
        metavar="PROGRAM",
        help="try this program on goals, as one step; repeat it for several programs",
    )
    prove.add_argument("--model", metavar="DIR", help="use what `train` has learned")
    prove.add_argument(
        "--advisor",
        metavar="NAME",
        help="the advised equational search: constant:D, or rote or xgboost from --model",
    )
    _add_options(prove, "--paramodulation", "--traces")
    _add_limit_options(prove, "10 seconds")
    _add_options(prove, *_BATCH_OPTIONS, "--results")

    learn = add_command(
        "learn", "learn a program from traces, or from problems by proving them first"
    )
    _add_inputs(learn, "INPUT")
    learn.add_argument("-o", "--output", required=True, metavar="PROGRAM", help="the file to write")
    learn.add_argument("--method", default="auto", help="auto (default), theory, library or paper")
    learn.add_argument("--prover", default="auto", help="as for prove; eprover lets E search")
    _add_options(learn, "--paramodulation")
    learn.add_argument(
        "--hint",
        action="append",
        default=[],
        metavar="FILE",
        help="a program or TPTP lemmas to start from; each is proved before it is used",
    )
    learn.add_argument(
        "--total-time-limit",
        type=float,
        metavar="SECONDS",
        help="stop then, and write the best program so far",
    )
    _add_limit_options(learn, "a step limit, so that each run learns the same program")
    _add_options(learn, *_BATCH_OPTIONS, "--report")

    train = add_command("train", "alternate search and learning, for `prove --model`")
    _add_inputs(train, "PROBLEM")
    train.add_argument("-o", "--output", required=True, metavar="DIR", help="new, or to resume")
    train.add_argument("--prover", default="mcts", help="mcts (default) or equational")
    train.add_argument(
        "--advisor", metavar="NAME", help="xgboost: also train it, for `prove --advisor`"
    )
    train.add_argument("--rounds", type=int, default=3, metavar="N", help="default: 3")
    train.add_argument("--seed", type=int, default=0, metavar="N", help="default: 0")
    _add_options(train, "--paramodulation")
    _add_limit_options(train, "step limits, so that each run learns the same model")
    _add_options(train, *_BATCH_OPTIONS)

    cover = add_command("cover", "run a program alone on each problem")
    cover.add_argument("program", metavar="PROGRAM")
    _add_inputs(cover, "PROBLEM")
    _add_options(cover, "--traces")
    cover.add_argument(
        "--explain", action="store_true", help="print each failed run's steps up to its stuck goal"
    )
    _add_limit_options(
        cover, "10 seconds, and a step limit unless the program is certified to terminate"
    )
    _add_options(cover, *_BATCH_OPTIONS, "--results", "--report")

    check = add_command("check", "verify proofs with the independent checker")
    _add_inputs(check, "TRACE")
    check.add_argument(
        "--problem", metavar="FILE", help="require each clause of a proof to be in this problem"
    )
    _add_options(check, *_BATCH_OPTIONS, "--results")

    compress = add_command("compress", "shorten proofs by calls of a program")
    compress.add_argument("program", metavar="PROGRAM")
    _add_inputs(compress, "TRACE")
    _add_options(compress, *_BATCH_OPTIONS, "--results")

    show = add_command("show", "print or export a proof, a program, a model or a problem")
    show.add_argument("file", metavar="FILE")
    show.add_argument(
        "--format",
        default="text",
        help="text (default); for a program: lemmas or prolog; for a model: lemmas; "
        "for a proof: dot (Graphviz), tptp, tstp or lean",
    )
    show.add_argument("--problem", metavar="FILE", help="export the clauses that follow from it")
    return parser


def _add_inputs(parser: ArgumentParser, name: str) -> None:
    parser.add_argument(
        "inputs", nargs="+", metavar=name, help="files, directories, or - for standard input"
    )


def _add_limit_options(parser: ArgumentParser, default: str) -> None:
    limits = parser.add_argument_group("limits for one problem", f"If neither is given: {default}.")
    limits.add_argument("--time-limit", type=float, metavar="SECONDS")
    limits.add_argument("--step-limit", type=int, metavar="N")


def _add_options(parser: ArgumentParser, *names: str) -> None:
    for name in names:
        parser.add_argument(name, **_SHARED_OPTIONS[name])
