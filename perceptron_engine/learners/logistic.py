"""The logistic unit."""

from typing import ClassVar

from perceptron_engine.base.wording import translatable
from perceptron_engine.runs.run import Learner


class Logistic(Learner, frozen=True, kw_only=True, tag="logistic"):
    title: ClassVar[str] = translatable("Logistic unit")

    @property
    def rule(self) -> str:
        return "logistic"
