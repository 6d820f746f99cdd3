"""The choice of a book. Its list is also a table of what each book gets on the current points."""

from PySide6.QtCore import QModelIndex, QSize
from PySide6.QtGui import QStandardItem, QStandardItemModel
from PySide6.QtWidgets import QHeaderView

from perceptron_app.controls import tables
from perceptron_app.controls.basic import column, drop_down, row
from perceptron_app.controls.chooser import DropButton
from perceptron_app.controls.panel import SetupPanel
from perceptron_app.i18n import tr
from perceptron_app.learners.registry import presenter_of
from perceptron_app.state.computations import books_of
from perceptron_app.state.workbench import Workbench
from perceptron_engine.base.linear import Tie, Weights
from perceptron_engine.base.numerals import readable, readable_vector
from perceptron_engine.runs.notation import Notation, following
from perceptron_engine.runs.run import Learner, Stop
from perceptron_engine.runs.settings import BOOK_NAMES, Book


def _zero_score(settings: Learner) -> str:
    """What a score of exactly 0 counts as."""
    if settings.tie is Tie.MISTAKE:
        text = tr("a mistake")
    else:
        text = tr(
            "class {name}", name=Notation(settings).class_name(1 if settings.tie is Tie.POSITIVE else -1)
        )
    margin = f"{Notation(settings).symbols.margin} = {readable(settings.threshold)}"
    return f"{text}, {margin}" if settings.threshold else text


def follow_book(bench: Workbench, book: Book) -> None:
    bench.edit_board(bench.board.with_settings(following(bench.board.settings, book)))


class BookTable(SetupPanel):
    def __init__(self, bench: Workbench) -> None:
        super().__init__(bench)
        self.model = QStandardItemModel(self)
        self.model.setHorizontalHeaderLabels(
            [tr("Book"), tr("A score of 0"), tr("Correction"), tr("Updates"), "w", "b"]
        )
        self.table = tables.table_view(self.model, self.look, tr("Books"))
        self.table.setEditTriggers(self.table.EditTrigger.NoEditTriggers)
        self.table.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)
        self.table.horizontalHeader().setMinimumSectionSize(self.look.px(88))
        self.table.horizontalHeader().setSectionResizeMode(4, QHeaderView.ResizeMode.Stretch)
        self.table.clicked.connect(self._take)
        self.table.activated.connect(self._take)
        self.setLayout(column(self.table, margin=6))
        self.setFocusProxy(self.table)
        self.refresh()
        self.table.selectRow(list(Book).index(bench.board.settings.notation))

    def _take(self, index: QModelIndex) -> None:
        self.window().close()
        follow_book(self.bench, list(Book)[index.row()])

    def refresh(self) -> None:
        is_asking = self.bench.board.is_asking
        results = self.bench.request(books_of(self.bench.board)).current or {}
        self.table.setColumnHidden(3, is_asking)
        for column_of_weights in (4, 5):
            self.table.setColumnHidden(column_of_weights, is_asking or not self.bench.board.settings.has_line)
        endings = {Stop.CYCLE: tr("repeats"), Stop.LIMIT: tr("limit"), Stop.DIVERGED: tr("diverges")}
        for line, book in enumerate(Book):
            settings = following(self.bench.board.settings, book)
            cells = [tr(BOOK_NAMES[book]), _zero_score(settings), presenter_of(settings).step_formula()]
            if book in results:
                stop, updates, weights = results[book]
                count = f"{updates:,} ({endings[stop]})" if stop in endings else f"{updates:,}"
                cells.append(count)
                if isinstance(weights, Weights):
                    cells += [readable_vector(weights.w, 6, 3), readable(weights.b, 6)]
            for place, text in enumerate(cells):
                item = QStandardItem(text)
                item.setTextAlignment(tables.RIGHT)
                self.model.setItem(line, place, item)


class BookSelector(SetupPanel):
    def __init__(self, bench: Workbench) -> None:
        super().__init__(bench)
        self.button = DropButton(tr("Book"))
        self.button.clicked.connect(self._drop_down)
        self.setLayout(row(self.button))

    def _drop_down(self) -> None:
        books, px = BookTable(self.bench), self.look.px
        width = px(720)
        if self.bench.board.is_asking:  # The results are withheld.
            books.table.ensurePolished()
            books.table.resizeColumnsToContents()
            width = books.table.horizontalHeader().length() + px(30)
        drop_down(books, self, QSize(width, px(214)))

    def refresh(self) -> None:
        self.button.set_caption(presenter_of(self.bench.board.settings).variant())
