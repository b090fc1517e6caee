"""`ilp-tactics show`"""

import sys
from argparse import Namespace

from ilp_tactics.cli.console import print_lines
from ilp_tactics.errors import InvalidProofError
from ilp_tactics.runs.show import show


def main(arguments: Namespace) -> int:
    try:
        sys.stdout.write(show(arguments.file, arguments.format, problem=arguments.problem))
    except InvalidProofError as error:
        print_lines(f"ilp-tactics: {error}", file=sys.stderr)
        return 1
    return 0
