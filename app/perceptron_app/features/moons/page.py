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
from perceptron_app.views.experiment import WordsPanel, experiment_layout, scrolling_tab, train_link
from perceptron_app.views.panel import panel_of
from perceptron_engine.moons.studies import Study

from .setup import MoonLine, MoonSheet
from .state import MoonBench
from .views import ALL_FIGURES, MOONS, RESULT, STUDIES

_TABS_IN_A_ROW = 3
_RESULT_HEIGHT, _TWO_RESULTS_HEIGHT = 156, 216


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
        if trial := self._moons.trial(lab.active).current:
            run, name = trial.run.trace, tr("Moons, d = {distance}", distance=number(lab.setup.distance))
            self.bench.load_example(fitted_board(run.samples.dataset, run.settings, {"en": name}))

    def refresh(self) -> None:
        moons, lab = self._moons, self._moons.lab
        self.tabs.show_page(moons.tab)
        height = _TWO_RESULTS_HEIGHT if len(lab.setups) > 1 else _RESULT_HEIGHT
        self._result.setFixedHeight(self.look.px(height))
        self._result.setHidden(STUDIES[lab.study].takes_cards_room and not self.bench.is_sheet_open)
        self._to_train.setEnabled(moons.trial(lab.active).value is not None)
