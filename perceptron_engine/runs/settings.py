"""The parameters that every learner has, and those in which the books' rules differ."""

from enum import StrEnum
from fractions import Fraction
from typing import Annotated, Any, ClassVar, Self

import msgspec

from perceptron_engine.base.linear import Tie, Vector, Weights
from perceptron_engine.base.reasons import Reason, Refusal, translatable
from perceptron_engine.base.record import Parameter, Record, Section, declared
from perceptron_engine.data.features import FeatureMap, Lift

TIE = Parameter(
    translatable("A score of 0"),
    Section.BOOK_RULE,
    choices={
        Tie.MISTAKE: translatable("A mistake"),
        Tie.NEGATIVE: translatable("The negative class"),
        Tie.POSITIVE: translatable("The positive class"),
    },
)
THRESHOLD = Parameter(
    translatable("Margin"),
    Section.BOOK_RULE,
    help="a point is a mistake until y × score passes this (default: 0)",
    example=2,
)
DOUBLED = Parameter(translatable("Correction"), Section.BOOK_RULE, choices={False: "ηyx", True: "2ηyx"})
MAX_EPOCHS = 10_000_000
MAX_SEED = 2**31 - 1
_SMALLEST_RATE = Fraction(1, 10**50)


class ThresholdReason(Reason):
    NEGATIVE = "The margin cannot be below 0."


def require_no_negative_threshold(threshold: Fraction) -> None:
    if threshold < 0:
        raise Refusal(ThresholdReason.NEGATIVE, "threshold")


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


class Book(StrEnum):
    LI_HANG = "li-hang"
    HAYKIN = "haykin"
    HAGAN = "hagan"
    LIN = "lin"
    RASCHKA = "raschka"
    FAUSETT = "fausett"


class SettingsReason(Reason):
    RATE_NOT_POSITIVE = "The rate η must be above 0 (at least 1e-50): a correction has to move the line."
    OWN_RATE = "This rule sets its own step, so it takes no rate."
    START_LENGTH = "The start w needs one number for each feature: {features}, not {given}."
    START_WITHOUT_BIAS = "Without a bias, b stays 0."
    TWO_BIASES = "b is fixed, so it has no start of its own and does not learn."
    UNITS_UNUSED = "Hidden units need the lift “hidden”."
    EMPTY_LIST = "List the points to visit, like 1, 3, 3."
    NO_SUCH_POINT = "The order names point {point}, but the points run from 1 to {count}."
    REPEAT_TWICE = "An order that repeats must name each point once, and this one names point {point} again."
    REPEAT_LEAVES_OUT = (
        "An order that repeats must name each point once, and this one leaves out point {point}."
    )
    TWO_LIMITS = "A fixed number of passes takes the place of the epoch limit."
    BATCH_ORDER = "The batch rule tests all the points at once, so it has no order."


BOOK_NAMES = {
    Book.LI_HANG: translatable("Li Hang"),
    Book.HAYKIN: "Haykin",
    Book.HAGAN: "Hagan",
    Book.LIN: translatable("Lin"),
    Book.RASCHKA: "Raschka",
    Book.FAUSETT: "Fausett",
}

RATE = Parameter(
    translatable("Rate η"),
    Section.RATE,
    help="the rate, like 0.1 or 1/3 (default: 1; 0.01 for Adaline, 0.1 for the logistic unit, "
    "0.05 for a network of tanh units and 0.5 for one of logistic units)",
    example=2,
)
_FINAL_RATE = Parameter(
    translatable("Final rate"),
    Section.RATE,
    help="let the rate fall linearly to this",
    placeholder=translatable("constant"),
    applies=lambda settings: not settings.chooses_its_rate,
)
_RATE_EPOCHS = Parameter(
    translatable("By epoch"),
    Section.RATE,
    help="the epoch in which it gets there (default: 50)",
    limits=(2, MAX_EPOCHS),
    applies=lambda settings: settings.eta_final is not None,
)
_ORDER = Parameter(
    translatable("Order"),
    Section.ORDER,
    help="cyclic (default), first-mistake, shuffle, random-mistake, or points like 3,3,2",
    choices={
        Order.CYCLIC: translatable("In turn (cyclic)"),
        Order.FIRST_MISTAKE: translatable("First mistake"),
        Order.SHUFFLE: translatable("Shuffled each epoch"),
        Order.RANDOM_MISTAKE: translatable("A random mistake"),
        Order.LISTED: translatable("As listed"),
    },
    example=Order.SHUFFLE,
)
_LISTED = Parameter(
    translatable("Points"), Section.ORDER, applies=lambda settings: settings.order is Order.LISTED
)
_REPEAT = Parameter(
    translatable("Repeat this order in every epoch"),
    Section.ORDER,
    help="use the points of --order in every epoch, and not only in the first; name each point once",
    applies=lambda settings: settings.order is Order.LISTED,
)
SEED = Parameter(
    translatable("Seed"),
    Section.ORDER,
    help="for the random orders, and a network's start (default: 1)",
    limits=(0, MAX_SEED),
    applies=lambda settings: settings.order.is_random,
)
_POCKET = Parameter(
    translatable("Keep the best weights in a pocket"),
    Section.READING,
    help="also report the weights with the fewest mistakes",
)
_AVERAGE = Parameter(
    translatable("Average the weights"),
    Section.READING,
    help="also report the mean of the weights after every visit",
    example=True,
)
_VOTE = Parameter(
    translatable("Let all the weights vote"),
    Section.READING,
    help="also report the voted perceptron",
    example=True,
)
START_W = Parameter(
    translatable("Start w"),
    Section.START,
    help="the start weights, like 1,-1 (default: zeros)",
    placeholder=translatable("zeros"),
    example=(1,),
)
_START_B = Parameter(
    translatable("Start b"),
    Section.START,
    help="the start bias (default: 0)",
    example=1,
    applies=lambda settings: settings.bias,
)
_BIAS = Parameter(
    translatable("Use a bias"),
    Section.START,
    help="keep b at 0",
    applies=lambda settings: settings.fixed_bias is None,
)
# Fausett's θ is the margin, so under that book only a value that is already set shows this field.
_FIXED_BIAS = Parameter(
    translatable("Fixed bias b"),
    Section.FORM,
    help="keep b at this value; for a book's firing threshold θ, give −θ",
    placeholder=translatable("none"),
    applies=lambda settings: settings.fixed_bias is not None or settings.notation is not Book.FAUSETT,
)
_LIMIT = Parameter(
    translatable("Epoch limit"),
    Section.LIMIT,
    help="the limit (default: 1000, fewer for very large data)",
    limits=(1, MAX_EPOCHS),
    placeholder=translatable("1,000, or fewer for large data"),
    example=1,
)
_PASSES = Parameter(
    translatable("Passes"),
    Section.LIMIT,
    help="make exactly this many epochs, past convergence and cycles",
    limits=(1, MAX_EPOCHS),
    placeholder=translatable("until the run stops"),
    example=1,
)
_LABELS = Parameter(translatable("Labels"), Section.BOOK_NOTATION, choices={False: "+1, −1", True: "1, 0"})
_NOTATION = Parameter(translatable("Notation"), Section.BOOK_NOTATION, choices=BOOK_NAMES)
_LIFT = Parameter(help="append x₁x₂; or x₁² + x₂²; or x₁², x₁x₂ and x₂²; or train on hidden units")
_HIDDEN = Parameter(help="hidden units: each one's weights and then its bias, like 1,1,-0.5,1,1,-1.5")
_HIDDEN_SEED = Parameter(limits=(0, MAX_SEED))


class Settings(Record, frozen=True, kw_only=True, tag_field="learner"):
    """The defaults are Li Hang's. Making one converts and checks each value, so it is always usable."""

    learns_hidden_units: ClassVar[bool] = False
    """Whether it is a network. `hidden` is then their start, and `w0` the output unit's."""

    eta: Annotated[Fraction, RATE] = Fraction(1)
    eta_final: Annotated[Fraction | None, _FINAL_RATE] = None
    """If set, the rate goes linearly to this in epoch `eta_epochs`, and then holds."""
    eta_epochs: Annotated[int, _RATE_EPOCHS] = 50
    w0: Annotated[Vector, START_W] = ()
    """Empty for zeros."""
    b0: Annotated[Fraction, _START_B] = Fraction(0)
    bias: Annotated[bool, _BIAS] = True
    """Whether b learns. Otherwise it stays at `fixed_bias`, or at 0."""
    fixed_bias: Annotated[Fraction | None, _FIXED_BIAS] = None
    """A unit then fires at the threshold −b."""
    order: Annotated[Order, _ORDER] = Order.CYCLIC
    listed: Annotated[tuple[int, ...], _LISTED] = ()
    """The first epoch's visits under `Order.LISTED`, counting from 1."""
    repeat: Annotated[bool, _REPEAT] = False
    """Every epoch takes the listed order. Any other order turns this off."""
    held_listed: Annotated[tuple[int, ...], Parameter()] = ()
    """`listed` as it was with the held-out points in it: each by its number among those, and 0 for others."""
    held_alpha: Annotated[Vector, Parameter()] = ()
    """The start α of the held-out points."""
    seed: Annotated[int, SEED] = 1
    max_epochs: Annotated[int | None, _LIMIT] = None
    passes: Annotated[int | None, _PASSES] = None
    pocket: Annotated[bool, _POCKET] = False
    average: Annotated[bool, _AVERAGE] = False
    vote: Annotated[bool, _VOTE] = False
    lift: Annotated[Lift, _LIFT] = Lift.NONE
    hidden: Annotated[Vector, _HIDDEN] = ()
    """Each hidden unit's weights and then its bias, one unit after another."""
    hidden_seed: Annotated[int | None, _HIDDEN_SEED] = None
    """The seed that drew the hidden units, if they are random."""
    tie: Annotated[Tie, TIE] = Tie.MISTAKE
    zero_one: Annotated[bool, _LABELS] = False
    """The classes are written 1 and 0. Like `notation`, this changes no decision."""
    notation: Annotated[Book, _NOTATION] = Book.LI_HANG

    def __post_init__(self) -> None:
        for name, parameter in declared(type(self)).items():
            if (value := getattr(self, name)) is not parameter.default:
                msgspec.structs.force_setattr(self, name, parameter.checked(value))
        if self.order is not Order.LISTED:
            msgspec.structs.force_setattr(self, "repeat", False)
        self.check()

    def check(self) -> None:
        """Refuses values that do not go together. A learner adds its own checks."""
        for field, rate in (("eta", self.eta), ("eta_final", self.eta_final)):
            if rate is not None and rate < _SMALLEST_RATE:
                raise Refusal(SettingsReason.RATE_NOT_POSITIVE, field)
        if self.chooses_its_rate and (self.eta != 1 or self.rate_varies):
            raise Refusal(SettingsReason.OWN_RATE, "eta")
        if self.fixed_bias is not None and (self.bias or self.b0):
            raise Refusal(SettingsReason.TWO_BIASES, "b0" if self.b0 else "fixed_bias")
        if self.b0 and not self.bias:
            raise Refusal(SettingsReason.START_WITHOUT_BIAS, "b0")
        if self.passes and self.max_epochs:
            raise Refusal(SettingsReason.TWO_LIMITS, "passes")
        if self.hidden and self.lift is not Lift.HIDDEN and not self.learns_hidden_units:
            raise Refusal(SettingsReason.UNITS_UNUSED, "hidden")
        if self.order is Order.LISTED and not self.listed:
            raise Refusal(SettingsReason.EMPTY_LIST, "listed")
        if not self.visits_one_point and self.order is not Order.CYCLIC:
            raise Refusal(SettingsReason.BATCH_ORDER, "order")

    def refusal_of(self, **changes: Any) -> Refusal | None:
        """Why these changes cannot be made, if they cannot."""
        try:
            self.but(**changes)
        except Refusal as refusal:
            return refusal
        return None

    @property
    def threshold(self) -> Fraction:
        """θ, which y × score must pass for a point to count as correct. Users know it as the margin."""
        return Fraction(0)

    @property
    def has_bias(self) -> bool:
        """Whether the score has a b, learnt or fixed."""
        return self.bias or self.fixed_bias is not None

    @property
    def start_b(self) -> Fraction:
        return self.fixed_bias or self.b0

    def bias_fixed_at(self, b: Fraction | None) -> dict[str, Any]:
        """The changes that fix b. With None, a b that was fixed learns again."""
        if b is None:
            return {"fixed_bias": None, "bias": self.has_bias}
        return {"fixed_bias": b, "bias": False, "b0": Fraction(0)}

    def starting_from(self, start: Weights, **changes: Any) -> Self:
        """A fixed bias takes the start's b, and stays fixed."""
        return self.but(w0=start.w, **{"b0" if self.fixed_bias is None else "fixed_bias": start.b}, **changes)

    @property
    def alpha0(self) -> Vector:
        """The start α of the first points, in a dual form. Later points start at 0."""
        return ()

    @property
    def step_factor(self) -> int:
        """2 where a book doubles the step."""
        return 1

    @property
    def visits_one_point(self) -> bool:
        """Otherwise a visit takes all the points at once."""
        return True

    @property
    def chooses_its_rate(self) -> bool:
        """Whether each step has a rate of its own, so that `eta` is unused."""
        return False

    @property
    def rate_varies(self) -> bool:
        return self.eta_final not in (None, self.eta)

    @property
    def starts_at_zero(self) -> bool:
        return not any(self.w0) and not self.start_b and not any(self.alpha0)

    @property
    def rate_slope(self) -> Fraction:
        """How much the rate changes from one epoch to the next, until it holds."""
        return ((self.eta_final or self.eta) - self.eta) / (self.eta_epochs - 1)

    @property
    def rounded_steps(self) -> tuple[float, float, float]:
        """For a compiled loop: the first step, the final step, and the epochs from one to the other."""
        first, final = self.eta * self.step_factor, (self.eta_final or self.eta) * self.step_factor
        return float(first), float(final), float(self.eta_epochs - 1)

    def rate(self, epoch: int) -> Fraction:
        """η in an epoch counted from 0."""
        if self.eta_final is None:
            return self.eta
        return self.eta + self.rate_slope * min(epoch, self.eta_epochs - 1)

    def feature_map(self, given: int) -> FeatureMap:
        return FeatureMap(given, self.lift, self.hidden)

    def start(self, features: FeatureMap) -> Weights:
        """Added products start at zero unless `w0` covers them too."""
        total = features.count
        if len(self.w0) not in (0, total, total if features.is_hidden else features.given):
            raise Refusal(SettingsReason.START_LENGTH, "w0", given=len(self.w0), features=total)
        return Weights(self.w0 + (Fraction(0),) * (total - len(self.w0)), self.start_b)

    def epoch_limit(self, points: int, features: int) -> int:
        """By default 1,000 epochs, and fewer where that would take more than a moment."""
        return self.passes or self.max_epochs or max(10, min(1000, 10**8 // (points * (features + 8))))
