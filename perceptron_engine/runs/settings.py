"""Everything besides the data that decides a run."""

from enum import StrEnum
from fractions import Fraction

from perceptron_engine.base.numerals import MAX_MAGNITUDE, NumberReason, exact, require_range
from perceptron_engine.base.reasons import Reason, Refusal
from perceptron_engine.base.record import Record
from perceptron_engine.rules import Tie, Vector, Weights

MAX_EPOCHS = 10_000_000
MAX_SEED = 2**31 - 1
_SMALLEST_RATE = Fraction(1, 10**50)


class Order(StrEnum):
    CYCLIC = "cyclic"
    FIRST_MISTAKE = "first-mistake"
    SHUFFLE = "shuffle"
    RANDOM_MISTAKE = "random-mistake"
    LISTED = "listed"

    @property
    def is_random(self) -> bool:
        return self in (Order.SHUFFLE, Order.RANDOM_MISTAKE)

    @property
    def restarts(self) -> bool:
        """Whether a scan ends at its first mistake."""
        return self in (Order.FIRST_MISTAKE, Order.RANDOM_MISTAKE)


class Form(StrEnum):
    PRIMAL = "primal"
    DUAL = "dual"
    BATCH = "batch"


class Lift(StrEnum):
    NONE = "none"
    PRODUCT = "product"
    QUADRATIC = "quadratic"


class Book(StrEnum):
    LI_HANG = "li-hang"
    HAYKIN = "haykin"
    HAGAN = "hagan"
    LIN = "lin"
    RASCHKA = "raschka"
    FAUSETT = "fausett"


class SettingsReason(Reason):
    RATE_NOT_POSITIVE = "The rate η must be above 0 (at least 1e-50): a correction has to move the line."
    NEGATIVE_THRESHOLD = "The threshold θ cannot be below 0."
    START_LENGTH = "The start w has {given} numbers, but the points have {features} features."
    START_WITHOUT_BIAS = "Without a bias, b stays 0."
    EMPTY_LIST = "List the points to visit, like 1, 3, 3."
    NO_SUCH_POINT = "The order names point {point}, but the points run from 1 to {count}."
    ABSOLUTE_RATE = "Absolute correction sets its own step, so it takes no rate."
    ABSOLUTE_THRESHOLD = "Absolute correction only just crosses the line, so it takes no threshold."
    ABSOLUTE_FORM = "Absolute correction works on one point at a time, in the primal form."
    DUAL_START = "The dual form builds w from the points alone, so it starts from zero."
    BATCH_ORDER = "The batch rule tests all the points at once, so it has no order."


class Settings(Record, frozen=True, kw_only=True):
    """The defaults are Li Hang's. Making one checks it, so a `Settings` is always usable."""

    eta: Fraction = Fraction(1)
    eta_final: Fraction | None = None
    """If set, the rate goes linearly to this in epoch `eta_epochs`, and then holds."""
    eta_epochs: int = 50
    w0: Vector = ()
    """Empty for zeros."""
    b0: Fraction = Fraction(0)
    bias: bool = True
    order: Order = Order.CYCLIC
    listed: tuple[int, ...] = ()
    """The first epoch's visits under `Order.LISTED`, counting from 1."""
    seed: int = 1
    max_epochs: int | None = None
    form: Form = Form.PRIMAL
    tie: Tie = Tie.MISTAKE
    doubled: bool = False
    """The step is η(d − y)x = 2ηdx."""
    threshold: Fraction = Fraction(0)
    absolute: bool = False
    pocket: bool = False
    lift: Lift = Lift.NONE
    notation: Book = Book.LI_HANG
    zero_one: bool = False
    """The classes are written 1 and 0. Like `notation`, this changes no decision."""

    def __post_init__(self) -> None:
        self._check_ranges()
        conflicts = (
            (not self.bias and self.b0 != 0, SettingsReason.START_WITHOUT_BIAS, "b0"),
            (self.order is Order.LISTED and not self.listed, SettingsReason.EMPTY_LIST, "listed"),
            (self.absolute and (self.eta != 1 or self.rate_varies), SettingsReason.ABSOLUTE_RATE, "eta"),
            (self.absolute and self.threshold != 0, SettingsReason.ABSOLUTE_THRESHOLD, "threshold"),
            (self.absolute and self.form is not Form.PRIMAL, SettingsReason.ABSOLUTE_FORM, "form"),
            (self.form is Form.DUAL and not self.starts_at_zero, SettingsReason.DUAL_START, "w0"),
            (self.form is Form.BATCH and self.order is not Order.CYCLIC, SettingsReason.BATCH_ORDER, "order"),
        )
        for conflict, reason, field in conflicts:
            if conflict:
                raise Refusal(reason, field)

    def _check_ranges(self) -> None:
        for field, rate in (("eta", self.eta), ("eta_final", self.eta_final)):
            if rate is not None and rate < _SMALLEST_RATE:
                raise Refusal(SettingsReason.RATE_NOT_POSITIVE, field)
        if self.threshold < 0:
            raise Refusal(SettingsReason.NEGATIVE_THRESHOLD, "threshold")
        largest = max(map(abs, (self.eta, self.eta_final or self.eta, self.threshold, self.b0, *self.w0)))
        if largest > exact(MAX_MAGNITUDE):
            raise Refusal(NumberReason.TOO_LARGE, text=str(largest)[:20] + "…")
        require_range("eta_epochs", self.eta_epochs, 2, MAX_EPOCHS)
        require_range("seed", self.seed, 0, MAX_SEED)
        if self.max_epochs is not None:
            require_range("max_epochs", self.max_epochs, 1, MAX_EPOCHS)

    @property
    def rate_varies(self) -> bool:
        return self.eta_final not in (None, self.eta)

    @property
    def starts_at_zero(self) -> bool:
        return not any(self.w0) and not self.b0

    @property
    def step_factor(self) -> int:
        """A correction adds this many times ηyx."""
        return 2 if self.doubled and not self.absolute else 1

    @property
    def rate_slope(self) -> Fraction:
        """How much the rate changes from one epoch to the next, until it holds."""
        return ((self.eta_final or self.eta) - self.eta) / (self.eta_epochs - 1)

    def rate(self, epoch: int) -> Fraction:
        """η in an epoch counted from 0."""
        return self.eta + self.rate_slope * min(epoch, self.eta_epochs - 1)

    def start(self, features: int, added_features: int) -> Weights:
        """Added features start at zero unless `w0` covers them too."""
        total = features + added_features
        if len(self.w0) not in (0, features, total):
            raise Refusal(SettingsReason.START_LENGTH, "w0", given=len(self.w0), features=total)
        return Weights(self.w0 + (Fraction(0),) * (total - len(self.w0)), self.b0)

    def epoch_limit(self, points: int, features: int) -> int:
        """By default 1,000 epochs, and fewer where that would take more than a moment."""
        return self.max_epochs or max(10, min(1000, 10**8 // (points * (features + 8))))
