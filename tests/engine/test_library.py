"""The library's functions, and the examples in its page and in the engine's docstrings."""

import doctest
import subprocess
import sys
from decimal import Decimal
from fractions import Fraction
from importlib import import_module
from pathlib import Path

import numpy as np
import pytest

from perceptron_engine import analyse, train

X, Y = [[3, 3], [4, 3], [1, 1]], [1, 1, -1]
SQUARE, XOR = [[0, 0], [0, 1], [1, 0], [1, 1]], [0, 1, 1, 0]

ROOT = Path(__file__).parents[2]
MODULES = [
    ".".join(path.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__")
    for path in sorted((ROOT / "perceptron_engine").rglob("*.py"))
    if ">>> " in path.read_text(encoding="utf-8")
]


class Frame:
    """The part of a pandas frame that the library uses."""

    def __init__(self, data):
        self.data, self.columns = data, list(data)

    def items(self):
        return self.data.items()

    def __getitem__(self, names):
        return Frame({name: self.data[name] for name in names})

    def __array__(self, dtype=None, copy=None):
        return np.column_stack(list(self.data.values()))


@pytest.mark.parametrize("dtype", ["i1", "u1", "i8", "u8", "f2", "f4", "f8", "g", "O", "U"])
def test_arrays_of_any_type_are_left_alone(dtype):
    points, labels = np.array(X).astype(dtype), np.array(Y, np.int8)
    run = train(points, labels)
    assert (run.w, run.b, run.updates, run.predict(points).tolist()) == ((1, 1), -3, 7, Y)
    assert points.flags.writeable and labels.flags.writeable
    assert (points == np.array(X).astype(dtype)).all()
    points[0] = points[2]
    assert run.steps[0].w == (3, 3)


@pytest.mark.parametrize(
    ("value", "meant"),
    [(0.1, "0.1"), (np.float32(0.1), "0.1"), (np.float16(0.1), "0.1"), ("1/3", "1/3"), (True, "1")]
    + [(value, str(value)) for value in (2**53 + 1, np.uint64(2**63 + 1), 10**30 + 1, Fraction(2, 7))]
    + [(Decimal("0.1234567890123456789012"), "0.1234567890123456789012")],
)
def test_numbers_are_exact(value, meant):
    column = np.array([value, type(value)(0)])
    for points in ([value, -0.5], [[value], [0]], column, list(column), Frame({"x": column})):
        assert train(points, [1, -1], max_epochs=1).steps[0].w == (Fraction(meant),)


@pytest.mark.parametrize(("plus", "minus"), [(1, 0), (10, 9), (True, False), ("true", "untrue"), ("b", "a")])
def test_labels_come_back(plus, minus):
    labels = [plus, plus, minus]
    run = train(X, np.array(labels))
    assert (run.b, run.predict(X)) == (-3, labels)
    assert type(run.predict(X[0])) is type(plus)
    assert train(X, labels, positive=minus).b == 3


def test_predict_is_exact_and_follows_the_book():
    on_line, below = [0.1, 2.9], ["1/3", Fraction(8, 3) - Fraction(1, 10**30)]
    assert train(X, Y).predict([on_line, below]) == [1, -1]
    assert train([1, -1], [1, 0], book="haykin", no_bias=True).predict(0) == 0
    assert train(X, Y).predict([]) == []


def test_predict_standardises_and_lifts_as_in_training():
    points = (np.array(SQUARE) * [1000, 0.01] + 50).tolist()
    run = train(points, XOR, lift="product", standardise=True)
    assert [run.predict(point) for point in points] == XOR


def test_frames_are_matched_by_name():
    run = train(Frame({"a": [1, 0], "b": [0, 1]}), ["a", "b"])
    assert run.predict(Frame({"b": [0], "id": [7], "a": [1]})) == ["a"]
    with pytest.raises(ValueError, match="features are: a, b"):
        run.predict(Frame({"a": [1], "c": [0]}))


@pytest.mark.parametrize("options", [{}, {"form": "batch"}, {"absolute": True}, {"book": "haykin"}])
def test_steps_and_alpha_agree_with_the_weights(options):
    run = train(X, Y, **options)
    assert (len(run.steps), run.steps[-1].w) == (run.updates, run.w)
    assert list(run.steps[::-2]) == list(run.steps)[::-2]
    assert run.alpha is None or np.dot(run.alpha, Y) == run.b


def test_the_pocket_predicts_with_its_own_weights():
    points, labels = [1, 2, 3, 4, 5, 6], [0, 0, 1, 1, 1, 0]
    signs = np.array(labels) * 2 - 1
    run = train(points, labels, pocket=True)
    errors = [sum(np.multiply(points, step.w[0]) * signs + step.b * signs <= 0) for step in run.steps]
    kept = run.pocket
    assert (kept.errors, kept.update) == (min(errors), np.argmin(errors) + 1)
    assert kept.predict(points) == [int(kept.w[0] * x + kept.b >= 0) for x in points]
    assert train(X, Y).pocket is None


def test_a_long_run_is_shortened_and_text_is_escaped():
    run = train(Frame({"<i>": [100, 101]}), ["<b>", "a&b"], max_epochs=10**5)
    html = run._repr_html_()
    assert run.updates > 10_000 and html.count("<tr>") == 22 and f">{run.updates}<" in html
    assert "&lt;i&gt;" in html and "&lt;b&gt;" in html and "a&amp;b" in html
    assert len(repr(run).splitlines()) == 24 and len(repr(run.steps).splitlines()) == 3


def test_weights_print_as_written():
    b = train(X, Y, eta=0.1).b
    assert (b, f"{b} {b:.2f} {b:>5}") == (Fraction(-3, 10), "-0.3 -0.30  -0.3")


@pytest.mark.parametrize(
    ("arguments", "named"),
    [
        ({"X": [[3, 3], 4, [1, 1]]}, "X[1]=4"),
        ({"X": [3, [4, 3], 1]}, "X[1][0]=[4, 3]"),
        ({"X": np.array([[3, 3], [4, np.nan], [1, 1]])}, "X[1][1]=nan"),
        ({"X": np.ma.masked_equal(X, 4)}, "X[1][0]=None"),
        ({"X": [1, 2, 1e60]}, "X[2][0]=1e+60"),
        ({"X": [1, 2, 3j]}, "X[2][0]=3j"),
        ({"X": np.ones((3, 2, 1))}, "X[0][0]=array"),
        ({"X": "iris.csv"}, "X='iris.csv'"),
        ({"X": []}, "X=[]"),
        ({"y": [1, -1]}, "y=[1, -1]"),
        ({"y": [2, 2, 2]}, "y=[2, 2, 2]"),
        ({"y": [1, 2, 3]}, "y=[1, 2, 3]"),
        ({"y": [1, 1, np.nan]}, "y[2]=nan"),
        ({"y": [1, 1, None]}, "y[2]=None"),
        ({"y": np.array(["a", "a", np.nan])}, "y[2]='nan'"),
        ({"y": ["a", "a", ""]}, "y[2]=''"),
        ({"y": ["a", "a", "<NA>"]}, "y[2]='<NA>'"),
        ({"y": [b"a", b"a", b" "]}, "y[2]=b' '"),
        ({"positive": 0}, "positive=0"),
        ({"rate": 2}, "rate=2"),
        ({"eta": 0}, "eta=0"),
        ({"book": "x"}, "book='x'"),
        ({"order": [1, 4]}, "order=[1, 4]"),
        ({"w0": [1]}, "w0=[1]"),
        ({"form": "dual", "b0": 1}, "b0=1"),
        ({"learner": "adaline", "absolute": True}, "absolute=True"),
        ({"standardise": "no"}, "standardise='no'"),
        ({"bias": True, "no_bias": True}, "no_bias=True"),
    ],
)
def test_a_wrong_value_is_named(arguments, named):
    with pytest.raises(ValueError) as error:
        train(**{"X": X, "y": Y} | arguments)
    assert str(error.value).startswith(named)


def test_analyse_takes_only_its_own_options():
    assert analyse(X, Y) and analyse(X, Y, no_bias=True).separable is False
    with pytest.raises(ValueError, match="eta=1"):
        analyse(X, Y, eta=1)


def test_importing_is_light():
    program = (
        "import sys, perceptron_engine; assert 'numpy' not in sys.modules;"
        "from perceptron_engine import train; train([1, 2], [0, 1]);"
        "assert not {'PySide6', 'numba'} & set(sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", program]).returncode == 0


def test_the_library_page():
    result = doctest.testfile(str(ROOT / "docs" / "library.md"), module_relative=False, encoding="utf-8")
    assert result.attempted and not result.failed


@pytest.mark.parametrize("name", MODULES)
def test_docstrings(name):
    result = doctest.testmod(import_module(name))
    assert result.attempted and not result.failed


@pytest.mark.parametrize("word", ["None", "NA", "null", "Nan", "?"])
def test_a_word_that_a_table_might_take_for_missing_is_a_label(word):
    assert analyse(X, ["a", "a", word]).separable
