"""What the student has done so far. Nothing here depends on what is still to come."""

from html import escape

from perceptron_app.i18n import tr
from perceptron_app.text.equation import upright
from perceptron_app.text.markup import maths, shortened
from perceptron_engine.runs.run import AnyRun
from perceptron_engine.runs.timeline import Schedule
from perceptron_engine.runs.weight_log import WeightLog
from perceptron_engine.teaching.questions_by_form import Visit

_DIGITS, _NAME_LETTERS = 100, 18
_WORDS = ("points", "class")


def place_of(visit: Visit) -> dict[str, object]:
    """Progress is counted within the epoch: a total of visits would tell which epoch has no mistake."""
    run, epoch = visit.run, visit.step.epoch
    parts, share = [tr("Epoch {number:,}", number=epoch)], None
    if run.settings.visits_one_point:
        first = visit.number
        while first > 1 and run.step(first - 1).epoch == epoch:
            first -= 1
        done = visit.number - first
        points = len(Schedule(run.settings, len(run.samples)).scan(epoch - 1))
        parts.append(tr("Points done: {done:,} of {count:,}", done=done, count=points))
        share = done / points
    parts.append(tr("Updates: {count:,}", count=visit.step.earlier))
    return {"text": " · ".join(parts), "share": share, "updates": visit.step.earlier}


class Table:
    """The book's table, as HTML. The dual form's has no w, which is its last question."""

    def __init__(self, run: AnyRun) -> None:
        self._log = WeightLog(run, tr, alpha_alone=True)

    def head(self) -> str:
        headers = dict(self._log.line_headers)
        if "tested" in headers:
            headers["tested"] = self._log.tested_formula
        cells = (escape(text) if key in _WORDS else maths(text) for key, text in headers.items())
        return "<tr>" + "".join(f'<th scope="col">{cell}</th>' for cell in cells) + "</tr>"

    def rows(self, update: int) -> str:
        """A row for each unit that the update changed. Update 0 is the start."""
        html = ""
        for line in self._log.lines(update, _DIGITS):
            cells = zip(self._log.line_headers, line, strict=True)
            html += "<tr>" + "".join(_cell(key, text, update) for key, text in cells) + "</tr>"
        return html


def _cell(key: str, text: str, update: int) -> str:
    if key == "points" and update:
        return f"<td>{', '.join(map(maths, text.split(', ')))}</td>"
    if key in _WORDS:
        return f"<td>{escape(shortened(text, _NAME_LETTERS))}</td>"
    return f'<td class="numbers">{upright(text)}</td>'
