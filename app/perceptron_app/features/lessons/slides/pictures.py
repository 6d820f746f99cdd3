"""Chooses and paints what a slide shows beside its words."""

import math
import re
from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

from PySide6.QtCore import QPointF, QRectF, QSize, QSizeF, Qt
from PySide6.QtGui import QImage, QPainter

from perceptron_app.features.bayes.views import bayes_arrangement
from perceptron_app.features.moons.views import MOONS, moon_arrangement
from perceptron_app.features.train.exhibits import train_arrangement
from perceptron_app.features.train.pictures import shown_pictures
from perceptron_app.features.train.pictures.space import SPACE
from perceptron_app.features.train.words.card import for_a_slide
from perceptron_app.plot.figure import Role
from perceptron_app.plot.rich_text import fitted, laid_out, paint_document
from perceptron_app.state.results import Results
from perceptron_app.theme import Style
from perceptron_app.views.exhibits import (
    Card,
    ChartExhibit,
    Display,
    Exhibit,
    Exhibits,
    FigureExhibit,
    Row,
    listed,
)
from perceptron_app.views.view import Arrangement
from perceptron_engine.analysis.space import Upright, upright_of
from perceptron_engine.data.features import FeatureMap
from perceptron_engine.document.document import Document, Page
from perceptron_engine.lessons.scenes import Scene, Shown

_ARRANGEMENTS = {Page.TRAIN: train_arrangement, Page.MOONS: moon_arrangement, Page.BAYES: bayes_arrangement}
_FIGURE_SCALE, _CHART_SCALE, _CARD_SCALE, _LONE_CARD_SCALE = 1.25, 1.12, 1.25, 1.7
"""Each gives labels of at least 18 px at 720 lines."""
_PICTURE_SUMS_SCALE, _WHOLE_WIDTH_SCALE, _WHOLE_WIDTH = 2.0, 2.4, 800
_FLAT = 1.35
"""A picture this much wider than tall is larger above the words of a 4:3 slide than beside them."""
_TALLEST_MOONS = 0.92
"""Height over width, with room for the caption. A taller frame would add only empty plane."""
_PLOT_UNDER_WORDS, _STEP_CARD, _MOST_UNDER_WORDS = 290, 270, 340
_TALLEST_STEP_CARD, _STEP_CARD_SCALE = 500, 1.6
GAP, _PADDING, _ROUNDING = 10, 10, 8
_SLACK = 24
"""Type sizes are rounded to pixels, so a table is a little wider on some screens."""


def page_arrangement(document: Document) -> Arrangement:
    """Of any page but Lessons, which has no views."""
    return _ARRANGEMENTS[document.page](document)


def page_exhibits(results: Results, display: Display) -> Exhibits:
    """What the document's open page shows."""
    if results.document.page is Page.LESSONS:
        return Exhibits([])
    return page_arrangement(results.document).exhibits(results, display)


class SlidePictures(NamedTuple):
    """From top to bottom."""

    image: bytes = b""
    plots: Sequence[Row] = ()
    panel: Sequence[Row] = ()
    card: Sequence[Row] = ()

    card_height: float | None = None
    """At 720 lines, for a card whose length changes with each step. The picture then holds still."""
    has_pixels: bool = False
    """Whether the points are pictures."""
    lies_flat: bool = False
    """Whether it is much wider than tall, and so goes above the words on a narrow slide."""
    tallest_plot: float = math.inf
    """Height over width."""

    @property
    def is_empty(self) -> bool:
        return not (self.image or self.plots or self.panel or self.card)

    @property
    def is_wide(self) -> bool:
        """Whether it needs all the width that the words can spare."""
        return self.has_pixels or any(len(row.exhibits) > 1 for row in self.plots)

    def split(self) -> tuple["SlidePictures", "SlidePictures"] | None:
        """All but the last row, and that row, which can go under the words. None if it is the picture."""
        last = SlidePictures(card_height=self.card_height)
        if self.card and (self.image or self.plots or self.panel):
            return self._replace(card=()), last._replace(card=self.card)
        if self.panel and (self.image or self.plots):
            are_cards = [isinstance(row.exhibits[0], Card) for row in self.panel[-2:]]
            cut = -2 if are_cards == [True, False] else -1  # A chart keeps the words that introduce it.
            return self._replace(panel=self.panel[:cut]), last._replace(panel=self.panel[cut:])
        return None

    def side_by_side(self) -> tuple["SlidePictures", "SlidePictures"] | None:
        """For a slide with no words: the picture, and all that can take their place."""
        if (self.image or self.plots) and (self.card or self.panel):
            return self._replace(card=(), panel=()), self._replace(image=b"", plots=())
        return self.split()

    def height_under_words(self, width: float, free: float = 0) -> float:
        """A step's card grows into the height that the words leave `free`."""
        exhibit = [*self.panel, *self.card][-1].exhibits[0]
        if not isinstance(exhibit, Card):
            return _PLOT_UNDER_WORDS
        if self.card and self.card_height:
            return max(self.card_height, min(free, _TALLEST_STEP_CARD))
        scale = _lone_scale(exhibit, width) if exhibit.is_table else _CARD_SCALE
        return min(_MOST_UNDER_WORDS, _card_need(exhibit, width, Style(), scale))


def _card_need(card: Card, width: float, style: Style, scale: float = _CARD_SCALE) -> float:
    padding = 2 * _PADDING * style.scale
    return laid_out(card.html, style.scaled(scale), width - padding).size().height() + padding


def _lone_scale(card: Card, width: float, fills: bool = False) -> float:
    """The largest type that breaks no cell of the card's tables. `width` is at 720 lines.

    A table that `fills` the picture's place may be as large as one across the whole slide.
    """
    tables, scale = "".join(re.findall("<table.*?</table>", card.html)), _LONE_CARD_SCALE
    if fills or width > _WHOLE_WIDTH:
        scale = _WHOLE_WIDTH_SCALE

    def fits(room: float) -> bool:
        tight, free = (laid_out(tables, Style().scaled(scale), each).size() for each in (room, 10 * room))
        return tight.height() <= free.height() and tight.width() <= room + 1

    while scale > _CARD_SCALE and not fits(width - 2 * _PADDING - _SLACK):
        scale = max(_CARD_SCALE, scale - 0.1)
    return scale


def _has_pixels(document: Document) -> bool:
    return document.page is Page.TRAIN and bool(document.board.dataset.picture_side)


def _shows_moons(document: Document) -> bool:
    return document.page is Page.MOONS and moon_arrangement(document).picture is MOONS


def _shows_raised_plane(document: Document) -> bool:
    """In 3D, with every point at height 1."""
    if document.page is not Page.TRAIN or shown_pictures(document.board) != [SPACE.id]:
        return False
    settings = document.board.settings
    features = FeatureMap(document.board.dataset.features, settings.lift, settings.hidden)
    return upright_of(features, settings.bias) is Upright.BIAS


def has_picture(scene: Scene) -> bool:
    """At any beat, so that the words keep their place when a picture arrives. Faults stand in for one."""
    return bool(scene.faults) or any(beat.shown != Shown() for beat in scene.beats)


def _lies_flat(shown: Shown, document: Document, panel: Sequence[Row]) -> bool:
    """A wide picture, the moons, two compared runs, a raised plane or picture + picture, each alone."""
    if shown.picture:
        size = _decoded(shown.picture.content).size()
        return size.width() > _FLAT * size.height() and not (shown.card or shown.tab)
    if shown.plot:
        is_pair = document.page is Page.TRAIN and document.board.rival is not None
        is_flat = is_pair or document.page is Page.MOONS or _shows_raised_plane(document)
        return is_flat and not (shown.card or shown.tab)
    if shown.tab:
        return any(isinstance(exhibit, FigureExhibit) and exhibit.lies_flat for exhibit in listed(panel))
    return shown.card and _has_pixels(document)


def _with_slide_cards(row: Row) -> Row:
    cards = [
        replace(each, html=for_a_slide(each.html)) if isinstance(each, Card) else each
        for each in row.exhibits
    ]
    return Row(cards, row.height)


def slide_pictures(shown: Shown, results: Results) -> SlidePictures:
    document, views = results.document, page_arrangement(results.document)
    display = Display(card=shown.card, panel=shown.tab)
    panel_view = views.panel if display.panel else None
    display = display._replace(halos=display.card or bool(panel_view and panel_view.is_about_the_step))
    panel = panel_view.rows(results, display) if panel_view else []
    kept = [row for row in panel if not isinstance(first := row.exhibits[0], Card) or first.is_on_slides]
    is_train, has_pixels = document.page is Page.TRAIN, _has_pixels(document)
    step_card = _MOST_UNDER_WORDS if has_pixels else _STEP_CARD
    return SlidePictures(
        shown.picture.content if shown.picture else b"",
        views.picture.rows(results, display) if shown.plot else (),
        kept or panel,
        [_with_slide_cards(row) for row in views.card.rows(results, display)]
        if views.card and shown.card
        else (),
        card_height=step_card if is_train else None,
        has_pixels=has_pixels,
        lies_flat=_lies_flat(shown, document, panel),
        tallest_plot=_TALLEST_MOONS if shown.plot and _shows_moons(document) else math.inf,
    )


def paint_pictures(pictures: SlidePictures, painter: QPainter, area: QRectF, style: Style) -> None:
    """`style.scale` is 1 at 720 lines. Cards take the height that they need, and plots share the rest."""
    rows = [row for part in (pictures.plots, pictures.panel) for row in _sharing(part)] + [*pictures.card]
    cards = [row.exhibits[0] for row in rows if isinstance(row.exhibits[0], Card)]
    shares = sum(row.height for row in rows if not isinstance(row.exhibits[0], Card)) + bool(pictures.image)
    if not shares and pictures.card and (halves := pictures.split()):
        height = min(
            area.height() / 2, style.scale * halves[1].height_under_words(area.width() / style.scale)
        )
        paint_pictures(halves[1], painter, area.adjusted(0, 0, 0, height - area.height()), style)
        paint_pictures(halves[0], painter, area.adjusted(0, height + GAP * style.scale, 0, 0), style)
        return
    if cards and not shares:
        if pictures.card:
            is_large = pictures.has_pixels or area.width() > _WHOLE_WIDTH * style.scale
            is_tall = area.height() > _MOST_UNDER_WORDS * style.scale
            scale = _PICTURE_SUMS_SCALE if is_large else _STEP_CARD_SCALE if is_tall else _CARD_SCALE
        else:
            width = area.width() / style.scale
            scale = _lone_scale(cards[0], width, fills=cards[0].is_table)
            if cards[0].is_table:
                need = _card_need(cards[0], area.width(), style, scale)
                area = area.adjusted(0, 0, 0, min(0, need - area.height()))
        _paint_card(cards[0], painter, area, style, scale)
        return
    gap = GAP * style.scale
    needs = [_card_need(card, area.width(), style) for card in cards]
    if pictures.card and pictures.card_height:
        needs[-1] = pictures.card_height * style.scale
    squeeze = min(1, 0.55 * area.height() / max(1, sum(needs)))
    card_heights = iter(squeeze * need for need in needs)
    rest = area.height() - squeeze * sum(needs) - gap * (len(rows) + bool(pictures.image) - 1)
    top = area.top()
    if pictures.image:
        _paint_image(pictures.image, painter, QRectF(area.left(), top, area.width(), rest / shares))
        top += rest / shares + gap
    for number, row in enumerate(rows):
        height = next(card_heights) if isinstance(row.exhibits[0], Card) else rest * row.height / shares
        width = (area.width() + gap) / len(row.exhibits)
        if number < len(pictures.plots):
            height = min(height, pictures.tallest_plot * width)
        for place, exhibit in enumerate(row.exhibits):
            cell = QRectF(area.left() + place * width, top, width - gap, height)
            _paint_exhibit(exhibit, painter, cell, style)
        top += height + gap


def _sharing(rows: Sequence[Row]) -> list[Row]:
    """The rows with heights that add up to 1, or a little more if there are several."""
    total = sum(row.height for row in rows) / (1.5 if len(rows) > 1 else 1)
    return [Row(row.exhibits, row.height / total) for row in rows]


def _paint_exhibit(exhibit: Exhibit, painter: QPainter, area: QRectF, style: Style) -> None:
    if isinstance(exhibit, Card):
        _paint_card(exhibit, painter, area, style, _CARD_SCALE)
        return
    whole = area.toRect()
    painter.save()
    painter.translate(whole.topLeft())
    scale = _CHART_SCALE if isinstance(exhibit, ChartExhibit) else _FIGURE_SCALE
    exhibit.paint(painter, QSize(whole.size()), style.scaled(scale))
    painter.restore()
    # A diagram with no grid needs no frame.
    if isinstance(exhibit, FigureExhibit) and exhibit.figure.of_role(Role.AXES):
        painter.setPen(style.pen("border", 1))
        painter.setBrush(Qt.BrushStyle.NoBrush)
        painter.drawRect(whole)


def _paint_card(card: Card, painter: QPainter, area: QRectF, style: Style, scale: float) -> None:
    padding, rounding = _PADDING * style.scale, _ROUNDING * style.scale
    inside = area.adjusted(padding, padding, -padding, -padding)
    document = fitted(card.html, style.scaled(scale), inside.width(), inside.height() + 1)
    painter.setPen(style.pen("border", 1))
    painter.setBrush(Qt.BrushStyle.NoBrush)
    painter.drawRoundedRect(area, rounding, rounding)
    spare = max(0, inside.height() - document.size().height())
    paint_document(painter, document, inside.topLeft() + QPointF(0, spare / 2), style.colours.ink)


@lru_cache(maxsize=4)
def _decoded(image: bytes) -> QImage:
    return QImage.fromData(image)


def _paint_image(image: bytes, painter: QPainter, area: QRectF) -> None:
    decoded = _decoded(image)
    if decoded.isNull():
        return
    target = QRectF(QPointF(), QSizeF(decoded.size()).scaled(area.size(), Qt.AspectRatioMode.KeepAspectRatio))
    target.moveCenter(area.center())
    painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
    painter.drawImage(target, decoded)
