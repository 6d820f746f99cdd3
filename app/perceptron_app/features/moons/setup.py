"""The double moon's set-up: one line above the picture, and a sheet for the rest."""

import math
from collections.abc import Callable
from fractions import Fraction

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCheckBox

from perceptron_app.controls.basic import column, label
from perceptron_app.controls.chooser import Choices, Chooser
from perceptron_app.controls.form import DECIMAL, FRACTION, WHOLE, Format, RecordForm, optional
from perceptron_app.controls.number_slider import NumberSlider
from perceptron_app.controls.panel import SetupPanel
from perceptron_app.i18n import tr
from perceptron_app.plot.viewport import round_step
from perceptron_app.state.workbench import Workbench
from perceptron_app.text.markup import number
from perceptron_app.views.experiment import ExperimentLine, next_seed
from perceptron_engine.base.numerals import exact
from perceptron_engine.moons.experiment import MoonSetup
from perceptron_engine.moons.learners import MoonLearner
from perceptron_engine.runs.settings import BOOK_NAMES, Book

from .dragging import end_drag
from .figures import usual_distances
from .learners import learner_names
from .state import MoonBench
from .words import setting_names


def _stops(setup: MoonSetup) -> list[Fraction]:
    step = round_step(setup.radius / 20)
    least, most = (math.trunc(end / step) for end in usual_distances(setup))
    return [count * exact(step) for count in range(least, most + 1)]


class MoonLine(ExperimentLine):
    def __init__(self, bench: Workbench) -> None:
        moons = MoonBench.of(bench)
        super().__init__(bench, lambda: moons.edit_setup({"seed": next_seed(moons.lab.setup.seed)}))
        self.sides = Choices(tr("The set-up to change"), dict(enumerate("AB")), self._choose_side)
        self.sides.setFixedWidth(self.look.px(72))
        self._stops = _stops(moons.lab.setup)
        self.distance = self._new_slider()
        rules = learner_names()
        rules[MoonLearner.PERCEPTRON] += f" · {tr(BOOK_NAMES[Book.HAYKIN])}"
        self.rule = Chooser(tr("Rule"), rules, moons.choose)
        self.rule.setObjectName("strong")
        self.rule.is_never_cut = True
        self.lead_with(self.sides, (self.distance, 100), self.rule)

    def _new_slider(self) -> NumberSlider:
        slider = NumberSlider("d", tr("Distance d"), self._stops, self._set_distance)
        slider.setMaximumWidth(self.look.px(330))
        slider.slider.sliderReleased.connect(lambda: end_drag(self.bench))
        self.bench.setting_wanted.connect(slider.point_at)
        slider.refused.connect(self.bench.told)
        return slider

    def _choose_side(self, side: int) -> None:
        MoonBench.of(self.bench).look(active=side)
        self.refresh()

    def _set_distance(self, distance: Fraction, gesture: object) -> None:
        MoonBench.of(self.bench).edit_setup({"distance": float(distance)}, gesture)
        self.refresh()

    def refresh(self) -> None:
        super().refresh()
        lab = self.bench.document.moons
        if (stops := _stops(lab.setup)) != self._stops:
            self._stops, old = stops, self.distance
            self.distance = self._new_slider()
            self.line.replaceWidget(old, self.distance)
            old.hide()
            old.deleteLater()
        self.sides.setVisible(len(lab.setups) > 1)
        self.sides.show_value(lab.active)
        self.distance.show_value(exact(lab.setup.distance))
        if self.rule.value != lab.setup.learner:
            self.rule.show_value(lab.setup.learner)
            caption = self.rule.options[lab.setup.learner]
            self.rule.set_caption(caption, caption.partition(" · ")[0])


def _check(caption: str, action: Callable[[bool], None]) -> QCheckBox:
    check = QCheckBox(caption)
    check.setAccessibleName(caption)
    check.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    check.clicked.connect(lambda: action(check.isChecked()))
    return check


def switch_names() -> tuple[str, str]:
    return tr("Compare two set-ups"), tr("Constant rate")


def sweep_option_names() -> dict[str, str]:
    return {
        "sweep_from": tr("From distance"),
        "sweep_to": tr("To distance"),
        "sweep_distances": tr("Distances"),
        "sweep_pocket": tr("With the pocket (slower)"),
    }


def is_on_sheet(key: str, setup: MoonSetup) -> bool:
    applies = {
        "eta_final": setup.eta_final is not None,
        "sigma": setup.traits.has_sigma,
        "normalise": not setup.traits.descends,
        "sweep_pocket": not setup.traits.descends,
    }
    return applies.get(key, True)


class MoonSheet(SetupPanel):
    def __init__(self, bench: Workbench) -> None:
        super().__init__(bench)
        moons, names = MoonBench.of(bench), setting_names()
        self.compare, self.constant = map(_check, switch_names(), (moons.compare, self._hold_rate))
        self._which = label(kind="quiet", wrap=True)
        form = self.form = RecordForm(lambda: moons.lab.setup, moons.edit_setup)

        def add(**formats: Format) -> None:
            for key, kind in formats.items():
                form.add_text(key, names[key], kind)

        form.add_heading(tr("Training"))
        add(sigma=optional(FRACTION), epochs=WHOLE, eta=FRACTION, eta_final=optional(FRACTION))
        form.add_wide(self.constant)
        form.add_check("normalise", names["normalise"])
        self._normalised = label(tr("This learner always gets normalised inputs."), "quiet", wrap=True)
        form.add_wide(self._normalised)
        form.add_heading(tr("The moons"))
        add(radius=DECIMAL, width=DECIMAL, training_points=WHOLE, test_points=WHOLE)
        add(label_noise=DECIMAL, seed=WHOLE)
        form.fields["label_noise"].setToolTip(tr("The share of training labels that are flipped."))
        form.add_check("by_area", names["by_area"])
        self.sweep_form = self._sweep_form(moons)
        self.setLayout(column(self.compare, self._which, form, self.sweep_form, gap=2))

    @staticmethod
    def _sweep_form(moons: MoonBench) -> RecordForm:
        form = RecordForm(lambda: moons.lab, lambda changes: moons.edit(moons.lab.but(**changes)))
        names = sweep_option_names()
        form.add_heading(tr("By distance"))
        for key, kind in (("sweep_from", DECIMAL), ("sweep_to", DECIMAL), ("sweep_distances", WHOLE)):
            form.add_text(key, names[key], kind)
        form.add_check("sweep_pocket", names["sweep_pocket"])
        return form

    def _hold_rate(self, is_constant: bool) -> None:
        MoonBench.of(self.bench).edit_setup({"eta_final": None if is_constant else MoonSetup().eta_final})

    def refresh(self) -> None:
        lab, form = self.bench.document.moons, self.form
        for each in (form, self.sweep_form):
            each.refresh()
            for key in each.fields:
                each.show_field(key, is_on_sheet(key, lab.setup))
        form.fields["sigma"].setProperty("placeholderText", number(lab.setup.but(sigma=None).kernel_sigma))
        self._normalised.setVisible(not is_on_sheet("normalise", lab.setup))
        self.constant.setChecked(lab.setup.eta_final is None)
        self.compare.setChecked(len(lab.setups) > 1)
        self._which.setVisible(len(lab.setups) > 1)
        self._which.setText(
            tr("These are {name}’s settings. A and B share the seed.", name=lab.names[lab.active])
        )
