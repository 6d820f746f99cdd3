"""The learner's own parameters."""

from typing import ClassVar

from perceptron_engine.base.wording import translatable
from perceptron_engine.runs.run import Learner


class Multiclass(Learner, frozen=True, kw_only=True, tag="multiclass"):
    title: ClassVar[str] = translatable("Several classes")
    is_linear: ClassVar[bool] = False
    chosen_by: ClassVar[str] = "multiclass"
    takes_several_classes: ClassVar[bool] = True

    @property
    def rule(self) -> str:
        return "multiclass"
