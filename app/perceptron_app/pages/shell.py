"""The row of page tabs, and the page that is chosen."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QMenu, QWidget

from perceptron_engine.document import Page

from ..controls.basic import box, column, row
from ..controls.chooser import DropButton, Tabs
from ..controls.panel import Panel
from ..i18n import tr
from ..state.workbench import Workbench
from ..views.activity import Activity
from ..views.book_selector import BookSelector
from .train import TrainPage


def _moons(bench: Workbench) -> QWidget:
    from .moons import MoonsPage  # pyqtgraph takes a while to import.

    return MoonsPage(bench)


def _bayes(bench: Workbench) -> QWidget:
    from .bayes import BayesPage

    return BayesPage(bench)


class Shell(Panel):
    def __init__(self, bench: Workbench, export_menu: QMenu) -> None:
        super().__init__(bench)
        pages: dict[Page, tuple[str, Callable[[], QWidget]]] = {
            Page.TRAIN: (tr("Train"), partial(TrainPage, bench)),
            Page.MOONS: (tr("Double moon"), partial(_moons, bench)),
            Page.BAYES: (tr("Bayes"), partial(_bayes, bench)),
        }
        self.tabs = Tabs(tr("Pages"), pages, bench.turn_to)
        self.book = BookSelector(bench)
        export = DropButton(tr("Export"))
        export.setMenu(export_menu)
        header = row(self.tabs, (Activity(bench.worker), 1), self.book, export)
        header.setContentsMargins(self.look.px(10), 0, self.look.px(10), 1)
        self.setLayout(column(box(header, "header"), (self.tabs.stack, 1), gap=0))

    def refresh(self) -> None:
        self.book.setVisible(self.bench.document.page is Page.TRAIN)
        page = self.tabs.show_page(self.bench.document.page)
        if page is not self.focusProxy():
            self.setFocusProxy(page)
            if not self.tabs.hasFocus():
                page.setFocus()
