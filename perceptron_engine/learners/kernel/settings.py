"""The kernel perceptron's own parameters."""

from dataclasses import replace
from enum import StrEnum
from fractions import Fraction
from typing import Annotated

from perceptron_engine.base.parameters import Parameter, Section
from perceptron_engine.base.reasons import Reason, Refusal
from perceptron_engine.base.wording import translatable
from perceptron_engine.data.features import Lift
from perceptron_engine.rules import Vector
from perceptron_engine.runs.book_parameters import DOUBLED, THRESHOLD, require_no_negative_threshold
from perceptron_engine.runs.run import Learner
from perceptron_engine.runs.typed_alpha import START_ALPHA, require_no_negative_alpha

MAX_DEGREE = 10
SIGMA_LIMITS = (Fraction(1, 10**9), Fraction(10**9))


class KernelKind(StrEnum):
    POLYNOMIAL = "polynomial"
    GAUSSIAN = "gaussian"


class KernelReason(Reason):
    NO_START_W = "With a kernel there is no w, and b follows from α. Type a start α in the Dual tab."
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


class KernelSettings(Learner, frozen=True, kw_only=True):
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
