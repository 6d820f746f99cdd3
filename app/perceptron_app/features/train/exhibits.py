"""How the Train page's views stand together on a slide and in an export."""

from dataclasses import replace

from perceptron_app.i18n import tr
from perceptron_app.plot.figure import Role
from perceptron_app.state.results import Results, both_sides
from perceptron_app.views.exhibits import Card, Display, Exhibit, Exhibits, FigureExhibit, Row, listed
from perceptron_app.views.view import Arrangement, View
from perceptron_engine.document.document import Document

from .panels.step_card import step_text
from .pictures import PICTURES, shown_pictures
from .tabs import shown_tab
from .words.caption import side_heading, side_name


def _without_halos(exhibit: Exhibit) -> Exhibit:
    if isinstance(exhibit, FigureExhibit):
        return replace(exhibit, figure=exhibit.figure.without(Role.HALOS))
    return exhibit


def shown_exhibits(results: Results, display: Display) -> list[Exhibit]:
    """Those of the chosen pictures, or of both compared runs, from left to right."""
    board = results.document.board
    display = display._replace(on_plane=shown_tab(board).on_plane)
    exhibits: list[Exhibit] = []
    for side in both_sides(results) if board.shown_rival else [results]:
        for picture in shown_pictures(side.document.board):
            own = listed(PICTURES[picture].rows(side, display))
            if board.shown_rival:
                own[0] = own[0].headed(side_name(side), side_heading(side))
            exhibits += own
    return exhibits if display.halos else list(map(_without_halos, exhibits))


_SHOWN_PICTURES = View(
    id="shown-pictures",
    title=lambda: tr("Views"),
    content=lambda results, display: [Row(shown_exhibits(results, display))],
)
_STEP = View(
    id="step",
    title=lambda: tr("This step"),
    content=lambda results, display: [Row([Card(tr("This step"), step_text(results))])],
)


class _TrainArrangement(Arrangement):
    def exhibits(self, results: Results, display: Display) -> Exhibits:
        """Each is exported by itself, so a picture has no card beside it."""
        no_card = display._replace(card=False)
        alone = replace(self.picture, content=lambda results, _: self.picture.content(results, no_card))
        return Arrangement.exhibits(self._replace(picture=alone), results, display)


def train_arrangement(document: Document) -> Arrangement:
    board, tab = document.board, shown_tab(document.board)
    is_pair = board.shown_rival is not None or len(shown_pictures(board)) > 1
    card = None if board.is_asking else tab.card or _STEP
    return _TrainArrangement(_SHOWN_PICTURES, card, tab, 0.68 if is_pair else 0.5, heights=(1, 1.2, 1))


def train_exhibits(results: Results, display: Display) -> Exhibits:
    return train_arrangement(results.document).exhibits(results, display)
