"""Keeps an exception from unwinding through Qt as it paints or shows a widget, which can crash."""

import sys
import traceback
from collections.abc import Callable
from functools import partial, wraps
from typing import ParamSpec

from PySide6.QtCore import QTimer

P = ParamSpec("P")


def reporting_errors(paint: Callable[P, None]) -> Callable[P, None]:
    """For a method that Qt calls. Its exception reaches the hook once Qt is back in its event loop."""

    @wraps(paint)
    def guarded(*arguments: P.args, **keywords: P.kwargs) -> None:
        try:
            paint(*arguments, **keywords)
        except Exception as error:
            traceback.clear_frames(error.__traceback__)  # They hold painters, which must not outlive this.
            QTimer.singleShot(0, partial(_report, error))

    return guarded


def _report(error: Exception) -> None:
    sys.excepthook(type(error), error, error.__traceback__)
