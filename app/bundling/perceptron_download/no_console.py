"""Shows what a Windows program with no console prints."""

import ctypes
import io
import sys
import traceback
from collections.abc import Callable

_MOST_CHARACTERS = 2_000
_ERROR_ICON, _INFORMATION_ICON = 0x10, 0x40


class _LastWords(io.TextIOBase):
    text = ""

    def write(self, text: str) -> int:
        self.text = (self.text + text)[-_MOST_CHARACTERS:]
        return len(text)


def message_box(text: str, is_error: bool) -> None:
    if sys.platform == "win32":
        icon = _ERROR_ICON if is_error else _INFORMATION_ICON
        ctypes.windll.user32.MessageBoxW(None, text, "Perceptron Lab", icon)


def run_and_tell(program: Callable[[], int], tell: Callable[[str, bool], None]) -> int:
    """Gives the exit status. Output that is redirected stays so; errors are told only after a failure."""
    output, errors = _LastWords(), _LastWords()
    sys.stdout, sys.stderr = sys.stdout or output, sys.stderr or errors
    try:
        status = program()
    except SystemExit as stop:  # From argparse.
        status = int(stop.code or 0)
    except Exception:
        traceback.print_exc()
        status = 1
    if text := (errors if status else output).text.strip():
        tell(text, status != 0)
    return status
