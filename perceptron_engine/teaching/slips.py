"""The slips that students make in each form, and the values that each would give."""

from collections.abc import Iterator, Sequence
from fractions import Fraction

from perceptron_engine.base.linear import Vector, Weights
from perceptron_engine.base.reasons import Reason, Refusal
from perceptron_engine.rules.absolute import Absolute
from perceptron_engine.runs.rule import NO_UNIT, Comparison, Winner, Worked

from .hand_forms import HandForm, State

_NEARLY = Fraction(1, 100)


class Kind(Reason):
    """What slips are counted under."""

    TIE = "tie rule"
    TEST = "mistake test"
    SCORE = "score"
    SIGN = "wrong sign"
    BIAS = "bias"
    STEP = "step size"
    OLD_WEIGHTS = "old weights"
    START = "start weights"
    POINT = "wrong point"
    UNIT = "wrong class"
    SUM = "sum"
    ROUNDING = "rounding"
    ARITHMETIC = "arithmetic"
    ORDER = "order"
    ROW = "row left out"
    LEAP = "leap to the answer"
    TOO_SOON = "stopped too soon"
    TOO_LONG = "went on too long"


class Slip(Reason):
    """`hint` fills the gaps with the book's symbols."""

    ZERO_COUNTS = "The score is exactly 0, and in this book that counts as a mistake here."
    ZERO_ELSEWHERE = "That is another book’s rule. In this one, a score of exactly 0 is right for this class."
    FIRST_WINS = "The largest scores are equal, and then the first of those classes wins."
    EQUAL_COUNTS = "The two scores are equal, and under this rule that counts as a mistake."
    THRESHOLD = "Being on the correct side is not enough: the score has to pass the margin."
    BIAS_IN_SCORE = "Was {b} left out of the score?"
    SIGN_IN_TEST = "Check the signs: class {positive} needs a score above 0, and class {negative} one below."
    LARGEST_WINS = "A point is right when its own class has the largest score."
    EVERY_UNIT = "Test every class’s unit: the point’s own needs a score above 0, and the others one below."
    EVERY_RIVAL = "Compare each other class’s score with that of the point’s own class."
    CHECK_TEST = "Work out the rule’s own test again, and mind what it says of equality."
    BATCH_TEST = "Test every point with the present weights. One mistake is enough."
    WRONG_SIGN = "Wrong sign: add the point if its class is {positive}, and subtract it if not."
    CLASSES_SWAPPED = "Wrong sign: the point is added to its own class, and taken from the other."
    ALPHA_SIGN = "α only grows: it gains the step whatever the point’s class."
    BIAS_SIGN = "{b} has moved the wrong way: it rises for class {positive}, and falls for class {negative}."
    CLASS_BIAS_SIGN = "{b} has moved the wrong way: it rises for the point’s own class, and falls for others."
    BIAS_FORGOTTEN = "The bias has not changed, but {b} must be corrected too."
    NO_BIAS = "This exercise has no bias, so {b} stays 0."
    FIXED_BIAS = "The bias is fixed in this exercise, so {b} does not change."
    WRONG_START = "The work does not start from the weights that were set."
    WEIGHTS_FORGOTTEN = "{b} is right, but {w} must be corrected too."
    RATE_LEFT_OUT = "The rate is missing: multiply the correction by {rate}."
    ABSOLUTE_RATE = "Absolute correction takes the smallest whole {rate} that puts the point right."
    CHECK_RATE = "This rule works out its own {rate} for each correction. Check it."
    NOT_DOUBLED = (
        "That is another book’s step. In this one, label minus output is ±2, so the step is doubled."
    )
    DOUBLED = "That is another book’s step. This one does not double it."
    OLD_WEIGHTS_LEFT_OUT = "That is the correction alone. Add it to the old weights."
    NOT_CORRECTED = "The point is a mistake, so {w} has to change."
    OTHER_POINT = "That is the correction for another point."
    ONE_UNIT_ONLY = "One class’s weights were left as they were, and need correcting too."
    EXTRA_UNIT = "A class was corrected that must stay as it was for this point."
    GAINED_FOR_EACH = "The true class gains the point once, however many lose it."
    POINT_LEFT_OUT = "A mistake is missing from the sum. The batch rule adds them all."
    EXTRA_POINT = "The sum holds a point that is no mistake."
    ONE_AT_A_TIME = "The batch rule tests every point with the same weights, before it changes them."
    MEAN_FOR_SUM = "That is the mean of the mistakes. The batch rule adds their sum."
    ROUNDED = "Very close. Give it exactly, as a full decimal or a fraction like 1/3."
    CHECK_W = "Check {w}: work out each of its numbers in turn."
    CHECK_B = "{w} is right. Check {b} again."
    WRITTEN_OUT = "The step is right, but the values that are written out beside or under it are not."
    OUT_OF_ORDER = "This point is a mistake, but in the order that was set it does not come next."
    ROW_LEFT_OUT = "A row seems to be left out: these values are right for the update after it."
    LEAP = "These values end the work, but one correction does not give them. The steps between are missing."
    TOO_SOON = "The work stops too soon: a point is still a mistake."
    TOO_LONG = "The work goes on too long: the run had already ended."

    @property
    def kind(self) -> Kind:
        return next(kind for kind, slips in _KINDS.items() if self in slips)


_KINDS = {
    Kind.TIE: (Slip.ZERO_COUNTS, Slip.ZERO_ELSEWHERE, Slip.FIRST_WINS, Slip.EQUAL_COUNTS),
    Kind.TEST: (
        Slip.THRESHOLD,
        Slip.SIGN_IN_TEST,
        Slip.LARGEST_WINS,
        Slip.EVERY_UNIT,
        Slip.EVERY_RIVAL,
        Slip.CHECK_TEST,
        Slip.BATCH_TEST,
    ),
    Kind.SCORE: (Slip.BIAS_IN_SCORE,),
    Kind.SIGN: (Slip.WRONG_SIGN, Slip.CLASSES_SWAPPED, Slip.ALPHA_SIGN),
    Kind.BIAS: (Slip.BIAS_SIGN, Slip.CLASS_BIAS_SIGN, Slip.BIAS_FORGOTTEN, Slip.NO_BIAS, Slip.FIXED_BIAS),
    Kind.START: (Slip.WRONG_START,),
    Kind.STEP: (
        Slip.RATE_LEFT_OUT,
        Slip.ABSOLUTE_RATE,
        Slip.CHECK_RATE,
        Slip.NOT_DOUBLED,
        Slip.DOUBLED,
        Slip.GAINED_FOR_EACH,
    ),
    Kind.OLD_WEIGHTS: (Slip.OLD_WEIGHTS_LEFT_OUT, Slip.NOT_CORRECTED, Slip.WEIGHTS_FORGOTTEN),
    Kind.POINT: (Slip.OTHER_POINT,),
    Kind.UNIT: (Slip.ONE_UNIT_ONLY, Slip.EXTRA_UNIT),
    Kind.SUM: (Slip.POINT_LEFT_OUT, Slip.EXTRA_POINT, Slip.ONE_AT_A_TIME, Slip.MEAN_FOR_SUM),
    Kind.ROUNDING: (Slip.ROUNDED,),
    Kind.ARITHMETIC: (Slip.CHECK_W, Slip.CHECK_B, Slip.WRITTEN_OUT),
    Kind.ORDER: (Slip.OUT_OF_ORDER,),
    Kind.ROW: (Slip.ROW_LEFT_OUT,),
    Kind.LEAP: (Slip.LEAP,),
    Kind.TOO_SOON: (Slip.TOO_SOON,),
    Kind.TOO_LONG: (Slip.TOO_LONG,),
}

_FEW_POINTS = 30
"""Slips that take a try for every point are looked for only up to this many."""


def hint(slip: Reason, form: HandForm) -> Refusal:
    """The slip's wording with the book's symbols, ready to translate like any refusal."""
    notation = form.notation
    return Refusal(
        slip,
        w="α" if form.is_dual else notation.symbols.w,
        b=notation.symbols.b,
        rate=notation.symbols.rate,
        positive=notation.class_name(1),
        negative=notation.class_name(-1),
    )


def _slip_at_the_edge(form: HandForm, worked: Worked, test: Comparison | Winner) -> Slip | None:
    """If the test turns on a tie or on the threshold."""
    point, threshold = worked.point, form.settings.threshold
    if isinstance(test, Winner):
        return Slip.FIRST_WINS if test.is_tie and point.scores[point.own] == point.scores[test.unit] else None
    if test.against != NO_UNIT:
        return Slip.EQUAL_COUNTS if test.is_mistake and test.value == test.limit else None
    if not form.is_sign_test(worked, test):
        return None
    if threshold and 0 <= _margin(worked, test) <= threshold:
        return Slip.THRESHOLD
    if _margin(worked, test) == 0:
        return Slip.ZERO_COUNTS if test.is_mistake else Slip.ZERO_ELSEWHERE
    return None


def _margin(worked: Worked, test: Comparison | Winner) -> Fraction:
    return worked.point.label(test.unit) * worked.point.scores[test.unit]


def slip_in_one_test(form: HandForm, worked: Worked, test: Comparison | Winner) -> Slip:
    """Why someone who has the right scores might get this test wrong."""
    if slip := _slip_at_the_edge(form, worked, test):
        return slip
    if isinstance(test, Winner):
        return Slip.LARGEST_WINS
    if test.against != NO_UNIT:
        return Slip.EVERY_RIVAL
    if form.is_sign_test(worked, test):
        return Slip.EVERY_UNIT if form.class_names else Slip.SIGN_IN_TEST
    return Slip.CHECK_TEST


def slip_in_test(form: HandForm, state: State, point: int) -> Slip:
    """Why someone might take this point for a mistake when it is none, or the reverse."""
    worked = form.worked(state, point)
    if not worked.tests:
        return Slip.CHECK_TEST
    worst = min(worked.tests, key=lambda test: (_margin(worked, test), not test.is_mistake))
    without_bias = tuple(Weights(unit.w, Fraction(0)) for unit in state)
    turns_on_bias = form.is_mistake(without_bias, point) != bool(worked.gains)
    if turns_on_bias and not _slip_at_the_edge(form, worked, worst):
        return Slip.BIAS_IN_SCORE
    return slip_in_one_test(form, worked, worst)


def slip_in_rate(form: HandForm) -> Slip:
    return Slip.ABSOLUTE_RATE if type(form.rule) is Absolute else Slip.CHECK_RATE


def slipped_states(
    form: HandForm, before: State, points: Sequence[int], eta: Fraction | None = None
) -> Iterator[tuple[Slip, State]]:
    """Each slip with the state that it would give, likeliest first. No state is correct, or comes twice."""
    seen = {form.after(before, points, eta)}
    for slip, state in _slips(form, before, points, eta):
        if state not in seen:
            seen.add(state)
            yield slip, state


def slip_in_correction(
    form: HandForm, before: State, points: Sequence[int], answer: State, eta: Fraction | None = None
) -> Slip | None:
    """None if the answer is right."""
    after = form.after(before, points, eta)
    if answer == after:
        return None
    for slip, state in slipped_states(form, before, points, eta):
        if state == answer:
            return slip
    if is_rounded(answer, after):
        return Slip.ROUNDED
    if not form.settings.bias and any(unit.b != form.settings.start_b for unit in answer):
        return Slip.FIXED_BIAS if form.settings.fixed_bias else Slip.NO_BIAS
    is_w_right = all(given.w == true.w for given, true in zip(answer, after, strict=True))
    return Slip.CHECK_B if is_w_right else Slip.CHECK_W


def is_rounding_of(given: Fraction, true: Fraction) -> bool:
    """Whether `given` is a decimal that stops short of `true`, as 0.3 or 0.67 do of thirds."""
    places = next((places for places in range(1, 20) if 10**places % given.denominator == 0), None)
    if places is None or given.denominator == 1 or 10**places % true.denominator == 0:
        return False
    return abs(given - true) < max(Fraction(1, 10**places), _NEARLY * abs(true) / 10)


def are_rounded(given: Vector, true: Vector) -> bool:
    """Whether each number is right, or a rounding of the right one."""
    return all(a == b or is_rounding_of(a, b) for a, b in zip(given, true, strict=True))


def is_rounded(answer: State, true: State) -> bool:
    return all(are_rounded((*a.w, a.b), (*b.w, b.b)) for a, b in zip(answer, true, strict=True))


def _slips(
    form: HandForm, before: State, points: Sequence[int], eta: Fraction | None
) -> Iterator[tuple[Slip, State]]:
    after = form.after(before, points, eta)

    def scaled(w_times: Fraction | int, b_times: Fraction | int, old_times: int = 1) -> State:
        """The old state plus multiples of the true change."""
        return tuple(
            Weights(
                tuple(old_times * a + w_times * (z - a) for a, z in zip(old.w, new.w, strict=True)),
                old_times * old.b + b_times * (new.b - old.b) if form.settings.bias else old.b,
            )
            for old, new in zip(before, after, strict=True)
        )

    yield Slip.BIAS_FORGOTTEN, scaled(1, 0)
    yield Slip.CLASS_BIAS_SIGN if form.class_names else Slip.BIAS_SIGN, scaled(1, -1)
    wrong_sign = Slip.CLASSES_SWAPPED if form.class_names else Slip.WRONG_SIGN
    for b_times in (-1, 1):
        yield Slip.ALPHA_SIGN if form.is_dual else wrong_sign, scaled(-1, b_times)
    rate = form.rate(before, points[0], eta) if points else Fraction(1)
    if form.rule.must_win_outright and (gains := form.worked(before, points[0], eta).gains):
        surplus = -sum(gains.values(), Fraction(0))
        amounts = [surplus * (label > 0) for label in form.labels(points[0])]
        yield Slip.GAINED_FOR_EACH, form.added(after, points[0], amounts)
    if slip_in_rate(form) is Slip.ABSOLUTE_RATE:
        for other in (Fraction(1), max(rate - 1, Fraction(1)), rate + 1):
            yield Slip.ABSOLUTE_RATE, scaled(other / rate, other / rate)
    for times in ((1 / rate, 1 / rate), (Fraction(1), 1 / rate), (1 / rate, Fraction(1))):
        yield Slip.RATE_LEFT_OUT, scaled(*times)
    if form.settings.step_factor == 2:
        yield Slip.NOT_DOUBLED, scaled(Fraction(1, 2), Fraction(1, 2))
    else:
        yield Slip.DOUBLED, scaled(2, 2)
    yield Slip.NOT_CORRECTED, before
    yield Slip.OLD_WEIGHTS_LEFT_OUT, scaled(1, 1, old_times=0)
    yield Slip.WEIGHTS_FORGOTTEN, scaled(0, 1)
    if form.class_names:
        yield from _slips_among_classes(form, before, after, points[0], rate * form.settings.step_factor)
    if form.is_batch and points:
        yield Slip.MEAN_FOR_SUM, scaled(Fraction(1, len(points)), Fraction(1, len(points)))
    if form.count > _FEW_POINTS:
        return
    if form.is_batch:
        yield from _slips_in_sum(form, before, points, eta)
        return
    for point in range(form.count):
        if any(form.x(point)) or form.settings.bias:
            yield Slip.OTHER_POINT, form.after(before, [point], eta)


def _slips_among_classes(
    form: HandForm, before: State, after: State, point: int, step: Fraction
) -> Iterator[tuple[Slip, State]]:
    everywhere = form.added(before, point, [step * label for label in form.labels(point)])
    for unit in range(len(before)):
        if after[unit] != before[unit]:
            yield Slip.ONE_UNIT_ONLY, (*after[:unit], before[unit], *after[unit + 1 :])
        else:
            yield Slip.EXTRA_UNIT, (*after[:unit], everywhere[unit], *after[unit + 1 :])
    yield Slip.EXTRA_UNIT, everywhere


def _slips_in_sum(
    form: HandForm, before: State, points: Sequence[int], eta: Fraction | None
) -> Iterator[tuple[Slip, State]]:
    in_turn = before
    for point in range(form.count):
        if form.is_mistake(in_turn, point):
            in_turn = form.after(in_turn, [point], eta)
    yield Slip.ONE_AT_A_TIME, in_turn
    for point in points:
        yield Slip.POINT_LEFT_OUT, form.after(before, [other for other in points if other != point], eta)
        yield Slip.POINT_LEFT_OUT, form.after(before, [point], eta)
    for point in range(form.count):
        if point not in points:
            yield Slip.EXTRA_POINT, form.after(before, [*points, point], eta)
    yield Slip.EXTRA_POINT, form.after(before, range(form.count), eta)
