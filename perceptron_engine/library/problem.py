"""The caller's data as a dataset, and the way back from weights to the caller's labels."""

from typing import Any

import numpy as np

from perceptron_engine.data.dataset import Dataset
from perceptron_engine.data.features import FeatureMap
from perceptron_engine.data.samples import Samples
from perceptron_engine.runs.model import Model
from perceptron_engine.tables.standardising import rescaled, standard_scalings

from .arguments import as_flag, naming_refusals, wrong_value
from .labels import read_labels
from .points import as_sequence, is_flat, is_frame, read_points


class Problem:
    """The training points, with the labels and the standardising that new points need too."""

    def __init__(self, X: Any, y: Any, positive: Any, standardise: bool) -> None:
        points = read_points(X)
        signs, self.positive, self.negative = read_labels(y, len(points.coordinates), positive)
        dataset = Dataset(points.coordinates, signs, points.names, fractions=points.fractions)
        self.scalings = standard_scalings(dataset) if as_flag("standardise", standardise) else None
        self.dataset = self._scaled(dataset)

    def _scaled(self, dataset: Dataset) -> Dataset:
        return dataset if self.scalings is None else rescaled(dataset, self.scalings)

    def predict(self, model: Model, feature_map: FeatureMap, X: Any) -> Any:
        """The label of one point, or a list with the label of each point."""
        given = as_sequence(X)
        if given is None:
            return self._labels(model, feature_map, [[X]])[0]
        if not len(given):
            return []
        if is_flat(given) and self.dataset.features > 1:
            return self._labels(model, feature_map, [given])[0]
        return self._labels(model, feature_map, self._in_training_order(X))

    def _in_training_order(self, X: Any) -> Any:
        """If the run was trained on a data frame, another frame's columns are taken by name."""
        names = self.dataset.feature_names
        if not names or not is_frame(X) or tuple(map(str, X.columns)) == names:
            return X
        columns = {str(column): column for column in X.columns}
        if not columns.keys() >= set(names):
            raise wrong_value("X.columns", list(columns), f"The features are: {', '.join(names)}.")
        return X[[columns[name] for name in names]]

    def _labels(self, model: Model, feature_map: FeatureMap, X: Any) -> list[Any]:
        with naming_refusals({}):
            points = read_points(X)
            count, features = points.coordinates.shape
            if features != self.dataset.features:
                why = f"The run has {self.dataset.features} features, but these points have {features}."
                raise wrong_value("X", X, why)
            dataset = Dataset(points.coordinates, np.ones(count, np.int8), fractions=points.fractions)
            signs = model.predict(Samples(self._scaled(dataset), feature_map.lift, feature_map.hidden))
        return [self.positive if sign > 0 else self.negative for sign in signs.tolist()]

    def legend(self) -> str:
        """What the classes and the features stand for."""
        text = f"The positive class is {self.positive}; the negative class is {self.negative}."
        if 0 < len(self.dataset.feature_names) <= 8:
            text += f" Features: {', '.join(self.dataset.feature_names)}."
        if self.scalings is not None:
            text += " The features are standardised."
        return text
