"""Checks a student's hand calculation exactly, and names the slip behind a wrong answer."""

from collections.abc import Iterator
from fractions import Fraction

from perceptron_engine import rules
from perceptron_engine.base.reasons import Reason
from perceptron_engine.rules import Weights
from perceptron_engine.runs.run import Run, Step

_NEARLY = Fraction(1, 100)


class Hint(Reason):
    ZERO_COUNTS = "The score is exactly 0, and in this book that counts as a mistake here."
    ZERO_ELSEWHERE = "That is another book’s rule. In this one, a score of exactly 0 is right for this class."
    THRESHOLD = "Remember the threshold: being on the correct side is not enough, y × score has to pass θ."
    BIAS_IN_SCORE = "Did you leave b out of the score?"
    SIGN_IN_TEST = "Check the signs: a point is right when its score has the same sign as its class."
    BATCH_TEST = "Test every point with the present weights. One mistake is enough."
    WRONG_SIGN = "Wrong sign: add the point if it is in the positive class, and subtract it if not."
    BIAS_SIGN = "w is right, but b has moved the wrong way. It takes the same sign as the point’s class."
    BIAS_FORGOTTEN = "w is right, but the bias is corrected too."
    RATE_LEFT_OUT = "The rate is missing: multiply the correction by η."
    NOT_DOUBLED = (
        "That is another book’s step. In this one, label minus output is ±2, so the step is doubled."
    )
    DOUBLED = "That is another book’s step. This one does not double it."
    OLD_WEIGHTS_LEFT_OUT = "That is the correction alone. Add it to the old weights."
    ROUNDED = "Very close. Give it exactly, as a full decimal or a fraction like 1/3."
    CHECK_W = "Check w: work out the correction for each coordinate in turn."
    CHECK_B = "w is right. Check b again."


def check_test(run: Run, step: Step, says_mistake: bool) -> Hint | None:
    """A hint about the slip, or None if the answer is right."""
    is_mistake, settings = step.update is not None, run.settings
    if says_mistake == is_mistake:
        return None
    if not settings.visits_one_point:
        return Hint.BATCH_TEST
    score, y = run.tested_score(step), int(run.samples.y[step.points[0]])
    if settings.threshold and 0 <= y * score <= settings.threshold:
        return Hint.THRESHOLD
    if score == 0:
        return Hint.ZERO_COUNTS if is_mistake else Hint.ZERO_ELSEWHERE
    without_bias = rules.is_mistake(score - step.before.b, y, settings.tie, settings.threshold)
    return Hint.BIAS_IN_SCORE if without_bias == says_mistake else Hint.SIGN_IN_TEST


def _slips(run: Run, step: Step) -> Iterator[tuple[Hint, Weights]]:
    """Each common slip's hint, with the weights that the slip would give."""
    before, after, factor = step.before, step.after, run.settings.step_factor
    change = Weights(tuple(new - old for new, old in zip(after.w, before.w, strict=True)), after.b - before.b)

    def scaled(times: Fraction) -> Weights:
        w = tuple(old + times * part for old, part in zip(before.w, change.w, strict=True))
        return Weights(w, before.b + times * change.b)

    yield Hint.BIAS_FORGOTTEN, Weights(after.w, before.b)
    yield Hint.BIAS_SIGN, Weights(after.w, before.b - change.b)
    yield Hint.WRONG_SIGN, scaled(Fraction(-1))
    yield Hint.WRONG_SIGN, Weights(scaled(Fraction(-1)).w, after.b)
    yield Hint.RATE_LEFT_OUT, scaled(1 / step.eta)
    yield Hint.RATE_LEFT_OUT, Weights(after.w, scaled(1 / step.eta).b)
    yield (Hint.NOT_DOUBLED, scaled(Fraction(1, 2))) if factor == 2 else (Hint.DOUBLED, scaled(Fraction(2)))
    yield Hint.OLD_WEIGHTS_LEFT_OUT, change


def check_correction(run: Run, step: Step, answer: Weights) -> Hint | None:
    """A hint about the slip, or None if the answer is right."""
    if answer == step.after:
        return None
    if hint := next((hint for hint, result in _slips(run, step) if result == answer), None):
        return hint
    pairs = zip((*answer.w, answer.b), (*step.after.w, step.after.b), strict=True)
    if all(given == true or (given.denominator > 1 and abs(given - true) < _NEARLY) for given, true in pairs):
        return Hint.ROUNDED
    return Hint.CHECK_B if answer.w == step.after.w else Hint.CHECK_W
