"""The learner's own parameters."""

from typing import ClassVar

from perceptron_engine.base.wording import translatable
from perceptron_engine.runs.run import Learner


class KernelPerceptron(Learner, frozen=True, kw_only=True, tag="kernel"):
    title: ClassVar[str] = translatable("Kernel perceptron")
    is_linear: ClassVar[bool] = False
    chosen_by: ClassVar[str] = "kernel"

    @property
    def rule(self) -> str:
        return "kernel"
