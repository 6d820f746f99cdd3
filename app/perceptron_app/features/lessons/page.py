"""The Lessons page: the shipped lessons, and the list of scenes beside their editor."""

from collections.abc import Callable, Iterable
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QListWidget, QMenu

from perceptron_app.controls.basic import button, column, label, put_icon, row
from perceptron_app.controls.chooser import DropButton
from perceptron_app.controls.panel import Panel
from perceptron_app.i18n import tr, wording
from perceptron_app.state.workbench import Workbench
from perceptron_app.text.markup import shortened
from perceptron_app.theme import Style
from perceptron_engine.document.board import Text
from perceptron_engine.lessons.scenes import Script
from perceptron_resources import lesson_paths

from .scripts import shipped_lesson, shipped_source, shipped_titles
from .state import Lesson


class ExportButton(DropButton):
    def __init__(self, bench: Workbench, script: Callable[[], Script]) -> None:
        super().__init__(tr("Export"), kind="plain")

        def export(suffix: str) -> None:
            bench.lesson_export_wanted.emit(script(), suffix)

        self._menu = QMenu(self)
        self._menu.addAction(tr("As one web page…"), partial(export, ".html"))
        self._menu.addAction(tr("As PDF slides…"), partial(export, ".pdf"))
        self.setMenu(self._menu)


def _numbered(titles: Iterable[Text]) -> list[str]:
    return [f"{number}. {shortened(wording(title))}" for number, title in enumerate(titles, 1)]


def _list_style(style: Style) -> str:
    colours, px = style.colours, style.px
    return f"""
    QListWidget {{ border: none; padding: 0; outline: none; }}
    QListWidget::item {{ padding: {px(3)}px {px(4)}px; border-radius: {px(6)}px; color: {colours.ink}; }}
    QListWidget::item:hover, QListWidget::item:selected {{ background: {colours.backdrop}; }}
    QListWidget::item:focus {{ background: {colours.highlight}; }}
    """


class ShippedLesson(Panel):
    def __init__(self, bench: Workbench, name: str) -> None:
        super().__init__(bench)
        title, scene_titles = shipped_titles(name)
        script = partial(shipped_lesson, name)
        self.scenes = QListWidget()
        self.scenes.setAccessibleName(wording(title))
        self.scenes.addItems(_numbered(scene_titles))
        self.scenes.setStyleSheet(_list_style(self.look))
        self.scenes.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.scenes.itemActivated.connect(lambda: Lesson.of(bench).start(script(), self.scenes.currentRow()))
        self.scenes.currentRowChanged.connect(
            lambda place: setattr(Lesson.of(bench), "chosen", (name, place))
        )
        self.play = button(
            tr("Play"),
            lambda: Lesson.of(bench).start(script(), max(0, self.scenes.currentRow())),
            tr("Start at the chosen scene"),
            "primary",
        )
        put_icon(self.play, "play", "paper")
        self.copy = button(
            tr("Copy to mine"),
            lambda: bench.edit_own_lesson(shipped_source(name)),
            tr("Add these scenes to your own lesson, to change them"),
            "plain",
        )
        self.export = ExportButton(bench, script)
        heading = label(wording(title), "title", wrap=True)
        self.setLayout(column(heading, row(self.play, self.copy, self.export, None, gap=2), (self.scenes, 1)))

    def refresh(self) -> None:
        """Nothing to do: this panel's content is fixed."""


class LessonsPage(Panel):
    def __init__(self, bench: Workbench) -> None:
        super().__init__(bench)
        whole = row(*((ShippedLesson(bench, name), 1) for name in lesson_paths()), gap=20)
        whole.setContentsMargins(*map(self.look.px, (20, 14, 18, 14)))
        self.setLayout(whole)

    def refresh(self) -> None:
        """Nothing to do: this panel's content is fixed."""
