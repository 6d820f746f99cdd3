"""Draws a scene on any painter, from a document and its results."""

from PySide6.QtCore import QRect, QRectF, QSize
from PySide6.QtGui import QPainter

from perceptron_app.export.exhibits import Display, Exhibits
from perceptron_app.export.sheets import Drawing
from perceptron_app.features.bayes.exhibits import bayes_exhibits
from perceptron_app.features.moons.exhibits import moon_exhibits
from perceptron_app.features.train.exhibits import train_exhibits
from perceptron_app.plot.rich_text import paint_fitted
from perceptron_app.state.results import ComputedResults, Results
from perceptron_app.theme import Style
from perceptron_engine.document.document import Page, Scene

from .presses import after_presses
from .words import scene_words

_EXHIBITS = {Page.TRAIN: train_exhibits, Page.MOONS: moon_exhibits, Page.BAYES: bayes_exhibits}


def page_exhibits(results: Results, display: Display) -> Exhibits:
    """What the document's open page shows. The Lessons page has no pictures."""
    exhibits = _EXHIBITS.get(results.document.page)
    return exhibits(results, display) if exhibits else Exhibits([])


def scene_slide(scene: Scene, shows_answer: bool, results: Results, display: Display) -> Drawing:
    """The scene's words above the pictures of `results.document`. Later changes do not affect it."""
    words, exhibits = scene_words(scene, shows_answer, results), page_exhibits(results, display)

    def paint(painter: QPainter, size: QSize, page_style: Style) -> None:
        style = page_style.scaled(0.9)
        margin, title_height, body_height = style.px(14), style.px(30), style.px(84)
        area = QRect(margin, margin, size.width() - 2 * margin, size.height() - 2 * margin)
        paint_fitted(painter, words.title, style, QRectF(margin, margin, area.width(), title_height))
        body = QRectF(margin, margin + title_height, area.width(), body_height)
        paint_fitted(painter, words.body, style, body)
        exhibits.paint(painter, area.adjusted(0, title_height + body_height + style.px(6), 0, 0), style)

    return paint


def slide_after(scene: Scene, presses: int, results: ComputedResults) -> Drawing:
    """The scene after that many presses of the clicker. Pass the same `results` to reuse its runs."""
    place = after_presses(scene, presses, results)
    display = Display(card=scene.shows_card, panel=scene.shows_panel)
    return scene_slide(scene, place.shows_answer, results.for_document(place.document), display)
