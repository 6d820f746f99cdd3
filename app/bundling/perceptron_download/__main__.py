"""The launchers run this with `lab` or `engine`, and then the user's arguments."""

import sys

from . import isolate


def lab() -> int:
    if sys.platform == "linux":
        from .x11 import load_missing_libraries

        load_missing_libraries()
    from perceptron_app.__main__ import main

    return main()


def engine() -> int:
    from perceptron_engine.cli import main

    return main()


isolate()
program = {"lab": lab, "engine": engine}[sys.argv.pop(1)]
if sys.platform == "win32" and program is lab:
    from .no_console import message_box, run_and_tell

    sys.exit(run_and_tell(program, message_box))
sys.exit(program())
