"""The field in which a lesson is typed. Its undo steps are the workbench's, so they outlive it."""

import re
import time
from collections.abc import Iterable
from enum import IntEnum

from PySide6.QtCore import QEvent, QMimeData, QObject, QRectF, Qt, Signal
from PySide6.QtGui import (
    QContextMenuEvent,
    QInputMethodEvent,
    QKeyEvent,
    QKeySequence,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QSyntaxHighlighter,
    QTextCharFormat,
    QTextCursor,
    QTextDocument,
)
from PySide6.QtWidgets import QPlainTextEdit, QTextEdit, QWidget

from perceptron_app import theme, typefaces
from perceptron_app.i18n import tr
from perceptron_app.plot.paint_errors import reporting_errors
from perceptron_app.state.workbench import Workbench
from perceptron_app.theme import Style, mixed
from perceptron_engine.formats.lesson_files import MOST_TEXT_BYTES
from perceptron_engine.lessons.outline import BEAT, CODE, DIV, HEADING, RULE

from .desk import Caret

LONGEST_LINE = 20_000
"""Qt stalls on much more. A text with a longer line is kept whole, but cannot be edited here."""
_MOST_COLOURED_LINES = 5_000
"""A text that comes with more stays plain, since Qt colours all of it at once."""
_BURST_SECONDS = 2
_COMMAND = (
    Qt.KeyboardModifier.ControlModifier | Qt.KeyboardModifier.AltModifier | Qt.KeyboardModifier.MetaModifier
)
_KEEP = QTextCursor.MoveMode.KeepAnchor
_KEY = re.compile(r"\s*[\w-]+(?=:)")
_INLINE = re.compile(
    r"(?P<formula>(?<!\\)\$\$.*?\$\$|(?<![\\$])\$(?![\s$])(?:\\.|[^$\\])+\$|\\\(.*?\\\)|\\\[.*?\\\])"
    r"|(?P<key>(?<![\w}\]])\{[a-z_]+\})|(?P<mark><!--.*?-->|^\s*- \[[ xX]\])"
)
_MOST_COLOURED_LETTERS = 2_000
"""The rest of a longer line stays plain."""


def _has_long_line(text: str) -> bool:
    return max(map(len, text.split("\n"))) > LONGEST_LINE


def _shared_length(one: str, other: str) -> int:
    """Of their common start."""
    pairs = enumerate(zip(one, other, strict=False))
    return next((place for place, (a, b) in pairs if a != b), min(len(one), len(other)))


class _Within(IntEnum):
    WORDS = -1
    FRONT_MATTER = 0
    CODE = 1
    FORMULA = 2


def _utf16_length(text: str) -> int:
    """Qt counts places so."""
    return len(text.encode("utf-16-le", "surrogatepass")) // 2


class _Highlighter(QSyntaxHighlighter):
    """Marks fade, and headings, keys and formulas stand out."""

    def __init__(self, document: QTextDocument, style: Style) -> None:
        super().__init__(document)
        roles = {"mark": "faint", "key": "positive", "formula": "weights", "heading": "ink"}
        self._formats = {kind: QTextCharFormat() for kind in roles}
        for kind, role in roles.items():
            self._formats[kind].setForeground(style.colour(role))
        self._formats["heading"].setFont(style.font(15, bold=True))  # The mono typeface has no bold.

    def highlightBlock(self, text: str) -> None:
        self.setCurrentBlockState(
            self._colour_line(text[:_MOST_COLOURED_LETTERS], _Within(self.previousBlockState()))
        )

    def _colour(self, kind: str, text: str, start: int = 0, end: int | None = None) -> None:
        self.setFormat(_utf16_length(text[:start]), _utf16_length(text[start:end]), self._formats[kind])

    def _colour_line(self, text: str, within: _Within) -> _Within:
        """Gives what the next line is within."""
        if within in (_Within.FRONT_MATTER, _Within.CODE):
            if (CODE if within is _Within.CODE else RULE).fullmatch(text):
                self._colour("mark", text)
                return _Within.WORDS
            if key := _KEY.match(text):
                self._colour("key", text, *key.span())
            return within
        if HEADING.fullmatch(text):
            self._colour("heading", text)
        elif CODE.fullmatch(text):
            self._colour("mark", text)
            return _Within.CODE
        elif RULE.fullmatch(text) or BEAT.fullmatch(text) or DIV.fullmatch(text):
            self._colour("mark", text)
            if RULE.fullmatch(text) and self.currentBlock().blockNumber() == 0:
                return _Within.FRONT_MATTER
        elif (is_edge := text.count("$$") % 2 == 1) or within is _Within.FORMULA:
            self._colour("formula", text)
            return _Within.FORMULA if is_edge != (within is _Within.FORMULA) else _Within.WORDS
        else:
            for found in _INLINE.finditer(text):
                self._colour(str(found.lastgroup), text, *found.span())
        return _Within.WORDS


class TextEditor(QPlainTextEdit):
    typed = Signal(str, object)
    """The whole text, and the gesture that groups changes for Undo."""
    moved = Signal()
    refused = Signal()
    """A key was typed while it is read-only."""

    def __init__(self, bench: Workbench) -> None:
        super().__init__(undoRedoEnabled=False, tabChangesFocus=True)
        self._bench, self._look = bench, theme.current()
        self.text = ""
        self._is_being_set = False
        self._gesture, self._burst, self._burst_time = object(), "", 0.0
        self.setAccessibleName(tr("The lesson’s text"))
        colours, px = self._look.colours, self._look.px
        self.setStyleSheet(
            f"QPlainTextEdit {{ font-family: {typefaces.css_families(typefaces.MONO)}; "
            f"font-size: {px(14)}px; "
            f"background: {mixed(colours.backdrop, colours.paper, 0.75)}; padding: {px(4)}px; "
            f"border: 1px solid transparent; border-radius: {px(10)}px; }} "
            f"QPlainTextEdit:focus {{ border-color: {colours.border}; }}"
        )
        self.document().setDocumentMargin(px(10))
        self._highlighter = _Highlighter(self.document(), self._look)
        self.textChanged.connect(self._report_text)
        self.cursorPositionChanged.connect(self._report_move)

    def _shown_text(self) -> str:
        """`toPlainText` would turn no-break spaces into plain ones."""
        return self.document().toRawText().replace("\N{PARAGRAPH SEPARATOR}", "\n")

    def _report_text(self) -> None:
        if not self._is_being_set and not self.isReadOnly() and (text := self._shown_text()) != self.text:
            self.text = text
            self.typed.emit(text, self._gesture)

    def _report_move(self) -> None:
        if not self._is_being_set:
            self.moved.emit()

    def show_text(self, text: str, is_locked: bool, is_another: bool) -> None:
        """Unless it is another text altogether, only what differs is replaced, and the cursor goes there."""
        if text == self.text and not is_another:
            return
        is_cut, old = _has_long_line(text), self._shown_text()
        new = "\n".join(line[:LONGEST_LINE] for line in text.split("\n")) if is_cut else text
        self.text, self._is_being_set = text, True
        self.setReadOnly(is_locked or is_cut)
        self.setTextInteractionFlags(
            self.textInteractionFlags() | Qt.TextInteractionFlag.TextSelectableByKeyboard
        )
        if is_another:
            coloured = self.document() if new.count("\n") <= _MOST_COLOURED_LINES else None
            if self._highlighter.document() is not coloured:
                self.clear()
                self._highlighter.setDocument(coloured)
            self.setPlainText(new)
        else:
            start = _shared_length(old, new)
            same_end = _shared_length(old[start:][::-1], new[start:][::-1])
            cursor = self.textCursor()
            cursor.setPosition(_utf16_length(old[:start]))
            cursor.setPosition(_utf16_length(old[: len(old) - same_end]), _KEEP)
            cursor.insertText(new[start : len(new) - same_end])
            self.setTextCursor(cursor)
        self._is_being_set = False
        self._continue("")

    def caret(self, language: str) -> Caret:
        cursor = self.textCursor()
        return Caret(language, cursor.blockNumber() + 1, cursor.positionInBlock())

    def _cursor_at(self, line: int) -> QTextCursor:
        return QTextCursor(self.document().findBlockByNumber(min(max(line, 1), self.blockCount()) - 1))

    def go_to(self, caret: Caret) -> None:
        """A place that is out of sight, or near the foot, comes near the top with what follows it."""
        cursor = self._cursor_at(caret.line)
        end = cursor.position() + cursor.block().length() - 1
        cursor.setPosition(min(cursor.position() + caret.column, end))
        cursor.setPosition(min(cursor.position() + caret.selected, end), _KEEP)
        is_in_sight = 0 <= self.cursorRect(cursor).top() < 0.7 * self.viewport().height()
        self.setTextCursor(cursor)
        if not is_in_sight:
            self.verticalScrollBar().setValue(cursor.block().firstLineNumber() - 2)
            self.ensureCursorVisible()
        self._continue("")

    def text_before_cursor(self) -> str:
        cursor = self.textCursor()
        cursor.setPosition(cursor.selectionStart())
        cursor.setPosition(0, _KEEP)
        return cursor.selection().toPlainText()

    def put(self, text: str) -> None:
        """At the cursor, as an undo step of its own."""
        self._continue("")
        self.insertPlainText(text)

    def mark_lines(self, lines: Iterable[int]) -> None:
        marks = []
        for line in lines:
            mark = QTextEdit.ExtraSelection()
            mark.cursor = self._cursor_at(line)
            mark.cursor.movePosition(QTextCursor.MoveOperation.EndOfBlock, _KEEP)
            mark.format.setBackground(self._look.colours.wash(self._look.colours.negative, 0.16))
            marks.append(mark)
        self.setExtraSelections(marks)

    def _continue(self, burst: str) -> None:
        """Keys of one kind share an undo step, until a pause or anything else comes between."""
        now = time.monotonic()
        if not burst or burst != self._burst or now - self._burst_time > _BURST_SECONDS:
            self._gesture = object()
        self._burst, self._burst_time = burst, now

    def event(self, event: QEvent) -> bool:
        """Every plain key is the editor's, but for Esc and the function keys."""
        if event.type() is QEvent.Type.ShortcutOverride and isinstance(event, QKeyEvent):
            is_windows = event.key() == Qt.Key.Key_Escape or Qt.Key.Key_F1 <= event.key() <= Qt.Key.Key_F35
            if not is_windows and not event.modifiers() & _COMMAND:
                event.accept()
                return True
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        is_letter = bool(event.text()) and event.text().isprintable()
        if event.key() in (Qt.Key.Key_Backspace, Qt.Key.Key_Delete):
            self._continue("deleting")
        elif event.key() != Qt.Key.Key_Shift:
            self._continue("typing" if is_letter else "")
        if event.matches(QKeySequence.StandardKey.Undo):
            self._bench.undo()
        elif event.matches(QKeySequence.StandardKey.Redo):
            self._bench.redo()
        elif self.isReadOnly() and is_letter and not event.modifiers() & _COMMAND:
            self.refused.emit()
        elif event.matches(QKeySequence.StandardKey.InsertLineSeparator) and not self.isReadOnly():
            self.insertPlainText("\n")
        else:
            super().keyPressEvent(event)

    def inputMethodEvent(self, event: QInputMethodEvent) -> None:
        self._continue("typing")
        super().inputMethodEvent(event)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._continue("")
        super().mousePressEvent(event)

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        menu = self.createStandardContextMenu()
        for action in menu.actions():
            if action.objectName() in ("edit-undo", "edit-redo"):
                menu.removeAction(action)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        menu.popup(event.globalPos())

    def canInsertFromMimeData(self, source: QMimeData) -> bool:
        """A dropped file is the window's to open."""
        return source.hasText() and not any(url.isLocalFile() for url in source.urls())

    def insertFromMimeData(self, source: QMimeData) -> None:
        text = source.text().replace("\r\n", "\n")
        size = len(self.text.encode(errors="replace")) + len(text.encode(errors="replace"))
        if size > MOST_TEXT_BYTES or _has_long_line(text):
            limits = tr(
                "A lesson holds up to {megabytes} MB of text, in lines of up to {letters:,} characters.",
                megabytes=MOST_TEXT_BYTES // 1_000_000,
                letters=LONGEST_LINE,
            )
            self._bench.told.emit(limits)
        else:
            self.put(text)
            self.ensureCursorVisible()


class LineNumbers(QWidget):
    """In the field's left margin."""

    def __init__(self, field: QPlainTextEdit) -> None:
        super().__init__(field)
        self._field, self._look = field, theme.current()
        self.setFont(self._look.font(12))
        field.blockCountChanged.connect(self._fit)
        field.updateRequest.connect(lambda *_: self.update())
        field.viewport().installEventFilter(self)
        self._fit()

    def _fit(self) -> None:
        digits = max(2, len(str(self._field.blockCount())))
        width = self.fontMetrics().horizontalAdvance("0" * digits) + self._look.px(4)
        if width != self._field.viewportMargins().left():
            self._field.setViewportMargins(width, 0, 0, 0)
        text = self._field.viewport().geometry()
        self.setGeometry(text.left() - width, text.top(), width, text.height())

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() is QEvent.Type.Resize:
            self._fit()
        return False

    def in_sight(self) -> dict[int, float]:
        """Each line's number, with its top edge."""
        field, tops = self._field, {}
        block = field.firstVisibleBlock()
        top = field.blockBoundingGeometry(block).translated(field.contentOffset()).top()
        while block.isValid() and top < self.height():
            tops[block.blockNumber() + 1] = top
            top, block = top + field.blockBoundingRect(block).height(), block.next()
        return tops

    @reporting_errors
    def paintEvent(self, event: QPaintEvent) -> None:
        height = self._field.fontMetrics().height()
        right = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
        with QPainter(self) as painter:
            painter.setPen(self._look.colour("quiet"))
            for number, top in self.in_sight().items():
                painter.drawText(QRectF(0, top, self.width(), height), right, str(number))
