"""Above the canvas, where the data calls for it: what the classes mean, and the two axes."""

from collections.abc import Callable
from functools import partial

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QBoxLayout, QFrame

from perceptron_app import theme
from perceptron_app.controls.basic import column, label, link, row
from perceptron_app.controls.chooser import Chooser
from perceptron_app.controls.text_view import FittedText
from perceptron_app.features.train.pictures import shows_only_pixels
from perceptron_app.features.train.words.caption import class_key, is_clicked_in
from perceptron_app.i18n import tr
from perceptron_app.plot.paint_errors import reporting_errors
from perceptron_app.state import editing
from perceptron_app.state.workbench import Workbench
from perceptron_app.text.markup import shortened
from perceptron_engine.document.point_edits import names_with_new_class
from perceptron_engine.runs.notation import Notation

_KEY_DROP = 7
"""It puts the key on the line of the buttons' words."""


class DataStrip(QFrame):
    """It is no `Panel`, since it must also follow the workbench while it has hidden itself."""

    def __init__(self, bench: Workbench, change_columns: Callable[[], None] | None = None) -> None:
        """Without `change_columns` the strip offers no choices, as on the stage."""
        super().__init__()
        self.bench, self.look = bench, theme.current()
        self._offers_choices = change_columns is not None
        tip = tr("Choose other columns or classes, or standardise")
        self.columns = link(tr("Columns…"), change_columns, tip)
        self.classes = FittedText(self.look, tr("Classes"))
        names = (tr("Across"), tr("Up"))
        self.axes = [Chooser(name, {}, partial(self._choose_axis, side)) for side, name in enumerate(names)]
        self._axis_parts = [label(names[0], "quiet"), self.axes[0], label(names[1], "quiet"), self.axes[1]]
        self._choices = row(None, *self._axis_parts, self.columns)
        key = column(self.classes)
        key.setContentsMargins(0, self.look.px(_KEY_DROP), 0, 0)
        self._lines = row((key, 1), self._choices)
        self.setLayout(self._lines)
        self._shown: object = None
        self._fold(False)
        bench.setup_changed.connect(self.refresh)

    def _fold(self, wanted: bool) -> None:
        """Puts the key on a line of its own, under the choices."""
        directions = QBoxLayout.Direction
        self._lines.setDirection(directions.BottomToTop if wanted else directions.LeftToRight)
        self.setFixedHeight(self.look.px(62 if wanted else 34))

    def _choose_axis(self, side: int, feature: int) -> None:
        editing.show_axes(self.bench, *editing.with_axis(self.bench.board.view.axes, side, feature))

    @reporting_errors
    def showEvent(self, event: QShowEvent) -> None:
        self.refresh()

    def refresh(self) -> None:
        board, dataset = self.bench.board, self.bench.board.dataset
        has_test = board.test is not None or self.bench.adds_test_points
        class_names = dataset.class_names
        if self.bench.class_number == dataset.class_count:
            class_names = names_with_new_class(class_names)
        shown = (
            dataset.features,
            dataset.feature_names,
            class_names,
            board.view.axes,
            board.settings,
            has_test,
            shows_only_pixels(board),
        )
        if shown == self._shown:
            return
        self._shown, notation = shown, Notation(board.settings)
        legend = class_key(dataset.taken([]).with_classes(class_names), notation, has_test)
        self.classes.show_html(legend)
        names = dataset.feature_names or [notation.coordinate(j) for j in range(dataset.features)]
        for chooser, axis in zip(self.axes, board.view.axes, strict=True):
            chooser.set_options({j: shortened(name, 60) for j, name in enumerate(names)})
            chooser.show_value(axis)
        has_choice = self._offers_choices and dataset.features > 2
        self._fold(has_choice and (len(class_names) > 2 or has_test))
        for part in self._axis_parts:
            part.setVisible(has_choice)
        is_a_table = has_choice or bool(dataset.feature_names) or any(dataset.class_names)
        self.columns.setVisible(self._offers_choices and is_a_table)
        has_content = bool(legend) or (self._offers_choices and is_a_table)
        # A row that came with a third class or a test point would move the canvas under the mouse.
        self.setVisible(has_content and not is_clicked_in(dataset) and not shows_only_pixels(board))
