"""What the Train page needs to know about one of its views."""

from collections.abc import Callable
from typing import NamedTuple

from PySide6.QtWidgets import QWidget

from perceptron_app.export.exhibits import Display, FigurePlot
from perceptron_app.state.results import Results
from perceptron_app.state.workbench import Workbench
from perceptron_engine.document.board import Board


class PictureKind(NamedTuple):
    name: str
    """In English, for `tr`."""
    panel: Callable[[Workbench], QWidget]
    plot: Callable[[Results, Display], FigurePlot]
    """The same picture with no window, for exports and slides."""
    applies: Callable[[Board], bool] = lambda board: True
    """Otherwise it is not offered."""
