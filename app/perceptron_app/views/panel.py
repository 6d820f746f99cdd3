"""Shows a view in the window."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from itertools import zip_longest

from PySide6.QtWidgets import QLayout, QWidget

from perceptron_app.controls.basic import Part, button, column, row
from perceptron_app.controls.panel import CARD_MARGINS, Panel, SetupPanel
from perceptron_app.controls.text_view import FittedText, FlowingText
from perceptron_app.i18n import tr
from perceptron_app.plot.chart_view import ChartView
from perceptron_app.plot.figure import is_same
from perceptron_app.plot.figure_view import FigureView
from perceptron_app.state.derived import Derived
from perceptron_app.state.results import WatchedResults
from perceptron_app.state.workbench import FeatureState, Workbench
from perceptron_engine.data.plane import Bounds
from perceptron_engine.document.board import Board

from .exhibits import (
    Card,
    ChartExhibit,
    Display,
    Exhibit,
    FigureExhibit,
    PlaneDrawer,
    Row,
    Zoom,
    leaves_the_plane,
    listed,
)
from .view import View

_MARGIN = 8


class _Zooms(FeatureState):
    def __init__(self, bench: Workbench) -> None:
        super().__init__(bench)
        self.by_view: dict[str, Zoom] = {}


def as_on_screen(bench: Workbench, display: Display) -> Display:
    """With the window's zooms and its selected point."""
    return display._replace(zooms=_Zooms.of(bench).by_view, selection=bench.selection)


class PictureArea(SetupPanel):
    """Holds pictures. With no card beside it, they state the weights themselves."""

    has_card = True

    def plane_drawer(self, board: Board) -> PlaneDrawer:
        """That of the tab beside it."""
        return leaves_the_plane


def area_around(picture: QWidget) -> PictureArea | None:
    area = picture.parentWidget()
    while area and not isinstance(area, PictureArea):
        area = area.parentWidget()
    return area if isinstance(area, PictureArea) else None


def has_card_beside(picture: QWidget) -> bool:
    area = area_around(picture)
    return area is None or area.has_card


class ViewPanel(Panel):
    """Is built again only when the view's inputs change, or a result that it requested of `results`."""

    is_first = True
    """False for the second of two pictures, which leaves the keys to the first."""

    def __init__(self, bench: Workbench, view: View) -> None:
        super().__init__(bench)
        self.view, self.results = view, WatchedResults(bench)

    def build(self) -> None:
        raise NotImplementedError

    def inputs(self) -> object:
        bench, zoom = self.bench, _Zooms.of(self.bench).by_view.get(self.view.id)
        pace = (bench.tempo.is_fast, bench.tempo.words_are_due)
        of_the_window = (bench.board.is_asking, bench.selection, zoom, pace)
        return self.view.inputs(bench), self.results.states(), of_the_window

    def refresh(self) -> None:
        self.results = WatchedResults(self.bench)
        self.build()
        self._shown_inputs = self.inputs()  # It may have requested other results than last time.

    def rows(self) -> list[Row]:
        return self.view.rows(self.results, as_on_screen(self.bench, Display(is_live=True)))

    def zoom(self, own: Bounds, shown: Bounds) -> None:
        """Show these bounds for as long as the view's figures have these of their own."""
        _Zooms.of(self.bench).by_view[self.view.id] = Zoom(own, shown)


class ExhibitsPanel(ViewPanel):
    """Shows any view's content, with its controls."""

    def __init__(self, bench: Workbench, view: View) -> None:
        super().__init__(bench, view)
        self.widgets: list[QWidget] = []
        """One for each exhibit."""
        self.controls = view.controls(bench) if view.controls else None
        self.retry = button(tr("Run again"), bench.retry)
        self._exhibits: list[Exhibit] = []
        self._shape: object = None
        self._body = QWidget()
        self._column = column((self._body, 1), row(None, self.retry), gap=2)
        self.setLayout(self._column)
        self.retry.hide()

    def surround(self, above: QLayout, below: QLayout) -> None:
        self._column.insertLayout(0, above)
        self._column.insertLayout(2, below)

    def build(self) -> None:
        rows = self.rows()
        shape = [(list(map(_kind, each.exhibits)), each.height) for each in rows]
        before, self._exhibits = self._exhibits, listed(rows)
        if shape == self._shape:
            self._exhibits = list(map(_keeping_chart, self._exhibits, before))
        else:
            self._shape, before = shape, []
            self._lay_out(rows)
        for widget, exhibit, shown in zip_longest(self.widgets, self._exhibits, before):
            if exhibit is not shown:
                _show(widget, exhibit)
        # The step card offers to train again, and a view's own card offers whatever the view needs.
        own = (each for each in self.results.requested if each is not self.bench.run)
        was_cancelled = any(isinstance(each, Derived) and each.was_cancelled for each in own)
        self.retry.setVisible(was_cancelled and (self.view.card is None or self.view.takes_cards_room))

    def _lay_out(self, rows: Sequence[Row]) -> None:
        """Cards take the height that they need, and figures and charts share the rest."""
        kinds = {type(exhibit) for exhibit in self._exhibits}
        self.is_words = kinds == {Card}
        is_lone_card = self.is_words and len(self._exhibits) == 1 and not self.controls
        self.widgets = [self._widget(place, is_lone_card) for place in range(len(self._exhibits))]
        widgets = iter(self.widgets)
        parts: list[Part] = []
        plot_places = []
        for place, each in enumerate(rows):
            is_text = all(isinstance(exhibit, Card) for exhibit in each.exhibits)
            line = row(*((next(widgets), 1) for _ in each.exhibits))
            parts.append((line, 0 if is_text and not is_lone_card else round(100 * each.height)))
            if not is_text:
                plot_places.append(place)
        if self.controls:
            parts.insert(min(plot_places, default=0), self.controls)
        if self.is_words and not is_lone_card:
            parts.append(None)
        self._replace_body(parts)
        margins = CARD_MARGINS if is_lone_card else (0, _MARGIN, 0, 0)
        self._column.setContentsMargins(
            *map(self.look.px, margins) if kinds != {FigureExhibit} else (0, 0, 0, 0)
        )

    def _replace_body(self, parts: list[Part]) -> None:
        old, had_focus = self._body, self._body.isAncestorOf(self.window().focusWidget())
        self._body = QWidget(self)
        self._body.setLayout(column(*parts, gap=4))
        self._column.replaceWidget(old, self._body)
        self._body.show()
        self.setFocusProxy(self.widgets[0])
        if had_focus and not self._body.isAncestorOf(self.window().focusWidget()):
            self.setFocus()
        old.hide()
        old.deleteLater()

    def _widget(self, place: int, is_lone_card: bool) -> QWidget:
        exhibit = self._exhibits[place]
        if isinstance(exhibit, Card):
            return (FittedText if is_lone_card else FlowingText)(self.look, exhibit.name)
        if isinstance(exhibit, FigureExhibit):
            if exhibit.widget:
                figure_view = exhibit.widget(self)
            else:
                figure_view = FigureView(self.look, exhibit.name, self.bench.tempo)
            figure_view.moved.connect(partial(self._move, place))
            return figure_view
        chart_view = ChartView(self.look)
        chart_view.pressed.connect(partial(self._press, place))
        chart_view.clicked.connect(partial(self._click, place))
        chart_view.setToolTip(exhibit.tip)
        chart_view.stepped.connect(partial(self._step, place))
        if exhibit.takes_arrows or exhibit.on_arrow:
            chart_view.take_arrows()
        return chart_view

    def _move(self, place: int, bounds: Bounds) -> None:
        unzoomed = listed(self.view.rows(self.bench, Display(is_live=True)))[place]
        assert isinstance(unzoomed, FigureExhibit)
        self.zoom(unzoomed.figure.bounds, bounds)
        self.refresh()

    def _press(self, place: int, x: float) -> None:
        if isinstance(exhibit := self._exhibits[place], ChartExhibit) and exhibit.on_press:
            exhibit.on_press(self.bench, x)

    def _click(self, place: int, x: float) -> None:
        if isinstance(exhibit := self._exhibits[place], ChartExhibit) and exhibit.on_click:
            exhibit.on_click(self.bench, x)

    def _step(self, place: int, way: int) -> None:
        if isinstance(exhibit := self._exhibits[place], ChartExhibit) and exhibit.on_arrow:
            exhibit.on_arrow(self.bench, way)


def _kind(exhibit: Exhibit) -> object:
    """Equal for exhibits that the same widget can show."""
    return exhibit.widget or FigureView if isinstance(exhibit, FigureExhibit) else type(exhibit)


def _keeping_chart(exhibit: Exhibit, before: Exhibit) -> Exhibit:
    """The chart from before, if it has the same source, since only another `make` draws it again."""
    if not (isinstance(exhibit, ChartExhibit) and isinstance(before, ChartExhibit)):
        return exhibit
    if not is_same(exhibit.source, before.source):
        return exhibit
    return before if exhibit.cursor == before.cursor else replace(exhibit, make=before.make)


def _show(widget: QWidget, exhibit: Exhibit) -> None:
    match widget, exhibit:
        case FittedText(), Card():
            widget.setAccessibleName(exhibit.name)
            widget.show_html(exhibit.html)
        case FigureView(), FigureExhibit():
            widget.setAccessibleName(exhibit.name)
            widget.show_figure(exhibit.figure)
        case ChartView(), ChartExhibit():
            widget.follow(exhibit.make, exhibit.make, exhibit.cursor)


def panel_of(bench: Workbench, view: View) -> QWidget:
    return view.panel(bench, view) if view.panel else ExhibitsPanel(bench, view)
