"""Starts and ends a comparison, and shows its two runs side by side."""

from dataclasses import replace
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QBoxLayout, QMenu, QSizePolicy, QWidget

from perceptron_app.controls.basic import box, button, column, literal, row
from perceptron_app.controls.panel import Panel, SetupPanel
from perceptron_app.controls.text_view import FittedText
from perceptron_app.features.train.canvas.panel import PlanePanel, Surface
from perceptron_app.features.train.words.caption import detail_lines, side_details, side_name
from perceptron_app.i18n import explain, tr
from perceptron_app.learners.registry import presenter_of
from perceptron_app.state.results import Results, RivalResults, swapped
from perceptron_app.state.workbench import Tool, Workbench
from perceptron_app.theme import Style
from perceptron_app.views.exhibits import Display, Exhibit, FigureExhibit, PlaneDrawer, Row
from perceptron_app.views.panel import ExhibitsPanel, PictureArea, as_on_screen
from perceptron_app.views.view import View
from perceptron_engine.base.linear import Weights
from perceptron_engine.base.numerals import readable
from perceptron_engine.base.reasons import Refusal
from perceptron_engine.document.board import Board
from perceptron_engine.document.document import Page
from perceptron_engine.record.recorder import train
from perceptron_engine.rules.registry import LEARNERS, switched, why_unsuited
from perceptron_engine.runs.run import AnyRun, Learner, Stop
from perceptron_engine.runs.settings import MAX_SEED, Order

from .picture_panels import Pictures
from .pictures import PICTURES, shown_pictures
from .tabs import shown_tab

_MOST_TRIED, _MOST_POINTS = 20, 12
"""Among more points than this, two shuffles are all but sure to differ."""
_MOST_EPOCHS = 20
"""Of each trial, which the window waits for."""
_LINE_HEIGHT = 21


def _shuffled(settings: Learner, more: int) -> dict[str, object]:
    order = settings.order if settings.order.is_random else Order.SHUFFLE
    return {
        "order": order,
        "listed": (),
        "seed": (settings.seed + settings.order.is_random + more) % MAX_SEED,
    }


def can_reorder(board: Board) -> bool:
    return len(board.dataset) > 1 and not board.settings.refusal_of(**_shuffled(board.settings, 0))


def _first_corrected(run: AnyRun) -> list[int]:
    """The point of the first update, if there is one."""
    return [int(run.visited(visit)[0]) for visit in run.update_visits[:1].tolist()]


def _boundary(run: AnyRun) -> object:
    """Weights that are multiples of each other give the same."""
    if not isinstance(run.final, Weights):
        return run.final
    entries = (*run.final.w, run.final.b)
    size = max(map(abs, entries)) or 1
    return [entry / size for entry in entries]


def _short_run(board: Board, settings: Learner) -> AnyRun:
    epochs = min(settings.passes or settings.max_epochs or _MOST_EPOCHS, _MOST_EPOCHS)
    return train(board.dataset, settings.but(max_epochs=epochs, passes=None))


def _most_unlike(board: Board, others: list[Learner]) -> Learner:
    own = _short_run(board, board.settings)
    has_end = own.stop is Stop.CONVERGED
    differences = []
    for other in others:
        run = _short_run(board, other)
        ends_elsewhere = has_end and run.stop is Stop.CONVERGED and _boundary(run) != _boundary(own)
        starts_elsewhere = _first_corrected(run) != _first_corrected(own)
        if starts_elsewhere and (ends_elsewhere or not has_end):
            return other
        differences.append((ends_elsewhere, starts_elsewhere))
    return others[differences.index(max(differences))]


def in_another_order(board: Board) -> Learner:
    """A random order. Among a few points, one that ends elsewhere and corrects another point first."""
    settings = board.settings
    others = [settings.but(**_shuffled(settings, more)) for more in range(_MOST_TRIED)]
    if len(board.dataset) > _MOST_POINTS or board.dataset.rows.is_large:
        return others[0]
    try:
        return _most_unlike(board, others)
    except Refusal:  # There is no run, as the card says.
        return others[0]


def compare_with(bench: Workbench, other: Learner) -> None:
    """The present set-up stays chosen, on the left, so that it is what remains afterwards."""
    bench.edit_board(bench.board.but(rival=other, rival_is_left=False, note={}))


def open_comparing(bench: Workbench) -> None:
    """Starts with a copy on the right, which is chosen so that the sheet changes it."""
    bench.turn_to(Page.TRAIN)
    if bench.board.is_asking:
        bench.told.emit(tr("Another run would give answers away. Finish practice or leave it first."))
        return
    if bench.board.rival is None:
        bench.edit_board(bench.board.but(rival=bench.board.settings, rival_is_left=True, note={}))
    bench.open_sheet()
    bench.told.emit(tr("Change anything here. The other side keeps its set-up."))


def stop_comparing(bench: Workbench) -> None:
    bench.edit_board(bench.board.but(rival=None, rival_is_left=False))


def add_comparing(menu: QMenu, bench: Workbench) -> None:
    board = bench.board
    if board.shown_rival:
        menu.addAction(tr("Stop comparing"), partial(stop_comparing, bench))
    elif not board.is_asking:
        if can_reorder(board):
            menu.addAction(tr("Compare with another order"), partial(compare_orders, bench))
        _fill_compare_menu(menu.addMenu(tr("Compare with")), bench)


def compare_orders(bench: Workbench) -> None:
    compare_with(bench, in_another_order(bench.board))


def _fill_compare_menu(menu: QMenu, bench: Workbench) -> None:
    for group in (_other_rates, presenter_of(bench.board.settings).other_variants, _other_learners):
        for name, other in group(bench.board).items():
            if isinstance(other, Refusal):
                menu.addAction(literal(f"{name}   ({explain(other)})")).setEnabled(False)
            else:
                menu.addAction(name, partial(compare_with, bench, other))
        menu.addSeparator()
    menu.addAction(tr("A copy, to change as you like"), partial(open_comparing, bench))


def _other_rates(board: Board) -> dict[str, Learner | Refusal]:
    settings, eta = board.settings, board.settings.eta / 10
    return {f"η = {readable(eta)}": settings.refusal_of(eta=eta) or settings.but(eta=eta)}


def _other_learners(board: Board) -> dict[str, Learner | Refusal]:
    return {
        tr(kind.title): why_unsuited(kind, board.dataset)
        or switched(board.settings, kind).suited_to(board.dataset)
        for kind in LEARNERS.values()
        if kind is not type(board.settings)
    }


def _rival_rows(results: Results, display: Display) -> list[Row]:
    """The chosen picture of the other set-up, as on a slide."""
    rival = RivalResults(results)
    rows = PICTURES[shown_pictures(rival.document.board)[0]].rows(rival, display)
    return [Row(list(map(_still, each.exhibits)), each.height) for each in rows]


def _still(exhibit: Exhibit) -> Exhibit:
    if isinstance(exhibit, FigureExhibit):
        return replace(exhibit, name=tr("The other set-up"), widget=None)
    return exhibit


_RIVAL = View(id="rival", title=lambda: tr("The other set-up"), content=_rival_rows)


class _RivalStill(ExhibitsPanel):
    def inputs(self) -> object:
        return super().inputs(), dict(as_on_screen(self.bench, Display()).zooms)


class _RivalSurface(Surface):
    """Edits the same points. Its own scores are read by making it the chosen side."""

    is_chosen_side = False


class _RivalPlane(PlanePanel):
    @property
    def results(self) -> Results:
        return RivalResults(self.bench)


class _RivalPicture(SetupPanel):
    def __init__(self, bench: Workbench) -> None:
        super().__init__(bench)
        self.plane = _RivalPlane(bench, _RivalSurface(bench, self.look))
        self.plane.surface.setAccessibleName(tr("The other set-up"))
        self.still = _RivalStill(bench, _RIVAL)
        self.still.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self.setLayout(column(self.plane, self.still))

    def refresh(self) -> None:
        bench, rival = self.bench, RivalResults(self.bench)
        if bench.board.rival is None:
            return
        is_plane = shown_pictures(rival.document.board)[0] == "plane"
        is_editable = is_plane and bench.tool not in (Tool.PICK, Tool.LINE)  # These change the chosen side.
        self.plane.setVisible(is_editable)
        self.still.setVisible(not is_editable)


def _heading_style(style: Style, is_chosen: bool) -> str:
    """Like a tab: words over a line, both strong on the chosen side."""
    colours = style.colours
    words, line = (colours.ink, colours.ink) if is_chosen else (colours.quiet, colours.border)
    return f"""
    QPushButton {{ color: {words}; background: transparent; font-weight: bold; text-align: left;
                   border: none; border-radius: 0; border-bottom: {style.px(2)}px solid {line};
                   padding: {style.px(3)}px 0; }}
    QPushButton:hover {{ color: {colours.ink}; }}
    QPushButton:focus {{ background: {colours.highlight}; }}
    """


class _Heading(Panel):
    """Names one side. Pressing it gives that side the card, the tabs and the tools."""

    is_words = True

    def __init__(self, bench: Workbench, is_rival: bool) -> None:
        super().__init__(bench)
        self._is_rival = is_rival
        self.name = button("", self._choose, kind="side")
        self.name.setCheckable(True)
        self.name.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.name.setStyleSheet(_heading_style(self.look, is_chosen=not is_rival))
        self.name.setCursor(Qt.CursorShape.PointingHandCursor if is_rival else Qt.CursorShape.ArrowCursor)
        self.details = FittedText(self.look, tr("Results"))
        self.setLayout(column(self.name, self.details, gap=4))

    def _choose(self) -> None:
        if self._is_rival:
            # Swapping drops a record of practice, which Undo must be able to bring back.
            change = self.bench.edit if self.bench.board.practice_work else self.bench.adjust
            change(self.bench.document.but(board=swapped(self.bench.board)))
        self.refresh()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.refresh()

    def refresh(self) -> None:
        if self.bench.board.rival is None:
            return
        side = RivalResults(self.bench) if self._is_rival else self.bench
        name, room = side_name(side), self.width() - self.look.px(8)
        self.name.setText(
            literal(self.name.fontMetrics().elidedText(name, Qt.TextElideMode.ElideRight, room))
        )
        self.name.setToolTip(name + "\n" + tr("The card and the tabs show the chosen side."))
        self.name.setChecked(not self._is_rival)
        lines = detail_lines(self.bench.board)  # The same at each step, so that the plots stay put.
        self.details.setFixedHeight(self.look.px(_LINE_HEIGHT * lines))
        self.details.show_html(side_details(side))


class Compared(PictureArea):
    def __init__(self, bench: Workbench, has_card: bool = True) -> None:
        super().__init__(bench)
        self.has_card = has_card
        pictures = Pictures(bench)
        self._heading = _Heading(bench, is_rival=False)
        self._rival: QWidget | None = None
        self._row = row((_side(self._heading, pictures), 1), gap=12)
        self.setLayout(self._row)
        self.setFocusProxy(pictures)
        self.refresh()

    def plane_drawer(self, board: Board) -> PlaneDrawer:
        return shown_tab(board).on_plane

    def refresh(self) -> None:
        board = self.bench.board
        self._heading.setVisible(board.shown_rival is not None)
        if board.shown_rival and self._rival is None:
            self._rival = _side(_Heading(self.bench, is_rival=True), _RivalPicture(self.bench))
            self._row.addWidget(self._rival, 1)
        if self._rival is None:
            return
        self._rival.setVisible(board.shown_rival is not None)
        is_left = board.rival_is_left
        self._row.setDirection(
            QBoxLayout.Direction.RightToLeft if is_left else QBoxLayout.Direction.LeftToRight
        )


def _side(heading: QWidget, picture: QWidget) -> QWidget:
    side = box(column(heading, (picture, 1), gap=2), "")
    side.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Expanding)
    return side
