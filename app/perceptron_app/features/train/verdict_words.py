"""The Proofs card's words, for the views on screen."""

from perceptron_app.i18n import tr
from perceptron_app.state.findings import verdict_of
from perceptron_app.state.results import Results, run_of
from perceptron_app.text.markup import prose, quiet, title
from perceptron_engine.analysis.separability import Separable
from perceptron_engine.document.view import Picture
from perceptron_engine.runs.notation import Notation

from .pictures import shown_pictures
from .words.card import waiting_card
from .words.proofs import verdict_text


def verdict_card_text(results: Results) -> str:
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
    if verdict.value is None:
        return waiting_card(verdict.problem, board)
    run = results.request(run_of(board)).value
    html = verdict_text(verdict.value, Notation(board.settings), run, pictures)
    if not board.settings.is_linear:
        html += quiet(
            tr(
                "This proof is about one straight line, and does not limit {learner}.",
                learner=f"“{tr(board.settings.title)}”",
            )
        )
    if board.view.stretch != 1 and Picture.PLANE in pictures and isinstance(verdict.value, Separable):
        html += quiet(tr("The axes have unlike scales, so distances and angles look distorted."))
    return html
