"""Records a run's questions, with their answers, slips and words. The page only looks them up."""

from collections.abc import Callable
from functools import partial
from html import escape

from PySide6.QtCore import QSize

from perceptron_app.export.web import Pieces, svg_pieces, web_file
from perceptron_app.export.window_thread import WindowThread
from perceptron_app.features.practice import wording
from perceptron_app.features.practice.givens import labelled_point
from perceptron_app.features.sheets.paper import Paper
from perceptron_app.features.sheets.task import method, order
from perceptron_app.features.train.exhibits import train_exhibits
from perceptron_app.i18n import explain, tr
from perceptron_app.i18n import wording as in_language
from perceptron_app.state.results import ComputedResults
from perceptron_app.text.equation import upright
from perceptron_app.text.markup import in_full, maths, quiet, shortened, title
from perceptron_app.views.exhibits import Display
from perceptron_engine.base.linear import Vector
from perceptron_engine.base.numerals import NumberReason
from perceptron_engine.base.progress import Progress, unwatched
from perceptron_engine.base.reasons import Reason, Refusal
from perceptron_engine.data.plane import Plane, bounds_around
from perceptron_engine.document.board import Board
from perceptron_engine.document.cursor import Cursor
from perceptron_engine.document.document import Document
from perceptron_engine.document.practice import Attempt
from perceptron_engine.document.view import ViewState
from perceptron_engine.record.recorder import train
from perceptron_engine.runs.run import AnyRun
from perceptron_engine.runs.timeline import Schedule
from perceptron_engine.runs.weight_log import WeightLog
from perceptron_engine.teaching.questions import AnySlip, Ask, Question, read_field
from perceptron_engine.teaching.questions_by_form import Visit, visit_of, why_no_practice
from perceptron_engine.teaching.slips import Slip

MOST_VISITS = 400
_FIGURE, _PICTURE_SCALE = QSize(520, 440), 1.25
_MODULES = ("numbers", "answers", "attempt", "keypad", "pane", "repeats")
_DIGITS, _NAME_LETTERS = 100, 18
_WORDS = ("points", "class")
_UNREADABLE = (NumberReason.NOT_A_NUMBER, NumberReason.TOO_LARGE, NumberReason.UNCLEAR_COMMA)


class QuizReason(Reason):
    TOO_LONG = (
        "This run takes {count:,} visits, and a practice page takes up to {most}. "
        "Choose fewer points, or set fewer passes in the rule’s settings."
    )


def require_quiz(run: AnyRun) -> None:
    """Refuses at once a run that cannot become a page."""
    if refusal := why_no_practice(run.settings, run.samples.dataset):
        raise refusal
    if run.visits > MOST_VISITS:
        raise Refusal(QuizReason.TOO_LONG, count=run.visits, most=MOST_VISITS)


def quiz_page(board: Board, progress: Progress, window: WindowThread) -> bytes:
    """The file's content. It starts at the first question, whatever the board's own record of practice."""
    if refusal := why_no_practice(board.settings, board.dataset):
        raise refusal
    board = board.handed_out().but(view=_whole_plane(board))
    run = train(board.dataset, board.settings)
    require_quiz(run)
    record, visits = _Record(window), []
    for number in range(1, run.visits + 1):
        record.report = partial(progress, (number - 1) / run.visits)
        record.report()
        visits.append(record.visit(visit_of(run, number), board.with_practice(Attempt(visit=number))))
    ended = board.but(practice=None, cursor=Cursor(count=None))
    table = _Table(run)
    content = {
        "visits": visits,
        "end": {"picture": record.picture(ended), "card": record.card(wording.ending(run))},
        "rows": [table.rows(update) for update in range(run.updates + 1)],
        "rounded": record.hint(visit_of(run, 1), Slip.ROUNDED),
        "hints": record.hints(),
        "words": _script_words(),
        "pieces": record.pieces.listed(),
    }
    opening = {
        "picture_markup": "".join(record.drawn(board)),
        "problem_markup": _problem(visit_of(run, 1)),
        "head_markup": table.head(),
        "start_markup": table.rows(0),
    }
    return web_file("quiz", _page_words(board), content, _MODULES, opening)


def _whole_plane(board: Board) -> ViewState:
    """The page's picture cannot be panned, so it has to hold every point."""
    view = board.view.but(pictures=("plane",), panel="log")
    places = Plane(board.dataset, view.axes).points
    if ((places >= view.bounds[:2]) & (places <= view.bounds[2:])).all():
        return view
    return view.but(bounds=bounds_around(places, stretch=view.stretch))


def _problem(first: Visit) -> str:
    """What a reader sees even without scripts. How the run stops would tell whether it converges."""
    points = "".join(f"<li>{labelled_point(first, point, ' ')}</li>" for point in range(first.form.count))
    return in_full(f"<ul>{points}</ul>{method(first.form)}{quiet(order(Paper(first.run)))}")


def _place_of(visit: Visit) -> dict[str, object]:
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


class _Table:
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


def _key(values: Vector) -> str:
    """In lowest terms, so that equal numbers give equal text."""
    return " ".join(map(str, values))


def _misfit(question: Question, place: int) -> str:
    """What to say when a field holds too few or too many numbers, or numbers that name no point."""
    try:
        read_field(question, place, "")
    except Refusal as refusal:
        return explain(refusal)
    return ""


class _Record:
    def __init__(self, window: WindowThread) -> None:
        self._window = window
        self.report: Callable[[], None] = partial(unwatched, 0)
        """Called while waiting for the window. It may raise, to cancel."""
        self._results, self.pieces = ComputedResults(Document()), Pieces()
        self._hints: dict[tuple[str, str], int] = {}

    def drawn(self, board: Board) -> list[str]:
        results = self._results.for_document(Document(board=board))
        (plot,) = train_exhibits(results, Display(card=False, panel=False, halos=board.is_asking)).listed()
        paint = partial(svg_pieces, plot.paint, _FIGURE, _PICTURE_SCALE)
        return self._window.call(paint, self.report)

    def picture(self, board: Board) -> list[int]:
        return self.pieces.stored(self.drawn(board))

    def card(self, html: str) -> list[int]:
        return self.pieces.stored([in_full(html)])

    def hint(self, visit: Visit, slip: AnySlip) -> int:
        hint = wording.hint_text(visit, slip), escape(tr(slip.kind.value))
        return self._hints.setdefault(hint, len(self._hints))

    def hints(self) -> list[dict[str, str]]:
        return [{"text": text, "kind": kind} for text, kind in self._hints]

    def visit(self, visit: Visit, board: Board) -> dict[str, object]:
        return {
            "picture": self.picture(board),
            "place": _place_of(visit),
            "questions": [self._question(visit, question) for question in visit.questions],
            "review": self.card(wording.review_card(visit)),
        }

    def _question(self, visit: Visit, question: Question) -> dict[str, object]:
        choices = wording.choices(visit, question)
        slips = {"|".join(map(_key, wrong)): self.hint(visit, slip) for wrong, slip in question.slips.items()}
        return {
            "card": self.card(wording.question_card(visit, question)),
            "worked": self.card(wording.skipped_card(visit, question)),
            "choices": [(str(value), shortened(name, 40)) for value, name in choices.items()],
            "keys": ["Y", "N"] if question.ask is Ask.TEST else [],
            "points": question.options if question.ask is Ask.MISTAKES else 0,
            "fields": [self._field(visit, question, place) for place in range(len(question.fields))],
            "slips": slips,
        }

    def _field(self, visit: Visit, question: Question, place: int) -> dict[str, object]:
        field = question.fields[place]
        label = wording.field_label(visit, field)
        if label:
            label += ":" if question.ask is Ask.SCORE and len(question.fields) > 1 else " ="
        return {
            "label": label,
            "placeholder": wording.placeholder(question, field),
            "answer": _key(field.answer),
            "slips": {_key(wrong): self.hint(visit, slip) for wrong, slip in field.slips.items()},
            "otherwise": self.hint(visit, field.otherwise),
            "entries": wording.entry_hints(question, field),
            "misfit": _misfit(question, place),
        }


def _notice() -> str:
    return tr("This is practice, and no exam: the answers are in this file.")


def _page_words(board: Board) -> dict[str, str]:
    return {
        "title": shortened(in_language(board.title)) or tr("Practice"),
        "picture": tr("The points, and the present boundary"),
        "preview": tr("This view only shows the problem."),
        "how": tr(
            "To practise, save this file and open it in a recent web browser, with JavaScript on. "
            "On a phone, choose a browser under Share or Open with. If none is offered, use a computer."
        ),
        "picture_tab": tr("Picture"),
        "table_tab": tr("My table"),
        "problem_tab": tr("Problem"),
        "notice": _notice(),
        "again": tr("Start again"),
        "back": tr("Back"),
        "finish": tr("Finish"),
        "skip": tr("Skip"),
        "check": tr("Check"),
        "go_on": tr("Go on"),
        "erase": tr("Erase"),
    }


def _script_words() -> dict[str, object]:
    """The script fills the gaps."""
    return {
        "tally": tr("Right at the first try: {right} of {steps}", right="{right}", steps="{steps}"),
        "skipped": tr("Skipped: {count}", count="{count}"),
        "errors": tr("Errors by kind: {counts}", counts="{counts}"),
        "noErrors": tr("No errors."),
        "finished": title(tr("Finished")),
        "stopped": title(tr("Finished"), tr("stopped at visit {number}", number="{number}")),
        "praise": tr("Well done."),
        "points": tr("Points"),
        "notice": _notice(),
        "askToErase": tr("Starting again erases your place and your result."),
        "erase": tr("Erase"),
        "cancel": tr("Cancel"),
        "notKept": tr("This browser cannot keep your place, so leave the page open."),
        "unreadable": {reason.name: tr(reason.value, text="{text}") for reason in _UNREADABLE},
    }
