"""The results of marking, as a table and as JSON fields."""

from collections import Counter
from collections.abc import Callable, Sequence
from typing import Any

from perceptron_engine.base.reasons import Refusal, translatable
from perceptron_engine.teaching.hand_forms import STUDENT, point_heading

from .checking import Mark, Move
from .reasons import AnswerReason
from .results import Explain, Outcome, Result, cause, joined, move_cells, sequel, shown_columns, unmarked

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


def remarks(result: Result) -> list[Refusal]:
    """Any doubt about whose work it is; the first slip's cause, or why there is no mark; what is unread."""
    sentences = [*result.doubts, result.problem] if result.problem else [*result.doubts]
    if result.outcome is Outcome.WRONG and result.mark and result.mark.first_wrong:
        sentences += cause(result.mark.first_wrong, result.mark.form)
    if result.mark:
        sentences += unmarked(result.mark)
    if result.tables > 1:
        sentences.append(Refusal(AnswerReason.SEVERAL_FILES, count=result.tables))
    return sentences


def result_row(result: Result, explain: Explain = str) -> list[str | int]:
    """Under `HEADINGS`."""
    slip: list[str | int] = ["", "", ""]
    if result.outcome is Outcome.WRONG and result.mark and (step := result.mark.first_wrong) and step.slip:
        slip = [step.number, explain(Refusal(step.slip.kind)), len(result.mark.later_wrong)]
    reason = joined(remarks(result), explain)
    steps = result.mark.updates if result.mark else ""
    return [result.id, result.name, explain(Refusal(result.outcome)), *slip, reason, result.file, steps]


def tally(results: Sequence[Result], explain: Explain = str) -> str:
    counts = Counter(result.outcome for result in results)
    return " · ".join(f"{explain(Refusal(each))} {counts[each]:,}" for each in Outcome if counts[each])


def step_table(mark: Mark, translate: Callable[[str], str] = str) -> list[list[str]]:
    """A header and the student's steps, with the right step under the first wrong one."""
    form = mark.form
    rows = [["k", translate(point_heading(form)), *shown_columns(form), ""]]
    first = mark.first_wrong
    for step in mark.steps:
        if step.given:
            note = translate(step.slip.kind.value) if step.slip else ""
            rows.append([str(step.number), *move_cells(step.given, form), note])
        if step is first and step.right and step.right != step.given:
            rows.append([str(step.number), *move_cells(step.right, form), translate("should be")])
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


def result_fields(result: Result) -> dict[str, Any]:
    whose = {"id": result.id, "name": result.name, "file": result.file, "result": result.outcome.value}
    if result.doubts:
        whose["doubt"] = joined(list(result.doubts))
    if result.mark:
        return {**whose, "tables": result.tables, **mark_fields(result.mark)}
    return {**whose, "correct": None, "first_wrong": None, "reason": joined(remarks(result)) or None}
