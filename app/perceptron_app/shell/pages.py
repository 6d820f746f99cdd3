"""The full window: a row of page tabs and buttons over the chosen page, and each page's tabs by name."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any, NamedTuple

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
from perceptron_app.features.train.tabs import TABS, offered_tabs, shown_tab
from perceptron_app.i18n import tr
from perceptron_app.state.mode import Hand
from perceptron_app.state.workbench import Workbench
from perceptron_app.views.view import View
from perceptron_engine.document.document import Page


class PageTabs(NamedTuple):
    names: dict[Any, str]
    current: Any
    open: Callable[[Any], None]


def page_names() -> dict[Page, str]:
    return dict(zip(Page, (tr("Train"), tr("Double moon"), tr("Bayes"), tr("Lessons")), strict=True))


def _experiment_tabs(views: Mapping[Any, View], current: Any, open_tab: Callable[[Any], None]) -> PageTabs:
    names = {tab: view.title() for tab, view in views.items()}
    return PageTabs(names | {None: tr("All figures")}, current, open_tab)


def all_tabs(bench: Workbench, page: Page) -> PageTabs:
    """On an experiment's page, None stands for All figures."""
    if page is Page.MOONS:
        from perceptron_app.features.moons.state import MoonBench
        from perceptron_app.features.moons.views import STUDIES

        moons = MoonBench.of(bench)
        return _experiment_tabs(STUDIES, moons.tab, moons.open_tab)
    if page is Page.BAYES:
        from perceptron_app.features.bayes.state import BayesBench
        from perceptron_app.features.bayes.views import ASPECTS

        bayes = BayesBench.of(bench)
        return _experiment_tabs(ASPECTS, bayes.tab, bayes.open_tab)
    names = {tab: TABS[tab].title_on(bench.board) for tab in offered_tabs(bench.board)}
    return PageTabs(names, shown_tab(bench.board).id, lambda tab: bench.look(panel=tab))


def page_tabs(bench: Workbench) -> PageTabs:
    """Those of the open page. The stage lacks All figures."""
    tabs = all_tabs(bench, bench.document.page)
    if bench.mode.is_on_stage:
        tabs.names.pop(None, None)
    return tabs


def open_next_tab(bench: Workbench) -> None:
    tabs = page_tabs(bench)
    order = list(tabs.names)
    tabs.open(order[(order.index(tabs.current) + 1) % len(order)])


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
