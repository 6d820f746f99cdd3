"""The results of marking, as sentences, tables and JSON fields."""

from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from fractions import Fraction
from typing import Any

from perceptron_engine.base.numerals import readable, readable_vector
from perceptron_engine.base.reasons import Reason, Refusal, translatable
from perceptron_engine.tables.table import listed
from perceptron_engine.teaching.hand_forms import STUDENT, Column, HandForm, point_heading, value_columns
from perceptron_engine.teaching.slips import Kind, Slip, hint

from .checking import Mark, MarkedStep, Move
from .reasons import AnswerReason
from .results import Outcome, Result
from .scores import grade_text

Explain = Callable[[Refusal], str]
"""Puts a sentence into the reader's language."""

HEADINGS = (
    STUDENT,
    translatable("name"),
    translatable("result"),
    translatable("first wrong step"),
    translatable("kind"),
    translatable("later slips"),
    translatable("reason"),
    translatable("file"),
    translatable("steps"),
)
LATE = translatable("late")
SCORE_HEADINGS = (translatable("score"), LATE, translatable("attempt"))


class Finding(Reason):
    CORRECT = "Every step is correct."
    IS_LATE = LATE
    FIRST_WRONG = "Step {step} is the first that is wrong."
    FIRST_MISSING = "Step {step} is missing."
    NO_MISTAKE = "{point} is no mistake here: its score is {score}."
    IS_MISTAKE = "{point} is a mistake here: its score is {score}."
    NO_MISTAKE_AMONG = "{point} is no mistake here: the classes’ scores are {score}."
    IS_MISTAKE_AMONG = "{point} is a mistake here: the classes’ scores are {score}."
    COMES_NEXT = "{point} comes next."
    WEIGHTS_ARE = "On line {line}, {w} should be {weights} and {b} should be {bias}."
    REST_FOLLOWS = "The later steps follow correctly from it."
    ONE_MORE = "The later steps follow from it, except step {step}."
    SEVERAL_MORE = "These later steps do not follow from it: {steps}."
    THEN_STOPS = "The work also stops too soon."
    MARKED_BY_EYE = "marked by eye"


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
    name, is_mistake = form.notation.point(point), form.is_mistake(step.before, point)
    if form.class_names:
        finding = Finding.IS_MISTAKE_AMONG if is_mistake else Finding.NO_MISTAKE_AMONG
        return Refusal(finding, point=name, score=readable_vector(scores, most=len(scores)))
    return Refusal(
        Finding.IS_MISTAKE if is_mistake else Finding.NO_MISTAKE, point=name, score=readable(scores[0])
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


def joined(sentences: Sequence[Refusal], explain: Explain = str) -> str:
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


def table_alone(result: Result) -> list[Refusal]:
    """For work that is marked by eye, and has a table too."""
    if result.table_score is None:
        return []
    return [Refusal(AnswerReason.TABLE_ALONE, percent=grade_text(result.table_score, Fraction(100)))]


def remarks(result: Result) -> list[Refusal]:
    """Any doubt about whose work it is; the first slip's cause, or why there is no mark; what is unread."""
    sentences = [*result.doubts, result.problem] if result.problem else [*result.doubts]
    if result.mark and result.mark.updates and result.mark.first_wrong:
        sentences += cause(result.mark.first_wrong, result.mark.form)
    sentences += table_alone(result)
    if result.mark:
        sentences += unmarked(result.mark)
    if len(result.attempts) > 1:
        sentences.append(Refusal(AnswerReason.ATTEMPT, number=result.attempt, count=len(result.attempts)))
    if result.beside:
        files = listed(each.place.name for each in result.beside)
        sentences.append(Refusal(AnswerReason.ALSO_HANDED_IN, files=files))
    if result.is_typed:
        sentences.append(Refusal(AnswerReason.SCORE_TYPED))
    return sentences


def result_row(result: Result, explain: Explain = str) -> list[str | int]:
    """Under `HEADINGS`."""
    slip: list[str | int] = ["", "", ""]
    if result.outcome is Outcome.WRONG and result.mark and (step := result.mark.first_wrong) and step.slip:
        slip = [step.number, explain(Refusal(step.slip.kind)), len(result.mark.later_wrong)]
    reason = joined(remarks(result), explain)
    steps = result.mark.updates if result.mark else ""
    return [result.id, result.name, explain(Refusal(outcome_of(result))), *slip, reason, result.file, steps]


def outcome_of(result: Result) -> Reason:
    """Work that is marked by eye waits no longer once it has its score."""
    return Finding.MARKED_BY_EYE if result.is_marked_by_eye else result.outcome


def tally(results: Sequence[Result], explain: Explain = str) -> str:
    counts, kinds = Counter(map(outcome_of, results)), (*Outcome, Finding.MARKED_BY_EYE, Finding.IS_LATE)
    counts[Finding.IS_LATE] = sum(result.is_late for result in results)
    return " · ".join(f"{explain(Refusal(each))} {counts[each]:,}" for each in kinds if counts[each])


def step_header(form: HandForm, translate: Callable[[str], str] = str) -> list[str]:
    """Over a step's number and its `move_cells`."""
    return ["k", translate(point_heading(form)), *shown_columns(form)]


def step_table(mark: Mark) -> list[list[str]]:
    """A header and the student's steps, with the right step under the first wrong one."""
    form, first = mark.form, mark.first_wrong
    rows = [[*step_header(form), ""]]
    for step in mark.steps:
        if step.given:
            note = step.slip.kind.value if step.slip else ""
            rows.append([str(step.number), *move_cells(step.given, form), note])
        if step is first and step.right and step.right != step.given:
            rows.append([str(step.number), *move_cells(step.right, form), "should be"])
    return rows


def _move_fields(move: Move | None, mark: Mark) -> dict[str, Any] | None:
    if move is None:
        return None
    units = [{"alpha" if mark.form.is_dual else "w": unit.w, "b": unit.b} for unit in move.state]
    points = {"points": [point + 1 for point in move.points]}
    if not mark.form.class_names:
        return points | units[0]
    named = zip(mark.form.class_names, units, strict=True)
    return {**points, "units": [{"class": name, **unit} for name, unit in named]}


def mark_fields(mark: Mark) -> dict[str, Any]:
    step, unread = mark.first_wrong, {"unread_lines": mark.unread_lines, "unread_sheets": mark.unread_sheets}
    if step is None or step.slip is None:
        blank = dict.fromkeys(("first_wrong", "reason", "kind", "line", "given", "right"))
        return {"correct": True, "steps": mark.updates, **blank, "later_wrong": [], **unread}
    return {
        "correct": False,
        "steps": mark.updates,
        "first_wrong": step.number,
        "reason": joined(cause(step, mark.form) + sequel(mark)),
        "kind": step.slip.kind.value,
        "line": step.line,
        "given": _move_fields(step.given, mark),
        "right": _move_fields(step.right, mark),
        "later_wrong": [later.number for later in mark.later_wrong],
        **unread,
    }


def score_fields(result: Result) -> dict[str, Any]:
    attempts = {"attempt": result.attempt, "attempts": len(result.attempts) or None}
    return {"score": result.score, "typed": result.is_typed, "late": result.is_late, **attempts}


def result_fields(result: Result) -> dict[str, Any]:
    whose: dict[str, Any] = {"id": result.id, "name": result.name, "file": result.file}
    whose |= {"result": result.outcome.value, **score_fields(result)}
    if result.doubts:
        whose["doubt"] = joined(result.doubts)
    if result.mark:
        return {**whose, "tables": result.tables, **mark_fields(result.mark)}
    return {**whose, "correct": None, "first_wrong": None, "reason": joined(remarks(result)) or None}
