"""Backpropagation in words."""

from perceptron_app.i18n import tr, tr_count
from perceptron_app.learners.backpropagation import Formulas, NetworkBatchWorking, NetworkWorking
from perceptron_app.learners.presenter import Presenter
from perceptron_app.text.equation import Sum, classifier, weights_text
from perceptron_app.text.markup import maths, paragraph, quiet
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
                formula=maths("σ(s) = 1/(1 + exp(−s))"),
                t=maths("t"),
            )
        return formulas.forward() + formulas.back() + formulas.correct() + quiet(meaning)

    def stages(self, frame: Frame[Network], unit: int) -> tuple[str, str]:
        assert frame.step is not None
        kind = NetworkWorking if self.rule.visits_one_point else NetworkBatchWorking
        working = kind(frame.run, frame.step, unit if unit < len(frame.weights.hidden) else 0)
        html = working.forward()
        if frame.is_back or not frame.is_testing:
            html += working.back()
        if frame.is_testing:
            question = tr("Which way will each weight move?") if frame.is_back else self.question()
            html += paragraph(f'<span class="title">{question}</span>', "outcome")
        else:
            html += working.correction()
        return working.subject(), html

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
        return weights_text(weights.output_unit, self.notation)

    def answer(self, weights: Network, samples: Samples) -> str:
        return classifier(Sum(maths("w·h + b"), is_rounded=False), self.notation)

    def boundary(self, weights: Network, samples: Samples, plane: Plane) -> Boundary:
        return weights.boundary(plane)
