"""Any learner as a scikit-learn classifier. Only this module needs scikit-learn.

>>> Classifier(eta=0.1).fit([[3, 3], [4, 3], [1, 1]], ["yes", "yes", "no"]).intercept_
array([-0.3])
"""

import warnings
from inspect import Parameter, Signature
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.exceptions import ConvergenceWarning
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from .data.dataset import Floats
from .library import results, train
from .library.arguments import SET_UP

_OPTIONS = (*SET_UP, "no_bias", "positive", "standardise")
_OUR_NAMES = {"max_iter": "max_epochs", "random_state": "seed", "eta0": "eta", "fit_intercept": "bias"}
_FLOATS = (np.float64, np.float32)
"""A float32 stays one, so that it stands for its own shortest decimal."""


class Classifier(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """It takes the options of `train`, where None is the default. After `fit`, `run_` is the whole run.

    It answers with the vote, else the average, else the pocket, if one is asked for.
    """

    def __init__(self, **options: Any) -> None:
        if unknown := sorted(options.keys() - set(_OPTIONS)):
            known = _OUR_NAMES.get(unknown[0], f"one of: {', '.join(_OPTIONS)}")
            raise TypeError(f"There is no option {unknown[0]}. Use {known}.")
        for name in _OPTIONS:
            setattr(self, name, options.get(name))

    # scikit-learn finds an estimator's parameters in this signature.
    __init__.__signature__ = Signature(  # type: ignore[attr-defined]
        [
            Parameter("self", Parameter.POSITIONAL_ONLY),
            *(Parameter(name, Parameter.KEYWORD_ONLY, default=None) for name in _OPTIONS),
        ]
    )

    @property
    def _takes_several_classes(self) -> bool:
        """With no learner chosen, more than two classes get the argmax rule."""
        options = self.get_params()
        others = ("kernel", "units", "form", "absolute", "alpha0", "vote", "positive")
        return options["learner"] in (None, "multiclass") and all(options[name] is None for name in others)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.classifier_tags.multi_class = self._takes_several_classes
        return tags

    def fit(self, X: Any, y: Any) -> Self:
        X, y = validate_data(self, X, y, dtype=_FLOATS)
        check_classification_targets(y)
        self.classes_ = np.unique(y)
        options = {name: value for name, value in self.get_params().items() if value is not None}
        if len(self.classes_) == 1:
            raise ValueError(f"y has one class, {self.classes_[0]}. A classifier needs two.")
        if len(self.classes_) > 2:
            if not self._takes_several_classes:
                raise ValueError("Only binary classification is supported by these options. Use multiclass.")
            options.setdefault("multiclass", "argmax")
        self.run_ = train(X, y, **options)
        self.n_iter_ = self.run_.epochs
        if self.run_.stop in ("limit", "cycle", "diverged"):
            why = f"The run did not converge (stop: {self.run_.stop}). For a fixed length, give passes."
            warnings.warn(why, ConvergenceWarning, stacklevel=2)
        return self

    @property
    def _reading(self) -> results.Classifier:
        return self.run_.vote or self.run_.average or self.run_.pocket or self.run_

    def _points(self, X: Any) -> Any:
        check_is_fitted(self)
        return validate_data(self, X, dtype=_FLOATS, reset=False)

    def predict(self, X: Any) -> NDArray[Any]:
        X = self._points(X)
        return np.asarray(self._reading.predict(X), self.classes_.dtype)

    def decision_function(self, X: Any) -> Floats:
        """With two classes, a score that is positive for `classes_[1]`. Otherwise a column for each."""
        X = self._points(X)
        return self._by_class(self._reading.scores(X).T).T.squeeze(axis=1 if len(self.classes_) == 2 else ())

    def _by_class(self, values: Floats) -> Floats:
        """A row for each of `classes_`, or one for the second against the first."""
        order = [self.run_.classes.index(label) for label in self.classes_.tolist()]
        if self.run_.units is None:
            return np.asarray(values)[np.newaxis] * (1 if order[1] == 0 else -1)
        return np.diff(values[order], axis=0) if len(order) == 2 else values[order]

    @property
    def _line(self) -> results.Weighted:
        reading = self._reading
        if not isinstance(reading, results.Weighted) or reading.coef is None or reading.hidden:
            raise AttributeError("This classifier is not linear, so it has no coef_ or intercept_.")
        return reading

    @property
    def coef_(self) -> Floats:
        return self._by_class(np.asarray(self._line.coef))

    @property
    def intercept_(self) -> Floats:
        return self._by_class(np.asarray(self._line.intercept))
