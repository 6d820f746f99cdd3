"""The learner with a unit for each class."""

from typing import ClassVar

from perceptron_engine.base.progress import Progress, unwatched
from perceptron_engine.base.reasons import Reason
from perceptron_engine.base.wording import translatable
from perceptron_engine.data.dataset import Dataset
from perceptron_engine.data.samples import Samples

from .float_loop import float_loop
from .run import ClassesRun
from .settings import ClassesReason, ClassesSettings
from .trainer import Trainer


class Multiclass(ClassesSettings, frozen=True, kw_only=True, tag="multiclass"):
    """Argmax or one against all, exactly.

    >>> points = Dataset.of([[0, 2], [2, 0], [-1, -1]], [0, 1, 2], class_names=("a", "b", "c"))
    >>> run = Multiclass().train(points)
    >>> run.updates, run.model(run.updates).predict(run.samples).tolist()
    (3, [0, 1, 2])
    """

    title: ClassVar[str] = translatable("Several classes")
    is_linear: ClassVar[bool] = False
    chosen_by: ClassVar[str] = "multiclass"
    takes_several_classes: ClassVar[bool] = True

    @property
    def rule(self) -> str:
        return self.multiclass.value

    def samples_of(self, dataset: Dataset) -> Samples:
        """From given start weights, even one point makes an exercise."""
        if self.starts_at_zero or not len(dataset):
            dataset.require_classes()
        return Samples(dataset, self.lift, self.hidden)

    @classmethod
    def warm_up(cls) -> None:
        float_loop()

    def train(self, dataset: Dataset, progress: Progress = unwatched) -> ClassesRun:
        return Trainer(self.samples_of(dataset), self, progress).run()

    def why_no_bound(self) -> Reason:
        return ClassesReason.NO_BOUND

    def why_no_picks(self) -> None:
        return None
