"""The kernel perceptron's own parameters."""

import math
from enum import StrEnum
from fractions import Fraction
from typing import Annotated, ClassVar, Self

import numpy as np

from perceptron_engine.base.parameters import Parameter, Section, declared
from perceptron_engine.base.progress import Progress, unwatched
from perceptron_engine.base.reasons import Reason, Refusal
from perceptron_engine.base.wording import translatable
from perceptron_engine.data.dataset import Dataset
from perceptron_engine.data.features import Lift
from perceptron_engine.data.samples import Samples
from perceptron_engine.learners.perceptron.learner import Perceptron, PerceptronReason
from perceptron_engine.rules import Vector
from perceptron_engine.runs.run import Learner, Stop
from perceptron_engine.runs.typed_alpha import START_ALPHA, require_alpha_fits, require_no_negative_alpha

from .kernels import Gaussian, Kernel, Polynomial
from .run import KernelRun
from .trainer import UNCOMPILED_VISITS, KernelTrainer

MAX_DEGREE = 10
SIGMA_LIMITS = (Fraction(1, 10**9), Fraction(10**9))
_FEW_POINTS = 30
"""Few enough to work a polynomial kernel by hand."""


class KernelKind(StrEnum):
    POLYNOMIAL = "polynomial"
    GAUSSIAN = "gaussian"


class KernelReason(Reason):
    NO_START_W = "With a kernel there is no w, and b follows from α. Type a start α in the Dual tab."
    NO_LIFT = "The kernel takes the place of added features and hidden units."
    NO_BOUND = "The margin and R shown here belong to a line, not to the kernel’s feature space."
    NO_PRACTICE = "Practice asks for w, and a kernel has none. Choose the perceptron in the Rule tab."


_KERNEL = Parameter(
    translatable("Kernel"),
    Section.FORM,
    help="use the dual form with this kernel",
    choices={
        KernelKind.POLYNOMIAL: translatable("Polynomial: (x·z + c)ᵖ"),
        KernelKind.GAUSSIAN: translatable("Gaussian: exp(−‖x − z‖²/2σ²)"),
    },
)
_DEGREE = Parameter(
    translatable("Degree p"),
    Section.FORM,
    help="p in the polynomial kernel (x·z + c)ᵖ (default: 2)",
    limits=(1, MAX_DEGREE),
    applies=lambda settings: settings.kernel is KernelKind.POLYNOMIAL,
)
_OFFSET = Parameter(
    translatable("Offset c"),
    Section.FORM,
    help="c in the polynomial kernel (default: 1)",
    limits=(0, 10**9),
    applies=lambda settings: settings.kernel is KernelKind.POLYNOMIAL,
)
_SIGMA = Parameter(
    translatable("Width σ"),
    Section.FORM,
    help="σ in the Gaussian kernel exp(−‖x − z‖²/2σ²) (default: 1)",
    limits=SIGMA_LIMITS,
    applies=lambda settings: settings.kernel is KernelKind.GAUSSIAN,
)
_THRESHOLD = declared(Perceptron)["threshold"].parameter
_DOUBLED = Parameter(translatable("Correction"), Section.BOOK_RULE, choices={False: "η", True: "2η"})


def suited_sigma(dataset: Dataset) -> Fraction:
    """A round number near a third of the points' distance from their mean."""
    points = dataset.points[:: len(dataset) // 1000 + 1]
    wanted = math.sqrt(float(np.var(points, axis=0).sum())) / 3 or 1
    power = Fraction(10) ** math.floor(math.log10(wanted))
    sigma = min((power * digit for digit in (1, 2, 3, 5, 10)), key=lambda each: abs(math.log(each / wanted)))
    return min(max(sigma, SIGMA_LIMITS[0]), SIGMA_LIMITS[1])


class KernelPerceptron(Learner, frozen=True, kw_only=True, tag="kernel"):
    """The dual form, with K(xⱼ, x) for xⱼ·x.

    >>> xor = Dataset.of([[1, 1], [1, -1], [-1, 1], [-1, -1]], [-1, 1, 1, -1])
    >>> [int(alpha) for alpha in KernelPerceptron(degree=2).train(xor).final.alpha]
    [1, 1, 1, 1]
    """

    title: ClassVar[str] = translatable("Kernel perceptron")
    is_linear: ClassVar[bool] = False
    chosen_by: ClassVar[str] = "kernel"

    kernel: Annotated[KernelKind, _KERNEL] = KernelKind.POLYNOMIAL
    degree: Annotated[int, _DEGREE] = 2
    offset: Annotated[Fraction, _OFFSET] = Fraction(1)
    sigma: Annotated[Fraction, _SIGMA] = Fraction(1)
    alpha0: Annotated[Vector, START_ALPHA] = ()
    threshold: Annotated[Fraction, _THRESHOLD] = Fraction(0)
    doubled: Annotated[bool, _DOUBLED] = False

    def check(self) -> None:
        if self.threshold < 0:
            raise Refusal(PerceptronReason.NEGATIVE_THRESHOLD, "threshold")
        if any(self.w0) or self.b0:
            raise Refusal(KernelReason.NO_START_W, "w0" if any(self.w0) else "b0")
        if self.lift is not Lift.NONE:
            raise Refusal(KernelReason.NO_LIFT, "lift")
        require_no_negative_alpha(self.alpha0)
        super().check()

    @property
    def rule(self) -> str:
        return "kernel"

    @property
    def step_factor(self) -> int:
        return 2 if self.doubled else 1

    def epoch_limit(self, points: int, features: int) -> int:
        """An epoch can cost a kernel value for every pair of points."""
        affordable = max(5, min(super().epoch_limit(points, features), 10**9 // points**2))
        return self.passes or self.max_epochs or affordable

    def kernel_on(self, samples: Samples) -> Kernel:
        if self.kernel is KernelKind.GAUSSIAN:
            return Gaussian(samples, self.sigma)
        return Polynomial(samples, self.degree, self.offset)

    def train(self, dataset: Dataset, progress: Progress = unwatched) -> KernelRun:
        samples = self.samples_of(dataset)
        require_alpha_fits(self.alpha0, len(samples))
        return KernelTrainer(self.kernel_on(samples), self).run(progress)

    def suited_to(self, dataset: Dataset) -> Self:
        """The polynomial kernel if it soon separates a few points, and otherwise a Gaussian of their scale."""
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

    def why_no_practice(self) -> Reason:
        return KernelReason.NO_PRACTICE
