"""The two views of points that are pictures: Pictures, with the weights and the pad, and the gallery."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QHideEvent, QPainter, QPaintEvent

from perceptron_app.features.train.pixels.clicks import ClickHandler
from perceptron_app.features.train.pixels.figure import PicturesLayer, paint_working, pictures_figure
from perceptron_app.features.train.pixels.gallery import GalleryLayer, gallery_figure
from perceptron_app.i18n import tr
from perceptron_app.plot.border import paint_border
from perceptron_app.plot.figure import Figure
from perceptron_app.plot.figure_cache import FigureCache
from perceptron_app.plot.paint_errors import reporting_errors
from perceptron_app.plot.plotter import collecting
from perceptron_app.state.results import Results
from perceptron_app.state.workbench import Workbench
from perceptron_app.theme import tinted
from perceptron_app.views.exhibits import FigureExhibit, Row
from perceptron_app.views.panel import ViewPanel
from perceptron_app.views.view import View
from perceptron_engine.runs.run import AnyRun


class PixelsPanel(ViewPanel):
    def __init__(self, make: Callable[[Results], Figure], bench: Workbench, view: View) -> None:
        super().__init__(bench, view)
        self._make = make
        self.cache = FigureCache(self.look, bench.tempo)
        self._run: AnyRun | None = None
        self._is_behind = False
        """While the worker catches up with the cursor, the last figure stays, faded."""
        self.clicks = ClickHandler(bench, self)
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.setAccessibleName(view.title())
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)

    def minimumSizeHint(self) -> QSize:
        return QSize(160, 120)

    @property
    def figure(self) -> Figure:
        return self.cache.figure

    def build(self) -> None:
        figure, run = self._make(self.results), self.bench.run.current
        layer = figure.layers[-1].draw
        self._is_behind = layer is paint_working and run is not None and run is self._run
        if not self._is_behind:
            self.cache.set_figure(figure)
            self._run = run
        if not self.bench.tempo.is_fast:
            words = layer.description() if isinstance(layer, PicturesLayer | GalleryLayer) else ""
            self.setAccessibleDescription(words)
        self.update()

    def hideEvent(self, event: QHideEvent) -> None:
        """Lets go of a run that may be large."""
        super().hideEvent(event)
        self.cache, self._run = FigureCache(self.look, self.bench.tempo), None

    @reporting_errors
    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            with collecting() as self.clicks.areas:
                self.cache.paint(painter, self.figure.viewport(self.width(), self.height()))
            if self._is_behind:
                painter.fillRect(self.rect(), tinted(self.look.colours.paper, 0.55))
            self.clicks.paint(painter, self.look)
            paint_border(painter, self.rect(), self.look)


def _view(id: str, title: Callable[[], str], make: Callable[[Results], Figure]) -> View:
    return View(
        id=id,
        title=title,
        content=lambda results, display: [Row([FigureExhibit(title(), make(results))])],
        applies=lambda board: board.dataset.picture_side > 0,
        panel=partial(PixelsPanel, make),
    )


PIXELS = _view("pictures", lambda: tr("Pictures"), pictures_figure)
GALLERY = _view("gallery", lambda: tr("Gallery"), gallery_figure)
