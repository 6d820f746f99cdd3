"""The fields of one scene, a beat at a time, above its live preview."""

from collections.abc import Callable
from dataclasses import replace
from functools import cached_property, partial
from pathlib import Path
from typing import Any, TypeVar

from PySide6.QtCore import QBuffer, QIODevice, QSize, Qt, QTimer
from PySide6.QtGui import QColor, QImage, QImageReader, QPainter, QPaintEvent, QShowEvent
from PySide6.QtWidgets import QLineEdit, QPlainTextEdit, QWidget

from perceptron_app import theme
from perceptron_app.controls.basic import FoldingRow, button, column, label, row, scrolling
from perceptron_app.controls.chooser import Chooser
from perceptron_app.controls.dialogs import choose_file
from perceptron_app.controls.form import WHOLE, RecordForm
from perceptron_app.export.sheets import Drawing
from perceptron_app.i18n import explain, language, tr, wording
from perceptron_app.plot.paint_errors import reporting_errors
from perceptron_app.state.derived import DerivedByTopic
from perceptron_app.state.results import Computation, Result, frame_at, run_of
from perceptron_app.state.workbench import Workbench
from perceptron_app.text.markup import shortened
from perceptron_engine.base.reasons import Reason, Refusal, translatable
from perceptron_engine.data.plane import Plane
from perceptron_engine.document.document import Beat, Document, Scene
from perceptron_engine.frame import AnyFrame

from .facts import fact_meanings
from .presses import ScenePlace, display_at, place_at_beat
from .slide import drawn_slide, overflows
from .slide_layout import first_fault
from .state import Lesson

T = TypeVar("T")
_SLIDE = QSize(1280, 720)
_PAUSE_MS = 150
"""Typing must pause this long before the slide is drawn again."""
_LARGEST = QSize(1920, 1080)
_MOST_BYTES = 50_000_000
_MOST_LETTERS = 10_000
"""Qt's fields stall on much more. A longer text from a file is kept whole, but cannot be edited."""
_TEXTS = {
    "title": translatable("Title"),
    "text": translatable("Text"),
    "question": translatable("Question (optional)"),
    "answer": translatable("Answer, revealed last"),
    "notes": translatable("Speaker’s notes"),
}


class _SceneResults:
    """The results of a scene's own document, found on the worker."""

    def __init__(self, document: Document, derived: DerivedByTopic) -> None:
        self.document, self._derived = document, derived

    @cached_property
    def plane(self) -> Plane:
        return Plane(self.document.board.dataset, self.document.board.view.axes)

    @cached_property
    def frame(self) -> AnyFrame | None:
        board = self.document.board
        return frame_at(board.cursor, self.request(run_of(board)).current)

    def request(self, computation: Computation[T]) -> Result[T]:
        own = replace(computation, topic=f"preview {computation.topic}")
        derived = self._derived.request(own, self.document.board)
        if derived.is_pending:
            derived.value = None  # That of another scene.
        return derived


class ScenePreview(QWidget):
    def __init__(self, bench: Workbench) -> None:
        super().__init__()
        self.setAccessibleName(tr("Preview"))
        self.setMinimumHeight(theme.current().px(150))
        self._derived = DerivedByTopic(bench.worker, self)
        self._wanted: tuple[Scene, ScenePlace] | None = None
        self.drawing: Drawing | None = None
        self._pause = QTimer(self, singleShot=True, interval=_PAUSE_MS)
        self._pause.timeout.connect(self._redraw)
        self._derived.changed.connect(self._pause.start)

    def show_place(self, scene: Scene, place: ScenePlace) -> None:
        if self._wanted != (scene, place):
            self._wanted = (scene, place)
            self._pause.start()

    def _redraw(self) -> None:
        if self._wanted and self.isVisible():
            scene, place = self._wanted
            self.drawing = drawn_slide(scene, place, _SceneResults(place.document, self._derived))
            self.update()

    def showEvent(self, event: QShowEvent) -> None:
        self._pause.start()

    @reporting_errors
    def paintEvent(self, event: QPaintEvent) -> None:
        if self.drawing is None:
            return
        style, size = theme.current(), _SLIDE.scaled(self.size(), Qt.AspectRatioMode.KeepAspectRatio)
        with QPainter(self) as painter:
            painter.translate((self.width() - size.width()) // 2, 0)
            painter.setPen(QColor(style.colours.border))
            painter.setBrush(QColor(style.colours.paper))
            painter.drawRect(0, 0, size.width() - 1, size.height() - 1)
            painter.scale(size.width() / _SLIDE.width(), size.height() / _SLIDE.height())
            self.drawing(painter, _SLIDE, style)


class ImageReason(Reason):
    TOO_LARGE = "{name} is past the limit of 50 MB for a picture."
    UNREADABLE = "{name} cannot be read as a picture. Use PNG or JPEG."


def slide_image(path: Path) -> bytes:
    """The picture upright and at most a slide's size, without the file's metadata."""
    if path.is_file() and path.stat().st_size > _MOST_BYTES:
        raise Refusal(ImageReason.TOO_LARGE, name=path.name)
    reader = QImageReader(str(path))
    reader.setAutoTransform(True)
    reader.setDecideFormatFromContent(True)
    is_photo, image = reader.format() == b"jpeg", reader.read()
    if image.isNull():
        raise Refusal(ImageReason.UNREADABLE, name=path.name)
    if image.width() > _LARGEST.width() or image.height() > _LARGEST.height():
        smooth = Qt.TransformationMode.SmoothTransformation
        image = image.scaled(_LARGEST, Qt.AspectRatioMode.KeepAspectRatio, smooth)
    image = image.convertToFormat(QImage.Format.Format_ARGB32)
    pixels = QImage(image.constBits(), image.width(), image.height(), image.format())
    buffer = QBuffer()
    buffer.open(QIODevice.OpenModeFlag.WriteOnly)
    pixels.save(buffer, "JPEG" if is_photo else "PNG", 88 if is_photo else -1)  # type: ignore[call-overload]
    return bytes(buffer.data().data())


class SceneEditor(QWidget):
    def __init__(self, bench: Workbench, replace: Callable[[Scene, object], None]) -> None:
        """`replace` takes the changed scene, and the gesture that groups changes for undo."""
        super().__init__()
        self._bench, self._replace = bench, replace
        self._scene, self._beat = Scene(), 0
        self._gestures: dict[tuple[int, str], object] = {}
        self.texts: dict[str, QLineEdit | QPlainTextEdit] = {
            key: QPlainTextEdit(tabChangesFocus=True) if key in ("text", "notes") else QLineEdit()
            for key in _TEXTS
        }
        for key, field in self.texts.items():
            field.setAccessibleName(tr(_TEXTS[key]))
            field.setPlaceholderText(tr(_TEXTS[key]))
            field.textChanged.connect(partial(self._write, key))
        style = theme.current()
        self.texts["text"].setFixedHeight(style.px(92))
        self.texts["notes"].setFixedHeight(style.px(52))
        self.beats = Chooser(tr("Beat"), {}, self._show_beat)
        self.beats.setMinimumWidth(style.px(110))
        self.remove_beat = button(tr("Remove beat"), self._remove_beat)
        add_beat = button(tr("Add a beat"), self._add_beat, tr("More words, or another picture, on a press"))
        self.numbers = Chooser(tr("Insert a number"), {}, self._insert)
        self.numbers.setToolTip(tr("It is worked out afresh each time the scene is shown."))
        recapture = button(
            tr("Use the current state"), self._recapture, tr("Keep the words, and replace the picture")
        )
        self.picture = button("", self._toggle_image)
        self.form = RecordForm(self._options, self._change)
        self.form.add_text("steps", tr("Steps before moving on"), WHOLE)
        self.form.add_check("shows_picture", tr("Show the picture"))
        self.form.add_check("shows_card", tr("Show the arithmetic or results"))
        self.form.add_check("shows_panel", tr("Show the tab or chart that was open"))
        self.form.add_check("is_typeset", tr("Read Markdown, and LaTeX in $…$"))
        self.preview, self.message = ScenePreview(bench), label(kind="problem", wrap=True)
        title, text, *others = self.texts.values()
        fields = column(
            title,
            row(self.beats, add_beat, self.remove_beat, None),
            text,
            FoldingRow(row(self.numbers), row(recapture, self.picture, None), stretches=(0, 1)),
            *others,
            self.form,
            None,
            gap=5,
        )
        self.setLayout(column((scrolling(fields), 1), self.message, (self.preview, 1), gap=5))

    def show_scene(self, scene: Scene, is_another: bool) -> None:
        if is_another:
            self._beat, self._gestures = 0, {}
        self._scene, self._beat = scene, min(self._beat, len(scene.beats))
        self._show_texts()
        beats = range(len(scene.beats) + 1)
        self.beats.set_options(
            {n: tr("Beat {number} of {count}", number=n + 1, count=len(beats)) for n in beats}
        )
        self.beats.show_value(self._beat)
        self.remove_beat.setEnabled(self._beat > 0)
        self.picture.setText(tr("Remove the picture") if scene.image else tr("Import a picture…"))
        self.form.refresh()
        self.form.show_field("shows_picture", scene.is_typeset)
        needs_typesetting = bool(scene.beats or scene.image or not scene.shows_picture)
        self.form.show_field("is_typeset", not (needs_typesetting and scene.is_typeset))
        place = place_at_beat(scene, self._beat)
        meanings = fact_meanings(place.document.page)
        self.numbers.set_options({name: f"{meaning}  {{{name}}}" for name, meaning in meanings.items()})
        self.numbers.show_value(None, tr("Insert a number"))
        self.preview.show_place(scene, place._replace(shows_answer=self._beat == len(scene.beats)))
        self.message.setText(self._trouble())
        self.message.setVisible(bool(self.message.text()))

    def _show_texts(self) -> None:
        for key, field in self.texts.items():
            whole = wording(self._text(key))
            field.setReadOnly(len(whole) > _MOST_LETTERS)
            field.setToolTip(tr("Too long to edit here.") if field.isReadOnly() else "")
            if (text := shortened(whole, _MOST_LETTERS)) != self._typed(key):
                field.blockSignals(True)
                (field.setText if isinstance(field, QLineEdit) else field.setPlainText)(text)
                field.blockSignals(False)

    def _trouble(self) -> str:
        if fault := first_fault(self._scene):
            return fault
        return (
            tr("These words do not fit the slide. Move some to a further beat.")
            if overflows(self._scene)
            else ""
        )

    def _text(self, key: str) -> dict[str, str]:
        if key == "text" and self._beat:
            return self._scene.beats[self._beat - 1].text
        return dict(getattr(self._scene, key))

    def _options(self) -> Scene:
        """The scene, with the steps, card and panel of the beat on show."""
        scene = self._scene
        if not self._beat:
            return scene
        display, steps = (
            display_at(scene, place_at_beat(scene, self._beat)),
            scene.beats[self._beat - 1].steps,
        )
        return scene.but(steps=steps, shows_card=display.card, shows_panel=display.panel)

    def _change(self, changes: dict[str, Any], gesture: object = None) -> None:
        """Whatever a beat can hold goes to the beat on show."""
        if self._beat and changes.keys() <= set(Beat.__struct_fields__):
            beats = list(self._scene.beats)
            beats[self._beat - 1] = beats[self._beat - 1].but(**changes)
            changes = {"beats": tuple(beats)}
        self._replace(self._scene.but(**changes), gesture)

    def _typed(self, key: str) -> str:
        field = self.texts[key]
        return field.text() if isinstance(field, QLineEdit) else field.toPlainText()

    def _write(self, key: str, *_: object) -> None:
        """Copy a field's text into the scene, for the current language. Called at each keystroke."""
        if len(self._typed(key)) > _MOST_LETTERS:
            self._bench.told.emit(
                tr("A scene’s text can have up to {count:,} characters.", count=_MOST_LETTERS)
            )
            self._show_texts()
        else:
            gesture = self._gestures.setdefault((self._beat, key), object())
            self._change({key: self._text(key) | {language(): self._typed(key)}}, gesture)

    def _insert(self, name: str) -> None:
        field = next((field for field in self.texts.values() if field.hasFocus()), self.texts["text"])
        (field.insert if isinstance(field, QLineEdit) else field.insertPlainText)(f"{{{name}}}")

    def _show_beat(self, beat: int) -> None:
        self._beat = beat
        self.show_scene(self._scene, is_another=False)

    def _add_beat(self) -> None:
        beats, self._beat, self._gestures = list(self._scene.beats), self._beat + 1, {}
        beats.insert(self._beat - 1, Beat())
        self._replace(self._scene.but(beats=tuple(beats), is_typeset=True), None)
        self.texts["text"].setFocus()

    def _remove_beat(self) -> None:
        beats, self._beat, self._gestures = list(self._scene.beats), self._beat - 1, {}
        del beats[self._beat]
        self._replace(self._scene.but(beats=tuple(beats)), None)

    def _recapture(self) -> None:
        captured = Lesson.of(self._bench).capture(self._scene)
        self._change({"state": captured.state, "steps": 0 if self._beat else captured.steps})

    def _toggle_image(self) -> None:
        if self._scene.image:
            self._change({"image": b""})
        else:
            choose_file(self.window(), Path.home(), self._import_image, tr("Import a picture"))

    def _import_image(self, path: Path) -> None:
        try:
            image = slide_image(path)
        except Refusal as refusal:
            self._bench.told.emit(explain(refusal))
            return
        self._change(
            {"image": image, "is_typeset": True, "shows_picture": True, "shows_card": False, "steps": 0}
        )
