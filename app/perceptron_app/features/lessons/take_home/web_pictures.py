"""What stands beside the words at one press, as markup for the web page."""

import re
from base64 import b64encode
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import asdict, replace
from functools import partial
from html import escape, unescape
from typing import NamedTuple

from PySide6.QtCore import QSize

from perceptron_app.export.plot_dialog import chart_name
from perceptron_app.export.web import Pieces, svg_pieces
from perceptron_app.export.window_thread import WindowThread
from perceptron_app.features.train.canvas.description import description
from perceptron_app.i18n import tr, wording
from perceptron_app.plot.figure import Layer, Role
from perceptron_app.plot.viewport import Viewport
from perceptron_app.state.results import Results
from perceptron_app.text.markup import in_full, shortened
from perceptron_app.views.exhibits import Card, ChartExhibit, FigureExhibit
from perceptron_engine.data.plane import Plane
from perceptron_engine.document.document import Page
from perceptron_engine.lessons.scenes import Beat

from .stops import Stop, exhibits_at

_FIGURE, _CHART = QSize(600, 520), QSize(600, 380)
_MOST_POINTS = 5000
"""Among which a reader can place a line."""
_SCALE = 1.25
"""Makes labels legible when a picture is as narrow as a phone."""
_MOST_LETTERS = 600
"""Of the labels that are read out."""
_MOST_WITHIN_A_LABEL = 3
"""The pixels between two runs of text."""
_WORTH_SHARING = 500
"""The length of a group of shapes."""


class Drawn(NamedTuple):
    """A `figure` element."""

    pieces: tuple[str, ...]
    definitions: str = ""
    """The clips and patterns that it refers to."""
    plane: Viewport | None = None
    """Where the training points lie in it, if it is their plane."""


class Beside(NamedTuple):
    figures: tuple[Drawn, ...] = ()
    cards: tuple[str, ...] = ()


class Press(NamedTuple):
    stop: Stop
    beside: Beside

    @property
    def beat(self) -> Beat:
        return self.stop.scene.beats[self.stop.place.beat]


def beside_at(stop: Stop, window: WindowThread) -> Beside:
    figures, cards = [], []
    if picture := stop.scene.beats[stop.place.beat].shown.picture:
        words = wording(picture.description) or wording(stop.scene.title) or tr("Picture")
        figures.append(_imported(picture.content, words))
    for each in exhibits_at(stop):
        if isinstance(each, Card):
            cards.append(f'<div class="card">{in_full(each.html)}</div>')
        elif isinstance(each, FigureExhibit):
            figures.append(window.call(partial(_figure, each, stop.results), stop.results.check))
        else:
            figures.append(window.call(partial(_chart, each), stop.results.check))
    return Beside(tuple(figures), tuple(cards))


def _imported(content: bytes, words: str) -> Drawn:
    kind = "png" if content.startswith(b"\x89PNG") else "jpeg"
    source = f"data:image/{kind};base64,{b64encode(content).decode()}"
    return Drawn((f'<figure><img alt="{escape(words)}" src="{source}"></figure>',))


def _figure(exhibit: FigureExhibit, results: Results) -> Drawn:
    views: list[Viewport] = []
    noting_the_view = Layer(Role.MARKS, lambda plotter: views.append(plotter.view), {})
    figure = replace(exhibit.figure, layers=[*exhibit.figure.layers, noting_the_view])
    pieces = svg_pieces(replace(exhibit, figure=figure).paint, _FIGURE, _SCALE)
    if results.document.page is Page.TRAIN and exhibit.name == tr("Canvas"):
        lines = [tr("Plane"), *description(results, None).splitlines()]
        return _described(pieces, lines)._replace(plane=views[0])
    return _described(pieces, [exhibit.name, _labels(pieces, has_ticks=bool(figure.of_role(Role.AXES)))])


def _chart(exhibit: ChartExhibit) -> Drawn:
    pieces = svg_pieces(exhibit.paint, _CHART, 0.9 * _SCALE)
    return _described(pieces, [chart_name(exhibit.make()), _labels(pieces, has_ticks=True)])


def _labels(pieces: list[str], has_ticks: bool) -> str:
    """What is written in a picture. Along an axis, bare numbers would say nothing."""
    written = map(_written_in, pieces)
    kept = (text for text in written if text and (not has_ticks or any(map(str.isalpha, text))))
    return shortened("; ".join(kept), _MOST_LETTERS)


def _written_in(piece: str) -> str:
    """A label is runs of text, each of which begins where the last one ends."""
    text, end = "", 0.0
    for x, width, run in re.findall('<text [^>]*? x="([^"]+)"[^>]* textLength="([^"]+)"[^>]*>([^<]*)', piece):
        text += f"; {run}" if text and abs(float(x) - end) > _MOST_WITHIN_A_LABEL else run
        end = float(x) + float(width)
    return unescape(text).strip()


def _described(pieces: list[str], lines: list[str]) -> Drawn:
    opening, definitions, *shapes = pieces
    words = escape(". ".join(filter(None, lines)))
    return Drawn((f'<figure role="img" aria-label="{words}">', opening, *shapes, "</figure>"), definitions)


class Store:
    """Keeps the page small: what several pictures have in common is written once."""

    def __init__(self) -> None:
        self.pieces = Pieces()
        self._definitions: dict[str, None] = {}
        self._shared: dict[str, str] = {}
        self._stills: list[Drawn] = []

    def share(self, pictured: Iterable[Beside]) -> None:
        """Give it all that the page shows with no script, before asking for any `still`."""
        counts = Counter(piece for each in pictured for figure in each.figures for piece in figure.pieces)
        for piece, count in counts.items():
            if count > 1 and piece.startswith("<g") and len(piece) > _WORTH_SHARING:
                self._shared[piece] = f"shapes-{len(self._shared)}"

    def still(self, figures: Iterable[Drawn]) -> str:
        """Markup for the document. Ask in the document's order."""
        html = ""
        for figure in figures:
            self._stills.append(figure)
            html += "".join(self._written(figure))
        return html

    def recorded(self, beside: Beside) -> dict[str, object]:
        """A figure is the numbers of its pieces, or the number of a still to copy."""
        figures = [
            self._stills.index(figure)
            if figure in self._stills
            else self.pieces.stored(self._written(figure))
            for figure in beside.figures
        ]
        return {"figures": figures, "cards": self.pieces.stored(beside.cards)}

    def definitions(self) -> str:
        """For one `svg` that is never hidden: a browser ignores a clip that is defined in a closed fold."""
        shared = "".join(f'<g id="{name}">{piece}</g>' for piece, name in self._shared.items())
        return f"{''.join(self._definitions)}<defs>{shared}</defs>"

    def _written(self, figure: Drawn) -> list[str]:
        self._definitions[figure.definitions] = None
        return [
            f'<use href="#{self._shared[piece]}"/>' if piece in self._shared else piece
            for piece in figure.pieces
        ]


def guess_at(presses: Sequence[Press], asked: int) -> dict[str, object] | None:
    """What the script needs for the reader's line. None with too many points, or two planes to compare."""
    plane = presses[asked].stop.results.plane
    views = [_plane_view(press, plane) if at >= asked else None for at, press in enumerate(presses)]
    if views[asked] is None or len(plane.dataset) > _MOST_POINTS:
        return None
    points, classes = plane.points.tolist(), plane.dataset.labels.tolist()
    tie = presses[asked].stop.results.document.board.settings.tie
    wrong_on_line = [label for label in (1, -1) if tie.is_wrong_for(label)]
    return {
        "asked": asked,
        "views": views,
        "points": points,
        "classes": classes,
        "wrongOnLine": wrong_on_line,
    }


def _plane_view(press: Press, plane: Plane) -> dict[str, float] | None:
    """Which figure shows these points at this press, and how."""
    for place, figure in enumerate(press.beside.figures):
        if figure.plane:
            shown = press.stop.results.plane
            if (shown.dataset, shown.axes) == (plane.dataset, plane.axes):
                return {"figure": place, **{key: float(value) for key, value in asdict(figure.plane).items()}}
    return None
