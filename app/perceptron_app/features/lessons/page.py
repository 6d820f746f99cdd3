"""The Lessons page: the shipped lessons, and the list of scenes beside their editor."""

from collections.abc import Callable, Iterable
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QBoxLayout, QListWidget, QMenu

from perceptron_app.controls.basic import button, column, label, put_icon, row
from perceptron_app.controls.chooser import DropButton
from perceptron_app.controls.panel import Panel
from perceptron_app.i18n import tr, wording
from perceptron_app.state.presets import shipped_lesson
from perceptron_app.state.workbench import Workbench
from perceptron_app.text.markup import shortened
from perceptron_app.theme import Style
from perceptron_engine.document.board import Text
from perceptron_engine.document.document import Scene
from perceptron_resources import lesson_paths

from .outline import outline_of
from .scene_editor import SceneEditor
from .state import Lesson

_ACROSS, _DOWN = QBoxLayout.Direction.LeftToRight, QBoxLayout.Direction.TopToBottom


class ExportButton(DropButton):
    def __init__(
        self, bench: Workbench, title: Callable[[], str], scenes: Callable[[], tuple[Scene, ...]]
    ) -> None:
        super().__init__(tr("Export"), kind="plain")

        def export(suffix: str) -> None:
            bench.lesson_export_wanted.emit(title(), scenes(), suffix)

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
        outline = outline_of(name)

        def scenes() -> tuple[Scene, ...]:
            return shipped_lesson(name).scenes

        self.scenes = QListWidget()
        self.scenes.setAccessibleName(wording(outline.title))
        self.scenes.addItems(_numbered(outline.scene_titles))
        self.scenes.setStyleSheet(_list_style(self.look))
        self.scenes.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.scenes.itemActivated.connect(lambda: Lesson.of(bench).start(scenes(), self.scenes.currentRow()))
        self.scenes.currentRowChanged.connect(
            lambda place: setattr(Lesson.of(bench), "chosen", (name, place))
        )
        self.play = button(
            tr("Play"),
            lambda: Lesson.of(bench).start(scenes(), max(0, self.scenes.currentRow())),
            tr("Start at the chosen scene"),
            "primary",
        )
        put_icon(self.play, "play", "paper")
        self.copy = button(
            tr("Copy to mine"),
            lambda: bench.edit_own_scenes(bench.own_document.scenes + scenes()),
            tr("Add these scenes to your own lesson, to change them"),
            "plain",
        )
        self.export = ExportButton(bench, lambda: wording(outline.title), scenes)
        heading = label(wording(outline.title), "title", wrap=True)
        self.setLayout(column(heading, row(self.play, self.copy, self.export, None, gap=2), (self.scenes, 1)))

    def refresh(self) -> None:
        """Nothing to do: this panel's content is fixed."""


class LessonEditor(Panel):
    def __init__(self, bench: Workbench) -> None:
        super().__init__(bench)
        self.scenes = QListWidget()
        self.scenes.setAccessibleName(tr("Your lesson"))
        self.scenes.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.scenes.currentRowChanged.connect(self.refresh)
        self.scenes.currentRowChanged.connect(
            lambda place: setattr(Lesson.of(bench), "chosen", (None, place))
        )
        self._listed: list[str] = []
        self._shown_row = -1
        self.details = SceneEditor(bench, lambda scene, gesture: self._replace([scene], gesture))
        self.texts = self.details.texts
        self.export = ExportButton(bench, lambda: tr("Your lesson"), lambda: bench.own_document.scenes)
        self.add = button(
            tr("Add the current state"),
            self._add,
            tr("Set it up on another page first (Ctrl+K works there too)"),
        )
        self.play = button(
            tr("Play"),
            lambda: Lesson.of(bench).start(bench.own_document.scenes, self.scenes.currentRow()),
            kind="primary",
        )
        self.up, self.down = (
            button(tr("Move up"), partial(self._move, -1)),
            button(tr("Move down"), partial(self._move, 1)),
        )
        self.remove = button(tr("Remove"), self._remove)
        self._listing = column(
            (self.scenes, 1), row(self.up, self.down), row(self.remove, self.play), self.add, self.export
        )
        how = tr(
            "Set up a page, add it as a scene, and write its text. File > Save keeps it all in one file."
        )
        self.setLayout(
            column(
                label(tr("Your lesson"), "title"),
                label(how, "quiet", wrap=True),
                (row((self._listing, 1), (self.details, 3), gap=10), 1),
            )
        )

    @property
    def _scene(self) -> Scene | None:
        scenes, place = self.bench.own_document.scenes, self.scenes.currentRow()
        return scenes[place] if 0 <= place < len(scenes) else None

    def _replace(self, replacement: list[Scene], gesture: object = None) -> None:
        scenes, place = list(self.bench.own_document.scenes), self.scenes.currentRow()
        scenes[place : place + 1] = replacement
        self.bench.edit_own_scenes(tuple(scenes), gesture)

    def _add(self) -> None:
        Lesson.of(self.bench).add_scene()
        self.scenes.setCurrentRow(self.scenes.count() - 1)
        self.texts["title"].setFocus()
        self.texts["title"].selectAll()

    def _remove(self) -> None:
        self._replace([])

    def _move(self, by: int) -> None:
        scenes, place = list(self.bench.own_document.scenes), self.scenes.currentRow()
        scenes.insert(place + by, scenes.pop(place))
        self.bench.edit_own_scenes(tuple(scenes))
        self.scenes.setCurrentRow(place + by)

    def refresh(self) -> None:
        titles = _numbered(scene.title for scene in self.bench.own_document.scenes)
        if titles != self._listed:
            place, self._listed = self.scenes.currentRow(), titles
            self.scenes.blockSignals(True)
            self.scenes.clear()
            self.scenes.addItems(titles)
            self.scenes.setCurrentRow(min(max(0, place), len(titles) - 1))
            self.scenes.blockSignals(False)
        scene, place = self._scene, self.scenes.currentRow()
        for widget in (self.scenes, self.details, self.up, self.down, self.play, self.remove, self.export):
            widget.setVisible(scene is not None)
        alone = Qt.AlignmentFlag.AlignLeft if scene is None else Qt.AlignmentFlag(0)
        self._listing.setAlignment(self.add, alone)
        self.up.setEnabled(place > 0)
        self.down.setEnabled(0 <= place < len(titles) - 1)
        self.details.show_scene(scene or Scene(), is_another=place != self._shown_row)
        self.details.preview.setVisible(scene is not None)
        self._shown_row = place


class LessonsPage(Panel):
    """The lectures fill the page until there is a scene of one's own to edit."""

    def __init__(self, bench: Workbench) -> None:
        super().__init__(bench)
        self._shipped = row(*((ShippedLesson(bench, name), 1) for name in lesson_paths()), gap=20)
        self._whole = column((self._shipped, 1), LessonEditor(bench), gap=20)
        self._whole.setContentsMargins(*map(self.look.px, (20, 14, 18, 14)))
        self.setLayout(self._whole)

    def refresh(self) -> None:
        is_editing = bool(self.bench.own_document.scenes)
        self._shipped.setDirection(_DOWN if is_editing else _ACROSS)
        self._whole.setDirection(_ACROSS if is_editing else _DOWN)
        self._whole.setStretch(1, 2 if is_editing else 0)
