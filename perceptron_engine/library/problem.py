"""The caller's data as a dataset, and the way back from weights to the caller's labels."""

from typing import Any

import numpy as np

from perceptron_engine.data.dataset import Dataset, labels_for
from perceptron_engine.data.standardising import rescaled, standard_scalings
from perceptron_engine.document.holding_out import hold_out
from perceptron_engine.runs.readings import Classifier, samples_for
from perceptron_engine.runs.run import AnyRun

from .arguments import (
    Points,
    as_flag,
    as_sequence,
    is_flat,
    is_frame,
    labels_among,
    naming_refusals,
    read_classes,
    read_labels,
    read_points,
    wrong_value,
)


class Problem:
    """The training and test points, with the labels and the standardising that new points need too."""

    def __init__(
        self,
        X: Any,
        y: Any,
        positive: Any,
        standardise: bool,
        has_units: bool = False,
        test: Any = None,
        held_out: int = 0,
    ) -> None:
        """With `has_units` each class has a unit of its own, so none is the positive one."""
        points, self._has_units = read_points(X), has_units
        self.positive = self.negative = None
        if not has_units:
            labels, self.positive, self.negative = read_labels(y, len(points.coordinates), positive)
            self.classes: tuple[Any, ...] = (self.positive, self.negative)
        elif positive is None:
            labels, self.classes = read_classes(y, len(points.coordinates))
        else:
            raise wrong_value("positive", positive, "With a unit for each class, none is the positive one.")
        names = tuple(map(str, self.classes))
        self.dataset = Dataset(points.coordinates, labels, points.names, names, points.fractions)
        if isinstance(held_out, bool) or not isinstance(held_out, int | np.integer):
            raise wrong_value("hold_out", held_out, "Give a whole number of rows.")
        training, others = hold_out(self.dataset, int(held_out), self._test_points(test))
        self.scalings = standard_scalings(training) if as_flag("standardise", standardise) else None
        self.dataset = self._scaled(training)
        self.test = self._scaled(others) if others else None

    def _test_points(self, test: Any) -> Dataset | None:
        if test is None:
            return None
        if not isinstance(test, tuple | list) or len(test) != 2:
            raise wrong_value("test", test, "Give the test points and their labels as a pair, (X, y).")
        try:
            points = self._like_training(self._in_training_order(test[0]))
        except ValueError as error:
            raise ValueError(f"test: {error}") from None
        labels = labels_among(test[1], len(points.coordinates), self.classes, "test[1]")
        return Dataset(points.coordinates, labels, (), self.dataset.class_names, points.fractions)

    def _scaled(self, dataset: Dataset) -> Dataset:
        return dataset if self.scalings is None else rescaled(dataset, self.scalings)

    def predict(self, model: Classifier, run: AnyRun, X: Any) -> Any:
        """The label of one point, or a list with the label of each point."""
        given = as_sequence(X)
        if given is None:
            return self._labels(model, run, [[X]])[0]
        if not len(given):
            return []
        if is_flat(given) and self.dataset.features > 1:
            return self._labels(model, run, [given])[0]
        return self._labels(model, run, self._in_training_order(X))

    def _in_training_order(self, X: Any) -> Any:
        """If the run was trained on a data frame, another frame's columns are taken by name."""
        names = self.dataset.feature_names
        if not names or not is_frame(X) or tuple(map(str, X.columns)) == names:
            return X
        columns = {str(column): column for column in X.columns}
        if not columns.keys() >= set(names):
            raise wrong_value("X.columns", list(columns), f"The features are: {', '.join(names)}.")
        return X[[columns[name] for name in names]]

    def _like_training(self, X: Any) -> Points:
        points = read_points(X)
        if (features := points.coordinates.shape[1]) != self.dataset.features:
            why = f"The run has {self.dataset.features} features, but these points have {features}."
            raise wrong_value("X", X, why)
        return points

    def _labels(self, model: Classifier, run: AnyRun, X: Any) -> list[Any]:
        names = self.dataset.class_names
        with naming_refusals({}):
            points = self._like_training(X)
            unknown = labels_for(np.zeros(len(points.coordinates), np.int8), len(names))
            dataset = Dataset(points.coordinates, unknown, (), names, points.fractions)
            labels = model.predict(samples_for(run, self._scaled(dataset)))
        classes = {self.dataset.label_of(number): value for number, value in enumerate(self.classes)}
        return [classes[label] for label in labels.tolist()]

    def legend(self) -> str:
        """What the classes and the features stand for."""
        if self._has_units:
            text = f"The classes are {', '.join(self.dataset.class_names)}."
        else:
            text = f"The positive class is {self.positive}; the negative class is {self.negative}."
        if 0 < len(self.dataset.feature_names) <= 8:
            text += f" Features: {', '.join(self.dataset.feature_names)}."
        if self.scalings is not None:
            text += " The features are standardised."
        return text
