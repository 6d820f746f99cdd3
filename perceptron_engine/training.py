"""The one call that trains any learner."""

from .base.progress import Progress, unwatched
from .data.dataset import Dataset
from .runs.run import Learner, Run


def train(dataset: Dataset, settings: Learner, progress: Progress = unwatched) -> Run:
    return settings.train(dataset, progress)
