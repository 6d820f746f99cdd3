"""What the practice card says."""

from html import escape

from perceptron_app.features.train.words.card import outcome, step_heading
from perceptron_app.i18n import tr
from perceptron_app.learners.registry import presenter_of
from perceptron_app.text.markup import arithmetic, maths, number, paragraph, title
from perceptron_app.text.weights import weights_text
from perceptron_engine.frame import Frame


def practice_card(frame: Frame, is_correcting: bool, hint: str, was_right: bool) -> str:
    """The card's rich text: the numbers that the student needs, without the arithmetic."""
    settings, presenter = frame.settings, presenter_of(frame.settings)
    praise = f'<b class="proof">✓ {tr("Well done.")}</b> ' if was_right else ""
    weights = weights_text(frame.weights, presenter.notation)
    if frame.step is None or not frame.is_testing:
        return title(tr("Finished")) + arithmetic(weights) + paragraph(praise + outcome(frame.run))
    given = "" if settings.chooses_its_rate else f"   η = {number(frame.step.eta)}"
    if settings.threshold:
        given += f"   θ = {number(settings.threshold)}"
    question = tr("Yes, a mistake. What are the new weights?") if is_correcting else presenter.question()
    html = step_heading(presenter.working(frame.run, frame.step, is_testing=True))
    html += paragraph(weights + maths(given)) + presenter.statement_in_practice()
    html += paragraph(f"{praise}<b>{question}</b>")
    if hint:
        html += paragraph(f'<b class="negative">{escape(hint)}</b>')
    return html
