"""A set's rule in plain sentences, which a spreadsheet saves in any encoding."""

from collections.abc import Iterator

from perceptron_engine.base.linear import Tie
from perceptron_engine.base.numerals import exact_text
from perceptron_engine.base.reasons import Translate, translatable
from perceptron_engine.data.features import Lift
from perceptron_engine.runs.settings import Order, Settings
from perceptron_engine.runs.timeline import Schedule

from .hand_forms import HandForm, value_columns
from .homework import UPDATE_LIMITS

_ORDERS_AT_A_TIME = 12
"""Random orders are listed by the dozen, so that the list does not end where the run does."""


def rule_in_words(form: HandForm, takes_any_order: bool, translate: Translate) -> list[str]:
    """A line each for the start and the rate, the mistakes, the order, and the end."""
    settings = form.settings
    order = order_in_words(settings, form.count, UPDATE_LIMITS[1], takes_any_order, translate)
    stop = translate(translatable("Stop when no point is a mistake."))
    if passes := settings.passes or settings.max_epochs:
        stop += " " + translate(translatable("The last pass is number {count}.")).format(count=passes)
    lines = [" ".join(_setting_out(form, translate)), " ".join(_mistakes(form, translate)), order, stop]
    return [line.replace("\N{NO-BREAK SPACE}", " ") for line in lines]


def _setting_out(form: HandForm, translate: Translate) -> Iterator[str]:
    settings, rate = form.settings, exact_text(form.settings.eta)
    start = ", ".join(f"{each.name} = {exact_text(each.value(form.start))}" for each in value_columns(form))
    yield translate(translatable("Start from {values}.")).format(values=start)
    if settings.rate_varies:
        falling = translatable(
            "The rate goes linearly from {rate} in pass 1 to {final} in pass {last}, and stays there."
        )
        final = exact_text(settings.eta_final or settings.eta)
        yield translate(falling).format(rate=rate, final=final, last=settings.eta_epochs)
    elif not settings.chooses_its_rate:
        yield translate(translatable("The rate is {rate}.")).format(rate=f"eta = {rate}")
    if settings.step_factor == 2:
        yield translate(translatable("Each correction is doubled."))
    if not settings.bias:
        yield translate(translatable("b does not change."))
    is_usual = form.rule.has_sign_test and form.rule.gain_formula == form.notation.step
    if settings.chooses_its_rate or settings.lift is not Lift.NONE or not (is_usual and settings.has_line):
        yield translate(translatable("Your teacher gives the formulas for the score and the correction."))


def _mistakes(form: HandForm, translate: Translate) -> Iterator[str]:
    settings, worked = form.settings, form.first_visit
    if worked.winner:
        yield translate(translatable("A point is a mistake when another class has the largest score."))
        tie = translatable("On a tie, the class that comes first wins: {classes}.")
        yield translate(tie).format(classes=", ".join(form.class_names))
    elif not any(form.is_sign_test(worked, test) for test in worked.tests):
        if form.rule.must_win_outright:
            yield translate(
                translatable("A point is a mistake unless its class alone has the largest score.")
            )
    elif settings.threshold:
        margin = translatable("A point is a mistake until its score passes {margin} on its class's side.")
        yield translate(margin).format(margin=exact_text(settings.threshold))
    else:
        yield translate(translatable("A point is a mistake when its score has the wrong sign."))
        ties = {
            Tie.MISTAKE: translatable("A score of exactly 0 is a mistake."),
            Tie.POSITIVE: translatable("A score of exactly 0 counts as positive."),
            Tie.NEGATIVE: translatable("A score of exactly 0 counts as negative."),
        }
        yield translate(ties[settings.tie])


def order_in_words(
    settings: Settings, count: int, epochs: int, takes_any_order: bool, translate: Translate
) -> str:
    """For `count` points. Random orders are listed for more than `epochs` passes."""
    orders = ""
    if not settings.visits_one_point:
        text = translatable("In each pass, test every point with the same weights, then correct once.")
    elif takes_any_order:
        text = translatable("At each step, correct any one point that is a mistake.")
    elif settings.order is Order.CYCLIC:
        text = translatable(
            "Visit the points in turn, pass after pass. After a correction, go on to the next point."
        )
    elif settings.order is Order.FIRST_MISTAKE:
        text = translatable("Visit the points in turn. After a correction, begin a new pass at point 1.")
    elif settings.order is Order.LISTED and settings.repeat:
        text = translatable("In every pass visit points {listed}, in that order.")
    elif settings.order is Order.LISTED:
        text = translatable("In the first pass visit points {listed}. Then visit them all in turn.")
    else:
        schedule, passes = Schedule(settings, count), (epochs // _ORDERS_AT_A_TIME + 1) * _ORDERS_AT_A_TIME
        scans = ("\N{NO-BREAK SPACE}".join(map(str, schedule.scan(epoch) + 1)) for epoch in range(passes))
        orders = " ".join(f"({scan})" for scan in scans)
        text = translatable("Each pass takes the next of these orders: {orders}.")
        if settings.order.restarts:
            text = translatable(
                "Each pass takes the next of these orders, and ends at a correction: {orders}."
            )
    return translate(text).format(listed=", ".join(map(str, settings.listed)), orders=orders)
