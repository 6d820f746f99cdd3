"""Small data sets and hypothesis strategies that many tests share."""

from fractions import Fraction

from hypothesis import strategies as st

from perceptron_engine.base.linear import Tie
from perceptron_engine.data.dataset import Dataset
from perceptron_engine.data.features import Lift
from perceptron_engine.rules.perceptron import Perceptron
from perceptron_engine.runs.settings import Form, Order

EXAMPLE = Dataset.of([[3, 3], [4, 3], [1, 1]], [1, 1, -1])
AND = Dataset.of([[0, 0], [0, 1], [1, 0], [1, 1]], [-1, -1, -1, 1])
XOR = Dataset.of([[1, 1], [1, -1], [-1, 1], [-1, -1]], [-1, 1, 1, -1])

small_integers = st.integers(-3, 3).map(float)
tenths = st.integers(-9, 9).map(lambda n: n / 10)
long_decimals = st.integers(-4, 4).map(lambda n: n / 3)
extremes = st.sampled_from([0.0, 1e-300, -3e-300, 5e-324, 1e50, -1e49, 1.0, 0.1, 1e-9, 123456789.123456])
fractions = st.builds(Fraction, st.integers(-4, 4), st.sampled_from([1, 2, 3, 3, 7]))
beyond_floats = st.sampled_from(
    [
        0,
        1,
        0.1,
        Fraction(1, 3),
        1 / 3,
        Fraction("0.10000000000000000001"),
        Fraction("1e-400"),
        2**53 + 1,
        2**53,
    ]
)
rates = st.sampled_from([Fraction(1), Fraction(1, 10), Fraction(1, 3), Fraction(7, 100), Fraction(5)])
KINDS = (small_integers, tenths, long_decimals, extremes, fractions, beyond_floats)


@st.composite
def datasets(draw, features=(1, 4), kinds=KINDS, most=7):
    values, width = draw(st.sampled_from(kinds)), draw(st.integers(*features))
    points = draw(st.lists(st.lists(values, min_size=width, max_size=width), min_size=2, max_size=most))
    others = draw(st.lists(st.sampled_from([1, -1]), min_size=len(points) - 2, max_size=len(points) - 2))
    return Dataset.of(points, draw(st.permutations([1, -1, *others])))


@st.composite
def problems(draw, **limits):
    """A dataset, and any valid settings for it."""
    dataset = draw(datasets(**limits))
    form = draw(st.sampled_from([Form.PRIMAL, Form.PRIMAL, Form.DUAL, Form.BATCH]))
    absolute = form is Form.PRIMAL and draw(st.booleans()) and dataset.largest < 100
    options = {"form": form, "absolute": absolute, "bias": absolute or draw(st.booleans())}
    if not absolute:
        options["eta"], options["eta_final"] = draw(rates), draw(st.none() | st.none() | rates)
        options["threshold"] = draw(st.sampled_from([Fraction(0), Fraction(0), Fraction(1, 5)]))
    if form is not Form.DUAL and draw(st.booleans()):
        options["w0"] = tuple(Fraction(draw(st.integers(-9, 9)), 10) for _ in range(dataset.features))
        options["b0"] = Fraction(draw(st.integers(-3, 3)) * options["bias"])
    options["lift"] = draw(st.sampled_from(Lift)) if dataset.features > 1 else Lift.NONE
    if options["lift"] is Lift.HIDDEN:
        size = dataset.features * (dataset.features + 1)
        options["hidden"] = draw(st.lists(fractions, min_size=size, max_size=size))
    return dataset, Perceptron(
        order=Order.CYCLIC if form is Form.BATCH else draw(st.sampled_from(Order)),
        listed=tuple(draw(st.lists(st.integers(1, len(dataset)), min_size=1, max_size=6))),
        seed=draw(st.integers(0, 5)),
        eta_epochs=draw(st.integers(2, 8)),
        max_epochs=draw(st.integers(1, 25)),
        tie=draw(st.sampled_from(Tie)),
        doubled=draw(st.booleans()),
        **options,
    )
