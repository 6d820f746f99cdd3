"""The Learners tab: a bar for each learner's test error on the same points, beside the book's figure."""

from typing import NamedTuple

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QMouseEvent

from perceptron_app.i18n import tr
from perceptron_app.plot.figure import WHOLE, Figure, Role
from perceptron_app.plot.figure_view import FigureView
from perceptron_app.plot.plotter import NO_PEN, Plotter
from perceptron_app.plot.rich_text import Text, laid_out, paint_document
from perceptron_app.state.results import Results
from perceptron_app.text.markup import paragraph
from perceptron_app.theme import Style, tinted
from perceptron_app.views.exhibits import Display, FigureExhibit, Row
from perceptron_app.views.panel import ExhibitsPanel, ViewPanel
from perceptron_engine.base.numerals import percent
from perceptron_engine.moons.contest import Score
from perceptron_engine.moons.experiment import MoonSetup
from perceptron_engine.moons.learners import MoonLearner

from .state import MoonBench, scores_on_show
from .words import full_name, rate_words, setup_label

_MARGIN, _HEADING, _TALLEST_ROW, _BOOK_WIDTH = 12, 30, 68, 82
_ROOMY_ROW, _ROOMY_WIDTH = 46, 380
"""In pixels. With less, the type is smaller."""
_LONGEST_BAR = 0.125
"""The error that fills a row, unless one is larger. So bars keep their scale at the book's distances."""


class Entry(NamedTuple):
    learner: MoonLearner
    name: str
    full_name: str
    """Markup, for a row with room."""
    error: float | None
    result: str
    """The error in words, or why there is none."""
    book: str


def _result(score: Score | None, is_waiting: bool) -> str:
    if score is None:
        return "…" if is_waiting else "–"
    if score.test_error is None:
        return tr("diverged")
    return percent(score.test_error) + " **" * score.stopped_at_cap


def _entry(setup: MoonSetup, score: Score | None, is_waiting: bool) -> Entry:
    book, mark = setup.book_figures, " *" * setup.is_normalised
    return Entry(
        setup.learner,
        tr(setup.traits.title) + mark,
        full_name(setup) + mark,
        score.test_error if score else None,
        _result(score, is_waiting),
        percent(book.test_error) if book else "",
    )


def scoreboard(results: Results, display: Display) -> list[Row]:
    lab = results.document.moons
    setup, scores, is_waiting = scores_on_show(results)
    entries = tuple(_entry(setup.but(learner=each), scores.get(each), is_waiting) for each in MoonLearner)
    notes = [rate_words(setup), f"*\N{NO-BREAK SPACE}{tr('Normalised inputs.')}"]
    if any(score.stopped_at_cap for score in scores.values()):
        notes.append(f"**\N{NO-BREAK SPACE}{tr('Too many corrections to go on.')}")
    heading = lab.names[lab.active]
    if not display.is_live:
        heading = setup_label(heading, setup.but(learner=MoonLearner.PERCEPTRON), ())
    figure = Figure(WHOLE).add(
        Role.MARKS, _paint, heading=heading, entries=entries, chosen=lab.setup.learner, note=" ".join(notes)
    )
    return [Row([FigureExhibit(tr("Learners"), figure, ScoreboardView)])]


def _note_text(note: str, style: Style, width: float) -> Text:
    return laid_out(paragraph(note, "tight"), style, width - 2 * style.px(_MARGIN))


def _row_areas(note: str, style: Style, width: float, height: float) -> list[QRectF]:
    top, inset = style.px(_HEADING), style.px(4)
    room = height - top - _note_text(note, style, width).size().height() - style.px(_MARGIN)
    each = min(room / len(MoonLearner), style.px(_TALLEST_ROW))
    return [QRectF(inset, top + place * each, width - 2 * inset, each) for place in range(len(MoonLearner))]


def _write(plotter: Plotter, text: Text, line: QRectF, colour: str, on_right: bool = True) -> None:
    left = line.right() - text.size().width() if on_right else line.left()
    corner = QPointF(left, line.center().y() - text.size().height() / 2)
    paint_document(plotter.painter, text, corner, plotter.style.colour(colour).name())


def _paint_row(
    plotter: Plotter, entry: Entry, area: QRectF, is_chosen: bool, book_width: float, longest: float
) -> None:
    style, scale = plotter.style, plotter.scale
    is_roomy = area.height() >= _ROOMY_ROW * scale and area.width() >= _ROOMY_WIDTH * scale
    size, error_size, thickness = (17, 22, 9 * scale) if is_roomy else (15, 17, 5 * scale)
    if is_chosen:
        plotter.use(NO_PEN, tinted(plotter.colours.weights, 0.12)).drawRoundedRect(area, 8 * scale, 8 * scale)
    height, margin = 1.3 * error_size * scale, style.px(_MARGIN)
    top = area.center().y() - (height + thickness) / 2 - scale
    line = QRectF(margin, top, plotter.area.width() - 2 * margin, height)
    own = line.adjusted(0, 0, -book_width, 0)

    def words(html: str, is_bold: bool = False, size: float = size) -> Text:
        return laid_out(f"<b>{html}</b>" if is_bold else html, style, size=size)

    result = words(entry.result) if entry.error is None else words(entry.result, True, error_size)
    has_room = words(entry.full_name, True).size().width() + margin + result.size().width() <= own.width()
    _write(plotter, words(entry.full_name if has_room else entry.name, is_chosen), own, "ink", on_right=False)
    _write(plotter, result, own, "quiet" if entry.error is None else "ink")
    if entry.book:
        _write(plotter, words(entry.book), line, "quiet")
    bar = QRectF(margin, line.bottom(), own.width(), thickness)
    plotter.use(NO_PEN, tinted(plotter.colours.quiet, 0.14)).drawRect(bar)
    if entry.error:
        bar.setWidth(bar.width() * entry.error / longest)
        plotter.use(NO_PEN, "weights" if is_chosen else "quiet").drawRect(bar)


def _paint(
    plotter: Plotter, heading: str, entries: tuple[Entry, ...], chosen: MoonLearner, note: str
) -> None:
    style, width = plotter.style, plotter.area.width()
    areas, margin = _row_areas(note, style, width, plotter.area.height()), style.px(_MARGIN)
    book_width = style.px(_BOOK_WIDTH) if any(entry.book for entry in entries) else 0
    longest = max(_LONGEST_BAR, *(entry.error or 0 for entry in entries))
    line = QRectF(margin, 0, width - 2 * margin, areas[0].top())
    if heading:
        _write(plotter, laid_out(heading, style), line, "quiet", on_right=False)
    _write(plotter, laid_out(tr("Test error"), style), line.adjusted(0, 0, -book_width, 0), "quiet")
    if book_width:
        _write(plotter, laid_out(tr("The book"), style), line, "quiet")
    for entry, area in zip(entries, areas, strict=True):
        _paint_row(plotter, entry, area, entry.learner == chosen, book_width, longest)
    corner = QPointF(margin, areas[-1].bottom() + margin / 2)
    paint_document(plotter.painter, _note_text(note, style, width), corner, plotter.colours.quiet)


class ScoreboardPanel(ExhibitsPanel):
    """It follows a drag at the pace of words, so the other learners leave the time between to the moons."""

    def build(self) -> None:
        super().build()
        self.is_words = True


class ScoreboardView(FigureView):
    """A click on a row chooses that learner."""

    def __init__(self, panel: ViewPanel) -> None:
        super().__init__(panel.look, panel.view.title(), panel.bench.tempo)
        self._moons = MoonBench.of(panel.bench)
        self.box.setMouseEnabled(False, False)  # Everything is always in view.
        self.setMouseTracking(True)
        self.setToolTip(tr("Click a learner to see its boundary."))

    @property
    def entries(self) -> tuple[Entry, ...]:
        return tuple(self.figure.layers[0].arguments["entries"])

    @property
    def areas(self) -> dict[MoonLearner, QRectF]:
        note = self.figure.layers[0].arguments["note"]
        return dict(
            zip(MoonLearner, _row_areas(note, self.plot_style, self.width(), self.height()), strict=True)
        )

    def show_figure(self, figure: Figure) -> None:
        super().show_figure(figure)
        spoken = []
        for entry in self.entries:
            book = tr("The book has {share}.", share=entry.book) if entry.book else ""
            spoken.append(f"{entry.name.removesuffix(' *')}: {entry.result}. {book}".strip())
        self.setAccessibleDescription(" ".join(spoken))

    def _learner_at(self, pixel: QPointF) -> MoonLearner | None:
        return next((learner for learner, area in self.areas.items() if area.contains(pixel)), None)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() is Qt.MouseButton.LeftButton and (learner := self._learner_at(event.position())):
            self._moons.choose(learner)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        is_on_row = self._learner_at(event.position()) is not None
        self.setCursor(Qt.CursorShape.PointingHandCursor if is_on_row else Qt.CursorShape.ArrowCursor)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        pass
