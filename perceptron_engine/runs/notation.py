"""Each book's conventions and symbols, as data, so that the screen matches the page."""

from dataclasses import dataclass, replace
from fractions import Fraction
from typing import NamedTuple, TypeVar

from perceptron_engine.base.linear import Tie
from perceptron_engine.base.numerals import superscript
from perceptron_engine.base.reasons import translatable
from perceptron_engine.base.record import declared
from perceptron_engine.data.features import FeatureMap, Lift

from .settings import Book, Settings

_LOWERED = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")
AnySettings = TypeVar("AnySettings", bound=Settings)


@dataclass(frozen=True, kw_only=True)
class Symbols:
    x: str = "x"
    w: str = "w"
    b: str = "b"
    label: str = "y"
    output: str = "ŷ"
    rate: str = "η"
    margin: str = "δ"
    product: str = "w·x"
    augmented: bool = False
    """The bias is the first weight, on a constant input of 1."""
    # A point's name and a coordinate's name must never look alike.
    point: str = "x{low}"
    coordinate: str = "x⁽{high}⁾"

    @property
    def x_in_correction(self) -> str:
        """Hagan's W is a row, so the point is added transposed."""
        return f"{self.x}ᵀ" if self.w == "W" else self.x


SYMBOLS = {
    Book.LI_HANG: Symbols(),
    Book.HAYKIN: Symbols(
        label="d", output="y", product="wᵀx", augmented=True, point="#{plain}", coordinate="x{low}"
    ),
    Book.HAGAN: Symbols(
        x="p", w="W", label="t", output="a", product="Wp", point="p{low}", coordinate="p⁽{high}⁾"
    ),
    Book.LIN: Symbols(b="w₀", output="h", product="wᵀx", augmented=True),
    Book.RASCHKA: Symbols(b="w₀", product="wᵀx", point="x⁽{high}⁾", coordinate="x{low}"),
    Book.FAUSETT: Symbols(label="t", output="y", margin="θ", point="#{plain}", coordinate="x{low}"),
}


@dataclass(frozen=True, kw_only=True)
class Diagram:
    """How a book draws the neuron."""

    net: str = ""
    """Its letter for the score, if it has one."""
    activation: str = translatable("sign")
    bias_input: str = "1"
    bias_is_last: bool = False
    is_signal_flow: bool = False
    """Small nodes joined by branches, with no Σ."""
    has_undecided_band: bool = False
    """The output is 0 where the score is within θ of 0."""


DIAGRAMS = {
    Book.LI_HANG: Diagram(),
    Book.HAYKIN: Diagram(
        net="v", activation=translatable("hard limiter"), bias_input="+1", is_signal_flow=True
    ),
    Book.HAGAN: Diagram(net="n", activation="hardlim", bias_is_last=True),
    Book.LIN: Diagram(),
    Book.RASCHKA: Diagram(net="z", activation=translatable("threshold")),
    Book.FAUSETT: Diagram(net="yᵢₙ", activation=translatable("activation"), has_undecided_band=True),
}


def subscript(number: int) -> str:
    return str(number).translate(_LOWERED)


def _numbered(pattern: str, index: int) -> str:
    return pattern.format(plain=index + 1, low=subscript(index + 1), high=superscript(index + 1))


class Notation:
    """Names and formulas, as plain text, for one choice of settings."""

    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self.symbols = SYMBOLS[settings.notation]
        self.diagram = DIAGRAMS[settings.notation]
        if settings.notation is Book.HAGAN and not settings.zero_one:
            self.diagram = replace(self.diagram, activation="hardlims")
        if settings.lift is Lift.HIDDEN:
            x, unit = self.symbols.x, "z" if self.symbols.output == "h" else "h"
            self.symbols = replace(self.symbols, x=unit, product=self.symbols.product.replace(x, unit))
        if settings.learns_hidden_units:  # The books' perceptron chapters have no letters for one.
            own = self.symbols
            self.symbols = Symbols(x=own.x, point=own.point, coordinate=own.coordinate, product="w·h")
        self.is_augmented = self.symbols.augmented and settings.bias
        self.has_separate_bias = settings.bias and not self.is_augmented
        """b learns, and is written apart from w."""
        self.adds_bias = settings.has_bias and not self.is_augmented
        """The score ends in + b, learnt or fixed."""
        self.tests_margin = settings.tie == "mistake" or settings.threshold != 0
        """The test is on y × score. Otherwise the score gives an output, which is compared with y."""

    def point(self, index: int) -> str:
        return _numbered(self.symbols.point, index)

    def coordinate(self, index: int) -> str:
        return _numbered(self.symbols.coordinate, index)

    def product(self, pair: tuple[int, int]) -> str:
        left, right = map(self.coordinate, pair)
        if left != right:
            return left + right
        return f"({left})²" if "⁾" in left else f"{left}²"

    def feature(self, features: FeatureMap, index: int) -> str:
        """The name of what the learner sees at this index: a coordinate, a product or a hidden unit."""
        if features.is_hidden:
            return self.symbols.x + self.coordinate(index)[1:]
        if index < features.given:
            return self.coordinate(index)
        if features.lift is not Lift.RADIUS:
            return self.product(features.pairs[index - features.given])
        return (
            " + ".join(map(self.product, features.pairs)) if features.given <= 2 else f"‖{self.symbols.x}‖²"
        )

    @property
    def gram(self) -> str:
        x = self.symbols.x
        return f"Gᵢⱼ = {x}ᵢ·{x}ⱼ"

    def seen(self, index: int) -> str:
        """The name of a point as the learner sees it."""
        point = self.point(index)
        return f"{self.symbols.x}({point})" if self.settings.lift is Lift.HIDDEN else point

    def weight(self, index: int) -> str:
        return self.symbols.w + _numbered(self.symbols.coordinate, index)[1:]

    def class_name(self, y: int) -> str:
        if self.settings.zero_one:
            return "1" if y > 0 else "0"
        return "+1" if y > 0 else "−1"

    @property
    def sign(self) -> str:
        """The label as ±1."""
        return f"(2{self.symbols.label} − 1)" if self.settings.zero_one else self.symbols.label

    @property
    def score(self) -> str:
        product = self.symbols.product
        return f"{product} + {self.symbols.b}" if self.adds_bias else product

    @property
    def squared_length(self) -> str:
        """Of x with its constant input, which some books print as part of x."""
        return f"‖{self.symbols.x}‖²" + " + 1" * self.has_separate_bias

    @property
    def signed_label(self) -> str:
        """The letter for a label of ±1 in a dual form."""
        return "y" if self.settings.zero_one else self.symbols.label

    def dual_score(self, entry: str) -> str:
        """With `entry` for what compares point j with the point scored."""
        score = f"Σⱼ αⱼ{self.signed_label}ⱼ{entry}"
        return f"{score} + {self.symbols.b}" if self.settings.bias else score

    @property
    def uses_difference(self) -> bool:
        """Whether the step is written with (label − output), which is 2y, or y for 0 and 1."""
        return not self.tests_margin and (self.settings.step_factor == 2) != self.settings.zero_one

    @property
    def full_rate(self) -> str:
        """η, or 2η where the book doubles the step."""
        return f"2{self.symbols.rate}" if self.settings.step_factor == 2 else self.symbols.rate

    @property
    def step(self) -> str:
        """What multiplies x in a correction."""
        symbols = self.symbols
        if self.uses_difference:
            return f"{symbols.rate}({symbols.label} − {symbols.output})"
        return self.full_rate + self.sign


class Convention(NamedTuple):
    tie: Tie
    doubled: bool = False
    zero_one: bool = False


CONVENTIONS = {
    Book.LI_HANG: Convention(Tie.MISTAKE),
    Book.HAYKIN: Convention(Tie.NEGATIVE, doubled=True),
    Book.HAGAN: Convention(Tie.POSITIVE, zero_one=True),
    Book.LIN: Convention(Tie.NEGATIVE),
    Book.RASCHKA: Convention(Tie.POSITIVE, doubled=True),
    Book.FAUSETT: Convention(Tie.MISTAKE),
}


def following(settings: AnySettings, book: Book) -> AnySettings:
    """With those of the book's conventions that the learner has. Only Fausett has a margin."""
    threshold = settings.threshold if book is Book.FAUSETT else Fraction(0)
    conventions = {"notation": book, "threshold": threshold, **CONVENTIONS[book]._asdict()}
    return settings.but(**{name: conventions[name] for name in conventions.keys() & declared(type(settings))})


def book_of(settings: Settings) -> Book | None:
    """None if the parts come from different books."""
    return settings.notation if following(settings, settings.notation) == settings else None
