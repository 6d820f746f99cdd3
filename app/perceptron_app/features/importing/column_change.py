"""Other columns or classes for the present points: from their table, or else from their own features."""

from dataclasses import replace

from perceptron_app.i18n import tr, wording
from perceptron_app.state.workbench import Workbench
from perceptron_engine.base.progress import Progress
from perceptron_engine.data.dataset import Dataset
from perceptron_engine.data.features import Lift
from perceptron_engine.document.board import Board
from perceptron_engine.document.holding_out import other_test_points
from perceptron_engine.document.renumbering import without_any_rows
from perceptron_engine.rules.registry import switched, usual_kind
from perceptron_engine.runs.run import Learner
from perceptron_engine.tables import Choice
from perceptron_engine.tables.matching import followed, traced_back
from perceptron_engine.tables.selection import table_of, written_labels

from .state import Guess, Outcome, Source, TableImport, origin_of, with_classes


def _for_any_points(settings: Learner) -> Learner:
    """The same settings, without those that refer to particular features, points or classes."""
    settings = without_any_rows(settings).without_class_biases()
    return settings.but(w0=(), lift=Lift.NONE, hidden=(), hidden_seed=None)


def _points_source(dataset: Dataset, name: str) -> Source:
    """The points themselves as a table, with their label in the last column."""
    return Source(name, lambda options, progress: table_of(dataset, name))


class ColumnChange(TableImport):
    can_be_reread = False

    def __init__(self, bench: Workbench) -> None:
        self._board = bench.board
        # Test points have only the present features, so they could not follow to a table's other columns.
        self._origin = None if self._board.test else origin_of(self._board.dataset)
        own = _points_source(self._board.dataset, wording(self._board.title) or tr("Points"))
        super().__init__(bench, self._origin.source if self._origin else own)
        if self._origin is None:
            self.remark = tr("These are the points as they are now, not a file’s columns.")

    def class_title(self, name: str) -> str:
        dataset = self._board.dataset
        if self._origin or not self.choice or self.choice.label != dataset.features:
            return name
        return dataset.class_names[written_labels(dataset).index(name)] or name

    def start(self) -> None:
        self._ask_guess(lambda job: self._present_choice(job.report))

    def _present_choice(self, progress: Progress) -> Guess:
        if self._origin:
            return with_classes(self._origin.table, self._origin.choice)
        dataset, table = self._board.dataset, self.source.read(self.options, progress)
        counts, labels = table.classes(dataset.features), written_labels(dataset)
        present = {label: counts[label] for label in labels if label in counts}
        choice = Choice(
            tuple(range(dataset.features)),
            dataset.features,
            labels[:1],
            labels[1:2],
            classes=tuple(present) if len(present) > 2 else None,
            pictures=dataset.picture_side > 0,
        )
        if len(present) == 2:
            choice = replace(choice, positive=tuple(present)[:1], negative=tuple(present)[1:])
        return with_classes(table, choice)._replace(classes=present)

    def _settings(self) -> Learner:
        return _for_any_points(self._board.settings)

    def _board_of(self, selected: Dataset, choice: Choice, settings: Learner, axes: tuple[int, int]) -> Board:
        old = self._board
        if old.dataset.has_several_classes and not selected.has_several_classes:
            settings = switched(settings, usual_kind(selected))
        dataset = selected if self._origin else traced_back(selected, old.dataset, choice)
        board = super()._board_of(dataset, choice, settings, axes)
        if old.rival and old.dataset.has_several_classes == dataset.has_several_classes:
            board = board.but(rival=_for_any_points(old.rival))
        return self._with_test_points(board, selected)

    def _with_test_points(self, board: Board, selected: Dataset) -> Board:
        old = self._board
        if old.test is None:
            return board
        held, others = (
            followed(points, selected, self.source.name) if points else None
            for points in (old.test.taken(slice(old.held_out)), other_test_points(old))
        )
        held_out = len(held) if held else 0
        has_every_row = (len(selected), held_out) == (len(old.dataset), old.held_out)
        return board.but(
            test=held.joined(others) if held and others else held or others,
            held_out=held_out,
            held_from=old.held_from if has_every_row else (),
        )

    def _deliver(self, outcome: Outcome) -> None:
        self._bench.load_board(outcome.board.but(title=self._board.title))
