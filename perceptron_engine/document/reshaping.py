"""Adding, removing and naming features, with the settings and the view kept in step."""

from collections.abc import Sequence
from fractions import Fraction

import numpy as np

from perceptron_engine.base.linear import Vector
from perceptron_engine.base.reasons import Reason, Refusal
from perceptron_engine.data.dataset import Dataset, require_size
from perceptron_engine.data.features import Lift
from perceptron_engine.runs.run import Learner

from .board import Board

MAX_NAME = 60


class ReshapingReason(Reason):
    LAST_FEATURE = "A point needs at least one feature."
    SAME_NAME = "“{text}” names two of them. Give each a name of its own."
    LONG_NAME = "A name takes up to {most} characters."


def with_new_feature(board: Board) -> Board:
    """The new feature is 0 at every point, and so is its start weight."""
    require_size(len(board.dataset), board.dataset.features + 1)
    return _with_features(board, [*range(board.dataset.features), None])


def without_feature(board: Board, feature: int) -> Board:
    if board.dataset.features == 1:
        raise Refusal(ReshapingReason.LAST_FEATURE)
    return _with_features(board, [each for each in range(board.dataset.features) if each != feature])


def renamed(board: Board, features: Sequence[str], classes: Sequence[str]) -> Board:
    """Features with no name at all keep the book's symbols. Beside named ones they are called x1, x2, …"""
    dataset = board.dataset
    class_names = _checked(classes, dataset.class_names)
    names = _checked(features, dataset.feature_names)
    names = _filled(names) if any(names) else ()
    dataset = dataset.renamed(names, class_names)
    return board.with_starts_for(dataset, [*range(dataset.class_count)]).but(dataset=dataset)


def _checked(names: Sequence[str], present: Sequence[str]) -> tuple[str, ...]:
    """Names that came from a file may stay as they are."""
    tidy = tuple(name if name in present else " ".join(name.split()) for name in names)
    for name in tidy:
        if len(name) > MAX_NAME and name not in present:
            raise Refusal(ReshapingReason.LONG_NAME, most=MAX_NAME)
        if name and tidy.count(name) > max(1, list(present).count(name)):
            raise Refusal(ReshapingReason.SAME_NAME, text=name[:MAX_NAME])
    return tidy


def _filled(names: Sequence[str]) -> tuple[str, ...]:
    filled = list(names)
    for index, name in enumerate(names):
        if not name:
            name = f"x{index + 1}"
            while name in filled:
                name += "′"
            filled[index] = name
    return tuple(filled)


def _with_features(board: Board, kept: list[int | None]) -> Board:
    """`kept` lists the old features in their new order, with None for a new one."""
    old = board.dataset
    new_index = {feature: index for index, feature in enumerate(kept) if feature is not None}
    across, up = board.view.axes
    axes = (new_index[across], new_index[up]) if across in new_index and up in new_index else (0, 1)
    return board.but(
        dataset=_reshaped(old, kept),
        test=_reshaped(board.test, kept) if board.test else None,
        rival=board.rival and _settings_for(board.rival, old, kept),
        settings=_settings_for(board.settings, old, kept),
        view=board.view.but(axes=axes),
        title={},
        note={},
        recipe=None,
    )


def _reshaped(old: Dataset, kept: list[int | None]) -> Dataset:
    """With a pixel more or fewer, pictures are plain points."""
    new_index = {feature: index for index, feature in enumerate(kept) if feature is not None}
    points = np.zeros((len(old), len(kept)))
    points[:, list(new_index.values())] = old.points[:, list(new_index)]
    fractions = {(i, new_index[j]): value for (i, j), value in old.fractions.items() if j in new_index}
    names = _filled(["" if j is None else old.feature_names[j] for j in kept]) if old.feature_names else ()
    provenance = old.provenance.of_features(kept)
    return Dataset(points, old.labels, names, old.class_names, fractions, provenance=provenance)


def _settings_for(settings: Learner, old: Dataset, kept: list[int | None]) -> Learner:
    features = old.features

    def chosen(w: Vector) -> Vector:
        return tuple(Fraction(0) if j is None else w[j] for j in kept)

    if settings.lift is Lift.HIDDEN:
        units = settings.feature_map(features).units
        return settings.but(hidden=[value for w, b in units for value in (*chosen(w), b)], hidden_seed=None)
    lift = Lift.NONE if settings.lift is Lift.PRODUCT and len(kept) == 1 else settings.lift
    rows = [chosen(row) for row in settings.w0_rows(old) if len(row) >= features]
    return settings.but(lift=lift, w0=()).with_w0_rows(rows, len(kept))
