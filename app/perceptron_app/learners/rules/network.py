"""Backpropagation in words."""

import re

from perceptron_app.i18n import tr, tr_count
from perceptron_app.learners.backpropagation import LOGISTIC, Formulas, NetworkBatchWorking, NetworkWorking
from perceptron_app.learners.presenter import Presenter, Room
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
from perceptron_engine.base.record import declared
from perceptron_engine.data.boundary import Boundary
from perceptron_engine.data.plane import Plane
from perceptron_engine.data.samples import Samples
from perceptron_engine.document.board import Board
from perceptron_engine.document.view import Layer
from perceptron_engine.frame import Frame
from perceptron_engine.repeats.plan import seed_after
from perceptron_engine.rules.network import Backpropagation
from perceptron_engine.runs.network import Network
from perceptron_engine.runs.run import Learner, Run, Stop


def _hidden_units(count: int) -> str:
    return tr_count("{count:,} hidden unit", "{count:,} hidden units", count)


class NetworkPresenter(Presenter[Network], rule=Backpropagation):
    rule: Backpropagation
    room = Room(
        pictures=50, card=54, pictures_on_stage=44, pair_on_stage=52, card_on_stage=96, detail_lines=1
    )
    """Its sums are long, and many."""
    has_few_weights = False
    step_fills_the_card = True
    gets_stuck = True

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

    def weights_line(self, frame: Frame[Network]) -> str:
        """It has too many weights for one line, so it gives its size."""
        return _hidden_units(self.settings.unit_count(frame.samples.features))

    def readout(self, frame: Frame[Network]) -> str:
        return quiet(self.weights_line(frame))

    def answer(self, weights: Network, samples: Samples) -> str:
        return classifier(Sum(maths("w·h + b"), is_rounded=False), self.notation)

    def boundary(self, weights: Network, samples: Samples, plane: Plane) -> Boundary:
        return weights.boundary(plane)

    def _activation_names(self) -> dict[object, str]:
        choices = declared(type(self.settings))["activation"].parameter.choices
        return {activation: tr(name) for activation, name in choices.items()}

    def variant(self) -> str:
        return self._activation_names()[self.rule.activation]

    def other_variants(self, board: Board) -> dict[str, Learner]:
        """Half and twice the units, the other activation, and the next seed's start."""
        settings, count = self.settings, board.unit_count
        if not count:
            return {}
        drawn = settings.but(units=count, hidden=(), w0=(), b0=0)
        others = {
            _hidden_units(units): drawn.but(units=units)
            for units in ((count + 1) // 2, 2 * count)
            if units != count and not drawn.refusal_of(units=units)
        }
        for activation, name in self._activation_names().items():
            if activation is not self.rule.activation:
                others[tr("Activation: {name}", name=name)] = settings.but(activation=activation)
        return others | {tr("Another start"): drawn.but(seed=seed_after(settings.seed, 1))}

    def diagram_name(self) -> str:
        return tr("Network")

    def beats_name(self) -> str:
        return tr("Three beats: forward, back, correct")

    def layer_names(self) -> dict[Layer, str]:
        return super().layer_names() | {Layer.SHADING: tr("Shading by the output")}

    def why_no_previous_boundary(self) -> str:
        return tr("the dashed lines are hidden units")
