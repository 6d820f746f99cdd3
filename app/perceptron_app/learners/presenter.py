"""A rule in words. The defaults say only what the rule itself gives, so they are right for any rule."""

from abc import ABC, abstractmethod
from typing import Any, ClassVar, Generic, NamedTuple

from perceptron_app.i18n import tr
from perceptron_app.plot.figure import Paint
from perceptron_app.text.equation import answer, weights_text
from perceptron_app.text.markup import ROUNDED, Digits, first_few, maths, number, paragraph, quiet
from perceptron_engine.analysis.separability import Overlap, Separable, Verdict
from perceptron_engine.base.linear import Tie, Weights
from perceptron_engine.data.boundary import Boundary
from perceptron_engine.data.plane import Plane, Scatter
from perceptron_engine.data.samples import Samples, as_floats
from perceptron_engine.document.board import Board
from perceptron_engine.document.view import Layer
from perceptron_engine.frame import Frame
from perceptron_engine.runs.notation import book_of, following
from perceptron_engine.runs.rule import NO_UNIT, Comparison, Rule
from perceptron_engine.runs.run import Learner, Run, Step
from perceptron_engine.runs.settings import BOOK_NAMES

from .dual import DualWorking, Matrix, alpha_correction, discs
from .working import GAIN, BatchWorking, W, Working, correcting, testing

OWN_PRESENTERS: dict[type[Rule], type["Presenter[Any]"]] = {}
_OPPOSITE = {"<": "≥", "≥": "<", ">": "≤", "≤": ">", "=": "≠", "≠": "="}


class Room(NamedTuple):
    """What a rule's pictures and words are given. A share of a width or a height is in percent."""

    pictures: int = 65
    card: int = 48
    pictures_on_stage: int = 55
    pair_on_stage: int = 62
    card_on_stage: int = 46
    """Against 54 for the tab."""
    detail_lines: int = 2
    """Under the name of a compared run."""


class Presenter(ABC, Generic[W]):
    """`class Mine(LinePresenter, rule=MyRule)`, in a file under `rules`, words one rule in its own way."""

    working_kind: ClassVar[type[Working[Any]]] = Working
    room = Room()
    has_few_weights = True
    """Whether one line holds them, as over a compared run."""
    test_shows_weights = False
    """Whether a step's test writes them out in full."""
    step_fills_the_card = False
    """If so, the last step gives way to how the run ended."""
    gets_stuck = False
    """Whether that depends on luck, so that trials count the runs that converge."""

    def __init__(self, settings: Learner) -> None:
        self.settings, self.rule = settings, settings.rule
        self.notation, self.symbols = self.rule.notation, self.rule.notation.symbols

    def __init_subclass__(cls, rule: type[Rule] | None = None) -> None:
        super().__init_subclass__()
        if rule:
            OWN_PRESENTERS[rule] = cls

    def working(
        self, run: Run[W], step: Step[W], is_testing: bool = False, digits: Digits = ROUNDED
    ) -> Working[W]:
        return self.working_kind(run, step, is_testing, digits)

    def stages(self, frame: Frame[W], unit: int, heading: str) -> str | None:
        """The card of a step that is more than a test and a correction, with the stages reached so far.

        `unit` is the chosen hidden unit.
        """
        return None

    def statement(self) -> str:
        """The whole rule."""
        return testing(self.test_rule()) + correcting(self.correction_rule())

    def test_rule(self, test: Comparison | None = None, asks: bool = False) -> str:
        """What a visit works out first. With `test`, as that holds for its point. `asks` is briefer."""
        symbols, notation, settings = self.symbols, self.notation, self.settings
        if self.rule.has_sign_test and not notation.tests_margin:
            return tr(
                "{output} when {formula}, else {other}",
                output=maths(f"{symbols.output} = {notation.class_name(1)}"),
                formula=maths(f"{self.tested(False)} {'>' if settings.tie is Tie.NEGATIVE else '≥'} 0"),
                other=maths(notation.class_name(-1)),
            )
        formula = self.rule.test_formula
        if self.rule.has_sign_test:
            relation = "≤" if settings.tie.is_wrong_for(test.label if test else 1) else "<"
            formula = f"{self.tested(True)} {relation} {symbols.margin if settings.threshold else '0'}"
        elif test and not formula and not test.output and test.against == NO_UNIT:
            relation = test.relation if test.is_mistake else _OPPOSITE[test.relation]
            formula = f"{self.tested(bool(test.label))} {relation} {number(test.limit)}"
        if asks:
            values = ", ".join(self._values_in(self.rule.test_formula))
            return formula and maths(f"{formula} ?") + (values and f" ({values})")
        constants = self._constants(self.rule.test_formula)
        return formula and tr("a mistake when {formula}", formula=maths(formula) + constants)

    def _values_in(self, formula: str) -> list[str]:
        """Of the rule's own parameters."""
        return [maths(f"{name} = {number(value)}") for name, value in self.rule.constants_in(formula).items()]

    def _constants(self, formula: str) -> str:
        """The same values, to follow the formula."""
        return "".join(f", {value}" for value in self._values_in(formula))

    def tested(self, is_margin: bool) -> str:
        """The score, or y × score, as plain text."""
        notation = self.notation
        if self.rule.has_alpha:
            score, sign = notation.dual_score(self.matrix.entry_name), f"{notation.signed_label}ᵢ"
        else:
            score, sign = notation.score, notation.sign
        return f"{sign}({score})" if is_margin else score

    def correction_rule(self) -> str:
        rule, symbols = self.rule, self.symbols
        gain = (rule.gain_factor or GAIN) if rule.visits_one_point else (rule.sum_formula or f"Σ {GAIN}")
        formula = f"{symbols.w} ← {symbols.w} + {gain}{symbols.x_in_correction}"
        if rule.has_alpha:
            formula = alpha_correction(self.notation, gain)
        elif self.notation.has_separate_bias:
            formula += f",  {symbols.b} ← {symbols.b} + {gain}"
        html = maths(formula) + self._constants(rule.gain_formula)
        if self.settings.fixed_bias is not None:
            html = tr("{formula}, and {b} stays", formula=html, b=maths(symbols.b))
        return html + self._rate_rule()

    def _rate_rule(self) -> str:
        formula = self.rule.rate_formula
        return formula and f"<br>{maths(formula)}{self._constants(formula)}"

    def step_formula(self) -> str:
        """What one point adds to w, as plain text."""
        return (self.rule.gain_factor or GAIN) + self.symbols.x

    def question(self) -> str:
        """For the audience, on the first of two beats."""
        return tr("Is this a mistake?") if self.rule.visits_one_point else tr("Is any point a mistake?")

    def loss_name(self) -> str:
        formula = maths(self.rule.loss_formula)
        return formula if self.rule.has_own_loss else tr("{formula} over the mistakes", formula=formula)

    def advice(self, run: Run[W], verdict: Verdict | None, is_stretched: bool) -> str:
        """What to make of a run that diverged, or stopped at the limit."""
        return tr("That proves nothing about separability.")

    def neuron_note(self, frame: Frame[W]) -> str:
        """What the picture of one point in the neuron leaves unsaid about the frame's step."""
        return ""

    def marks(self, frame: Frame[W], scatter: Scatter) -> list[Paint]:
        """Its own layers on the canvas, under the points."""
        return [discs(frame, scatter)] if self.rule.has_alpha else []

    @property
    def matrix(self) -> Matrix:
        return Matrix(self.notation)

    @abstractmethod
    def weights_text(self, weights: W, samples: Samples) -> str:
        """The weights, briefly."""

    def weights_line(self, frame: Frame[W]) -> str:
        """For a picture that has no card beside it."""
        return self.weights_text(frame.weights, frame.samples)

    def readout(self, frame: Frame[W]) -> str:
        """The `weights_line` as it stands on the picture, with any added features."""
        html, features = paragraph(self.weights_line(frame), "readout"), frame.samples.map
        if features.is_plain:
            return html
        names = [self.notation.feature(features, j) for j in range(min(6, frame.samples.features))]
        return html + quiet(tr("on {features}", features=maths(first_few(names, 5))))

    @abstractmethod
    def answer(self, weights: W, samples: Samples) -> str:
        """The classifier that a run ends with."""

    def boundary(self, weights: W, samples: Samples, plane: Plane) -> Boundary | None:
        """Where the score is 0. None where there are several scores."""
        return None

    def equation(self, weights: W, samples: Samples) -> str:
        """A curved boundary's equation, if it is short."""
        return ""

    def class_of(self, samples: Samples, index: int) -> str:
        """A point's class, as the rule sees it."""
        return self.notation.class_name(int(samples.y[index]))

    # The rule in the window's controls. All of it is plain text.

    def variant(self) -> str:
        """What follows the learner's name."""
        book = book_of(self.settings)
        return tr(BOOK_NAMES[book]) if book else tr("mixed")

    def other_variants(self, board: Board) -> dict[str, Learner]:
        """Those worth comparing with, by name."""
        return {
            tr("Book: {name}", name=tr(name)): following(self.settings, book)
            for book, name in BOOK_NAMES.items()
            if book is not book_of(self.settings)
        }

    def diagram_name(self) -> str:
        return tr("Neuron")

    def beats_name(self) -> str:
        return tr("Two beats: test, then correct")

    def layer_names(self) -> dict[Layer, str]:
        """Of the plane's marks, those that are not what they are for one line."""
        if self.settings.has_w:
            return {}
        return {Layer.EQUATION: tr("The boundary’s equation"), Layer.PREVIOUS: tr("The boundary before")}

    def why_no_previous_boundary(self) -> str:
        """Empty if the plane can show it."""
        return ""


class LinePresenter(Presenter[Weights]):
    """For a rule that learns one w and one b."""

    batch_kind: ClassVar[type[BatchWorking]] = BatchWorking

    def working(self, run: Run, step: Step, is_testing: bool = False, digits: Digits = ROUNDED) -> Working:
        kind = self.working_kind
        if kind is Working and self.rule.has_alpha:
            kind = DualWorking
        return (kind if self.rule.visits_one_point else self.batch_kind)(run, step, is_testing, digits)

    def advice(self, run: Run, verdict: Verdict | None, is_stretched: bool) -> str:
        if isinstance(verdict, Overlap):
            return tr("No line separates these points.")
        if not isinstance(verdict, Separable):
            return super().advice(run, verdict, is_stretched)
        if not self.rule.always_separates:
            return tr("The points are separable, but this rule is still correcting.")
        advice = tr("The points are separable, so the run only needs longer.")
        if is_stretched:
            advice += " " + tr("Unlike scales slow it down: try Standardise, under Columns.")
        return advice

    def neuron_note(self, frame: Frame) -> str:
        if self.rule.has_alpha:
            formula = f"{self.symbols.w} = Σ α{self.notation.sign}{self.symbols.x}"
            return tr("The dual form keeps α. It stands for {formula}.", formula=maths(formula))
        if self.rule.visits_one_point:
            return ""
        if frame.step is None or frame.is_testing or frame.step.update is None:
            return tr("Each step tests all the points at once.")
        return tr("The weights move by the sum over all mistakes ({count:,}).", count=len(frame.step.points))

    def weights_text(self, weights: Weights, samples: Samples) -> str:
        return weights_text(weights, self.notation)

    def answer(self, weights: Weights, samples: Samples) -> str:
        return answer(weights, samples, self.notation)

    def boundary(self, weights: Weights, samples: Samples, plane: Plane) -> Boundary:
        return plane.restrict(as_floats(weights), samples.map)
