"""Backpropagation in words."""

import re

from perceptron_app.i18n import tr, tr_count
from perceptron_app.learners.backpropagation import LOGISTIC, Formulas, NetworkBatchWorking, NetworkWorking
from perceptron_app.learners.presenter import Presenter
from perceptron_app.text.decimals import printed_unit
from perceptron_app.text.equation import Sum, classifier, weights_text
from perceptron_app.text.markup import (
    maths,
    paragraph,
    question_to_the_room,
    quiet,
    sized_as,
    stages_in_a_margin,
)
from perceptron_engine.analysis.separability import Verdict
from perceptron_engine.data.boundary import Boundary
from perceptron_engine.data.plane import Plane
from perceptron_engine.data.samples import Samples
from perceptron_engine.frame import Frame
from perceptron_engine.rules.network import Backpropagation
from perceptron_engine.runs.network import Network
from perceptron_engine.runs.run import Run, Stop


class NetworkPresenter(Presenter[Network], rule=Backpropagation):
    rule: Backpropagation

    def statement(self) -> str:
        formulas = Formulas(self.rule)
        if formulas.is_tanh:
            meaning = tr("The target {t} is the class, +1 or −1.", t=maths("t"))
        else:
            meaning = tr(
                "{formula}. The target {t} is 1 for the positive class, and 0 for the other.",
                formula=maths(LOGISTIC),
                t=maths("t"),
            )
        return formulas.stages() + quiet(meaning)

    def stages(self, frame: Frame[Network], unit: int, heading: str) -> str:
        assert frame.step is not None
        kind = NetworkWorking if self.rule.visits_one_point else NetworkBatchWorking
        working = kind(frame.run, frame.step, unit if unit < len(frame.weights.hidden) else 0)
        heading += paragraph(working.subject(), "working")
        stages = [
            (tr("FORWARD"), working.forward()),
            (tr("BACK"), working.back()),
            (tr("CORRECT"), working.correction()),
        ]
        whole = heading + stages_in_a_margin(stages)
        if not frame.is_testing:
            return whole
        question = tr("Which way will each weight move?") if frame.is_back else self.question()
        so_far = stages_in_a_margin(stages[: 2 if frame.is_back else 1])
        return sized_as(whole, heading + so_far + question_to_the_room(question))

    def question(self) -> str:
        return tr("What is the error δ?") if self.rule.visits_one_point else tr("What are the errors?")

    def advice(self, run: Run[Network], verdict: Verdict | None, is_stretched: bool) -> str:
        if run.stop is Stop.DIVERGED:
            return tr("The steps were so large that the output went flat, where it no longer learns.")
        return tr_count(
            "It may be stuck: one point is still wrong.",
            "It may be stuck: {count:,} points are still wrong.",
            len(run.model(run.updates).mistakes(run.samples)),
        )

    def weights_text(self, weights: Network, samples: Samples) -> str:
        printed = printed_unit(weights.output)
        text = weights_text(printed, self.notation)
        return text if printed == weights.output_unit else re.sub(r"(?<=\s)=(?=\s)", "≈", text)

    def answer(self, weights: Network, samples: Samples) -> str:
        return classifier(Sum(maths("w·h + b"), is_rounded=False), self.notation)

    def boundary(self, weights: Network, samples: Samples, plane: Plane) -> Boundary:
        return weights.boundary(plane)
