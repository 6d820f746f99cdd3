"""The Double moon page: set-up, moons and Play on the left, and the result and tabs on the right."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QWidget

from perceptron_app.controls.basic import column
from perceptron_app.controls.panel import SetupPanel
from perceptron_app.controls.tabs import Tabs
from perceptron_app.controls.transport import ScaleBar
from perceptron_app.i18n import tr
from perceptron_app.state.editing import fitted_board
from perceptron_app.state.workbench import Workbench
from perceptron_app.text.markup import number
from perceptron_app.views.exhibits import Row
from perceptron_app.views.experiment import WordsPanel, experiment_layout, scrolling_tab, train_link
from perceptron_app.views.panel import ExhibitsPanel, panel_of
from perceptron_engine.moons.studies import Study

from .setup import MoonLine, MoonSheet, StudyOptions
from .state import MoonBench
from .views import ALL_FIGURES, MOONS, RESULT, STUDIES

_TABS_IN_A_ROW = 3
_CHART_HEIGHT = 190
_RESULT_HEIGHT, _TWO_RESULTS_HEIGHT = 156, 216


class _ChartColumn(ExhibitsPanel):
    """One chart under another, for a narrow tab that scrolls."""

    def rows(self) -> list[Row]:
        return [Row([exhibit], each.height) for each in super().rows() for exhibit in each.exhibits]

    def build(self) -> None:
        super().build()
        self.setMinimumHeight(self.look.px(_CHART_HEIGHT * max(2, len(self.widgets))))
        if (tab := self.parentWidget()) and (layout := tab.layout()):
            layout.activate()  # Or the charts are first painted at the old height.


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
        if study in (Study.RUN, Study.LEARNERS):
            return panel_of(bench, view)
        if view.card is None:
            return scrolling_tab(WordsPanel(bench, view))
        charts = _ChartColumn(bench, view)
        return scrolling_tab(charts, WordsPanel(bench, view.card), StudyOptions(bench, study))

    def _send(self) -> None:
        lab = self._moons.lab
        if trial := self._moons.trial(lab.active).current:
            run, name = trial.run.trace, tr("Moons, d = {distance}", distance=number(lab.setup.distance))
            self.bench.load_example(fitted_board(run.samples.dataset, run.settings, {"en": name}))

    def refresh(self) -> None:
        moons, lab = self._moons, self._moons.lab
        self.tabs.show_page(moons.tab)
        height = _TWO_RESULTS_HEIGHT if len(lab.setups) > 1 else _RESULT_HEIGHT
        self._result.setFixedHeight(self.look.px(height))
        self._to_train.setEnabled(moons.trial(lab.active).value is not None)
