"""The Train page's points, settings, view and place."""

from typing import Any, Self

import msgspec

from perceptron_engine.base.reasons import Reason, Refusal
from perceptron_engine.base.record import Record
from perceptron_engine.data.dataset import MAX_POINTS, Dataset
from perceptron_engine.data.features import Lift
from perceptron_engine.rules.perceptron import Perceptron
from perceptron_engine.rules.registry import AnyLearner, switched, usual_kind
from perceptron_engine.runs.run import Learner
from perceptron_engine.teaching.questions_by_form import why_no_practice
from perceptron_engine.teaching.shapes import Recipe

from .cursor import Cursor
from .practice import Attempt
from .renumbering import with_new_rows, without_held_rows, without_rows
from .view import Layer, ViewReason, ViewState

Text = dict[str, str]
"""Wording by language code."""

_LAYERS_IN_PRACTICE = {Layer.GRID, Layer.NAMES, Layer.PREVIOUS, Layer.HULLS}
"""The others show a score, the side that is positive, w in the dual form, or the rest of the run."""


class BoardReason(Reason):
    UNLIKE_TEST = "The test points must have the same features and classes as the training points."
    BAD_HOLD_OUT = "The points held out do not match the test points."
    PICK_IN_PRACTICE = (
        "Picking would tell which points are mistakes. In practice, set the order in the rule’s settings."
    )
    CLASS_IN_TEST = "Some test points are in that class. Remove them first."


def _headings(dataset: Dataset) -> tuple[object, ...]:
    return dataset.features, dataset.feature_names, dataset.class_names, dataset.picture_side


def _named_like(test: Dataset, dataset: Dataset) -> Dataset:
    if test.features != dataset.features:
        raise Refusal(BoardReason.UNLIKE_TEST)
    if _headings(test) == _headings(dataset):
        return test
    if test.classes.max() >= dataset.class_count:
        raise Refusal(BoardReason.CLASS_IN_TEST)
    return test.renamed(dataset.feature_names, dataset.class_names).as_pictures(dataset.picture_side)


def _able_to_learn(settings: Learner, dataset: Dataset) -> Learner:
    if dataset.has_several_classes and not settings.takes_several_classes:
        return switched(settings, usual_kind(dataset))
    return settings


def _steps_of(settings: Learner) -> Learner:
    """Without what changes no step."""
    return settings.but(pocket=False, average=False, vote=False, held_listed=(), held_alpha=())


class Board(Record, frozen=True, kw_only=True):
    """The Train view."""

    title: Text = msgspec.field(default_factory=dict)
    note: Text = msgspec.field(default_factory=dict)
    settings: AnyLearner = Perceptron()
    recipe: Recipe | None = None
    """How to redraw the points, if they are random."""
    view: ViewState = ViewState()
    cursor: Cursor = Cursor()
    dataset: Dataset = msgspec.field(default_factory=Dataset.empty)
    """The training points."""
    test: Dataset | None = None
    """Points that never train, with the same features and classes."""
    held_out: int = 0
    """How many of the first test points were taken from the training points."""
    held_from: tuple[int, ...] = ()
    """Where each of those stood among all the points, from 0 and rising, if that was not at the end."""
    rival: AnyLearner | None = None
    """Another set-up, which runs on the same points for comparison."""
    rival_is_left: bool = False
    """Which side the rival is drawn on, so that the two keep their places when they swap roles."""
    practice: Attempt | None = None

    def __post_init__(self) -> None:
        across, up = self.view.axes
        if across == up or not all(0 <= axis < max(2, self.dataset.features) for axis in (across, up)):
            raise Refusal(ViewReason.BAD_VIEW)
        if self.dataset.features == 1 and across != 0:
            raise Refusal(ViewReason.BAD_VIEW)
        if self.test is not None and (not len(self.test) or _headings(self.test) != _headings(self.dataset)):
            raise Refusal(BoardReason.UNLIKE_TEST)
        if not 0 <= self.held_out <= self.test_count or len(self.held_from) not in (0, self.held_out):
            raise Refusal(BoardReason.BAD_HOLD_OUT)
        if min(self.held_from, default=0) < 0 or max(self.held_from, default=0) > 2 * MAX_POINTS:
            raise Refusal(BoardReason.BAD_HOLD_OUT)
        if self.practice and self.is_asking:
            msgspec.structs.force_setattr(self, "cursor", self.practice.within_reach(self.cursor))

    def but(self, **changes: Any) -> Self:
        """The test points take the names and classes of the training points. None of them is ever dropped.

        Other training points or another rule start practice afresh.
        """
        dataset, settings = changes.get("dataset", self.dataset), changes.get("settings", self.settings)
        if len(dataset) > len(self.dataset):
            rival = changes.get("rival", self.rival)
            changes["settings"] = with_new_rows(settings, len(dataset))
            changes["rival"] = rival and with_new_rows(rival, len(dataset))
        if self.practice and not self._poses(dataset, settings):
            changes.setdefault("practice", self.practice.afresh() if self.practice.is_on else None)
        if "dataset" in changes or "test" in changes:
            test = changes.get("test", self.test)
            changes["test"] = _named_like(test, changes.get("dataset", self.dataset)) if test else None
        if changes.get("held_out", self.held_out) != self.held_out:
            changes.setdefault("held_from", ())
        return super().but(**changes)

    def _poses(self, dataset: Dataset, settings: Learner) -> bool:
        """Whether these points and this rule give the same questions."""
        has_rule = settings is self.settings or _steps_of(settings) == _steps_of(self.settings)
        return has_rule and (dataset is self.dataset or dataset == self.dataset)

    @property
    def is_practising(self) -> bool:
        return self.practice is not None and self.practice.is_on

    @property
    def is_asking(self) -> bool:
        """Whether a student has questions left, so that nothing may show an answer or what comes later."""
        if self.practice is None or not self.practice.is_on or self.practice.is_finished:
            return False
        return why_no_practice(self.settings, self.dataset) is None

    @property
    def is_at_question(self) -> bool:
        return self.cursor.is_testing and self.is_asking

    @property
    def practice_work(self) -> Attempt | None:
        """What it would hurt to lose of the record. Turning practice on or off is no work."""
        return self.practice.but(is_on=True) if self.practice and self.practice.has_begun else None

    @property
    def shown_rival(self) -> Learner | None:
        return None if self.is_asking else self.rival

    def why_no_picks(self) -> Reason | None:
        return BoardReason.PICK_IN_PRACTICE if self.is_asking else self.settings.why_no_picks()

    def with_practice(self, attempt: Attempt | None) -> "Board":
        """With the cursor at the record's question, or just before it once the questions stop."""
        board = self.but(practice=attempt)
        if attempt and board.is_asking:
            return board.but(cursor=attempt.at_question(self.cursor))
        if self.practice and self.is_asking:
            return board.but(cursor=(attempt or self.practice).behind_question(self.cursor))
        return board

    def with_practice_of(self, later: "Board") -> "Board":
        """For Undo, which takes back no answer, but brings back a record that was started afresh."""
        own, present = self.practice, later.practice
        is_same_round = present and (own is None or own.restarts == present.restarts)
        if is_same_round and self._poses(later.dataset, later.settings):
            return self.but(practice=present, cursor=later.cursor)
        if own or later.is_practising:
            return self.with_practice((own or Attempt()).but(is_on=later.is_practising))
        return self

    def handed_out(self) -> "Board":
        """For a file that opens in practice at its start. A preset's note would tell how the run ends."""
        return self.but(note={}, rival=None, rival_is_left=False).with_practice(Attempt())

    @property
    def test_count(self) -> int:
        return len(self.test) if self.test else 0

    @property
    def judged(self) -> Dataset:
        """The points in the confusion table."""
        return self.test or self.dataset

    @property
    def has_confusion_table(self) -> bool:
        """Whether it would tell more than the count of points wrong."""
        has_readings = self.settings.average or self.settings.vote
        return self.dataset.has_several_classes or self.test is not None or has_readings

    @property
    def cell(self) -> tuple[int, int] | None:
        """The chosen cell of the confusion table, while that table is on show and has such a cell."""
        cell, count = self.view.cell, self.dataset.class_count
        is_on_show = self.view.panel == "test" and self.has_confusion_table and not self.is_asking
        if cell and is_on_show and 0 <= cell[0] < count and 0 <= cell[1] <= count:
            return cell
        return None

    @property
    def has_one_line(self) -> bool:
        """Whether its run has one w and one b."""
        return self.settings.has_line and not self.dataset.has_several_classes

    @property
    def unit_count(self) -> int:
        """Of hidden units, fixed or learnt. 0 without any, or with some that do not fit the points."""
        try:
            return self.settings.unit_count(self.dataset.features)
        except Refusal:
            return 0

    @property
    def chosen_unit(self) -> int:
        """The index of the hidden unit whose arithmetic is shown: the first, if the chosen one has gone."""
        return self.view.unit - 1 if self.view.unit <= self.unit_count else 0

    @property
    def implied_layers(self) -> set[Layer]:
        """The Proofs panel brings the marks that it speaks of. Hulls prove nothing off their own plane."""
        if self.view.panel != "proofs" or self.is_asking:
            return set()
        is_planar = self.dataset.features <= 2 and self.settings.lift is Lift.NONE and self.settings.bias
        return {Layer.PROOF, Layer.HULLS} if is_planar else {Layer.PROOF}

    @property
    def barred_layers(self) -> set[Layer]:
        """The layers that would mislead here.

        A slice misplaces points, and its line is only part of the boundary. On stretched axes right angles
        and lengths look wrong. With added features, w and the distances are in another space.
        An update's arrows would lie along the distances, so they give way to them.
        Two compared runs leave no room for equations.
        """
        if self.is_asking:
            return self.but(practice=None).barred_layers | (set(Layer) - _LAYERS_IN_PRACTICE)
        is_slice, is_stretched = self.dataset.features > 2, self.view.stretch != 1
        has_line = self.settings.has_line
        is_distorted = is_slice or is_stretched or not has_line or self.settings.lift is not Lift.NONE
        has_distances = not is_distorted and not self.settings.rule.has_own_loss
        shows_distances = has_distances and Layer.DISTANCES in self.view.layers
        misleading = {
            Layer.SHADING: is_slice,
            Layer.GRID: self.dataset.features == 1,
            Layer.ARROW: is_stretched or not has_line,
            Layer.EQUATION: is_slice or self.rival is not None,
            Layer.UPDATE: is_distorted or shows_distances,
            Layer.HULLS: self.dataset.has_several_classes,
            Layer.PROOF: self.dataset.has_several_classes,
            Layer.DISTANCES: not has_distances,
        }
        return {layer for layer, would_mislead in misleading.items() if would_mislead}

    @property
    def shown_layers(self) -> set[Layer]:
        return {*self.view.layers, *self.implied_layers} - self.barred_layers

    def with_points(self, dataset: Dataset) -> "Board":
        """Edited points are the user's own, so a preset's title and note no longer describe them."""
        board, count = self, self.dataset.class_count
        if dataset.class_count > count:
            sources = [number if number < count else None for number in range(dataset.class_count)]
            board = self.with_starts_for(dataset, sources)
        settings, rival = _able_to_learn(board.settings, dataset), board.rival
        if rival:
            rival = _able_to_learn(rival, dataset)
            switches = (settings != board.settings, rival != board.rival)
            if all(switches) or (any(switches) and rival == settings):  # Nothing is left to compare.
                rival = None
        board = self.but(dataset=dataset, settings=settings, rival=rival, title={}, note={}, recipe=None)
        return board if rival else board.but(rival_is_left=False)

    def with_starts_for(self, dataset: Dataset, sources: list[int | None]) -> "Board":
        """Before a change to these points' classes: see `Learner.with_classes_moved`."""
        return self.but(
            settings=self.settings.with_classes_moved(self.dataset, dataset, sources),
            rival=self.rival and self.rival.with_classes_moved(self.dataset, dataset, sources),
        )

    def with_settings(self, settings: Learner) -> "Board":
        """A preset's note describes its own rule."""
        return self.but(settings=settings, note={}) if settings != self.settings else self

    def without_points(self, indices: list[int]) -> "Board":
        """A listed order and a start α go on naming the same points."""
        return self.with_points(self.dataset.without(indices)).but(
            settings=without_rows(self.settings, indices, len(self.dataset)),
            rival=self.rival and without_rows(self.rival, indices, len(self.dataset)),
        )

    def with_test(self, test: Dataset) -> "Board":
        """After test points were added at the end, moved or relabelled. They may bring a new class."""
        board = self
        if test.class_count > self.dataset.class_count:
            board = self.with_points(self.dataset.with_classes(test.class_names))
        return board.but(test=test)

    @property
    def test_or_empty(self) -> Dataset:
        """What a new test point is added to."""
        return self.test or self.dataset.taken([])

    def without_test_points(self, indices: list[int]) -> "Board":
        gone = set(indices)
        return self.but(
            test=self.test_or_empty.without(indices),
            settings=without_held_rows(self.settings, indices),
            rival=self.rival and without_held_rows(self.rival, indices),
            held_out=self.held_out - sum(index < self.held_out for index in gone),
            held_from=tuple(
                place - sum(other < index for other in gone)
                for index, place in enumerate(self.held_from)
                if index not in gone
            ),
        )
