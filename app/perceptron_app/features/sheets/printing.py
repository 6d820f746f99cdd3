"""Lays worksheets or keys out on pages, and prints them as one PDF."""

import math
from collections.abc import Callable, Sequence
from functools import cached_property, partial

from PySide6.QtCore import QLineF, QPointF, QRectF, QSize, Qt
from PySide6.QtGui import QPainter

from perceptron_app.export.sheets import Drawing, PdfBook, pdf
from perceptron_app.export.window_thread import WindowThread
from perceptron_app.i18n import tr
from perceptron_app.plot.recording import Recording
from perceptron_app.plot.rich_text import fitted, laid_out, paint_document
from perceptron_app.text.markup import shortened
from perceptron_app.theme import Style
from perceptron_engine.base.progress import Progress, unwatched
from perceptron_engine.runs.run import Stop
from perceptron_engine.teaching.homework_setting import has_order_longer_than

from .grid import BLACK, HEAD_HEIGHT, PRINT, Row, has_grid, paint_grid, paint_table, write
from .paper import Paper
from .tables import Updates, points_table
from .task import result, result_prompts, table_caption, task

A4 = QSize(1191, 1684)
_PAGE_WIDTH = 794
_LEFT, _WIDTH, _TOP, _BOTTOM = 48, 698, 38, 1078
_BODY_TOP = _TOP + 56
_GAP, _GRID, _CAPTION, _PROMPTS = 10, 270, 22, 36
_WRITTEN_ROW, _PRINTED_ROW = 30, 23
_MOST_TASK_HEIGHT, _MOST_RESULT_HEIGHT, _MOST_POINTS_HEIGHT = 210, 130, 340
_MOST_NAME_LETTERS = 300
_DETAILS_WIDTH = 300
_TEXT = PRINT.scaled(0.87)
_AT_LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
_AT_RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
_ON_THE_LINE = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignBottom
_MEASURING = 0.2
"""The share of the work that is done before any page is painted."""


def _one_line(text: str) -> str:
    return shortened(" ".join(text.split()), _MOST_NAME_LETTERS)


def _play(page: Recording, painter: QPainter, size: QSize, _style: Style) -> None:
    painter.scale(size.width() / _PAGE_WIDTH, size.width() / _PAGE_WIDTH)
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    page.play(painter)


class Layout:
    """Make it and paint its pages on one thread."""

    def __init__(self, paper: Paper, is_key: bool) -> None:
        self._paper, self._is_key, self._form = paper, is_key, paper.form()
        form = self._form
        self._updates, self._points = Updates(form), points_table(form, is_key)
        self._row_height = _PRINTED_ROW if is_key else _WRITTEN_ROW
        self._task = fitted(task(paper, form), _TEXT, _WIDTH, _MOST_TASK_HEIGHT)
        self._result = None
        if is_key:
            self._result = fitted(result(paper.run, form), _TEXT, _WIDTH, _MOST_RESULT_HEIGHT)
        self._points_top = _BODY_TOP + self._task.size().height() + _GAP
        self._point_height = min(_WRITTEN_ROW - 2, _MOST_POINTS_HEIGHT / form.count)
        height = self._points.height(self._point_height)
        if has_grid(form):
            height = max(height, _GRID - _GAP)
        self._caption_top = self._points_top + height + _GAP / 2
        foot = self._result.size().height() + _GAP if self._result else _PROMPTS
        self._first_rows = self._rows_between(self._caption_top + _CAPTION, _BOTTOM - foot) - 1
        self._later_rows = self._rows_between(_BODY_TOP, _BOTTOM - foot if is_key else _BOTTOM)

    @cached_property
    def _worked(self) -> list[Row]:
        return list(self._updates.worked_rows(self._paper.run))

    def page_count(self, at_least: int = 1) -> int:
        """A worksheet's pages are full of rows. If its order is free, long orders get a second page."""
        run = self._paper.run
        rows = run.updates + (run.stop is Stop.CONVERGED or not self._is_key)
        pages = max(at_least, 1 + math.ceil((rows - self._first_rows) / self._later_rows))
        if pages == 1 and self._paper.takes_any_order and not self._is_key:
            return 2 if has_order_longer_than(self._form, self._first_rows) else 1
        return pages

    def pages(self, count: int) -> list[Drawing]:
        """Past what it needs, a worksheet gets more rows, and a key blank pages."""
        recordings = [Recording() for _ in range(count)]
        for page, recording in enumerate(recordings):
            self._paint(page, count, recording.painter)
        return [partial(_play, recording) for recording in recordings]

    def _rows_between(self, top: float, bottom: float) -> int:
        return int((bottom - top - 2 * HEAD_HEIGHT) // self._row_height)

    def _rows_on(self, page: int) -> list[Row]:
        end = self._first_rows + page * self._later_rows
        first = end - self._later_rows if page else 0
        if self._is_key:
            return self._worked[first:end]
        return [self._updates.empty_row(update + 1) for update in range(first, end)]

    def _paint(self, page: int, count: int, painter: QPainter) -> None:
        rows = self._rows_on(page)
        if page and not rows:
            return
        self._paint_heading(painter)
        if count > 1:
            write(painter, f"{page + 1} / {count}", QRectF(_LEFT, _BOTTOM + 2, _WIDTH, 16), 10)
        top: float = _BODY_TOP
        if page == 0:
            self._paint_task(painter)
            rows, top = [self._updates.start_row(), *rows], self._caption_top + _CAPTION
        table = self._updates.table(rows)
        paint_table(painter, table, QPointF(_LEFT, top), _WIDTH, self._row_height)
        if self._result and not self._rows_on(page + 1):
            corner = QPointF(_LEFT, top + table.height(self._row_height) + _GAP)
            paint_document(painter, self._result, corner, BLACK)

    def _paint_task(self, painter: QPainter) -> None:
        paint_document(painter, self._task, QPointF(_LEFT, _BODY_TOP), BLACK)
        self._paint_points(painter)
        caption = table_caption(self._paper, self._is_key)
        write(painter, caption, QRectF(_LEFT, self._caption_top, _WIDTH, _CAPTION), 12, _AT_LEFT)
        if not self._is_key:
            self._paint_prompts(painter)

    def _paint_heading(self, painter: QPainter) -> None:
        paper, name_left, line = self._paper, _LEFT + 310, _TOP + 46
        title = tr("Answer key") if self._is_key else tr("Worksheet")
        if paper.exercise and paper.title:
            title = f"{title} · {paper.title}" if self._is_key else paper.title
        details = [each for each in (paper.course, paper.due and f"{tr('Due:')} {paper.due}") if each]
        has_top_line = bool(details or (paper.exercise and paper.title))
        width = _WIDTH - _DETAILS_WIDTH - _GAP if details else _WIDTH
        write(painter, title, QRectF(_LEFT, _TOP - 8, width, 30), 20, _AT_LEFT, is_bold=True)
        for place, text in enumerate(details):
            area = QRectF(_LEFT + _WIDTH - _DETAILS_WIDTH, _TOP - 12 + 17 * place, _DETAILS_WIDTH, 18)
            write(painter, text, area, 13, _AT_RIGHT)
        subject = tr("Exercise {id}", id=paper.exercise) if paper.exercise else paper.title
        write(painter, _one_line(subject), QRectF(_LEFT, _TOP + 22, 290, 32), 14, _AT_LEFT, wraps=True)
        if self._is_key and not paper.student:
            return
        write(painter, tr("Name"), QRectF(name_left, _TOP, 46, 45), 14, _ON_THE_LINE)
        top = _TOP + 22 if has_top_line else _TOP - 8
        area = QRectF(QPointF(name_left + 50, top), QPointF(_LEFT + _WIDTH, line - 1))
        write(painter, _one_line(paper.student), area, 16, _ON_THE_LINE, wraps=True)
        painter.setPen(PRINT.pen(BLACK, 0.6))
        painter.drawLine(QLineF(area.left(), line, area.right(), line))

    def _paint_points(self, painter: QPainter) -> None:
        room = _WIDTH
        if has_grid(self._form):
            room -= _GRID + _GAP
            area = QRectF(_LEFT + _WIDTH - _GRID, self._points_top, _GRID, _GRID)
            paint_grid(painter, self._form, self._paper.run if self._is_key else None, area)
        width = min(room, 56 * sum(self._points.shares))
        paint_table(painter, self._points, QPointF(_LEFT, self._points_top), width, self._point_height)

    def _paint_prompts(self, painter: QPainter) -> None:
        prompts = [laid_out(prompt, _TEXT) for prompt in result_prompts(self._paper.run, self._form)]
        shares = {1: (1,), 2: (0.5, 0.5), 3: (0.42, 0.16, 0.42)}[len(prompts)]
        free, left = _WIDTH - sum(prompt.size().width() + _GAP for prompt in prompts), float(_LEFT)
        for prompt, share in zip(prompts, shares, strict=True):
            paint_document(painter, prompt, QPointF(left, _BOTTOM - prompt.size().height()), BLACK)
            start = left + prompt.size().width() + _GAP / 2
            painter.setPen(PRINT.pen(BLACK, 0.6))
            painter.drawLine(QLineF(start, _BOTTOM, start + share * free, _BOTTOM))
            left = start + share * free + _GAP / 2


def pages_in_a_set(needed: int, papers: int) -> int:
    """1 or even, so that printing on both sides starts each paper on a new leaf."""
    return needed + needed % 2 if needed > 1 and papers > 1 else needed


def papers_pdf(
    papers: Sequence[Paper],
    is_key: bool,
    progress: Progress = unwatched,
    window: WindowThread | None = None,
    take_own: Callable[[bytes], None] | None = None,
) -> bytes:
    """`progress` may raise, to cancel. From the worker, give `window`: rich text laid out there can deadlock
    with a widget being deleted.

    All the papers get the same number of pages, so none looks longer than another.
    `take_own` is given a PDF of each paper alone, in turn.
    """
    window, book, count = window or WindowThread(), PdfBook(A4), 1

    def measure(paper: Paper) -> int:
        return Layout(paper, is_key).page_count(count)

    def add(paper: Paper) -> None:
        pages = Layout(paper, is_key).pages(count)
        for page in pages:
            book.add(page)
        if take_own:
            take_own(pdf(pages, A4))

    try:
        for done, paper in enumerate(papers):
            report = partial(progress, _MEASURING * done / len(papers))
            report()
            count = window.call(partial(measure, paper), report)
        count = pages_in_a_set(count, len(papers))
        for done, paper in enumerate(papers):
            report = partial(progress, _MEASURING + (1 - _MEASURING) * done / len(papers))
            report()
            window.call(partial(add, paper), report)
        return window.call(book.finish, partial(progress, 1))
    finally:
        window.post(book.finish)
