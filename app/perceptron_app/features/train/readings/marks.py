"""The averaged and the voted boundary, and their lines in the caption."""

from itertools import pairwise

from PySide6.QtCore import QLineF
from PySide6.QtGui import QPainterPath, QPen

from perceptron_app.i18n import tr
from perceptron_app.plot.figure import DASH_DOT, Figure, Role, Sheet
from perceptron_app.plot.layers import number_line
from perceptron_app.state.standings import Standing, Standings, tallied_kinds
from perceptron_app.text.markup import quiet, strong
from perceptron_app.theme import tinted
from perceptron_engine.runs.readings import Kind
from perceptron_engine.runs.settings import Settings

_AVERAGE_ROLE, _VOTE_ROLE = "weights", "class5"
_MOST_STROKES = 40


def _pen(sheet: Sheet, kind: Kind) -> QPen:
    """The vote is a broad pale band, because it often runs along the last line."""
    if kind is Kind.VOTE:
        return sheet.style.pen(tinted(sheet.style.colour(_VOTE_ROLE).name(), 0.45), 10)
    return sheet.style.pen(_AVERAGE_ROLE, 3, DASH_DOT)


def _paint(sheet: Sheet, standing: Standing, is_number_line: bool) -> None:
    path = QPainterPath()
    for chain in standing.borders:
        if is_number_line:
            band, x = number_line.band(sheet), sheet.view.pixel(*chain[0]).x()
            path.moveTo(x, band.top())
            path.lineTo(x, band.bottom())
        else:
            path.addPolygon(sheet.polygon(chain.tolist()))
    sheet.use(_pen(sheet, standing.kind)).drawPath(path)


def add_standings(figure: Figure, standings: Standings, is_number_line: bool) -> None:
    for standing in standings[::-1]:
        figure.add(Role.MARKS, _paint, standing=standing, is_number_line=is_number_line)


def keep_labels_off(sheet: Sheet, standings: Standings) -> None:
    """Tells the room of the boundaries, as a few straight strokes."""
    chains = [chain for standing in standings for chain in standing.borders]
    stride = max(8, sum(map(len, chains)) // _MOST_STROKES)
    for chain in chains:
        for start, end in pairwise([*chain[:-1:stride], chain[-1]]):
            sheet.room.add_stroke(QLineF(sheet.view.pixel(*start), sheet.view.pixel(*end)))


def standing_lines(settings: Settings, standings: Standings) -> str:
    """A line keeps its place while its count is on the way."""
    counts, html = {standing.kind: f"{standing.wrong:,}" for standing in standings}, ""
    for kind in tallied_kinds(settings):
        wrong = counts.get(kind, "…")
        if kind is Kind.AVERAGE:
            sample, words = strong("━ ∙ ━", _AVERAGE_ROLE), tr("Averaged: {wrong} wrong", wrong=wrong)
        else:
            sample, words = strong("━━━", _VOTE_ROLE), tr("Voted: {wrong} wrong", wrong=wrong)
        html += quiet(f"{sample}&nbsp; {words}")
    return html
