"""Classes in words and rich text: each one's shape as a character, in its colour."""

from html import escape

from perceptron_app.theme import CLASS_ROLES
from perceptron_engine.data.dataset import Dataset
from perceptron_engine.runs.notation import Notation

from .markup import shortened

SHAPES = "●■▲◆★▼✚◀▶✖"
HOLLOW_SHAPES = "○□△◇☆▽✛◁▷✕"


def class_name(dataset: Dataset, number: int, most: int = 24, notation: Notation | None = None) -> str:
    """Plain text. A class with no name goes by its label, as `notation` writes it."""
    if notation and dataset.class_names in (("", ""), ("1", "-1")):
        return notation.class_name(dataset.label_of(number))
    name = dataset.class_names[number]
    if name:
        return shortened(name, most)
    return str(number) if dataset.has_several_classes else ("+1", "−1")[number]


def in_class_colour(text: str, number: int) -> str:
    return f'<b class="{CLASS_ROLES[number]}">{escape(text)}</b>'


def class_mark(number: int) -> str:
    return in_class_colour(SHAPES[number], number)


def class_label(dataset: Dataset, number: int, most: int = 24, notation: Notation | None = None) -> str:
    """The shape and the name, like "▲ C"."""
    name = class_name(dataset, number, most, notation)
    return in_class_colour(f"{SHAPES[number]}\N{NO-BREAK SPACE}{name}", number)
