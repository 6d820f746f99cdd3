"""`perceptron-engine`: answer keys without a window."""

import argparse
import json
import re
import sys
from collections.abc import Sequence

from perceptron_engine import __version__
from perceptron_engine.base.console import print_in_utf8
from perceptron_engine.base.numerals import exact_text
from perceptron_engine.base.reasons import Refusal
from perceptron_engine.formats.log_text import LogFormat

from .exercises import EXERCISES
from .experiments import BAYES, MOONS
from .marking import MARK
from .output import add_output_options, prepare_target, print_lines, write_lines
from .training import ANALYSE, COMPARE, TRAIN
from .trials import TRIALS

_OPTION_NAMES = {"listed": "order"}


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        "perceptron-engine", description="Exact perceptron runs, for answer keys."
    )
    parser.add_argument("--version", action="version", version=f"%(prog)s {__version__}")
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    for command in (TRAIN, COMPARE, TRIALS, ANALYSE, EXERCISES, MARK, MOONS, BAYES):
        own = commands.add_parser(command.name, help=command.help, description=command.help)
        command.add_options(own)
        add_output_options(own, command.formats, command.has_own_out)
        own.set_defaults(answer=command.answer)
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


def _run(arguments: Sequence[str]) -> None:
    try:
        options = _parser().parse_args(_joined(arguments))
    except SystemExit:
        print_lines([])  # To learn whether --help or --version was written.
        raise
    if options.target:
        prepare_target(options)
    answer = options.answer(options)
    lines = [json.dumps(answer.fields(), default=exact_text)] if options.json else answer.lines()
    is_csv = not options.json and getattr(options, "format", None) == LogFormat.CSV
    if options.target:
        write_lines(lines, options.target, is_csv)
    else:
        print_lines(lines, is_csv)


def main(arguments: Sequence[str] | None = None) -> int:
    print_in_utf8()
    try:
        _run(sys.argv[1:] if arguments is None else arguments)
    except Refusal as refusal:
        option = _OPTION_NAMES.get(refusal.field, refusal.field).replace("_", "-")
        print(f"perceptron-engine: {f'--{option}: ' if option else ''}{refusal}", file=sys.stderr)
        for note in getattr(refusal, "__notes__", ()):
            print(note, file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        return 130
    return 0
