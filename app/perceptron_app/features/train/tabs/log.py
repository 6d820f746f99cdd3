"""The Log tab: the book's table of updates, with the workings of the average and the vote under it."""

from collections.abc import Callable
from html import escape
from itertools import pairwise

from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QWidget

from perceptron_app.controls.basic import column
from perceptron_app.controls.text_view import FlowingText
from perceptron_app.features.train.panels.weight_log import WeightLogPanel, header_markup
from perceptron_app.features.train.words.caption import name_of_point
from perceptron_app.i18n import tr
from perceptron_app.learners.registry import presenter_of
from perceptron_app.state.readings import PointVote, Workings, shown_point_vote, shown_workings, tallied_kinds
from perceptron_app.state.results import Results
from perceptron_app.state.workbench import Workbench
from perceptron_app.text.equation import upright
from perceptron_app.text.markup import factor, maths, number, paragraph, quiet, strong, table, vector
from perceptron_app.views.exhibits import Card, Display, Row
from perceptron_app.views.panel import ViewPanel
from perceptron_app.views.view import View
from perceptron_engine.base.linear import Weights
from perceptron_engine.document.point_edits import Which
from perceptron_engine.frame import AnyFrame
from perceptron_engine.runs.notation import Notation
from perceptron_engine.runs.weight_log import WeightLog

_MOST_ROWS = 8
_NUMBERS = ("update", "tested", "eta", "alpha", "w", "b")
_MOST_TERMS, _MOST_LETTERS = 7, 64
"""In a sum that is written in full: enough for Example 2.1."""


def log_table(frame: AnyFrame, alpha_alone: bool = False) -> str:
    """The weight log as rich text, ending with the current update in bold."""
    log = WeightLog(frame.run, tr, alpha_alone=alpha_alone)
    updates = range(frame.updates + 1)[-_MOST_ROWS:]
    rows = [
        [
            maths(cell) if key == "points" and update else upright(cell) if key in _NUMBERS else escape(cell)
            for key, cell in zip(log.headers, log.cells(update, digits=6, most=4), strict=True)
        ]
        for update in updates
    ]
    rows[-1] = [f"<b>{cell}</b>" for cell in rows[-1]]
    return table([[header_markup(log, key) for key in log.headers], *rows])


def _counts(workings: Workings) -> str:
    """A column for each voter, under the k of its row in the log."""
    voters = workings.voters
    columns = [(f"{voter.update:,}", f"{voter.votes:,}") for voter in voters]
    for place, (voter, following) in enumerate(pairwise(voters), 1):
        if following.update > voter.update + 1:
            columns = [*columns[:2], ("…", "…"), *columns[max(place, len(columns) - 4) :]]
            break
    updates, votes = zip(*columns, strict=True)
    name = tr("votes") if workings.run.settings.vote else tr("visits")
    return table([[maths("k"), *updates], [name, *(f"<b>{count}</b>" for count in votes)]])


def _mean(workings: Workings, written: Callable[[Weights], str]) -> str:
    """Like "[2×(3, 3) + … + 4×(1, 1)] / 18"."""
    terms = [
        f"{voter.votes:,}×{written(voter.weights)}"
        for voter in workings.voters
        if isinstance(voter.weights, Weights)
    ]
    if len(terms) > 2 and (workings.voter_count > _MOST_TERMS or len("".join(terms)) > _MOST_LETTERS):
        first = 2 if len(terms) > 3 and len("".join([*terms[:2], terms[-1]])) <= _MOST_LETTERS else 1
        terms = [*terms[:first], "…", terms[-1]]
    return f"[{' + '.join(terms)}] / {workings.visits:,}"


def _line(symbol: str, mean: str, result: str) -> str:
    is_rounded = "≈" in mean + result
    left = f"{symbol} = {mean.replace('≈', '')} {'≈' if is_rounded else '='} "
    return paragraph(maths(left) + strong(result.replace("≈", "")), "tight")


def _average(workings: Workings) -> str:
    run, average = workings.run, workings.average
    html = quiet(tr("Averaged over the visits so far:"))
    if not isinstance(average, Weights):
        return html + paragraph(presenter_of(run.settings).weights_text(average, run.samples), "tight")
    notation = Notation(run.settings)

    def w_of(weights: Weights) -> str:
        return vector((weights.b, *weights.w) if notation.is_augmented else weights.w)

    html += _line(notation.symbols.w, _mean(workings, w_of), w_of(average))
    if notation.has_separate_bias:
        html += _line(
            notation.symbols.b, _mean(workings, lambda weights: factor(weights.b)), number(average.b)
        )
    return html


def _vote(vote: PointVote) -> str:
    """Like "Vote at x₃: 2×(+1) + 4×(−1) = −2 ⇒ −1, correct"."""
    notation, voters = Notation(vote.workings.run.settings), vote.workings.voters
    signs = {1: "(+1)", 0: "0", -1: "(−1)"}
    terms = [f"{voter.votes:,}×{signs[sign]}" for voter, sign in zip(voters, vote.signs, strict=True)]
    if vote.workings.voter_count > len(terms):
        terms = [*terms[:2], "…", *terms[-4:]]
    if vote.is_wrong and vote.total == 0:
        outcome = tr("a tie, so wrong")
    elif vote.is_wrong:
        outcome = tr("says {name}: wrong", name=notation.class_name(vote.said))
    else:
        outcome = tr("says {name}: correct", name=notation.class_name(vote.said))
    heading = tr("Vote at {point}, count × sign:", point=maths(name_of_point(vote.which, notation)))
    worked = maths(" + ".join(terms) + " = ") + strong(number(vote.total))
    return paragraph(f'<span class="aside">{heading}</span> {worked} ⇒ {outcome}', "tight")


def _workings(results: Results, selection: Which | None) -> str:
    if not (workings := shown_workings(results)):
        return ""
    vote = shown_point_vote(results, workings, selection)
    if not workings.visits:
        return quiet(tr("The weights after each visit will count once. The start does not count."))
    html = ""
    if workings.run.settings.vote or workings.voter_count < workings.visits:
        html += quiet(tr("Row k counts once for each visit that ended on it:")) + _counts(workings)
    if vote:
        html += _vote(vote)
    if workings.average is not None:
        html += _average(workings)
    return html


def _content(results: Results, display: Display) -> list[Row]:
    if results.frame is None:
        return []
    log = Card(tr("Weight log"), log_table(results.frame, results.document.board.is_asking), is_table=True)
    workings = Card(tr("Average and vote"), _workings(results, display.selection), is_table=True)
    return [Row([log]), Row([workings], 0.7)]


class LogPanel(ViewPanel):
    """The whole log scrolls, and a click on a row goes there."""

    is_words = True

    def __init__(self, bench: Workbench, view: View) -> None:
        super().__init__(bench, view)
        self.workings = FlowingText(self.look, tr("Average and vote"))
        self._margins = QWidget()
        self._margins.setLayout(column(self.workings, margin=4))
        self.setLayout(column((WeightLogPanel(bench), 1), self._margins, gap=0))

    def build(self) -> None:
        board = self.bench.board
        self._margins.setVisible(bool(tallied_kinds(board.settings)) and not board.is_asking)
        self.workings.show_html(_workings(self.results, self.bench.selection))

    def resizeEvent(self, event: QResizeEvent) -> None:
        """Long workings shrink, so that the log keeps a few rows."""
        self.workings.setMaximumHeight(self.height() * 11 // 20)


LOG = View(
    id="log",
    title=lambda: tr("Log"),
    content=_content,
    gives_nothing_away=True,
    panel=LogPanel,
    only_looks=True,
)
