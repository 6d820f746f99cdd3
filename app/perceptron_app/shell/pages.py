"""The full window: a row of page tabs and buttons, over the chosen page."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QPoint, QRect
from PySide6.QtWidgets import QMenu, QWidget

from perceptron_app.controls.basic import box, button, column, icon_button, put_icon, row
from perceptron_app.controls.panel import SetupPanel
from perceptron_app.controls.tabs import Tabs
from perceptron_app.features.importing.opening import change_columns
from perceptron_app.features.lessons.editing.desk import Desk
from perceptron_app.features.practice.card import PracticeCard
from perceptron_app.features.practice.link import PracticeLink
from perceptron_app.features.train.page import TrainPage
from perceptron_app.i18n import tr
from perceptron_app.state.mode import Hand
from perceptron_app.state.workbench import Workbench
from perceptron_engine.document.document import Page

from .page_tabs import page_names


class Pages(SetupPanel):
    def __init__(
        self, bench: Workbench, export_menu: QMenu, set_bar: QWidget, search: Callable[[], None]
    ) -> None:
        super().__init__(bench)
        builders = (self._train_page, self._moons_page, self._bayes_page, self._lessons_page)
        pages = {
            page: (name, build) for (page, name), build in zip(page_names().items(), builders, strict=True)
        }
        self.tabs = Tabs(tr("Pages"), pages, bench.turn_to)
        self.search = icon_button("search", tr("Search"), search, tr("Search for anything (Ctrl+F)"))
        self.export = icon_button("share", tr("Export"))
        self._export_menu, self._lesson_menu = export_menu, QMenu(self)
        for text, suffix in ((tr("As one web page…"), ".html"), (tr("As PDF slides…"), ".pdf")):
            self._lesson_menu.addAction(text, partial(self._export_lesson, suffix))
        tip = tr("Full screen, with large type (F5)")
        self.present = button(tr("Present"), partial(bench.present, True), tip, "strong")
        put_icon(self.present, "presentation", "ink")
        self.resume = button(tr("Back to the lesson"), bench.toggle_exploring, kind="primary")
        take_pen = partial(bench.toggle_hand, Hand.PEN)
        self.pen = icon_button("pen-line", tr("Pen"), take_pen, tr("Draw on the screen (D)"))
        header = row((self.tabs, 1), self.search, self.pen, self.export, self.present, self.resume, gap=8)
        header.setContentsMargins(self.look.px(20), 0, self.look.px(18), 0)
        self._header = box(header, "header")
        self.setLayout(column(self._header, set_bar, (self.tabs.stack, 1), gap=0))

    def free_room(self) -> QRect:
        """The empty middle of the top row, in the window's coordinates."""
        window, bar, margin = self.window(), self.tabs.bar, self.look.px(3)
        room = QRect(self._header.mapTo(window, QPoint()), self._header.size())
        room.setLeft(bar.mapTo(window, bar.rect().topRight()).x())
        room.setRight(self.search.mapTo(window, QPoint()).x())
        return room.adjusted(0, margin, -margin, -margin)

    def _export_lesson(self, suffix: str) -> None:
        self.bench.lesson_export_wanted.emit(suffix)

    def _train_page(self) -> QWidget:
        bench = self.bench
        return TrainPage(
            bench, PracticeCard(bench), PracticeLink(bench), lambda: change_columns(bench, self.window())
        )

    def _moons_page(self) -> QWidget:
        from perceptron_app.features.moons.page import MoonsPage

        return MoonsPage(self.bench)

    def _bayes_page(self) -> QWidget:
        from perceptron_app.features.bayes.page import BayesPage

        return BayesPage(self.bench)

    def _lessons_page(self) -> QWidget:
        from perceptron_app.features.lessons.editing.page import LessonsPage

        return LessonsPage(self.bench)

    def refresh(self) -> None:
        bench, shown = self.bench, self.bench.document.page
        has_subject = shown is not Page.LESSONS or bool(Desk.of(bench).built_in or bench.document.lesson)
        self.export.setMenu(self._lesson_menu if shown is Page.LESSONS else self._export_menu)
        self.export.setVisible(has_subject and not (shown is Page.LESSONS and bench.mode.is_presenting))
        self.present.setVisible(has_subject and not bench.mode.lesson)
        self.pen.setVisible(bench.mode.is_for_audience)
        self.resume.setVisible(bench.mode.lesson is not None)
        page = self.tabs.show_page(shown)
        if page is not self.focusProxy():
            self.setFocusProxy(page)
            if not self.tabs.bar.hasFocus():
                page.setFocus()
