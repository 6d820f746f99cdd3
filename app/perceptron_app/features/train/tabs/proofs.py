"""The Proofs tab: whether a line exists, Novikoff's bound, and the two inequalities that give it."""

from functools import partial

from perceptron_app.controls.basic import button, row
from perceptron_app.controls.panel import SetupPanel
from perceptron_app.controls.text_view import FlowingText
from perceptron_app.features.train.figures.charts import inequalities_chart
from perceptron_app.features.train.pictures import shown_pictures
from perceptron_app.features.train.words.card import waiting_card
from perceptron_app.features.train.words.proofs import bound_text, sizes_text, verdict_text
from perceptron_app.i18n import tr
from perceptron_app.state.computations import curves_of, verdict_of
from perceptron_app.state.results import Results, run_of
from perceptron_app.state.workbench import Workbench
from perceptron_app.text.markup import prose, quiet, title
from perceptron_app.views.exhibits import Card, ChartExhibit, Display, Row
from perceptron_app.views.view import View
from perceptron_engine.analysis.separability import Separable, why_no_bound, why_no_verdict
from perceptron_engine.frame import has_line
from perceptron_engine.runs.notation import Notation


def _verdict_text(results: Results) -> str:
    board = results.document.board
    verdict, pictures = results.request(verdict_of(board)), shown_pictures(board)
    if board.dataset.has_several_classes:
        why = tr(
            "The hulls, the widest separator and Novikoff’s bound are about one line between two classes."
        )
        return (
            title(tr("No proof for several classes"))
            + prose(why)
            + prose(tr("Choose two of them to see it."))
        )
    if reason := why_no_verdict(board.settings):
        return title(tr("No proof for a fixed bias")) + prose(tr(reason.value))
    if verdict.value is None:
        return waiting_card(verdict.problem, board)
    run = results.request(run_of(board)).value
    html = verdict_text(verdict.value, Notation(board.settings), run, pictures)
    if not board.settings.has_line:
        html += quiet(
            tr(
                "This proof is about one straight line, and does not limit {learner}.",
                learner=f"“{tr(board.settings.title)}”",
            )
        )
    if board.view.stretch != 1 and "plane" in pictures and isinstance(verdict.value, Separable):
        html += quiet(tr("The axes have unlike scales, so distances and angles look distorted."))
    return html


def _verdict_with_bound(results: Results) -> Separable | None:
    """None unless Novikoff's bound applies to the run on screen."""
    frame, verdict = results.frame, results.request(verdict_of(results.document.board)).value
    if frame and isinstance(verdict, Separable) and not why_no_bound(verdict, frame.settings):
        return verdict
    return None


def _bound(results: Results, display: Display) -> list[Row]:
    board, frame = results.document.board, results.frame
    if frame is None:
        return []
    name, html = tr("How long can it take?"), bound_text(results.request(verdict_of(board)).value, frame.run)
    verdict = _verdict_with_bound(results)
    if verdict is None:
        return [Row([Card(name, html)])]
    sizes = "" if display.is_live else sizes_text(verdict)  # In the window, they stand beside the buttons.
    rows = [Row([Card(name, html + sizes, is_on_slides=False)], 0.3)]
    curves = results.request(curves_of(frame.run)).value
    # Just after an edit, the curves may still be those of another learner or other features.
    if curves and has_line(curves.run) and curves.run.samples.features == verdict.samples.features:
        source = (verdict, curves, board.view.to_the_bound, board.view.derived)
        rows.append(Row([ChartExhibit(source, partial(inequalities_chart, *source), frame.updates)], 0.7))
    return rows


class BoundButtons(SetupPanel):
    def __init__(self, bench: Workbench) -> None:
        super().__init__(bench)
        self.sizes = FlowingText(self.look, "R, γ")
        self.whole = button(tr("To the bound"), self._toggle, tr("Follow both limits until they meet"))
        self.whole.setCheckable(True)
        self.go_on = button(tr("Continue"), bench.playback.raise_limit, tr("Run as many epochs again"))
        self.setLayout(row((self.sizes, 1), self.go_on, self.whole))

    def _toggle(self) -> None:
        self.bench.look(to_the_bound=not self.bench.board.view.to_the_bound)

    def refresh(self) -> None:
        verdict, run = _verdict_with_bound(self.bench), self.bench.run.value
        self.sizes.show_html(sizes_text(verdict) if verdict else "")
        for widget in (self.sizes, self.whole):
            widget.setVisible(verdict is not None)
        self.go_on.setVisible(bool(verdict and run and run.can_continue))
        self.whole.setChecked(self.bench.board.view.to_the_bound)


def _proved(results: Results) -> tuple[object, ...]:
    board = results.document.board
    return board.dataset, board.settings


_VERDICT = View(
    id="verdict",
    title=lambda: tr("Results"),
    content=lambda results, display: [Row([Card(tr("Results"), _verdict_text(results))])],
    inputs=lambda results: (
        _proved(results),
        shown_pictures(results.document.board),
        results.document.board.view.stretch,
    ),
)
PROOFS = View(
    id="proofs",
    title=lambda: tr("Proofs"),
    content=_bound,
    inputs=lambda results: (
        _proved(results),
        results.frame,
        results.document.board.view.to_the_bound,
        results.document.board.view.derived,
    ),
    controls=BoundButtons,
    card=_VERDICT,
    only_looks=True,
    facts=("updates", "radius_squared", "margin_squared", "bound"),
)
