"""The kernel perceptron."""

import math
from fractions import Fraction
from typing import ClassVar, Self

import numpy as np

from perceptron_engine.base.progress import Progress, unwatched
from perceptron_engine.base.reasons import Reason, Refusal
from perceptron_engine.base.wording import translatable
from perceptron_engine.data.dataset import Dataset
from perceptron_engine.data.samples import Samples
from perceptron_engine.runs.run import Stop
from perceptron_engine.runs.typed_alpha import require_alpha_fits

from .kernels import Gaussian, Kernel, Polynomial
from .run import KernelRun
from .settings import SIGMA_LIMITS, KernelKind, KernelReason, KernelSettings
from .trainer import UNCOMPILED_VISITS, KernelTrainer

_FEW_POINTS = 30
"""Few enough to work a polynomial kernel by hand."""


def suited_sigma(dataset: Dataset) -> Fraction:
    """A round number near a third of the points' distance from their mean."""
    points = dataset.points[:: len(dataset) // 1000 + 1]
    wanted = math.sqrt(float(np.var(points, axis=0).sum())) / 3 or 1
    power = Fraction(10) ** math.floor(math.log10(wanted))
    sigma = min((power * digit for digit in (1, 2, 3, 5, 10)), key=lambda each: abs(math.log(each / wanted)))
    return min(max(sigma, SIGMA_LIMITS[0]), SIGMA_LIMITS[1])


class KernelPerceptron(KernelSettings, frozen=True, kw_only=True, tag="kernel"):
    """The dual form, with K(xⱼ, x) for xⱼ·x.

    >>> xor = Dataset.of([[1, 1], [1, -1], [-1, 1], [-1, -1]], [-1, 1, 1, -1])
    >>> [int(alpha) for alpha in KernelPerceptron(degree=2).train(xor).final.alpha]
    [1, 1, 1, 1]
    """

    title: ClassVar[str] = translatable("Kernel perceptron")
    is_linear: ClassVar[bool] = False
    uses_kernel: ClassVar[bool] = True
    chosen_by: ClassVar[str] = "kernel"

    def kernel_on(self, samples: Samples) -> Kernel:
        if self.kernel is KernelKind.GAUSSIAN:
            return Gaussian(samples, self.sigma)
        return Polynomial(samples, self.degree, self.offset)

    def train(self, dataset: Dataset, progress: Progress = unwatched) -> KernelRun:
        samples = self.samples_of(dataset)
        require_alpha_fits(self.alpha0, len(samples))
        return KernelTrainer(self.kernel_on(samples), self).run(progress)

    def suited_to(self, dataset: Dataset) -> Self:
        """The polynomial kernel if it soon separates a few points, and else a Gaussian of their scale."""
        if not len(dataset):
            return self
        suited = self.but(sigma=suited_sigma(dataset))
        if len(dataset) > _FEW_POINTS:
            return suited.but(kernel=KernelKind.GAUSSIAN)
        trial = suited.but(passes=None, max_epochs=min(50, UNCOMPILED_VISITS // len(dataset)))
        try:
            is_separated = trial.train(dataset).stop is Stop.CONVERGED
        except Refusal:
            is_separated = False
        return suited if is_separated else suited.but(kernel=KernelKind.GAUSSIAN)

    def why_no_bound(self) -> Reason:
        return KernelReason.NO_BOUND

    def why_no_picks(self) -> None:
        return None
