"""Problems in every form, and tables of answers to them."""

from fractions import Fraction

from perceptron_engine.data.dataset import Dataset
from perceptron_engine.record.recorder import train
from perceptron_engine.rules.perceptron import Perceptron
from perceptron_engine.rules.registry import configured
from perceptron_engine.teaching.hand_forms import answer_header, hand_form, value_columns
from perceptron_engine.teaching.marking.markers import Marker

BOOK = Dataset.of([[3, 3], [4, 3], [1, 1]], [1, 1, -1])
THREE = Dataset.of([[0, 2], [2, 0], [-1, -1], [1, 3]], [0, 1, 2, 0], class_names=("c", "b", "a"))
XOR = Dataset.of([[1, 1], [1, -1], [-1, 1], [-1, -1]], [-1, 1, 1, -1])
TILTED = Dataset.of([[1, 2], [-1, 3], [2, -1], [-3, -2]], [1, 1, -1, -1])
RULES = [
    {},
    {"eta": "1/3"},
    {"book": "haykin"},
    {"book": "hagan", "w0": [1, -1], "b0": 2},
    {"book": "lin", "eta": "0.1"},
    {"book": "raschka"},
    {"book": "fausett", "threshold": 2},
    {"bias": False},
    {"absolute": True},
    {"form": "dual"},
    {"form": "dual", "book": "haykin", "eta": "1/3"},
    {"alpha0": [1, 0, 1]},
    {"form": "batch"},
    {"form": "batch", "book": "haykin"},
    {"kernel": "polynomial"},
    {"multiclass": "argmax"},
    {"multiclass": "one-vs-all", "book": "lin"},
    {"lift": "product"},
]


def problem(options):
    dataset = THREE if "multiclass" in options else XOR if {"kernel", "lift"} & options.keys() else BOOK
    return configured(Perceptron(), options), TILTED if options.get("bias") is False else dataset


def key_rows(settings, dataset):
    """From the trainer, which shares no code with the marker's steps."""
    run, form = train(dataset, settings), hand_form(settings, dataset)
    return [
        row_of(form, run.update(update).points.tolist(), form.state_of(run, update))
        for update in range(1, run.updates + 1)
    ]


def row_of(form, points, state):
    return [
        " ".join(str(point + 1) for point in points),
        *(each.value(state) for each in value_columns(form)),
    ]


def text_of(settings, dataset, rows, has_header=True):
    header = [answer_header(hand_form(settings, dataset))] if has_header else []
    return "".join(",".join(map(str, row)) + "\n" for row in [*header, *rows])


def result_of(text, settings=None, dataset=BOOK, is_order_set=False):
    (result,) = Marker(settings or Perceptron(), dataset, is_order_set).mark_text(text, "answers")
    return result


def mark_of(*arguments, **options):
    result = result_of(*arguments, **options)
    assert result.problem is None, str(result.problem)
    return result.mark


def slips_of(mark):
    return [(step.number, step.slip) for step in mark.wrong_steps]


def off_by(value, amount=37):
    return Fraction(value) + amount
