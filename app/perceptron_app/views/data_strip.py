"""Above the canvas, where the data calls for it: what the classes mean, and the two axes."""

from functools import partial

from perceptron_engine.notation import Notation

from ..controls.basic import label, row
from ..controls.chooser import Chooser
from ..controls.panel import Panel
from ..controls.text_view import FittedText
from ..i18n import tr
from ..state import editing
from ..state.workbench import Workbench
from ..text.caption import class_key


class DataStrip(Panel):
    def __init__(self, bench: Workbench, offers_axes: bool = True) -> None:
        super().__init__(bench)
        self._offers_axes = offers_axes
        self.classes = FittedText(self.look, tr("Classes"))
        names = (tr("Across"), tr("Up"))
        self.axes = [Chooser(name, {}, partial(self._choose_axis, side)) for side, name in enumerate(names)]
        self._axis_parts = [label(names[0], "quiet"), self.axes[0], label(names[1], "quiet"), self.axes[1]]
        self.setLayout(row((self.classes, 1), *self._axis_parts))
        self._shown: object = None
        self.setFixedHeight(self.look.px(32))

    def _choose_axis(self, side: int, feature: int) -> None:
        editing.show_axes(self.bench, *editing.with_axis(self.bench.board.view.axes, side, feature))

    def _follow(self) -> None:
        self.refresh()

    def refresh(self) -> None:
        board, dataset = self.bench.board, self.bench.board.dataset
        shown = (
            dataset.features,
            dataset.feature_names,
            dataset.class_names,
            board.view.axes,
            board.settings,
        )
        if shown == self._shown:
            return
        self._shown, notation = shown, Notation(board.settings)
        legend = class_key(dataset, notation)
        self.classes.show_html(legend)
        names = dataset.feature_names or [notation.coordinate(j) for j in range(dataset.features)]
        for chooser, axis in zip(self.axes, board.view.axes, strict=True):
            chooser.set_options(dict(enumerate(names)))
            chooser.show_value(axis)
        has_choice = self._offers_axes and dataset.features > 2
        for part in self._axis_parts:
            part.setVisible(has_choice)
        self.setVisible(bool(legend) or has_choice)
