"""A sheet's words: the task at the top, and the result at the foot."""

from collections.abc import Iterator
from html import escape

from perceptron_app.features.train.words.alpha import rebuilt_weights
from perceptron_app.features.train.words.card import outcome
from perceptron_app.i18n import tr, tr_count, tr_unfilled
from perceptron_app.learners.registry import presenter_of
from perceptron_app.text.equation import equation
from perceptron_app.text.markup import maths, number, paragraph, quiet, shortened
from perceptron_engine.base.linear import Tie
from perceptron_engine.data.features import Lift
from perceptron_engine.frame import Frame, has_line
from perceptron_engine.runs.run import AnyRun, Stop
from perceptron_engine.teaching.hand_forms import HandForm, value_columns
from perceptron_engine.teaching.rule_in_words import order_in_words

from .grid import has_grid
from .paper import Paper


def task(paper: Paper, form: HandForm) -> str:
    ending = [order(paper), _stop(paper.run)]
    if has_grid(form):
        ending.append(tr("Then draw the final boundary on the grid."))
    return method(form) + quiet(" ".join(ending))


def method(form: HandForm) -> str:
    """The start, the rate and the rule."""
    return (
        quiet(" ".join(_setting_out(form)))
        + presenter_of(form.settings).statement()
        + quiet(" ".join(_fine_print(form)))
    )


def _setting_out(form: HandForm) -> Iterator[str]:
    settings, symbols = form.settings, form.notation.symbols
    if form.is_dual:
        yield tr("Train a perceptron in the dual form. Fill in the matrix first.")
    elif form.is_batch:
        yield tr("Train a perceptron by the batch rule.")
    elif form.class_names:
        yield tr("Train a perceptron with a unit for each class.")
    else:
        yield tr("Train a perceptron on these points.")
    values = [column.value(form.start) for column in value_columns(form)]
    yield tr("Start from the table’s first row.") if any(values) else tr("Start from zero.")
    rate = maths(f"{symbols.rate} = {number(settings.eta)}")
    if settings.rate_varies:
        final = maths(number(settings.eta_final or 0))
        yield tr(
            "The rate goes linearly from {rate} in pass 1 to {final} in pass {last}, and stays there.",
            rate=rate,
            final=final,
            last=settings.eta_epochs,
        )
    elif not settings.chooses_its_rate:
        yield tr("The rate is {rate}.", rate=rate)
    if settings.threshold:
        yield tr("The margin is {value}.", value=maths(f"{symbols.margin} = {number(settings.threshold)}"))
    if (b := settings.fixed_bias) is not None:
        value, threshold = maths(f"{symbols.b} = {number(b)}"), maths(f"θ = {number(-b)}")
        yield tr(
            "The bias stays at {value}, which is the threshold {threshold}.", value=value, threshold=threshold
        )
    elif not settings.bias:
        yield tr("There is no bias.")
    elif form.notation.is_augmented and not form.is_dual:
        yield tr("Each point begins with a 1, whose weight is the bias {b}.", b=maths(symbols.b))
    if settings.lift is not Lift.NONE:
        yield tr("The table gives each point with the features that the rule sees.")


def _fine_print(form: HandForm) -> Iterator[str]:
    notation, settings, symbols = form.notation, form.settings, form.notation.symbols
    worked = form.first_visit
    has_sign_test = any(form.is_sign_test(worked, test) for test in worked.tests)
    if worked.winner or (has_sign_test and not notation.tests_margin):
        yield tr("It is a mistake when {formula}.", formula=maths(f"{symbols.output} ≠ {symbols.label}"))
    if worked.winner:
        names = ", ".join(escape(shortened(name, 24)) for name in form.class_names)
        yield tr("On a tie, the class that comes first wins: {classes}.", classes=names)
    elif has_sign_test and not settings.threshold:
        if settings.tie is Tie.MISTAKE:
            yield tr("A score of exactly 0 is a mistake.")
        else:
            name = notation.class_name(1 if settings.tie is Tie.POSITIVE else -1)
            yield tr("A score of exactly 0 gives the output {name}.", name=maths(name))
    if form.class_names and has_sign_test:
        yield tr("One update corrects every unit that is wrong. In the end, the largest score wins.")
    if form.is_dual and settings.zero_one:
        yield tr("Here {formula}.", formula=maths(f"y = 2{symbols.label} − 1"))
    if form.is_batch:
        yield tr("The sums run over all the mistakes.")


def order(paper: Paper) -> str:
    run = paper.run
    return order_in_words(run.settings, len(run.samples), run.epochs, paper.takes_any_order, tr_unfilled)


def _stop(run: AnyRun) -> str:
    if run.stop is Stop.CONVERGED:
        return tr("Stop when no point is a mistake.")
    return tr_count(
        "Stop when no point is a mistake, or after {count} pass.",
        "Stop when no point is a mistake, or after {count} passes.",
        run.epochs,
    )


def table_caption(paper: Paper, is_key: bool) -> str:
    if not is_key:
        return tr(
            "One row for each update: your working on the left, your answer in the thick frame. "
            "The number of rows is no hint."
        )
    if paper.takes_any_order:
        return tr("This is one of the allowed orders. Another may end with other weights.")
    return tr("Each row’s working uses the values in the row above.")


def result_prompts(run: AnyRun, form: HandForm) -> list[str]:
    """Each is followed by a line to write on."""
    symbols = form.notation.symbols
    if not has_line(run):
        return [maths(f"g({symbols.x}) =") if form.is_dual else tr("Each class’s score:")]
    if form.is_dual:
        weights = f"{symbols.w} = Σ αᵢ{form.notation.signed_label}ᵢ{symbols.x}ᵢ ="
    else:
        weights = f"{symbols.w} ="
    prompts = [maths(weights)]
    if form.notation.has_separate_bias or (form.is_dual and form.settings.bias):
        prompts.append(maths(f"{symbols.b} ="))
    return [*prompts, tr("The boundary:")]


def result(run: AnyRun, form: HandForm) -> str:
    presenter, html = presenter_of(run.settings), ""
    if form.is_dual:
        html = rebuilt_weights(Frame(run, run.visits))
    elif has_line(run):
        html = paragraph(presenter.weights_text(run.final, run.samples))
    lines = [presenter.answer(run.final, run.samples)]
    if has_line(run) and any(run.final.w):
        lines.insert(0, f"{tr('The boundary:')} {equation(run.final, run.samples, form.notation)}")
    return html + paragraph(" &nbsp; &nbsp; ".join(lines)) + paragraph(outcome(run))
