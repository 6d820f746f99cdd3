"""What the step card says at each place in a run."""

from collections.abc import Callable
from html import escape

from perceptron_app.i18n import explain, tr, wording
from perceptron_app.learners.dual import DualWorking, dual_correction_rule, dual_tested
from perceptron_app.learners.haykin import AbsoluteWorking, BatchWorking, absolute_rule, batch_rule
from perceptron_app.learners.primal import Working, correction_rule, test_rule, weights_text
from perceptron_app.text.markup import arithmetic, maths, number, paragraph, prose, quiet, shortened, title
from perceptron_engine.analysis.separability import Overlap, Separable, Verdict
from perceptron_engine.base.reasons import Refusal
from perceptron_engine.data.dataset import DataReason
from perceptron_engine.document.board import Board
from perceptron_engine.frame import Frame
from perceptron_engine.learners.perceptron.run import Stop, Trace
from perceptron_engine.runs.notation import Notation
from perceptron_engine.runs.settings import Form, Settings

RULE = "<hr>"


def _beyond_the_limit(verdict: Verdict | None, is_stretched: bool) -> str:
    if isinstance(verdict, Overlap):
        return tr("No line separates these points.")
    if not isinstance(verdict, Separable):
        return tr("That proves nothing about separability.")
    advice = tr("The points are separable, so the run only needs longer.")
    if is_stretched:
        advice += " " + tr("Unlike scales slow it down: try Standardise, under Columns.")
    return advice


def outcome(trace: Trace, verdict: Verdict | None = None, is_stretched: bool = False) -> str:
    if trace.stop is Stop.CONVERGED:
        head = tr("Converged.")
        rest = tr(
            "Updates: {updates:,}. Epochs: {epochs:,}. No point is wrong.",
            updates=trace.updates,
            epochs=trace.epochs,
        )
    elif trace.stop is Stop.CYCLE:
        head = tr("Repeats every {count:,} updates.", count=trace.period)
        head = tr("Repeats every update.") if trace.period == 1 else head
        rest = tr("These weights came before, so this run never ends.")
    else:
        head = tr("Stopped at the limit.")
        rest = tr("Epochs: {epochs:,}.", epochs=trace.epochs) + " " + _beyond_the_limit(verdict, is_stretched)
        if not trace.can_continue:
            rest += " " + tr("A run holds about 20 million corrections or 10 million epochs.")
    return f"<b>{head}</b> {rest}"


def _manner(settings: Settings) -> tuple[type[Working], Callable[[Notation], str]]:
    """How a step is worked, and how its correction is stated."""
    if settings.form is Form.DUAL:
        return DualWorking, dual_correction_rule
    if settings.form is Form.BATCH:
        return BatchWorking, batch_rule
    return (AbsoluteWorking, absolute_rule) if settings.absolute else (Working, correction_rule)


def rule_text(settings: Settings) -> str:
    notation = Notation(settings)
    tested = dual_tested(notation) if settings.form is Form.DUAL else ""
    return quiet(test_rule(notation, tested=tested)) + quiet(_manner(settings)[1](notation))


def _start(frame: Frame, board: Board) -> str:
    return (
        title(tr("Start"), escape(shortened(wording(board.title))))
        + arithmetic(weights_text(frame.weights, Notation(frame.settings)))
        + rule_text(frame.settings)
        + RULE
        + (prose(wording(board.note)) or paragraph(tr("Press Step, or the → key.")))
    )


def _heading(working: Working) -> str:
    step = working.step
    is_update = step.update and not working.is_testing
    head = (
        tr("Update {number:,}", number=step.update)
        if is_update
        else tr("Visit {number:,}", number=step.visit)
    )
    return title(head, f"{tr('epoch {number:,}', number=step.epoch)} · {working.subject()}")


def _question(frame: Frame) -> str:
    return tr("Is any point a mistake?") if frame.trace.is_batch else tr("Is this a mistake?")


def step_card(frame: Frame, board: Board, verdict: Verdict | None = None) -> str:
    step = frame.step
    if step is None:
        return _start(frame, board)
    working = _manner(frame.settings)[0](frame.trace, step, frame.is_testing)
    html = _heading(working) + working.test()
    if frame.is_testing:
        return html + RULE + title(_question(frame))
    if step.update:
        html += working.correction()
    else:
        html += quiet(tr("No mistake, so no correction.")) + arithmetic(
            weights_text(step.after, working.notation)
        )
    is_stretched = board.view.stretch != 1
    return (
        html
        + RULE
        + paragraph(outcome(frame.trace, verdict, is_stretched) if frame.at_end else working.remark())
    )


def practice_card(frame: Frame, is_correcting: bool, hint: str, was_right: bool) -> str:
    """The student does the arithmetic, so only its ingredients are shown. Answers are in the primal form."""
    settings, notation = frame.settings, Notation(frame.settings)
    praise = f'<b class="proof">✓ {tr("Well done.")}</b> ' * was_right
    weights = weights_text(frame.weights, notation)
    if frame.step is None or not frame.is_testing:
        return title(tr("Finished")) + arithmetic(weights) + paragraph(praise + outcome(frame.trace))
    given = {} if settings.absolute else {"η": frame.step.eta}
    given |= {"θ": settings.threshold} if settings.threshold else {}
    weights += maths("".join(f"   {name} = {number(value)}" for name, value in given.items()))
    html = _heading(_manner(settings)[0](frame.trace, frame.step, True)) + paragraph(weights)
    html += rule_text(settings.but(form=Form.PRIMAL) if settings.form is Form.DUAL else settings)
    question = tr("Yes, a mistake. What are the new weights?") if is_correcting else _question(frame)
    return (
        html
        + paragraph(f"{praise}<b>{question}</b>")
        + paragraph(f'<b class="negative">{escape(hint)}</b>') * bool(hint)
    )


def waiting_card(problem: Exception | None, board: Board) -> str:
    """What to say when there is no run."""
    reason = problem.reason if isinstance(problem, Refusal) else None
    if problem is None:
        return title(tr("Working…"))
    if reason is DataReason.NO_POINTS:
        hint = tr("Click the canvas to add a point, and right-click to add one of the other class.")
        return title(tr("No points yet")) + prose(hint) + prose(tr("Or choose a preset, or open a table."))
    if reason is DataReason.ONE_CLASS and len(board.dataset):
        missing = Notation(board.settings).class_name(-int(board.dataset.labels[0]))
        hint = tr(
            "A line needs two classes to separate. Choose Add {name} and click the canvas.", name=missing
        )
        return title(tr("One class so far")) + prose(hint)
    return title(tr("No run")) + prose(explain(problem))


def place_in_run(visit: int, visits: int) -> str:
    return tr("visit {visit:,} of {visits:,}", visit=visit, visits=visits)
