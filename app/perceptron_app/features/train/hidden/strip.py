"""Changes to the hidden units, and the controls that appear under the canvas while there are some."""

from collections.abc import Callable
from typing import NamedTuple

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLineEdit, QSizePolicy

from perceptron_app.controls.basic import icon_button, label, row
from perceptron_app.controls.panel import SetupPanel
from perceptron_app.i18n import explain, tr
from perceptron_app.state.workbench import FeatureState, Workbench
from perceptron_engine.base.linear import Weights
from perceptron_engine.base.numerals import parse_whole
from perceptron_engine.base.reasons import Refusal
from perceptron_engine.document.board import Board
from perceptron_engine.runs.settings import MAX_SEED
from perceptron_engine.teaching.by_hand import Place, flipped, line_through, random_units, with_units

MOST_NAMED_UNITS = 4
"""More units than this have no names or handles on the plane."""


class Grip(NamedTuple):
    unit: int
    ends: tuple[int, ...]
    """The handles that move: one turns the line, and both slide it."""


def unit_count(board: Board) -> int:
    """0 without a hidden layer, or with one that does not fit the points."""
    features = board.settings.feature_map(board.dataset.features)
    try:
        features.require_usable(0)
    except Refusal:
        return 0
    return features.count if features.is_hidden else 0


class UnitEditor(FeatureState):
    def __init__(self, bench: Workbench) -> None:
        super().__init__(bench)
        self._selected: Grip | None = None
        self._left_at: dict[int, tuple[object, tuple[Place, Place]]] = {}
        bench.setup_changed.connect(self._drop_selection)

    @property
    def units(self) -> list[Weights]:
        board = self._bench.board
        return list(board.settings.feature_map(board.dataset.features).units) if unit_count(board) else []

    @property
    def movable(self) -> int:
        """How many units have handles."""
        count = unit_count(self._bench.board)
        return count if count <= MOST_NAMED_UNITS else 0

    @property
    def selected(self) -> Grip | None:
        return self._selected

    def _drop_selection(self) -> None:
        if self._selected and (self._bench.selection is not None or self._selected.unit >= self.movable):
            self._selected = None

    def select(self, grip: Grip | None) -> None:
        self._selected, self._bench.selection = grip, None
        self._bench.announce()

    def select_next(self) -> None:
        """Each unit's whole line and then its two handles, and after the last, nothing."""
        grips = [Grip(unit, ends) for unit in range(self.movable) for ends in ((0, 1), (0,), (1,))]
        turns = [None, *grips, None]
        self.select(turns[turns.index(self._selected) + 1])

    def handles_left(self, index: int) -> tuple[Place, Place] | None:
        """Where the user left a unit's handles, if it has not changed since."""
        made, places = self._left_at.get(index, (None, None))
        return places if made == (self.units[index], self._bench.plane.axes) else None

    def place(self, index: int, first: Place, second: Place, gesture: object = None) -> None:
        """Lay a unit's line through two places. It fires on the left of the way between them."""
        if unit := line_through(self._bench.plane, first, second):
            self._replace(index, unit, (first, second), gesture)

    def flip(self, index: int) -> None:
        places = self.handles_left(index)
        self._replace(index, flipped(self.units[index]), places and (places[1], places[0]), None)

    def _replace(
        self, index: int, unit: Weights, places: tuple[Place, Place] | None, gesture: object
    ) -> None:
        units = self.units
        units[index] = unit
        if places:
            self._left_at[index] = ((unit, self._bench.plane.axes), places)
        self._use(units, None, gesture)

    def draw(self, count: int, seed: int) -> None:
        self._use(random_units(self._bench.board.dataset, count, seed), seed)

    def resize(self, count: int) -> None:
        """The present units stay, and any further ones are random."""
        board, units = self._bench.board, self.units
        seed = board.settings.hidden_seed
        drawn = random_units(board.dataset, count, 1 if seed is None else seed)
        units = units[:count] + drawn[len(units) :]
        self._use(units, seed if units == drawn else None)

    def _use(self, units: list[Weights], seed: int | None, gesture: object = None) -> None:
        board = self._bench.board
        self._bench.edit_board(board.with_settings(with_units(board.settings, units, seed)), gesture)


class UnitStrip(SetupPanel):
    def __init__(self, bench: Workbench) -> None:
        super().__init__(bench)
        self._editor = UnitEditor.of(bench)
        self.count = self._field(tr("Hidden units"), 44, self._editor.resize)
        self.seed = self._field(tr("Seed"), 60, lambda seed: self._editor.draw(self._count(), seed))
        self.seed.setPlaceholderText("–")
        tip = tr("Draw new units at random, as Rosenblatt did. Only the output's weights learn.")
        self.draw = icon_button("dices", tr("Draw at random"), lambda: self._try(self._draw_next), tip)
        self._hint = label(kind="quiet", wrap=True)
        self._hint.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self._hint.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        fields = (label(tr("Hidden units"), "quiet"), self.count, label(tr("Seed"), "quiet"), self.seed)
        self.setLayout(row(*fields, self.draw, (self._hint, 1), gap=4))
        self._shown: tuple[str, str] | None = None

    def _field(self, name: str, width: int, use: Callable[[int], None]) -> QLineEdit:
        field = QLineEdit()
        field.setObjectName("bare")
        field.setStyleSheet("font-weight: bold;")
        field.setAccessibleName(name)
        field.setToolTip(tr("{name}. Click the number to type another.", name=name))
        field.setFixedWidth(self.look.px(width))

        def commit() -> None:
            if field.isModified():
                field.setModified(False)
                self._try(lambda: use(parse_whole(field.text())))

        field.editingFinished.connect(commit)
        field.returnPressed.connect(field.clearFocus)  # So that the keys drive the run again.
        return field

    def _count(self) -> int:
        return unit_count(self.bench.board) or 2

    def _draw_next(self) -> None:
        self.count.editingFinished.emit()  # A click leaves the focus in the field.
        seed = self.bench.board.settings.hidden_seed
        if self.seed.isModified():
            self.seed.editingFinished.emit()
        else:
            self._editor.draw(self._count(), (seed or 0) % MAX_SEED + 1)

    def _try(self, change: Callable[[], None]) -> None:
        try:
            change()
        except Refusal as refusal:
            self.bench.told.emit(explain(refusal))
        self._shown = None
        self.refresh()

    def refresh(self) -> None:
        seed = self.bench.board.settings.hidden_seed
        texts = (str(unit_count(self.bench.board)), "" if seed is None else str(seed))
        if texts != self._shown:  # Otherwise a playing run would wipe out what is being typed.
            self._shown = texts
            for field, text in zip((self.count, self.seed), texts, strict=True):
                if not field.isModified():
                    field.setText(text)
        self._hint.setText(tr("Click a name to flip its side.") if self._editor.movable else "")
