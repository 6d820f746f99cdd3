"""The current run as a worksheet to fill in, and as its answer key."""

from functools import partial
from html import escape

from PySide6.QtCore import QRectF, QSize, QSizeF
from PySide6.QtGui import QPainter

from perceptron_app.export.sheets import Drawing
from perceptron_app.features.train.figures.plane import train_figure
from perceptron_app.features.train.words.card import outcome
from perceptron_app.i18n import tr, wording
from perceptron_app.learners.registry import presenter_of
from perceptron_app.plot.rich_text import paint_fitted
from perceptron_app.text.markup import maths, number, paragraph, shortened, title, vector
from perceptron_app.text.weights import weights_text
from perceptron_app.theme import Style
from perceptron_engine.base.reasons import Reason, Refusal
from perceptron_engine.data.plane import Plane
from perceptron_engine.document.board import Board
from perceptron_engine.document.view import Layer, View
from perceptron_engine.frame import Frame
from perceptron_engine.runs.notation import Notation
from perceptron_engine.runs.run import Run

A4 = QSize(1191, 1684)
_MOST_VISITS, _MOST_POINTS = 400, 20
_FIRST_PAGE_ROWS, _PAGE_ROWS = 18, 34


class WorksheetReason(Reason):
    TOO_LONG = (
        "A worksheet takes up to 20 points and 400 visits. Choose a smaller run, or draw a new exercise."
    )


def _task(board: Board, run: Run, is_key: bool) -> str:
    notation, dataset = Notation(run.settings), board.dataset
    html = title(tr("Answer key") if is_key else tr("Worksheet"), escape(shortened(wording(board.title))))
    for y in (1, -1):
        points = [
            f"{notation.point(i)} = {vector(run.samples.row(i))}"
            for i in range(len(dataset))
            if dataset.labels[i] == y
        ]
        html += paragraph(
            tr("Class {name}", name=notation.class_name(y)) + ": " + ", &nbsp;".join(map(maths, points))
        )
    rate = "" if run.settings.chooses_its_rate else maths(f",  η = {number(run.settings.eta)}")
    if run.settings.rate_varies:
        final, epoch = number(run.settings.eta_final or 0), run.settings.eta_epochs
        rate += tr(", going linearly to {rate} in epoch {epoch}", rate=final, epoch=epoch)
    if run.settings.threshold:
        rate += maths(f",  θ = {number(run.settings.threshold)}")
    html += paragraph(tr("Start from {weights}", weights=weights_text(run.start, notation)) + rate)
    ending = outcome(run) if is_key else tr("Fill in a row for each visit, then draw the final line.")
    return html + presenter_of(run.settings).statement() + paragraph(ending)


def _rows(run: Run, is_key: bool) -> list[list[str]]:
    notation = Notation(run.settings)
    rows = [[tr("visit"), tr("point"), maths(notation.tested), tr("a mistake?"), tr("weights afterwards")]]
    for step in map(run.step, range(1, run.visits + 1)):
        cells = [
            maths(", ".join(map(notation.point, step.points.tolist()))),
            "",
            tr("yes") if step.update else tr("no"),
        ]
        if run.settings.visits_one_point:
            cells[1] = maths(number(run.tested_value(step)))
        cells.append(weights_text(step.after, notation))
        # Under an order that restarts at a mistake, naming the points would give the answers away.
        given = cells[:1] if run.settings.visits_one_point and not run.settings.order.restarts else []
        rows.append([str(step.visit), *(cells if is_key else [*given, "", "", "", ""][:4])])
    return rows


def _table(rows: list[list[str]]) -> str:
    widths = (9, 11, 22, 16, 42)
    body = "".join(
        "<tr>"
        + "".join(
            f'<td width="{w}%" align="center">{cell or "&nbsp;"}</td>'
            for w, cell in zip(widths, row, strict=True)
        )
        + "</tr>"
        for row in rows
    )
    return f'<table width="100%" border="1" cellspacing="0" class="ruled">{body}</table>'


def _paint(
    board: Board,
    run: Run,
    is_key: bool,
    rows: list[list[str]],
    is_first: bool,
    painter: QPainter,
    size: QSize,
    style: Style,
) -> None:
    style = style.scaled(0.58)
    margin = style.px(48)
    head = round(size.height() * 0.33) if is_first else 0
    area = QRectF(margin, margin, size.width() - 2 * margin, size.height() - 2 * margin)
    paint_fitted(painter, _table(rows), style, area.adjusted(0, head, 0, 0))
    if is_first:
        side = head - style.px(16)
        paint_fitted(
            painter, _task(board, run, is_key), style, QRectF(margin, margin, area.width() - head, side)
        )
        shown = board.but(view=board.view.but(layers=(Layer.GRID, Layer.NAMES), panel=View().panel))
        ending = Frame(run, run.visits)
        ending.step = None  # Just the final line, with no point under test.
        figure = train_figure(shown, Plane(board.dataset, board.view.axes), ending if is_key else None)
        painter.translate(area.right() - side, margin)
        figure.paint(painter, QSizeF(side, side), style.scaled(0.75))


def worksheet_pages(board: Board, run: Run, is_key: bool) -> list[Drawing]:
    if reason := run.settings.why_no_practice():
        raise Refusal(reason)
    if run.visits > _MOST_VISITS or len(board.dataset) > _MOST_POINTS:
        raise Refusal(WorksheetReason.TOO_LONG)
    header, *rows = _rows(run, is_key)
    parts = [
        rows[:_FIRST_PAGE_ROWS],
        *(rows[start : start + _PAGE_ROWS] for start in range(_FIRST_PAGE_ROWS, len(rows), _PAGE_ROWS)),
    ]
    return [partial(_paint, board, run, is_key, [header, *part], part is parts[0]) for part in parts]
