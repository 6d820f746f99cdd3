"""A view is declared once. The declaration serves its panel, its slide, its exports and its web page."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from pkgutil import resolve_name
from typing import NamedTuple

from PySide6.QtWidgets import QWidget

from perceptron_app.i18n import explain, tr
from perceptron_app.state.results import Results, WatchedResults
from perceptron_app.state.workbench import Workbench
from perceptron_app.text.markup import prose, quiet, title
from perceptron_engine.document.board import Board

from .exhibits import (
    Card,
    ChartExhibit,
    Display,
    Exhibit,
    Exhibits,
    FigureExhibit,
    PlaneDrawer,
    Row,
    Zoom,
    leaves_the_plane,
    listed,
)


def _everything(results: Results) -> object:
    return results.document, results.frame


@dataclass(frozen=True, eq=False, kw_only=True)
class View:
    id: str
    """Saved in documents, so it never changes."""
    title: Callable[[], str]
    title_for: Callable[[Board], str] | None = None
    """On its tab, if that depends on the set-up."""
    content: Callable[[Results, Display], Sequence[Row]]
    """From top to bottom. Nothing while its results are missing: the view then says why."""
    inputs: Callable[[Results], object] = _everything
    """What `content` reads of the document and the frame. The results that it requests count too."""
    applies: Callable[[Board], bool] = lambda board: True
    gives_nothing_away: bool = False
    """Whether it shows no score and no later step. Otherwise practice hides it."""
    controls: Callable[[Workbench], QWidget] | None = None
    """In the window, above its first figure or chart."""
    panel: "Callable[[Workbench, View], QWidget] | None" = None
    """In the window, an interactive widget in the place of its content."""
    card: "View | None" = None
    """Words that go with it, in the place of the step card."""
    takes_cards_room: bool = False
    """Whether its panel stands alone beside the pictures. Slides and exports still have its card."""
    on_plane: PlaneDrawer = leaves_the_plane
    """What it draws on the plane while it is the open tab."""
    only_looks: bool = False
    """Whether clicks on it change neither points nor settings. Otherwise presenting holds them back."""
    is_about_the_step: bool = True
    """Whether a slide that shows it lights the points under test."""
    facts: tuple[str, ...] = ()
    """The facts that head its exported charts, if not the page's usual ones."""

    def title_on(self, board: Board) -> str:
        return self.title_for(board) if self.title_for else self.title()

    def is_offered(self, board: Board) -> bool:
        return (self.gives_nothing_away or not board.is_asking) and self.applies(board)

    def rows(self, results: Results, display: Display) -> list[Row]:
        """Its content, or a card that says why there is none. So it is never blank."""
        watched, zoom, rows = WatchedResults(results), display.zooms.get(self.id), list[Row]()
        for row in self.content(watched, display):
            shown = [_zoomed(each, zoom) for each in row.exhibits if not isinstance(each, Card) or each.html]
            if rows and isinstance(above := rows[-1].exhibits[0], Card) and above.is_on_slides:
                shown = [_introduced(each, above) for each in shown]
            if shown:
                rows.append(Row(shown, row.height))
        return rows or [Row([Card(self.title(), _why_empty(watched))])]


def _introduced(exhibit: Exhibit, card: Card) -> Exhibit:
    return replace(exhibit, words_above=card.html) if isinstance(exhibit, ChartExhibit) else exhibit


def _zoomed(exhibit: Exhibit, zoom: Zoom | None) -> Exhibit:
    if zoom and isinstance(exhibit, FigureExhibit) and exhibit.figure.bounds == zoom.own:
        return replace(exhibit, figure=replace(exhibit.figure, bounds=zoom.shown))
    return exhibit


def _why_empty(results: WatchedResults) -> str:
    if results.problem:
        return prose(explain(results.problem))
    return title(tr("Working…")) if results.is_waiting else quiet(tr("Nothing to show here."))


def results_card(html: str, problem: Exception | None) -> list[Row]:
    """Words about a job's result. If the job stopped part of the way, they end with why."""
    return [Row([Card(tr("Results"), html + prose(explain(problem)) if problem else html)])]


def declared_views(package: str, *names: str) -> dict[str, View]:
    """By id, in order. A name is `module:CONSTANT`, within the package."""
    views: list[View] = [resolve_name(f"{package}.{name}") for name in names]
    by_id = {view.id: view for view in views}
    assert len(by_id) == len(views), "Two views have one id."
    return by_id


def offered(views: Mapping[str, View], board: Board) -> list[str]:
    return [view.id for view in views.values() if view.is_offered(board)]


class Slot(NamedTuple):
    """Views side by side, with their share of a column's height."""

    views: Sequence[View]
    height: float


class Arrangement(NamedTuple):
    """The views that a page shows on the stage, on a slide and in an export."""

    picture: View
    card: View | None
    panel: View | None
    picture_share: float
    """Of the width, if anything is beside the picture."""
    heights: tuple[float, float, float] = (1, 1, 1)
    """Of the picture, the card and the panel, relative to the others in their column."""
    under: tuple[View, ...] = ()
    """Those that stand in a row under the picture, as high as the card, rather than beside it."""

    def columns(self, display: Display) -> tuple[list[Slot], list[Slot]]:
        picture_height, card_height, panel_height = self.heights
        others = ((self.card, display.card, card_height), (self.panel, display.panel, panel_height))
        shown = {view: height for view, is_wanted, height in others if view and is_wanted}
        main = [Slot([self.picture], picture_height)]
        if under := [view for view in shown if view in self.under]:
            main.append(Slot(under, card_height))
        return main, [Slot([view], height) for view, height in shown.items() if view not in under]

    def exhibits(self, results: Results, display: Display) -> Exhibits:
        def rows_of(slot: Slot) -> list[Row]:
            rows = [row for view in slot.views for row in view.rows(results, display)]
            if len(slot.views) > 1:
                rows = [Row(listed(rows))]
            return [Row(row.exhibits, row.height * slot.height) for row in rows]

        main, beside = ([row for slot in slots for row in rows_of(slot)] for slots in self.columns(display))
        return Exhibits(main, beside, self.picture_share)
