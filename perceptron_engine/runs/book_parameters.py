"""The parameters in which the books' rules differ, for each learner that has them."""

from fractions import Fraction

from perceptron_engine.base.linear import Tie
from perceptron_engine.base.reasons import Reason, Refusal, translatable
from perceptron_engine.base.record import Parameter, Section

TIE = Parameter(
    translatable("A score of 0"),
    Section.BOOK_RULE,
    choices={
        Tie.MISTAKE: translatable("A mistake"),
        Tie.NEGATIVE: translatable("The negative class"),
        Tie.POSITIVE: translatable("The positive class"),
    },
)
THRESHOLD = Parameter(
    translatable("Threshold θ"),
    Section.BOOK_RULE,
    help="θ: a mistake when y × score ≤ θ (default: 0)",
    example=2,
)
DOUBLED = Parameter(translatable("Correction"), Section.BOOK_RULE, choices={False: "ηyx", True: "2ηyx"})


class ThresholdReason(Reason):
    NEGATIVE = "The threshold θ cannot be below 0."


def require_no_negative_threshold(threshold: Fraction) -> None:
    if threshold < 0:
        raise Refusal(ThresholdReason.NEGATIVE, "threshold")
