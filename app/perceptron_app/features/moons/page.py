"""The Double moon page: set-up, moons and Play on the left, and the result with tabs or settings beside."""

import math
from collections.abc import Callable
from fractions import Fraction
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCheckBox, QWidget

from perceptron_app.controls.basic import column, label, swap
from perceptron_app.controls.chooser import Choices, Chooser
from perceptron_app.controls.form import DECIMAL, FRACTION, WHOLE, Format, RecordForm, optional
from perceptron_app.controls.number_slider import NumberSlider
from perceptron_app.controls.panel import SetupPanel
from perceptron_app.controls.tabs import Tabs
from perceptron_app.controls.transport import ScaleBar
from perceptron_app.i18n import tr
from perceptron_app.plot.viewport import round_step
from perceptron_app.state.editing import fitted_board
from perceptron_app.state.workbench import Workbench
from perceptron_app.text.markup import number
from perceptron_app.views.experiment import (
    ExperimentLine,
    WordsPanel,
    experiment_layout,
    scrolling_tab,
    train_link,
)
from perceptron_app.views.panel import panel_of
from perceptron_engine.base.numerals import exact
from perceptron_engine.moons.experiment import MoonSetup
from perceptron_engine.moons.learners import MoonLearner
from perceptron_engine.moons.studies import Study
from perceptron_engine.repeats.plan import seed_after
from perceptron_engine.runs.settings import BOOK_NAMES, Book

from .figures import usual_distances
from .live import end_drag
from .state import MoonBench, active_trial
from .views import ALL_FIGURES, MOONS, RESULT, STUDIES
from .words import learner_names, setting_names

_TABS_IN_A_ROW = 3
_RESULT_HEIGHT, _TWO_RESULTS_HEIGHT = 156, 216


def _stops(setup: MoonSetup) -> list[Fraction]:
    step = round_step(setup.radius / 20)
    least, most = (math.trunc(end / step) for end in usual_distances(setup))
    return [count * exact(step) for count in range(least, most + 1)]


class MoonLine(ExperimentLine):
    def __init__(self, bench: Workbench) -> None:
        moons = MoonBench.of(bench)
        super().__init__(bench, lambda: moons.edit_setup({"seed": seed_after(moons.lab.setup.seed, 1)}))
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
            swap(self.line, old, self.distance)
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


class MoonsPage(SetupPanel):
    def __init__(self, bench: Workbench) -> None:
        super().__init__(bench)
        moons = self._moons = MoonBench.of(bench)
        pages: dict[Study | None, tuple[str, Callable[[], QWidget]]] = {
            study: (view.title(), partial(self._study_tab, study)) for study, view in STUDIES.items()
        }
        pages[None] = (ALL_FIGURES.title(), lambda: scrolling_tab(panel_of(bench, ALL_FIGURES)))
        self.tabs = Tabs(tr("Studies"), pages, moons.open_tab, _TABS_IN_A_ROW)
        self._result, self._to_train = panel_of(bench, RESULT), train_link(self._send)
        left = column(
            MoonLine(bench), (panel_of(bench, MOONS), 1), ScaleBar(bench, moons.epoch_scale), gap=10
        )
        sheet = partial(MoonSheet, bench)
        self.setLayout(experiment_layout(bench, left, self._result, self.tabs, self._to_train, sheet))

    def _study_tab(self, study: Study) -> QWidget:
        bench, view = self.bench, STUDIES[study]
        return scrolling_tab(WordsPanel(bench, view)) if study is Study.PUZZLES else panel_of(bench, view)

    def _send(self) -> None:
        lab = self._moons.lab
        if trial := active_trial(self.bench).current:
            run, name = trial.run.trace, tr("Moons, d = {distance}", distance=number(lab.setup.distance))
            self.bench.load_example(fitted_board(run.samples.dataset, run.settings, {"en": name}))

    def refresh(self) -> None:
        moons, lab = self._moons, self._moons.lab
        self.tabs.show_page(moons.tab)
        height = _TWO_RESULTS_HEIGHT if len(lab.setups) > 1 else _RESULT_HEIGHT
        self._result.setFixedHeight(self.look.px(height))
        self._result.setHidden(STUDIES[lab.study].takes_cards_room and not self.bench.is_sheet_open)
        self._to_train.setEnabled(active_trial(self.bench).value is not None)
