"""`perceptron-engine`: answer keys without a window."""

import argparse
import errno
import io
import json
import os
import re
import sys
from collections.abc import Iterable, Sequence

from perceptron_engine import __version__
from perceptron_engine.base.numerals import exact_text
from perceptron_engine.base.reasons import Refusal

from . import analyse, bayes, compare, exercises, mark, moons, train

_OPTION_NAMES = {"listed": "order"}


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        "perceptron-engine", description="Exact perceptron runs, for answer keys."
    )
    parser.add_argument("--version", action="version", version=f"%(prog)s {__version__}")
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    for module in (train, compare, analyse, exercises, mark, moons, bayes):
        name = module.__name__.rpartition(".")[2]
        command = commands.add_parser(name, help=module.__doc__, description=module.__doc__)
        module.add_options(command)
        command.add_argument("--json", action="store_true", help="print JSON, with exact numbers as strings")
        command.set_defaults(answer=module.answer)
    return parser


def _joined(arguments: Sequence[str]) -> list[str]:
    """argparse takes the "-1,2" of "--w0 -1,2" for an option, unless the two are joined."""
    joined: list[str] = []
    for argument in arguments:
        if joined and re.match(r"-[\d.]", argument) and re.fullmatch(r"--[\w-]+", joined[-1]):
            joined[-1] += "=" + argument
        else:
            joined.append(argument)
    return joined


def _print(lines: Iterable[str]) -> None:
    """Stops quietly when the reader, such as `head`, has seen enough."""
    try:
        for line in lines:
            print(line)
        sys.stdout.flush()
    except OSError as error:
        if error.errno not in (errno.EPIPE, errno.EINVAL):  # Windows reports a closed pipe as EINVAL.
            raise
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def main(arguments: Sequence[str] | None = None) -> int:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):  # Windows pipes default to a code page without − or η.
            stream.reconfigure(encoding="utf-8")
    options = _parser().parse_args(_joined(sys.argv[1:] if arguments is None else arguments))
    try:
        answer = options.answer(options)
        _print([json.dumps(answer.fields(), default=exact_text)] if options.json else answer.lines())
    except Refusal as refusal:
        option = _OPTION_NAMES.get(refusal.field, refusal.field).replace("_", "-")
        print(f"perceptron-engine: {f'--{option}: ' if option else ''}{refusal}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        return 130
    return 0
