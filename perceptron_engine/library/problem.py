"""The points of one call, and how new points and labels are matched to them."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from perceptron_engine.data.dataset import Dataset, Floats, labels_for
from perceptron_engine.data.samples import Samples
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
    nested_shape,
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
        classes: Any = None,
    ) -> None:
        """With `has_units` each class has a unit of its own, so none is the positive one."""
        points, self._has_units = read_points(X), has_units
        self.positive = self.negative = None
        if classes is not None and not has_units:
            raise wrong_value("classes", classes, "This option goes with multiclass=.")
        if not has_units:
            labels, self.positive, self.negative = read_labels(y, len(points.coordinates), positive)
            self.classes: tuple[Any, ...] = (self.positive, self.negative)
        elif positive is None:
            labels, self.classes = read_classes(y, len(points.coordinates), classes)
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

    def require_rows_fit(self, options: Mapping[str, Any]) -> None:
        """Nested start weights in another shape, such as a column for each class, would be scrambled."""
        w0, hidden = (nested_shape(options.get(name)) for name in ("w0", "hidden"))
        rows = len(self.classes) if self._has_units else 1
        if w0 and w0[0] not in (1, rows) and (self._has_units or w0[1] > 1):
            why = f"Give a row for each of the {rows} classes." if self._has_units else "Give one row."
            raise wrong_value("w0", options["w0"], why)
        if hidden and hidden[1] != self.dataset.features + 1:
            why = f"Give a row for each unit, with its {self.dataset.features} weights and then its bias."
            raise wrong_value("hidden", options["hidden"], why)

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
        """The label of one point. For many, an array if they came as an array or a frame, else a list."""
        rows, is_one = self._rows(X)
        labels = self._labels(model.predict(self._samples(run, rows)) if rows is not None else [])
        if is_one:
            return labels.tolist()[0]
        return labels if hasattr(X, "__array__") or is_frame(X) else labels.tolist()

    def scores(self, model: Classifier, run: AnyRun, X: Any) -> Floats:
        rows, is_one = self._rows(X)
        scores = model.scores(self._samples(run, rows))
        return np.asarray(scores[0]) if is_one else scores

    def _rows(self, X: Any) -> tuple[Any, bool]:
        """The points of `X`, or None if it is empty, and whether it was a single one."""
        names = self.dataset.feature_names
        if names and hasattr(X, "keys") and not is_frame(X):  # A row of a frame, or a dict.
            keys = {str(key): key for key in X.keys()}  # noqa: SIM118
            if keys.keys() >= set(names):
                return [[X[keys[name]] for name in names]], True
            if len(names) > 1 and any(isinstance(key, str) for key in keys.values()):
                raise wrong_value("X", list(keys), f"The features are: {', '.join(names)}.")
        given = as_sequence(X)
        if given is None:
            return [[X]], True
        if is_flat(given) and self.dataset.features > 1:
            return [given], True
        return (self._in_training_order(X) if len(given) else None), False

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

    def _samples(self, run: AnyRun, X: Any) -> Samples:
        names = self.dataset.class_names
        with naming_refusals({}):
            points = self._like_training(X)
            unknown = labels_for(np.zeros(len(points.coordinates), np.int8), len(names))
            return samples_for(
                run, self._scaled(Dataset(points.coordinates, unknown, (), names, points.fractions))
            )

    def _labels(self, labels: Any) -> NDArray[Any]:
        """The caller's own labels, for a dataset's."""
        is_uniform = len(set(map(type, self.classes))) == 1
        classes = np.array(self.classes, None if is_uniform else object)
        labels = np.asarray(labels, np.intp)
        return np.asarray(classes[labels if self.dataset.has_several_classes else (1 - labels) // 2])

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
