"""A mark in words and in rows, for the window, the command line and the library alike."""

from collections import defaultdict
from collections.abc import Callable

from perceptron_engine.base.numerals import readable, readable_vector
from perceptron_engine.base.reasons import Reason, Refusal
from perceptron_engine.tables.table import listed
from perceptron_engine.teaching.answer_columns import Column, value_columns
from perceptron_engine.teaching.hand_forms import HandForm
from perceptron_engine.teaching.slips import Kind, Slip, hint

from .checking import Mark, MarkedStep, Move
from .reasons import AnswerReason

Explain = Callable[[Refusal], str]
"""Puts a sentence into the reader's language."""


class Finding(Reason):
    CORRECT = "Every step is correct."
    FIRST_WRONG = "Step {step} is the first that is wrong."
    FIRST_MISSING = "Step {step} is missing."
    NO_MISTAKE = "{point} is no mistake here: its score is {score}."
    IS_MISTAKE = "{point} is a mistake here: its score is {score}."
    COMES_NEXT = "{point} comes next."
    WEIGHTS_ARE = "On line {line}, {w} should be {weights} and {b} should be {bias}."
    REST_FOLLOWS = "The later steps follow correctly from it."
    ONE_MORE = "The later steps follow from it, except step {step}."
    SEVERAL_MORE = "These later steps do not follow from it: {steps}."
    THEN_STOPS = "The work also stops too soon."


def cause(step: MarkedStep, form: HandForm) -> list[Refusal]:
    """What went wrong in a step that has a slip."""
    assert step.slip is not None
    sentences = [hint(step.slip, form)]
    if step.slip.kind in (Kind.TIE, Kind.TEST, Kind.SCORE) and step.given and not form.is_batch:
        sentences.insert(0, _test(step, step.given.points[0], form))
    elif step.slip is Slip.TOO_SOON and step.right:
        sentences.append(_test(step, step.right.points[0], form))
    elif step.slip is Slip.OUT_OF_ORDER and step.right:
        sentences.append(Refusal(Finding.COMES_NEXT, point=form.notation.point(step.right.points[0])))
    elif step.slip is Slip.WRITTEN_OUT and step.right and form.settings.has_w:
        (w, b), symbols = form.weights(step.right.state), form.notation.symbols
        values = {"weights": readable_vector(w, most=len(w)), "bias": readable(b)}
        sentences.append(Refusal(Finding.WEIGHTS_ARE, "", line=step.line, w=symbols.w, b=symbols.b, **values))
    return sentences


def unmarked(mark: Mark) -> list[Refusal]:
    """What holds numbers and was not marked, for the teacher to look at."""
    sentences = []
    if mark.unread_lines:
        sentences.append(Refusal(AnswerReason.NOT_READ, lines=listed(map(str, mark.unread_lines))))
    if mark.unread_sheets:
        sentences.append(Refusal(AnswerReason.SHEETS_NOT_READ, sheets=listed(map(str, mark.unread_sheets))))
    return sentences


def _test(step: MarkedStep, point: int, form: HandForm) -> Refusal:
    scores = form.scores(step.before, point)
    return Refusal(
        Finding.IS_MISTAKE if form.is_mistake(step.before, point) else Finding.NO_MISTAKE,
        point=form.notation.point(point),
        score=readable_vector(scores, most=len(scores)) if form.class_names else readable(scores[0]),
    )


def verdict(mark: Mark) -> Refusal:
    if (step := mark.first_wrong) is None:
        return Refusal(Finding.CORRECT)
    return Refusal(Finding.FIRST_WRONG if step.given else Finding.FIRST_MISSING, step=step.number)


def sequel(mark: Mark) -> list[Refusal]:
    """How the work goes on after its first slip."""
    first, sentences = mark.first_wrong, []
    if first is None:
        return []
    numbers = [str(step.number) for step in mark.later_wrong if step.given]
    if len(numbers) > 1:
        sentences.append(Refusal(Finding.SEVERAL_MORE, steps=listed(numbers)))
    elif numbers:
        sentences.append(Refusal(Finding.ONE_MORE, step=numbers[0]))
    elif first.number < mark.updates:
        sentences.append(Refusal(Finding.REST_FOLLOWS))
    if any(step.given is None for step in mark.later_wrong):
        sentences.append(Refusal(Finding.THEN_STOPS))
    return sentences


def joined(sentences: list[Refusal], explain: Explain = str) -> str:
    return " ".join(map(explain, sentences)).replace("。 ", "。")


def first_cause(mark: Mark, explain: Explain = str) -> str:
    """Empty if every step is correct."""
    return joined(cause(mark.first_wrong, mark.form), explain) if mark.first_wrong else ""


def shown_columns(form: HandForm) -> dict[str, list[Column]]:
    """By heading. With several classes each w is one cell, so that the table stays narrow."""
    shown = defaultdict(list)
    for column in value_columns(form):
        if form.class_names and column.entry is not None:
            shown[f"{form.notation.symbols.w}[{form.class_names[column.unit]}]"].append(column)
        else:
            shown[column.symbol].append(column)
    return shown


def move_cells(move: Move, form: HandForm) -> list[str]:
    """The points, and then a cell for each of `shown_columns`."""
    cells = [", ".join(map(form.notation.point, move.points))]
    for columns in shown_columns(form).values():
        values = [column.value(move.state) for column in columns]
        cells.append(readable_vector(values, most=len(values)) if len(values) > 1 else readable(values[0]))
    return cells
