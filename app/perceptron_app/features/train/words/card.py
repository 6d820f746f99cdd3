"""What the step card says at each place in a run."""

from typing import Any

from perceptron_app.features.train.pixels.sums import picture_sums
from perceptron_app.i18n import explain, tr, tr_count, wording
from perceptron_app.learners.registry import presenter_of
from perceptron_app.text.class_marks import class_name
from perceptron_app.text.markup import (
    maths,
    number,
    or_briefly,
    paragraph,
    prose,
    title,
    with_even_arithmetic,
    without_question,
)
from perceptron_engine.analysis.separability import Verdict
from perceptron_engine.base.reasons import Refusal
from perceptron_engine.data.dataset import DataReason
from perceptron_engine.document.board import Board
from perceptron_engine.frame import AnyFrame
from perceptron_engine.rules.registry import usual_kind
from perceptron_engine.runs.notation import Notation
from perceptron_engine.runs.run import AnyRun, Step, Stop


def outcome(run: AnyRun) -> str:
    head, rest = _ending(run)
    return f"<b>{head}</b> {rest}"


def _ending(run: AnyRun, verdict: Verdict | None = None, is_stretched: bool = False) -> tuple[str, str]:
    """How the run ended: a few words, and then the details."""
    epochs = tr("Epochs: {epochs:,}.", epochs=run.epochs)
    if run.stop is Stop.CONVERGED:
        head = tr("Converged.")
        rest = tr(
            "Updates: {updates:,}. Epochs: {epochs:,}. No point is wrong.",
            updates=run.updates,
            epochs=run.epochs,
        )
    elif run.stop is Stop.CYCLE:
        head = tr_count("Repeats every update.", "Repeats every {count:,} updates.", run.period)
        rest = tr("These weights came before, so this run never ends.")
    elif run.stop is Stop.DIVERGED:
        head, rest = tr("Diverged."), presenter_of(run.settings).advice(run, verdict, is_stretched)
    elif run.stop is Stop.SETTLED:
        head, rest = tr("Settled."), f"{epochs} {tr('Another epoch would end on the same weights.')}"
    elif run.stop is Stop.PASSES:
        head, rest = tr("The passes are done."), epochs
    else:
        head = tr("Stopped at the limit.")
        rest = f"{epochs} {presenter_of(run.settings).advice(run, verdict, is_stretched)}"
        if not run.can_continue:
            rest += " " + tr("A run holds about 20 million corrections or 10 million epochs.")
    if run.stop is not Stop.DIVERGED and (rate := run.safer_rate()):
        swings = tr(
            "The loss swings upward, so the rate is too large. On these points, {rate} is safe.",
            rate=maths(f"η = {number(rate)}"),
        )
        rest = f"{epochs} {swings}"
    return head, rest


def has_answer(frame: AnyFrame) -> bool:
    """Whether these weights are the run's result. A run that repeats, diverges or is cut off has none."""
    return frame.at_end and frame.run.stop in (Stop.CONVERGED, Stop.SETTLED, Stop.PASSES)


def _invitation() -> str:
    return paragraph(tr("Press Step, or the → key."), "outcome")


def for_a_slide(card: str) -> str:
    """A slide has no Step button, and its lesson asks the questions about a network."""
    return without_question(card.replace(_invitation(), ""))


def _start(frame: AnyFrame, board: Board) -> str:
    presenter = presenter_of(frame.settings)
    note = prose(wording(board.note)).replace('"plain"', '"outcome"', 1)
    return (
        title(tr("Start"))
        + paragraph(presenter.weights_text(frame.weights, frame.samples), "subject")
        + presenter.statement()
        + (note or _other_class_hint(frame, board) + _invitation())
    )


def _other_class_hint(frame: AnyFrame, board: Board) -> str:
    """For a newcomer's first clicks. With a typed start, one class is an exercise as it stands."""
    if not (board.dataset.is_of_one_class and frame.settings.starts_at_zero):
        return ""
    return paragraph(_add_the_other_class(board), "outcome")


def _add_the_other_class(board: Board) -> str:
    dataset = board.dataset
    missing = Notation(board.settings).class_name(-int(dataset.labels[0]))
    if dataset.has_several_classes:
        missing = class_name(dataset, int(dataset.classes[0] == 0))
    return tr(
        "A line needs two classes to separate. Choose the tool for {name} and click the canvas.",
        name=missing,
    )


def step_heading(name: str, epoch: int) -> str:
    return title(name, tr("epoch {number:,}", number=epoch).replace(" ", "\N{NO-BREAK SPACE}"))


def _result(frame: AnyFrame, board: Board, verdict: Verdict | None) -> str:
    presenter, parts = presenter_of(frame.settings), (frame.weights, frame.samples)
    head, rest = _ending(frame.run, verdict, is_stretched=board.view.stretch != 1)
    html = title(head) + paragraph(rest)
    answer = paragraph(presenter.answer(*parts), "arithmetic") if has_answer(frame) else ""
    is_alone, weights = tells_only_the_result(frame), ""
    # A correction writes them out itself.
    if is_alone or (frame.step and not (frame.step.update or presenter.test_shows_weights)):
        weights = paragraph(presenter.weights_text(*parts), "arithmetic")
    return html + (or_briefly(weights, "", 3) if answer and not is_alone else weights) + answer


def _last_heading(name: str, step: Step[Any]) -> str:
    """Says why a last test differs from the log's last row."""
    if step.update:
        detail = tr("epoch {number:,}", number=step.epoch)
    else:
        detail = tr("epoch {number:,}, with the final weights", number=step.epoch)
    return paragraph(f'<b>{name}</b>&nbsp; <span class="aside">{detail}</span>', "outcome")


def tells_only_the_result(frame: AnyFrame) -> bool:
    """Passes that were set end with no news, and so their last step is worked like the others."""
    has_news = frame.at_end and frame.run.stop is not Stop.PASSES
    return has_news and presenter_of(frame.settings).step_fills_the_card


def step_card(frame: AnyFrame, board: Board, verdict: Verdict | None = None) -> str:
    step = frame.step
    if step is None:
        return _start(frame, board)
    if tells_only_the_result(frame):
        return _result(frame, board, verdict)
    presenter = presenter_of(frame.settings)
    if step.update and not frame.is_testing:
        name = tr("Update {number:,}", number=step.update)
    else:
        name = tr("Visit {number:,}", number=step.visit)
    if stages := presenter.stages(frame, board.chosen_unit, step_heading(name, step.epoch)):
        return stages
    working = presenter.working(frame.run, step, frame.is_testing)
    tests = step.worked.comparisons if frame.run.rule.visits_one_point else []
    if frame.at_end and not frame.is_testing:
        html = _result(frame, board, verdict) + _last_heading(name, step)
    else:
        html = step_heading(name, step.epoch)
    html += paragraph(working.subject(), "subject")
    html += working.test(presenter.test_rule(tests[0] if len(tests) == 1 else None, asks=True))
    if frame.is_testing:
        return html + paragraph(f'<span class="title">{presenter.question()}</span>', "outcome")
    if step.update:
        html += picture_sums(frame) or working.correction(presenter.correction_rule())
    elif not frame.at_end:
        html += working.unchanged()
    if step.update and not frame.at_end:
        html += or_briefly(paragraph(working.remark(), "remark"), "", 3)
    return with_even_arithmetic(html)


def rushing_card(frame: AnyFrame) -> str:
    """While steps rush by, nobody could read their arithmetic. So the card only counts them."""
    name = tr("Update {number:,}", number=frame.updates)
    heading = step_heading(name, frame.step.epoch if frame.step else 1)
    return heading + presenter_of(frame.settings).statement()


def waiting_card(problem: Exception | None, board: Board) -> str:
    """What to say when there is no run."""
    reason = problem.reason if isinstance(problem, Refusal) else None
    if problem is None:
        return title(tr("Working…"))
    if reason is DataReason.NO_POINTS:
        hint = tr("Click the canvas to add a point, and right-click to add one of the other class.")
        return title(tr("No points yet")) + prose(hint) + prose(tr("Or choose a preset, or open a table."))
    if reason is DataReason.ONE_CLASS and len(board.dataset):
        return title(tr("One class so far")) + prose(_add_the_other_class(board))
    if reason is DataReason.SEVERAL_CLASSES:
        hint = tr(
            "“{learner}” separates two classes. Under its name choose “{other}”, "
            "or keep two classes under Columns.",
            learner=tr(board.settings.title),
            other=tr(usual_kind(board.dataset).title),
        )
        return title(tr("There are {count} classes", count=board.dataset.class_count)) + prose(hint)
    return title(tr("No run")) + prose(explain(problem))
