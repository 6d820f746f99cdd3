"""The learners that can train on the double moon, and all that tells them apart there."""

from collections.abc import Mapping
from enum import StrEnum
from typing import NamedTuple

from perceptron_engine.base.reasons import translatable
from perceptron_engine.rules.adaline import Adaline
from perceptron_engine.rules.gradient import GradientLearner
from perceptron_engine.rules.kernel import KernelKind, KernelPerceptron
from perceptron_engine.rules.logistic import Logistic
from perceptron_engine.rules.network import NetworkLearner
from perceptron_engine.rules.perceptron import Perceptron
from perceptron_engine.runs.run import Learner

NETWORK_UNITS = 20


class MoonLearner(StrEnum):
    PERCEPTRON = "perceptron"
    ADALINE = "adaline"
    LOGISTIC = "logistic"
    KERNEL = "kernel"
    NETWORK = "network"


class BookFigures(NamedTuple):
    test_error: float
    clean_epoch: int | None = None


class Traits(NamedTuple):
    title: str
    """In English, to be translated."""
    base: Learner
    """Its settings, before those of the set-up."""
    stops_when_clean: bool = True
    """Whether training ends once no training point is wrong."""
    book: Mapping[float, BookFigures] = {}
    """What Haykin reports, by distance."""

    @property
    def descends(self) -> bool:
        """Whether every point moves its weights. The usual rate then suits only normalised points."""
        return isinstance(self.base, GradientLearner)

    @property
    def has_sigma(self) -> bool:
        return isinstance(self.base, KernelPerceptron)

    @property
    def has_bound(self) -> bool:
        """Whether β and the margin of a line limit its updates."""
        return self.base.has_line and not self.descends


TRAITS = {
    MoonLearner.PERCEPTRON: Traits(
        translatable("Perceptron"), Perceptron(), book={1: BookFigures(0, 3), -4: BookFigures(186 / 2000)}
    ),
    MoonLearner.ADALINE: Traits(Adaline.title, Adaline(), stops_when_clean=False),
    MoonLearner.LOGISTIC: Traits(Logistic.title, Logistic(), stops_when_clean=False),
    MoonLearner.KERNEL: Traits(translatable("Gaussian kernel"), KernelPerceptron(kernel=KernelKind.GAUSSIAN)),
    MoonLearner.NETWORK: Traits(
        NetworkLearner.title,
        NetworkLearner(units=NETWORK_UNITS),
        book={0: BookFigures(0), -4: BookFigures(0), -5: BookFigures(3 / 2000)},
    ),
}
