"""Small pictures of scenes at their start, which give no answer away."""

from dataclasses import replace
from functools import partial

from PySide6.QtCore import QObject, QSize, Signal
from PySide6.QtGui import QImage, QPainter

from perceptron_app.state.results import ComputedResults
from perceptron_app.state.workbench import Workbench
from perceptron_app.state.worker import Job
from perceptron_app.theme import Style
from perceptron_engine.base.reasons import Refusal
from perceptron_engine.lessons.scenes import Scene

from .presses import ScenePlace
from .slide import slide_at
from .slide_layout import slide_words
from .stops import exhibits_at, stops

SLIDE = QSize(1200, 720)
"""A thumbnail is a slide of this size, scaled down."""


def thumbnail(scene: Scene, results: ComputedResults, width: int, style: Style) -> QImage:
    """It lays out text, so it is for the window's thread."""
    scale = width / SLIDE.width()
    image = QImage(SLIDE * scale, QImage.Format.Format_RGB32)
    image.fill(style.colour("paper"))
    with QPainter(image) as painter:
        painter.scale(scale, scale)
        slide_at(scene, ScenePlace(scene.state), results)(painter, SLIDE, style)
    return image


def _computed(scene: Scene, job: Job) -> ComputedResults:
    """With all that the scene's start needs."""
    stop = next(stops([replace(scene, beats=(replace(scene.beats[0], steps=0),))], job.report))
    if not scene.faults:
        exhibits_at(stop)
    slide_words(scene, ScenePlace(scene.state), stop.results)
    return stop.results


class Thumbnails(QObject):
    """Makes those that are asked for, one at a time. The worker computes, and the window only paints."""

    drawn = Signal()

    def __init__(self, bench: Workbench, width: int, style: Style, parent: QObject) -> None:
        super().__init__(parent)
        self._bench, self._width, self._style = bench, width, style
        self._images: dict[Scene, QImage] = {}
        self._topic = f"thumbnails-{width}"

    def of(self, scene: Scene) -> QImage | None:
        """None until it is drawn. Ask again after each `drawn`."""
        worker = self._bench.worker
        if scene not in self._images and self._topic not in worker.jobs:
            draw, fail = partial(self._draw, scene), partial(self._fail, scene)
            worker.submit(Job(self._topic, partial(_computed, scene), draw, fail, lane="thumbnails"))
        return self._images.get(scene)

    def stop(self) -> None:
        self._bench.worker.drop(self._topic)

    def _draw(self, scene: Scene, results: ComputedResults) -> None:
        self._images[scene] = QImage()  # A failure in painting is not tried again.
        self._images[scene] = thumbnail(scene, results, self._width, self._style)
        self.drawn.emit()

    def _fail(self, scene: Scene, error: Exception) -> None:
        self._images[scene] = QImage()
        self.drawn.emit()
        if not isinstance(error, Refusal):
            self._bench.failed.emit(error)
