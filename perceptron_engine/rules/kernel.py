"""The kernel perceptron: the dual form, with K(xⱼ, x) for xⱼ·x."""

import math
from dataclasses import replace
from enum import StrEnum
from fractions import Fraction
from typing import Annotated, ClassVar, Self

import numpy as np

from perceptron_engine.base.linear import Vector
from perceptron_engine.base.reasons import Reason, Refusal, translatable
from perceptron_engine.base.record import Parameter, Section
from perceptron_engine.data.dataset import Dataset
from perceptron_engine.data.features import Lift
from perceptron_engine.data.samples import Samples
from perceptron_engine.fast.kernel_loop import UNCOMPILED_VISITS, KernelLoop
from perceptron_engine.record.recorder import train
from perceptron_engine.runs.alpha import START_ALPHA, require_no_negative_alpha
from perceptron_engine.runs.kernels import Gaussian, Kernel, Polynomial
from perceptron_engine.runs.rule import Rule, Worked
from perceptron_engine.runs.run import Learner, Stop
from perceptron_engine.runs.settings import DOUBLED, THRESHOLD, require_no_negative_threshold

from .primal import Dual

_FEW_POINTS = 30
"""Few enough to work a polynomial kernel by hand."""
MAX_DEGREE = 10
SIGMA_LIMITS = (Fraction(1, 10**9), Fraction(10**9))


class KernelKind(StrEnum):
    POLYNOMIAL = "polynomial"
    GAUSSIAN = "gaussian"


class KernelReason(Reason):
    NO_START_W = "With a kernel there is no w, and b follows from α. Type a start α in the Dual tab."
    NO_FIXED_BIAS = "With a kernel b follows from α, so it cannot be fixed."
    NO_LIFT = "The kernel takes the place of added features and hidden units."
    NO_BOUND = "The margin and R shown here belong to a line, not to the kernel’s feature space."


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
_DOUBLED = replace(DOUBLED, choices={False: "η", True: "2η"})


def suited_sigma(dataset: Dataset) -> Fraction:
    """A round number near a third of the points' distance from their mean."""
    points = dataset.rows[:: len(dataset) // 1000 + 1]
    wanted = math.sqrt(float(np.var(points, axis=0).sum())) / 3 or 1
    power = Fraction(10) ** math.floor(math.log10(wanted))
    sigma = min((power * digit for digit in (1, 2, 3, 5, 10)), key=lambda each: abs(math.log(each / wanted)))
    return min(max(sigma, SIGMA_LIMITS[0]), SIGMA_LIMITS[1])


class KernelRule(Dual):
    """Its score is g(x) = Σ αⱼyⱼK(xⱼ, x) + b."""

    name = "kernel"
    accelerator = KernelLoop
    settings: "KernelPerceptron"

    @property
    def is_on_floats(self) -> bool:
        return self.settings.kernel is KernelKind.GAUSSIAN

    def tested_formula(self, worked: Worked) -> str:
        score = f"g({self.notation.symbols.x})"
        return f"{self.notation.sign} {score}" if worked.tests_margin else score

    @property
    def loss_formula(self) -> str:
        return f"−Σ {self.notation.sign} g({self.notation.symbols.x})"


class KernelPerceptron(Learner, frozen=True, kw_only=True, tag="kernel"):
    title: ClassVar[str] = translatable("Kernel perceptron")
    has_w: ClassVar[bool] = False
    chosen_by: ClassVar[str] = "kernel"

    kernel: Annotated[KernelKind, _KERNEL] = KernelKind.POLYNOMIAL
    degree: Annotated[int, _DEGREE] = 2
    offset: Annotated[Fraction, _OFFSET] = Fraction(1)
    sigma: Annotated[Fraction, _SIGMA] = Fraction(1)
    alpha0: Annotated[Vector, START_ALPHA] = ()
    threshold: Annotated[Fraction, THRESHOLD] = Fraction(0)
    doubled: Annotated[bool, _DOUBLED] = False

    def check(self) -> None:
        require_no_negative_threshold(self.threshold)
        if any(self.w0) or self.b0:
            raise Refusal(KernelReason.NO_START_W, "w0" if any(self.w0) else "b0")
        if self.fixed_bias is not None:
            raise Refusal(KernelReason.NO_FIXED_BIAS, "fixed_bias")
        if self.lift is not Lift.NONE:
            raise Refusal(KernelReason.NO_LIFT, "lift")
        require_no_negative_alpha(self.alpha0)
        super().check()

    @property
    def rule(self) -> Rule:
        return KernelRule(self)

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

    def suited_to(self, dataset: Dataset) -> Self:
        """The polynomial kernel if it soon separates a few points, and else a Gaussian of their scale."""
        if not len(dataset):
            return self
        suited = self.but(sigma=suited_sigma(dataset))
        if len(dataset) > _FEW_POINTS:
            return suited.but(kernel=KernelKind.GAUSSIAN)
        trial = suited.but(passes=None, max_epochs=min(50, UNCOMPILED_VISITS // len(dataset)))
        try:
            is_separated = train(dataset, trial).stop is Stop.CONVERGED
        except Refusal:
            is_separated = False
        return suited if is_separated else suited.but(kernel=KernelKind.GAUSSIAN)

    def why_no_bound(self) -> Reason:
        return KernelReason.NO_BOUND
