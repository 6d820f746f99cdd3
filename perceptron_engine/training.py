"""The one call that trains any learner."""

from .base.progress import Progress, unwatched
from .data.dataset import Dataset
from .runs.run import AnyRun, Learner


def train(dataset: Dataset, settings: Learner, progress: Progress = unwatched) -> AnyRun:
    return settings.train(dataset, progress)
