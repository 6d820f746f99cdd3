"""The perceptron's own parameters, and which of its four rules they choose."""

from dataclasses import replace
from fractions import Fraction
from typing import Annotated, ClassVar

from perceptron_engine.base.linear import Vector
from perceptron_engine.base.reasons import Reason, Refusal, translatable
from perceptron_engine.base.record import Parameter, Section
from perceptron_engine.runs.alpha import START_ALPHA, AlphaReason, require_no_negative_alpha
from perceptron_engine.runs.rule import Rule
from perceptron_engine.runs.run import Learner
from perceptron_engine.runs.settings import DOUBLED, THRESHOLD, Book, Form, require_no_negative_threshold

from .absolute import Absolute, AbsoluteReason
from .primal import Batch, Dual, Primal

_FORMS = {Form.PRIMAL: Primal, Form.DUAL: Dual, Form.BATCH: Batch}


class PerceptronReason(Reason):
    DUAL_START = "The dual form builds w from the points alone, so it starts from zero."
    DUAL_FIXED_BIAS = "The dual form builds b from the points alone, so b cannot be fixed."
    THRESHOLD_IN_PROOF = (
        "The proof corrects only points with y × score ≤ 0, and a margin corrects others too."
    )
    BATCH_IN_PROOF = "The proof adds one point at a time, and the batch rule adds many."
    BATCH_PICK = "The batch rule corrects all the mistakes at once, so there is nothing to pick."


_FORM = Parameter(
    translatable("Form"),
    Section.FORM,
    help="default: primal",
    choices={
        Form.PRIMAL: translatable("Primal"),
        Form.DUAL: translatable("Dual"),
        Form.BATCH: translatable("Batch"),
    },
)
_ABSOLUTE = Parameter(
    translatable("Absolute correction"),
    Section.CORRECTION,
    help="absolute correction: the smallest whole η that puts x right",
    example=True,
)
_DOUBLED = replace(DOUBLED, applies=lambda settings: settings.can_double)


class Perceptron(Learner, frozen=True, kw_only=True, tag="perceptron"):
    title: ClassVar[str] = translatable("Perceptron")

    form: Annotated[Form, _FORM] = Form.PRIMAL
    alpha0: Annotated[Vector, START_ALPHA] = ()
    absolute: Annotated[bool, _ABSOLUTE] = False
    threshold: Annotated[Fraction, THRESHOLD] = Fraction(0)
    doubled: Annotated[bool, _DOUBLED] = False
    """The step is η(d − y)x = 2ηdx."""

    def check(self) -> None:
        require_no_negative_threshold(self.threshold)
        if self.absolute and self.threshold:
            raise Refusal(AbsoluteReason.THRESHOLD, "threshold")
        if self.absolute and self.form is not Form.PRIMAL:
            raise Refusal(AbsoluteReason.FORM, "form")
        require_no_negative_alpha(self.alpha0)
        if self.alpha0 and self.form is not Form.DUAL:
            raise Refusal(AlphaReason.NOT_DUAL, "alpha0")
        if self.form is Form.DUAL and self.fixed_bias is not None:
            raise Refusal(PerceptronReason.DUAL_FIXED_BIAS, "fixed_bias")
        if self.form is Form.DUAL and (any(self.w0) or self.b0):
            raise Refusal(PerceptronReason.DUAL_START, "w0" if any(self.w0) else "b0")
        super().check()

    @property
    def rule(self) -> Rule:
        return Absolute(self) if self.absolute else _FORMS[self.form](self)

    @property
    def can_double(self) -> bool:
        """Absolute correction and Haykin's batch rule are written with d alone, and never with d − y."""
        is_haykins_batch = self.form is Form.BATCH and self.notation is Book.HAYKIN
        return not self.absolute and not is_haykins_batch

    @property
    def step_factor(self) -> int:
        return 2 if self.doubled and self.can_double else 1

    def why_no_bound(self) -> Reason | None:
        if self.threshold:
            return PerceptronReason.THRESHOLD_IN_PROOF
        return PerceptronReason.BATCH_IN_PROOF if self.form is Form.BATCH else None

    def why_no_picks(self) -> Reason | None:
        return PerceptronReason.BATCH_PICK if self.form is Form.BATCH else None
