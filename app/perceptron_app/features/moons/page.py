"""The Double moon page: the set-up on the left, and one of four studies."""

from functools import partial
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCheckBox, QSlider, QWidget

from perceptron_app.controls.basic import box, button, column, label, row, scrolling
from perceptron_app.controls.form import DECIMAL, FRACTION, WHOLE, RecordForm, optional
from perceptron_app.controls.panel import Panel
from perceptron_app.controls.tabs import Tabs
from perceptron_app.controls.transport import ScaleBar
from perceptron_app.i18n import tr
from perceptron_app.state.editing import fitted_board
from perceptron_app.state.workbench import Workbench
from perceptron_app.text.markup import number
from perceptron_app.views.panel import panel_of
from perceptron_engine.moons.experiment import MoonSetup
from perceptron_engine.moons.studies import Study

from .state import MoonBench
from .views import ALL_NUMBERS, LEARNING_CURVES, STUDIES

BOOK_DISTANCES = (1, 0, -4)


class MoonSetupPanel(Panel):
    def __init__(self, bench: Workbench) -> None:
        super().__init__(bench)
        self.setObjectName("box")
        moons = MoonBench.of(bench)
        self._gesture: object = None
        self.distances = {
            d: button(f"d = {number(d)}", partial(self._change, {"distance": d})) for d in BOOK_DISTANCES
        }
        self.compare = QCheckBox(tr("Compare two set-ups"))
        self.compare.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.compare.clicked.connect(lambda: moons.compare(self.compare.isChecked()))
        self.sides = [
            button(tr("Edit {name}", name=name), partial(moons.look, active=i)) for i, name in enumerate("AB")
        ]
        for widget in (*self.distances.values(), *self.sides):
            widget.setCheckable(True)
        self.slider = QSlider(Qt.Orientation.Horizontal)
        self.slider.setRange(-100, 50)
        self.slider.setAccessibleName(tr("Distance d"))
        self.slider.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.slider.sliderPressed.connect(lambda: setattr(self, "_gesture", object()))
        self.slider.valueChanged.connect(lambda tenths: self._change({"distance": tenths / 10}))

        form = self.form = RecordForm(lambda: moons.lab.setup, self._change)
        form.add_text("distance", tr("Distance d"), DECIMAL)
        form.add_wide(self.slider)
        form.add_check("gaussian", tr("Gaussian kernel"))
        form.add_text("sigma", tr("Kernel’s σ"), optional(FRACTION))
        form.add_text("radius", tr("Radius"), DECIMAL)
        form.add_text("width", tr("Width"), DECIMAL)
        form.add_text("training_points", tr("Training points"), WHOLE)
        form.add_text("test_points", tr("Test points", "count"), WHOLE)
        form.add_text("epochs", tr("Epochs"), WHOLE)
        form.add_text("eta", tr("Rate η"), FRACTION)
        form.add_text("eta_final", tr("Final rate"), optional(FRACTION))
        self.constant = QCheckBox(tr("Constant rate"))
        self.constant.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.constant.clicked.connect(self._hold_rate)
        form.add_wide(self.constant)
        form.add_text("label_noise", tr("Label noise"), DECIMAL)
        form.fields["label_noise"].setToolTip(tr("The share of training labels that are flipped."))
        form.add_text("seed", tr("Seed"), WHOLE)
        self.shared_seed = label(tr("A and B share the seed."), "quiet")
        form.add_wide(self.shared_seed)
        form.add_check("normalise", tr("Normalise"))
        form.add_check("by_area", tr("Sample evenly in area"))
        self.send = button(tr("Step through in Train"), self._send)
        parts = column(
            row(*self.distances.values(), gap=4), self.compare, row(*self.sides, gap=4), form, None, margin=8
        )
        self.setLayout(column((scrolling(parts), 1), column(self.send, margin=6), margin=1, gap=0))

    def _change(self, changes: dict[str, Any]) -> None:
        MoonBench.of(self.bench).edit_setup(changes, self._gesture if self.slider.isSliderDown() else None)
        self.refresh()

    def _hold_rate(self) -> None:
        self._change({"eta_final": None if self.constant.isChecked() else MoonSetup().eta_final})

    def _send(self) -> None:
        moons = MoonBench.of(self.bench)
        if trial := moons.trial(moons.lab.active).current:
            run, name = (
                trial.run.trace,
                tr("Moons, d = {distance}", distance=number(moons.lab.setup.distance)),
            )
            self.bench.load_example(fitted_board(run.samples.dataset, run.settings, {"en": name}))

    def refresh(self) -> None:
        lab = MoonBench.of(self.bench).lab
        self.form.refresh()
        self.form.show_field("eta_final", lab.setup.eta_final is not None)
        self.form.show_field("sigma", lab.setup.gaussian)
        self.form.fields["sigma"].setProperty(
            "placeholderText", number(lab.setup.but(sigma=None).kernel_sigma)
        )
        self.constant.setChecked(lab.setup.eta_final is None)
        self.slider.blockSignals(True)
        self.slider.setValue(round(lab.setup.distance * 10))
        self.slider.blockSignals(False)
        for distance, widget in self.distances.items():
            widget.setChecked(distance == lab.setup.distance)
        self.compare.setChecked(len(lab.setups) == 2)
        self.shared_seed.setVisible(len(lab.setups) == 2)
        for index, widget in enumerate(self.sides):
            widget.setVisible(len(lab.setups) == 2)
            widget.setChecked(index == lab.active)
        self.send.setEnabled(MoonBench.of(self.bench).trial(lab.active).value is not None)


class StudyOptions(Panel):
    def __init__(self, bench: Workbench) -> None:
        super().__init__(bench)
        self.setObjectName("box")
        form = self.form = RecordForm(lambda: MoonBench.of(bench).lab, self._change)
        form.add_text("runs", tr("Seeds"), WHOLE)
        form.add_text("sweep_from", tr("From distance"), DECIMAL)
        form.add_text("sweep_to", tr("To distance"), DECIMAL)
        form.add_text("sweep_distances", tr("Distances"), WHOLE)
        form.add_check("sweep_pocket", tr("With the pocket (slower)"))
        self.setLayout(column(form, margin=10))

    def _change(self, changes: dict[str, Any]) -> None:
        MoonBench.of(self.bench).edit(MoonBench.of(self.bench).lab.but(**changes))

    def refresh(self) -> None:
        if self.form.refresh():
            for key in list(self.form.fields)[1:]:
                self.form.show_field(key, MoonBench.of(self.bench).lab.study is Study.SWEEP)


def _study_page(bench: Workbench, study: Study) -> QWidget:
    view, boxed = STUDIES[study], partial(panel_of, bench)
    if study in (Study.RUN, Study.PUZZLES):
        epochs = ScaleBar(bench, MoonBench.of(bench).epoch_scale)
        pictures = column((boxed(view), 5), (boxed(LEARNING_CURVES), 3), epochs)
        return box(row((pictures, 2), (boxed(ALL_NUMBERS), 1)), "")
    assert view.card is not None
    return box(row((boxed(view), 2), (column((boxed(view.card), 1), StudyOptions(bench)), 1)), "")


class MoonsPage(Panel):
    def __init__(self, bench: Workbench) -> None:
        super().__init__(bench)
        studies = {key: (view.title(), partial(_study_page, bench, key)) for key, view in STUDIES.items()}
        self.tabs = Tabs(tr("Studies"), studies, lambda study: MoonBench.of(bench).look(study=study))
        setup = MoonSetupPanel(bench)
        setup.setFixedWidth(self.look.px(244))
        self.setLayout(row(setup, (column(self.tabs, (self.tabs.stack, 1), gap=5), 1), margin=10, gap=10))

    def refresh(self) -> None:
        self.tabs.show_page(MoonBench.of(self.bench).lab.study)
