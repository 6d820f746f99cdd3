"""The dialog that turns a table into points: which columns, which classes, and which two axes."""

import weakref
from functools import partial

import numpy as np
from PySide6.QtCore import QRect, Qt
from PySide6.QtGui import QImage, QPainter, QPaintEvent, QStandardItem, QStandardItemModel
from PySide6.QtWidgets import QCheckBox, QWidget

from perceptron_app import theme
from perceptron_app.controls.basic import box, button, column, label, row
from perceptron_app.controls.chooser import CheckList, Chooser
from perceptron_app.controls.dialogs import Dialog
from perceptron_app.controls.tables import RIGHT, table_view
from perceptron_app.features.train.figures.plane import train_figure
from perceptron_app.i18n import explain, tr
from perceptron_app.plot.figure import Figure
from perceptron_app.plot.figure_view import FigureView
from perceptron_app.plot.paint_errors import reporting_errors
from perceptron_app.state.editing import with_axis
from perceptron_engine.data.dataset import Dataset
from perceptron_engine.data.plane import Plane
from perceptron_engine.tables import Choice, Table
from perceptron_engine.tables.pixels import square_side

from .state import TableImport, ignored_lines, skipped_rows

_ACROSS, _DOWN = 6, 4
_GAP = 4

_COLUMNS_SHOWN, _COLUMNS_NAMED = 30, 6
_ENCODINGS = ("utf-8", "utf-16", "gb18030", "big5", "shift_jis", "cp949", "cp1252", "cp1250", "cp1251")

_ROWS_IN_VIEW = 4


class PicturePreview(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName(tr("The first pictures"))
        self.pictures: list[tuple[QImage, str]] = []

    def show_pictures(self, dataset: Dataset) -> None:
        side, points = dataset.picture_side, dataset.points[: _ACROSS * _DOWN]
        ink = (points - points.min()) / (np.ptp(points) or 1)
        greys = np.rint(255 * (1 - ink)).astype(np.uint8)
        self.pictures = [
            (
                QImage(grey.tobytes(), side, side, side, QImage.Format.Format_Grayscale8).copy(),
                dataset.class_names[number],
            )
            for grey, number in zip(greys, dataset.classes, strict=False)
        ]
        self.update()

    @reporting_errors
    def paintEvent(self, event: QPaintEvent) -> None:
        metrics = self.fontMetrics()
        size = min(self.width() // _ACROSS, self.height() // _DOWN - metrics.height()) - _GAP
        with QPainter(self) as painter:
            for index, (image, name) in enumerate(self.pictures):
                row, place = divmod(index, _ACROSS)
                frame = QRect(place * (size + _GAP), row * (size + metrics.height() + _GAP), size, size)
                painter.drawImage(frame, image)
                below = QRect(frame.left(), frame.bottom(), size, metrics.height())
                shortened = metrics.elidedText(name, Qt.TextElideMode.ElideRight, size)
                painter.drawText(below, Qt.AlignmentFlag.AlignCenter, shortened)


def _column_names(table: Table) -> list[str]:
    if table.has_header:
        return [column.name for column in table.columns]
    return [tr("Column {number}", number=column.name) for column in table.columns]


def _unused_columns(table: Table, choice: Choice) -> str:
    used = {*choice.features, choice.label}
    names = [name[:30] for index, name in enumerate(_column_names(table)) if index not in used]
    if not names:
        return ""
    if len(names) > _COLUMNS_NAMED:
        names = [*names[:_COLUMNS_NAMED], "…"]
    return " " + tr("Columns not used: {names}.", names=", ".join(names))


class ImportDialog(Dialog):
    def __init__(self, source: TableImport, activity: QWidget, parent: QWidget) -> None:
        super().__init__(source.source.name, parent)
        self.source, style = source, theme.current()
        separators = {",": tr("comma"), ";": tr("semicolon"), "\t": tr("tab"), " ": tr("spaces"), "|": "|"}
        self.sheet = Chooser(
            tr("Sheet"), {name: name for name in source.sheets}, lambda name: source.read_with(sheet=name)
        )
        self.encoding = Chooser(
            tr("Encoding"), {name: name for name in _ENCODINGS}, lambda name: source.read_with(encoding=name)
        )
        self.separator = Chooser(tr("Separator"), separators, lambda mark: source.read_with(separator=mark))
        marks = {".": tr("point: 1.5"), ",": tr("comma: 1,5")}
        self.decimal = Chooser(tr("Decimal mark"), marks, lambda mark: source.read_with(decimal=mark))
        headers = {True: tr("yes"), False: tr("no")}
        self.header = Chooser(tr("Header"), headers, lambda has_one: source.read_with(header=has_one))
        self.rows = QStandardItemModel(self)
        cells = self._cells = table_view(self.rows, style, tr("The first rows"))
        cells.setEditTriggers(cells.EditTrigger.NoEditTriggers)
        row_height = cells.verticalHeader().defaultSectionSize()
        cells.horizontalHeader().setFixedHeight(row_height)
        cells.setFixedHeight((1 + _ROWS_IN_VIEW) * row_height + style.px(4))
        self._shown: weakref.ref[Table] | None = None
        """Weak, because a closed dialog lasts until the next full garbage collection."""
        self.standardise = QCheckBox(tr("Standardise: give each feature mean 0 and deviation 1"))
        self.standardise.clicked.connect(lambda: source.choose(standardise=self.standardise.isChecked()))
        self.pictures = QCheckBox()
        self.pictures.clicked.connect(
            lambda: source.choose(pictures=self.pictures.isChecked(), standardise=False)
        )
        self.features = CheckList(tr("Features"))
        self.features.itemChanged.connect(lambda: source.choose(features=self.features.checked()))
        self.label = Chooser(tr("Label column"), {}, source.choose_label)
        self.sides = [CheckList(tr("Class {name}", name=name)) for name in ("+1", "−1")]
        for side, classes in enumerate(self.sides):
            classes.itemChanged.connect(partial(self._choose_classes, side))
        groupings = {True: tr("Each class on its own"), False: tr("Two classes: +1 and −1")}
        self.grouping = Chooser(tr("Classes"), groupings, source.choose_each_class)
        self.classes = CheckList(tr("Classes to use"))
        self.classes.itemChanged.connect(lambda: source.choose(classes=self.classes.checked()))
        axis_names = (tr("Across"), tr("Up"))
        self.axes = [
            Chooser(name, {}, partial(self._choose_axis, side)) for side, name in enumerate(axis_names)
        ]
        self.plot = FigureView(style.scaled(0.85), tr("Preview"))
        self.picture_preview = PicturePreview()
        self.summary, self.message = label(wrap=True), label(kind="problem", wrap=True)
        self.open_button = button(
            tr("Open") if source.can_be_reread else tr("Apply"), self.accept, kind="primary"
        )
        self.open_button.setDefault(True)
        self.question = label(wrap=True)
        self.confirm = button(tr("It is right as shown"), source.confirm)
        self._asking = box(row((self.question, 1), self.confirm, margin=8), "notice")

        def titled(widget: QWidget) -> tuple[QWidget, QWidget]:
            return label(widget.accessibleName(), "quiet"), widget

        self._two_sides = box(column(*titled(self.sides[0]), *titled(self.sides[1]), gap=3), "")
        axes = row(*titled(self.axes[0]), *titled(self.axes[1]), None)
        self._plane = box(column(axes, (self.plot, 1)), "")
        choices = row(
            (column(*titled(self.features), gap=3), 1),
            (column(*titled(self.label), self.grouping, (self.classes, 1), (self._two_sides, 1), gap=3), 1),
        )
        picture = column((self._plane, 1), (self.picture_preview, 1))
        buttons = row((activity, 1), button(tr("Cancel"), self.reject), self.open_button)
        how = row(*(part for chooser in self._reading_choosers() for part in titled(chooser)), None)
        body = row((column((choices, 1), self.pictures, self.standardise), 1), (picture, 1), gap=14)
        self.lay_out(
            column(
                how, cells, (body, 1), self.summary, self._asking, self.message, buttons, margin=14, gap=10
            ),
            940,
            660,
        )
        source.changed.connect(self._refresh)
        self.accepted.connect(source.finish)
        self._refresh()
        self.setFocus()

    def _reading_choosers(self) -> list[Chooser]:
        """The choosers for how the table is read that apply to this source."""
        source, guess = self.source, self.source.guess.value
        if not source.can_be_reread:
            return []
        if source.sheets:
            return [self.sheet, self.decimal, self.header]
        if guess and not guess.table.encoding:  # Pasted text.
            return [self.separator, self.decimal, self.header]
        if guess and not guess.table.separator:  # ARFF and LIBSVM have their own.
            return [self.encoding]
        return [self.encoding, self.separator, self.decimal, self.header]

    def _choose_classes(self, side: int, *_: object) -> None:
        """Apply the ticks of one side, and untick the same classes on the other."""
        ticked = self.sides[side].checked()
        others = tuple(name for name in self.sides[1 - side].checked() if name not in ticked)
        self.source.choose(
            positive=others if side else ticked, negative=ticked if side else others, classes=None
        )

    def _choose_axis(self, side: int, feature: int) -> None:
        self.source.choose_axes(with_axis(self.source.axes, side, feature))

    def _show_rows(self, table: Table, names: list[str]) -> None:
        if self._shown is None or self._shown() is not table:
            self._shown = weakref.ref(table)
            self.rows.clear()
            self.rows.setHorizontalHeaderLabels(names[:_COLUMNS_SHOWN])
            for cells in table.preview:
                items = [QStandardItem(cell) for cell in cells[:_COLUMNS_SHOWN]]
                for item in items:
                    item.setTextAlignment(RIGHT)
                self.rows.appendRow(items)
            for place in range(self.rows.columnCount()):
                self._cells.resizeColumnToContents(place)
                self._cells.setColumnWidth(place, self._cells.columnWidth(place) + theme.current().px(16))

    def _show_classes(self, counts: dict[str, int], choice: Choice) -> None:
        classes = {name: f"{self.source.class_title(name)} ({count:,})" for name, count in counts.items()}
        self.sides[0].fill(classes, choice.positive)
        self.sides[1].fill(classes, choice.negative)
        self.classes.fill(classes, choice.classes or ())
        self.grouping.show_value(choice.classes is not None)

    def _show_scaling(self, choice: Choice) -> None:
        """Pixels share one scale, so pictures are not standardised."""
        side = square_side(len(choice.features))
        self.pictures.setText(tr("Pictures: each row is {side} × {side} pixels", side=side))
        self.pictures.setChecked(choice.pictures and side > 0 and not choice.standardise)
        self.standardise.setChecked(choice.standardise)
        self.standardise.setEnabled(not self.pictures.isChecked())

    def _show_what_applies(self) -> None:
        guess, choice, outcome = self.source.guess.current, self.source.choice, self.source.outcome.value
        is_each = choice is not None and choice.classes is not None
        has_pictures = outcome is not None and outcome.board.dataset.picture_side > 0
        self.grouping.setVisible(guess is not None and len(guess.classes) > 2)
        self.classes.setVisible(is_each)
        self._two_sides.setVisible(not is_each)
        self.pictures.setVisible(choice is not None and square_side(len(choice.features)) > 0)
        self._plane.setVisible(not has_pictures)
        self.picture_preview.setVisible(has_pictures)

    def _refresh(self) -> None:
        source = self.source
        guess, choice, outcome = source.guess.current, source.choice, source.outcome.value
        of_columns = (self.features, self.label, self.standardise, self.pictures)
        for control in (*of_columns, self.grouping, self.classes, *self.sides):
            control.setEnabled(choice is not None)
        for chooser in self.axes:
            chooser.setEnabled(choice is not None and len(choice.features) > 1)
        if guess and choice:
            table = guess.table
            names = _column_names(table)
            numeric = [i for i, c in enumerate(table.columns) if c.numeric and i != choice.label]
            self.features.fill({index: names[index] for index in numeric}, choice.features)
            self.label.set_options(dict(enumerate(names)))
            self.label.show_value(choice.label)
            self._show_classes(guess.classes, choice)
            for chooser, axis in zip(self.axes, source.axes, strict=True):
                chooser.set_options({place: names[index] for place, index in enumerate(choice.features)})
                chooser.show_value(axis)
            self._show_scaling(choice)
            self._show_rows(table, names)
        self.sheet.show_value(guess.table.sheet if guess else source.options.sheet, tr("Sheet"))
        self.encoding.show_value(source.options.encoding, guess.table.encoding if guess else tr("detect"))
        self.separator.show_value(guess.table.separator if guess else source.options.separator, tr("detect"))
        self.decimal.show_value(source.options.decimal, tr("detect"))
        self.header.show_value(guess.table.has_header if guess else source.options.header, tr("detect"))
        summary, figure = "", Figure((0, 0, 1, 1))
        if outcome:
            dataset = outcome.board.dataset
            summary = tr(
                "Points: {points:,}. Features: {features:,}.", points=len(dataset), features=dataset.features
            )
            if outcome.skipped:
                summary += " " + skipped_rows(outcome.skipped)
            if outcome.ignored:
                summary += " " + ignored_lines(outcome.ignored)
            chosen = [name for group in choice.groups for name in group] if choice else []
            if unused := sum(
                count for name, count in (guess.classes if guess else {}).items() if name not in chosen
            ):
                summary += " " + tr("Rows of other classes, not used: {count:,}.", count=unused)
            summary += _unused_columns(guess.table, choice) if guess and choice else ""
            if dataset.picture_side:
                self.picture_preview.show_pictures(dataset)
            else:
                figure = train_figure(outcome.board, Plane(dataset, outcome.board.view.axes), None)
        self._show_what_applies()
        self.plot.show_figure(figure)
        self.summary.setText(f"{source.remark} {summary}".strip())
        self.message.setText(explain(source.problem) if source.problem else "")
        self.message.setVisible(source.problem is not None)
        questions = [] if source.problem else source.questions
        self.question.setText("\n".join(map(explain, questions)))
        self._asking.setVisible(bool(questions))
        self.confirm.setEnabled(source.outcome.current is not None)
        self.open_button.setEnabled(source.outcome.current is not None and not questions)
