"""The Pictures view: the picture under test, the pad, and the weights with their scores."""

from functools import cached_property

from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QPainter, QPolygonF

from perceptron_app.features.train.emphasis import is_finished
from perceptron_app.i18n import tr
from perceptron_app.plot.figure import Figure, Role
from perceptron_app.plot.plotter import Plotter, add_click_area, is_live
from perceptron_app.state.results import Results, run_of
from perceptron_app.text.markup import DIGITS
from perceptron_app.theme import Style
from perceptron_engine.base.numerals import readable, short
from perceptron_engine.data.handwriting import PAD_SIDE, Stroke, is_standardised, sample_of
from perceptron_engine.document.view import Examined, Origin, ViewState

from .drawing import (
    LEFT,
    RIGHT,
    InkRange,
    button_before,
    class_names,
    paint_edge,
    paint_halo,
    paint_image,
    paint_pixels,
    says,
    text_width,
    write,
    write_wrapped,
)
from .scoring import Scoring, Subject, offers_average, shown_scoring
from .tiles import Layout, Panel, Tile, layout_of, paint_tile, tiles_of, weight_limit, weight_pixels

PAD = "pad"
"""The name of the pad's click area."""
_PEN_SHARE = 0.055


def notice_figure(text: str) -> Figure:
    return Figure((0, 0, 1, 1)).add(Role.LABELS, lambda plotter: write_wrapped(plotter, text, plotter.area))


def paint_working(plotter: Plotter) -> None:
    write_wrapped(plotter, tr("Working…"), plotter.area)


def waiting_figure(results: Results) -> Figure:
    if results.request(run_of(results.document.board)).problem:
        return notice_figure(tr("No run"))
    return Figure((0, 0, 1, 1)).add(Role.LABELS, paint_working)


def pictures_figure(results: Results) -> Figure:
    scoring = shown_scoring(results)
    if scoring is None:
        return waiting_figure(results)
    layer = PicturesLayer(scoring, results.document.board.view)
    rough = Figure((0, 0, 1, 1)).add(Role.LABELS, layer.draw_ground).add(Role.MARKS, layer.draw_weights)
    figure = Figure(rough.bounds, rough_layers=rough.layers)
    return figure.add(Role.MARKS, layer.draw_weights).add(Role.LABELS, layer)


def paint_stroke(painter: QPainter, stroke: Stroke, pad: QRectF, style: Style) -> None:
    pen = style.pen("ink", _PEN_SHARE * pad.width() / style.scale)
    places = [pad.topLeft() + QPointF(x, y) * (pad.width() / PAD_SIDE) for x, y in stroke]
    painter.save()
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.setPen(pen)
    if len(places) == 1:
        painter.drawPoint(places[0])
    else:
        painter.drawPolyline(QPolygonF(places))
    painter.restore()


class PicturesLayer:
    """All but the weights' pictures. The picture under test belongs with the words that name it."""

    def __init__(self, scoring: Scoring, view: ViewState) -> None:
        self.scoring, self._view, self._frame = scoring, view, scoring.frame
        self._dataset = self._frame.samples.dataset

    @cached_property
    def _names(self) -> list[str]:
        return class_names(self._dataset, self._frame.settings)

    @cached_property
    def _ink(self) -> InkRange:
        return InkRange.of(self._dataset)

    @cached_property
    def _can_read(self) -> bool:
        return not (self._view.pad and is_standardised(sample_of(self._dataset)))

    @cached_property
    def tiles(self) -> list[Tile]:
        return tiles_of(self.scoring, self._names, self._ink)

    def _has_pad(self) -> bool:
        return self._view.pad and (is_live() or bool(self._view.drawing))

    def _layout(self, plotter: Plotter) -> Layout:
        count = len(self.scoring.weights) or 10
        return layout_of(plotter.view.width, plotter.view.height, plotter.scale, count, self._has_pad())

    def draw_weights(self, plotter: Plotter) -> None:
        for pixels, square in zip(weight_pixels(self.scoring), self._layout(plotter).tiles, strict=False):
            paint_image(plotter, pixels, square)

    def draw_ground(self, plotter: Plotter) -> None:
        """With the paper, so that one kept image fills the view."""
        plotter.cover("paper")
        self(plotter)

    def __call__(self, plotter: Plotter) -> None:
        layout = self._layout(plotter)
        self._paint_subject(plotter, layout.subject)
        if self._has_pad():
            self._paint_pad(plotter, layout)
        self._paint_heading(plotter, layout.heading)
        for tile, square in zip(self.tiles, layout.tiles, strict=False):
            if not self.scoring.weights:
                paint_image(plotter, tile.pixels, square)
            paint_tile(plotter, tile, square)
        if not self.tiles:
            write_wrapped(plotter, tr("None yet: every α is 0."), layout.heading.united(layout.foot))
        write(plotter, self._key(), layout.foot, "quiet", 14, align=LEFT)

    def description(self) -> str:
        """For screen readers."""
        subject, drawn = self.scoring.answers.subject, self.scoring.answers.drawn
        parts = [self._subject_heading(), *(self._verdict(subject) if subject else ())]
        parts += [" ".join(filter(None, (tile.title, tile.number, tile.tag))) for tile in self.tiles]
        if drawn and drawn.answer:
            parts.append(f"{tr('Your drawing')}: {says(self._names, drawn.answer.said)}")
        if not self._can_read:
            parts.append(_why_no_pad())
        return "; ".join(parts)

    def _subject_heading(self) -> str:
        subject = self.scoring.answers.subject
        if subject is None:
            return tr("Under test")
        if subject.true is None:
            return tr("What it sees")
        name = self._names[subject.true]
        if subject.examined:
            return tr("Chosen: {name}", name=name)
        return tr("Under test: {name}", name=name) if self._frame.step else tr("First up: {name}", name=name)

    def _verdict(self, subject: Subject) -> list[str]:
        if subject.answer is None:
            return [tr("says {name}", name="?")] if self._frame.is_testing else []
        verdict = says(self._names, subject.answer.said)
        if subject.true is not None:
            verdict += " ✓" if subject.answer.said == subject.true else " ✗"
        if self.scoring.weights:
            return [verdict]
        return [verdict, tr("score {score}", score=readable(subject.answer.scores[0], DIGITS, 4))]

    def _paint_subject(self, plotter: Plotter, panel: Panel) -> None:
        subject, heading = self.scoring.answers.subject, panel.heading
        if subject and subject.examined:
            heading = button_before(plotter, "✕", heading, examined=None)
        write(plotter, self._subject_heading(), heading, size=16, bold=True, align=LEFT)
        if subject is None:
            paint_edge(plotter, panel.square)
            write_wrapped(plotter, tr("all the pictures at once"), panel.square)
            return
        is_under_test = subject.examined is not None or not is_finished(self._frame)
        if is_under_test and (subject.answer or self._frame.is_testing):
            paint_halo(plotter, panel.square)
        paint_pixels(plotter, self._ink.pixels(subject.picture.points[0]), panel.square)
        is_correct = subject.answer is not None and subject.answer.said == subject.true
        if lines := self._verdict(subject):
            _write_caption(
                plotter, panel.caption, lines[0], "".join(lines[1:]), "proof" if is_correct else "ink"
            )

    def _examines_drawing(self) -> bool:
        subject = self.scoring.answers.subject
        return subject is not None and subject.true is None

    def _paint_pad(self, plotter: Plotter, layout: Layout) -> None:
        (heading, square, caption), drawn, strokes = (
            layout.pad,
            self.scoring.answers.drawn,
            self._view.drawing,
        )
        title = tr("Draw your own")
        if strokes:
            title, heading = tr("Yours"), button_before(plotter, tr("Clear"), heading, drawing=())
        write(plotter, title, heading, size=16, bold=True, align=LEFT)
        if not self._can_read:
            write_wrapped(plotter, _why_no_pad(), square.united(caption))
            return
        paint_edge(plotter, square)
        examined = Examined(origin=Origin.PAD, visit=self._frame.visit)
        add_click_area(plotter, PAD, square, examined=examined)
        for stroke in strokes:
            paint_stroke(plotter.painter, stroke, square, plotter.style)
        if not strokes:
            write_wrapped(plotter, tr("Drag here"), square)
        elif drawn and drawn.answer and not self._examines_drawing():
            paint_pixels(plotter, self._ink.pixels(drawn.picture.points[0]), layout.seen)
            upper = caption.adjusted(0, 0, 0, -caption.height() * 0.55)
            write(plotter, tr("what it sees"), upper, "quiet", 14, align=LEFT)
            lower = caption.adjusted(0, upper.height(), 0, 0)
            write(plotter, says(self._names, drawn.answer.said), lower, size=19, bold=True, align=LEFT)
            add_click_area(plotter, tr("Its scores"), layout.seen.united(caption), examined=examined)

    def _paint_heading(self, plotter: Plotter, line: QRectF) -> None:
        scoring = self.scoring
        if offers_average(self._frame):
            line = button_before(plotter, tr("Averaged"), line, scoring.is_averaged, averaged=True)
            line = button_before(plotter, tr("Last"), line, not scoring.is_averaged, averaged=False)
        if not scoring.weights:
            title = tr("The training pictures with the largest α")
        elif scoring.is_averaged:
            title = tr("Averaged weights and their scores")
        else:
            title = tr("Weights and scores")
        write(plotter, title, line, size=16, bold=True, align=LEFT)
        rest = line.adjusted(text_width(plotter, title, 16, True) + 10 * plotter.scale, 0, 0, 0)
        note = tr("scored before the correction")
        if scoring.answers.corrected and text_width(plotter, note, 12) < rest.width():
            write(plotter, note, rest, "quiet", 14, align=RIGHT)

    def _key(self) -> str:
        first, second = self._names[:2]
        if not self.scoring.weights:
            return tr("blue: likeness counts for {first} · orange: for {second}", first=first, second=second)
        if len(self.tiles) == 1:
            key = tr("blue: ink counts for {first} · orange: for {second}", first=first, second=second)
        elif self.scoring.is_centred:
            key = tr("blue: above the classes’ mean · orange: below")
        else:
            key = tr("blue: ink counts for it · orange: against")
        if limit := weight_limit(self.scoring):
            key += " · " + tr("full colour: {limit}", limit=short(limit))
        return key


def _why_no_pad() -> str:
    return tr("Cannot read drawings: each pixel is standardised.")


def _write_caption(plotter: Plotter, area: QRectF, verdict: str, detail: str, colour: str) -> None:
    """On one line, or on several where the area is tall."""
    height = 26 * plotter.scale
    if area.height() < 2 * height:
        write(plotter, verdict, area, colour, 19, bold=True, align=LEFT)
        taken = text_width(plotter, verdict, 19, True) + 6 * plotter.scale
        write(plotter, detail, area.adjusted(taken, 0, 14 * plotter.scale, 0), "quiet", 14, align=LEFT)
        return
    lines = verdict.split(" ", 1) if text_width(plotter, verdict, 19, True) > area.width() else [verdict]
    top = area.center().y() - height * (len(lines) + bool(detail)) / 2
    line = QRectF(area.left(), top, area.width(), height)
    for text in lines:
        write(plotter, text, line, colour, 19, bold=True, align=LEFT)
        line.translate(0, height)
    write(plotter, detail, line, "quiet", align=LEFT)
