"""A small web page for each student, in a folder that is named as their hand-in was."""

import io
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from fractions import Fraction
from html import escape
from pathlib import PurePath
from zipfile import ZIP_DEFLATED, ZipFile

from perceptron_engine.base.progress import Progress, unwatched
from perceptron_engine.base.reasons import Reason, Refusal
from perceptron_engine.teaching.homework import Homework
from perceptron_engine.teaching.marking.checking import Mark, Move
from perceptron_engine.teaching.marking.owners import Owners
from perceptron_engine.teaching.marking.platform_names import account_in
from perceptron_engine.teaching.marking.report import (
    Explain,
    first_cause,
    joined,
    move_cells,
    sequel,
    shown_columns,
    unmarked,
    verdict,
)
from perceptron_engine.teaching.marking.results import Outcome, Result, has_student
from perceptron_engine.teaching.marking.scores import grade_text

PAGE, ARCHIVE = "feedback.html", "feedback.zip"
_NAME_BYTES = 200
_UNFIT_IN_NAMES = re.compile(
    r'[\x00-\x1f<>:"/\\|?*]|^[. ]|[. ]$|^(?=(con|prn|aux|nul|com\d|lpt\d)(\.|$))', re.I
)
_HEAD = """<!doctype html><meta charset="utf-8">
<meta name="viewport" content="width=device-width,initial-scale=1">"""
_STYLE = """
:root{color-scheme:light dark;--wrong:#b3261e;--right:#1b6b3a}
@media(prefers-color-scheme:dark){:root{--wrong:#ff9d94;--right:#7fd69b}}
body{font:1.1rem/1.45 system-ui,sans-serif;max-width:36rem;margin:auto;padding:1rem;overflow-wrap:break-word}
h1{font-size:2.2rem;margin:0}h2{font-size:1.2rem}div{overflow-x:auto}
table{border-collapse:collapse;min-width:100%}th,td{padding:.2rem .3rem;text-align:right;white-space:nowrap}
tbody+tbody{border-top:1px solid #8886}th[colspan]{text-align:left;padding-bottom:0}
.wrong b,.wrong th{color:var(--wrong)}.right b,.right th{color:var(--right)}
"""


class FeedbackText(Reason):
    TITLE = "Feedback"
    GRADE = "{grade} out of {most}"
    BY_TEACHER = "Your teacher gave this score."
    LATE = "This work was handed in late."
    ATTEMPT = "Attempt {number} of {count} was marked."
    BEFORE = "before"
    YOURS = "you wrote"
    RIGHT = "should be"
    POINT = "point"
    POINTS = "points"
    NONE = "No student has a score, so there is no feedback to write."


def earned(score: Fraction, out_of: Fraction | None, explain: Explain = str) -> str:
    if out_of is None:
        return f"{grade_text(score, Fraction(100))}%"
    grade, most = grade_text(score, out_of), grade_text(Fraction(1), out_of)
    return explain(Refusal(FeedbackText.GRADE, grade=grade, most=most))


def feedback_page(
    result: Result, homework: Homework, out_of: Fraction | None = None, explain: Explain = str
) -> str:
    """It quotes no file's name and no cell's words, which may name somebody else."""
    assert result.score is not None
    notes = [Refusal(FeedbackText.BY_TEACHER)] if result.is_typed else []
    if len(result.attempts) > 1:
        notes.append(Refusal(FeedbackText.ATTEMPT, number=result.attempt, count=len(result.attempts)))
    if result.is_late:
        notes.append(Refusal(FeedbackText.LATE))
    heading = " · ".join(filter(None, (homework.course, homework.title)))
    parts = [
        _element("h2", heading),
        _element("p", result.label),
        _element("h1", earned(result.score, out_of, explain)),
    ]
    if (mark := result.mark) and mark.updates and result.outcome is not Outcome.BY_EYE:
        parts += (_element("h2", explain(verdict(mark))), _step_table(mark, explain))
        parts += (_element("p", first_cause(mark, explain)), _element("p", joined(sequel(mark), explain)))
        notes += unmarked(mark)
    parts.append(_element("p", joined(notes, explain)))
    title = _element("title", " · ".join(filter(None, (explain(Refusal(FeedbackText.TITLE)), heading))))
    return "\n".join([_HEAD, title, f"<style>{_STYLE}</style>", *filter(None, parts), ""])


def _element(tag: str, text: str) -> str:
    return f"<{tag}>{escape(text)}</{tag}>" if text else ""


def _step_table(mark: Mark, explain: Explain) -> str:
    """The values before the first wrong step, that step, and the right one. What differs is bold."""
    form, step = mark.form, mark.first_wrong
    if step is None:
        return ""
    given, right = (move_cells(move, form) if move else [] for move in (step.given, step.right))
    before = move_cells(Move((), step.before), form)
    point = FeedbackText.POINTS if form.is_batch else FeedbackText.POINT
    headings = [explain(Refusal(point)), *shown_columns(form)]
    lines = ["<tr>" + "".join(f"<th>{escape(heading)}</th>" for heading in headings)]
    for kind, title, cells, other in (
        ("", FeedbackText.BEFORE, before, before),
        ("wrong", FeedbackText.YOURS, given or ["–"] * len(before), right),
        ("right", FeedbackText.RIGHT, right if right != given else [], given),
    ):
        texts = [
            escape(cell) if [cell] == other[at : at + 1] else _element("b", cell)
            for at, cell in enumerate(cells)
        ]
        if texts:
            row = "".join(f"<td>{text}</td>" for text in texts)
            above = f'<th colspan="{len(headings)}">{escape(explain(Refusal(title)))}</th>'
            lines.append(f'<tbody class="{kind}"><tr>{above}<tr>{row}')
    return "\n".join(["<div><table>", *lines, "</table></div>"])


def feedback_files(
    results: Sequence[Result],
    homework: Homework,
    out_of: Fraction | None = None,
    explain: Explain = str,
    progress: Progress = unwatched,
) -> Iterator[tuple[PurePath, bytes]]:
    """A page for each student with a score, and then a zip of them all, which Moodle takes back."""
    scored, owners = (
        [each for each in results if has_student(each) and each.score is not None],
        Owners(homework.students),
    )
    if not scored:
        raise Refusal(FeedbackText.NONE)
    names = [_handed_in_as(result, owners) for result in scored]
    uses, taken, packed = Counter(names), {ARCHIVE}, io.BytesIO()
    with ZipFile(packed, "w", ZIP_DEFLATED) as archive:
        for done, (result, name) in enumerate(zip(scored, names, strict=True)):
            progress(done / len(scored))
            folder = name if name and uses[name] == 1 else result.label
            folder = _UNFIT_IN_NAMES.sub(
                "_", folder.encode(errors="replace")[:_NAME_BYTES].decode(errors="ignore")
            )
            while folder.casefold() in taken:
                folder += "_"
            taken.add(folder.casefold())
            page = feedback_page(result, homework, out_of, explain).encode()
            archive.writestr(f"{folder}/{PAGE}", page)
            yield PurePath(folder, PAGE), page
    yield PurePath(ARCHIVE), packed.getvalue()


def _handed_in_as(result: Result, owners: Owners) -> str:
    """The student's folder, or else their file's name. Empty if that might lead to somebody else."""
    if not result.hand_in or not result.is_alone:
        return ""
    place = result.hand_in.place
    parts = [*place.parent.parts, place.stem]
    for part in [each for each in parts if account_in(each)][:1] or parts:
        named = owners.named_in(part)
        if named and any(student.id == result.id for student in named):
            return part
        if named is None and result.is_given and account_in(part):
            return part
    return ""
