"""The dialog that turns a table into points: which columns, which classes, and which two axes."""

from functools import partial

from PySide6.QtWidgets import QDialog, QWidget

from perceptron_engine.plane import Plane

from .. import theme
from ..controls.basic import button, column, label, row
from ..controls.check_list import CheckList
from ..controls.chooser import Chooser
from ..i18n import explain, tr
from ..plot.figure import Figure
from ..plot.figure_view import FigureView
from ..plot.train_figure import train_figure
from ..state.editing import with_axis
from ..state.table_import import TableImport, skipped_rows


class ImportDialog(QDialog):
    def __init__(self, source: TableImport, activity: QWidget, parent: QWidget) -> None:
        super().__init__(parent)
        self.source, style = source, theme.current()
        self.setWindowTitle(tr("Open {name}", name=source.name))
        self.features = CheckList(tr("Features"))
        self.features.itemChanged.connect(lambda: source.choose(features=self.features.checked()))
        self.label = Chooser(tr("Label column"), {}, source.choose_label)
        self.sides = [CheckList(tr("Class {name}", name=name)) for name in ("+1", "−1")]
        for side, classes in enumerate(self.sides):
            classes.itemChanged.connect(partial(self._choose_classes, side))
        axis_names = (tr("Across"), tr("Up"))
        self.axes = [
            Chooser(name, {}, partial(self._choose_axis, side)) for side, name in enumerate(axis_names)
        ]
        self.plot = FigureView(style.scaled(0.85), tr("Preview"))
        self.summary, self.message = label(wrap=True), label(kind="problem", wrap=True)
        self.open_button = button(tr("Open"), self.accept, kind="primary")
        self.open_button.setDefault(True)

        def titled(widget: QWidget) -> tuple[QWidget, QWidget]:
            return label(widget.accessibleName(), "quiet"), widget

        choices = row(
            column(*titled(self.features), gap=3),
            column(*titled(self.label), *titled(self.sides[0]), *titled(self.sides[1]), gap=3),
        )
        picture = column(row(*titled(self.axes[0]), *titled(self.axes[1]), None), (self.plot, 1))
        buttons = row((activity, 1), button(tr("Cancel"), self.reject), self.open_button)
        body = row((choices, 1), (picture, 1), gap=14)
        self.setLayout(column((body, 1), self.summary, self.message, buttons, margin=14))
        self.resize(min(style.px(920), parent.width() - 30), min(style.px(560), parent.height() - 40))
        source.changed.connect(self._refresh)
        self.accepted.connect(source.finish)
        self._refresh()
        self.setFocus()

    def _choose_classes(self, side: int, *_: object) -> None:
        """A class ticked on one side leaves the other."""
        ticked = self.sides[side].checked()
        others = tuple(name for name in self.sides[1 - side].checked() if name not in ticked)
        self.source.choose(positive=others if side else ticked, negative=ticked if side else others)

    def _choose_axis(self, side: int, feature: int) -> None:
        self.source.choose_axes(with_axis(self.source.axes, side, feature))

    def _refresh(self) -> None:
        source = self.source
        guess, choice, outcome = source.guess.current, source.choice, source.outcome.value
        for control in (self.features, self.label, *self.sides):
            control.setEnabled(choice is not None)
        for chooser in self.axes:
            chooser.setEnabled(choice is not None and len(choice.features) > 1)
        if guess and choice:
            table = guess.table
            names = [
                c.name if table.has_header else tr("Column {number}", number=c.name) for c in table.columns
            ]
            numeric = [i for i, c in enumerate(table.columns) if c.numeric and i != choice.label]
            self.features.fill({index: names[index] for index in numeric}, choice.features)
            self.label.set_options(dict(enumerate(names)))
            self.label.show_value(choice.label)
            classes = {name: f"{name} ({count:,})" for name, count in guess.classes.items()}
            self.sides[0].fill(classes, choice.positive)
            self.sides[1].fill(classes, choice.negative)
            for chooser, axis in zip(self.axes, source.axes, strict=True):
                chooser.set_options({place: names[index] for place, index in enumerate(choice.features)})
                chooser.show_value(axis)
        summary, figure = "", Figure((0, 0, 1, 1))
        if outcome:
            dataset = outcome.board.dataset
            summary = tr(
                "Points: {points:,}. Features: {features:,}.", points=len(dataset), features=dataset.features
            )
            summary += f" {skipped_rows(outcome.skipped)}" * bool(outcome.skipped)
            figure = train_figure(outcome.board, Plane(dataset, outcome.board.view.axes), None)
        self.plot.show_figure(figure)
        self.summary.setText(summary)
        self.message.setText(explain(source.problem) if source.problem else "")
        self.message.setVisible(source.problem is not None)
        self.open_button.setEnabled(source.outcome.current is not None)
