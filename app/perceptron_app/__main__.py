"""`perceptron-lab`: opens the window."""

import argparse
import gc
import signal
import sys
from collections.abc import Callable
from pathlib import Path
from types import TracebackType
from typing import TYPE_CHECKING

from perceptron_engine import __version__
from perceptron_resources import lesson_paths

from .system_libraries import advice

try:
    from PySide6.QtCore import QStandardPaths, QTimer

    from .shell.runtime import reach_fcitx, share_the_interpreter, start_qt
except ImportError:
    if what_to_install := advice():
        sys.exit(what_to_install)
    raise

if TYPE_CHECKING:
    from .shell.window import Window


def report_to(window: "Window") -> Callable[[type[BaseException], BaseException, TracebackType | None], None]:
    """An exception hook: whatever nobody caught becomes a message, and the window goes on."""

    def report(kind: type[BaseException], error: BaseException, run: TracebackType | None) -> None:
        sys.__excepthook__(kind, error, run)
        window.bench.failed.emit(error)

    return report


def main() -> int:
    gc.disable()  # Loading makes next to no garbage, and searching for it would take a tenth of the launch.
    from .i18n import LANGUAGES
    from .shell.window import Window

    gc.freeze()
    gc.enable()
    parser = argparse.ArgumentParser("perceptron-lab", description="A window for teaching the perceptron.")
    parser.add_argument(
        "file",
        nargs="?",
        type=Path,
        metavar="FILE",
        help="a saved document, a lesson (.md or .qmd), or a table of points",
    )
    parser.add_argument("--present", action="store_true", help="start full screen, with large type")
    parser.add_argument(
        "--language",
        choices=LANGUAGES,
        help="default: the last one chosen, or the system's; an export takes a lesson's only language",
    )
    parser.add_argument(
        "--export",
        type=Path,
        metavar="OUT",
        help="open no window, and write FILE's lesson, or else its run, to OUT.html or OUT.pdf; "
        f"FILE may also be {' or '.join(lesson_paths())}",
    )
    parser.add_argument(
        "--sheets",
        choices=("worksheets", "keys"),
        help="with --export OUT.pdf: write these for FILE's homework set, or else for its run "
        "(default for a set with no lesson: worksheets)",
    )
    parser.add_argument("--version", action="version", version=f"%(prog)s {__version__}")
    options = parser.parse_args()
    if options.sheets and not options.export:
        parser.error("--sheets needs --export")
    if options.export:
        if options.file is None:
            parser.error("--export needs a FILE")
        from .shell.command_export import export

        return export(options.file, options.export, options.language, options.sheets)

    reach_fcitx()
    application = start_qt()
    application.setApplicationName("Perceptron Lab")
    application.setStyle("Fusion")
    share_the_interpreter(application)
    window = Window(
        Path(QStandardPaths.writableLocation(QStandardPaths.StandardLocation.AppLocalDataLocation)),
        options.language,
    )

    sys.excepthook = report_to(window)
    signal.signal(signal.SIGINT, lambda *_: window.close())
    room = window.screen().availableSize()
    if room.width() <= window.width() or room.height() <= window.height():
        window.showMaximized()
    else:
        window.show()
    window.bench.present(options.present)
    QTimer.singleShot(300, window.bench.warm_up)
    if options.file:
        window.dialogs.open(options.file)
    window.dialogs.offer_recovery()
    application.aboutToQuit.connect(window.bench.worker.close)
    return application.exec()


if __name__ == "__main__":
    sys.exit(main())
