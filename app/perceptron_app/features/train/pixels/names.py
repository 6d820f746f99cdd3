"""What the picture views call classes and corrections."""

from fractions import Fraction

from perceptron_app.i18n import tr
from perceptron_app.text.class_marks import class_name
from perceptron_engine.base.numerals import readable
from perceptron_engine.data.dataset import Dataset
from perceptron_engine.runs.notation import Notation
from perceptron_engine.runs.run import Learner


def class_names(dataset: Dataset, settings: Learner) -> list[str]:
    """By class number. Two classes with no names go by the book's labels."""
    if dataset.has_several_classes or all(dataset.class_names):
        return [class_name(dataset, number) for number in range(dataset.class_count)]
    return [Notation(settings).class_name(y) for y in (1, -1)]


def says(names: list[str], said: int | None) -> str:
    return tr("no answer") if said is None else tr("says {name}", name=names[said])


def times(multiple: Fraction) -> str:
    """What stands before x in a correction, like "+ " or "− 0.5"."""
    size = "" if abs(multiple) == 1 else readable(abs(multiple), 4, 2)
    if "/" in size or "×" in size:
        size = f"({size})"
    return f"{'−' if multiple < 0 else '+'} {size}"
