"""The Double moon page: the set-up on the left, and one of four studies."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QWidget

from perceptron_app.controls.basic import box, column, row
from perceptron_app.controls.chooser import Tabs
from perceptron_app.controls.panel import Panel
from perceptron_app.controls.scale_bar import ScaleBar
from perceptron_app.i18n import tr
from perceptron_app.state.workbench import Workbench
from perceptron_engine.moons.studies import Study

from .panels.run import LearningCurves, MoonPlots, MoonResults
from .panels.seeds import SeedCharts, SeedSummary
from .panels.setup import MoonSetupPanel
from .panels.sweep import StudyOptions, SweepCharts, SweepSummary
from .state import MoonBench


def study_names() -> dict[Study, str]:
    return {
        Study.RUN: tr("One run"),
        Study.PUZZLES: tr("Two puzzles"),
        Study.SEEDS: tr("Over seeds"),
        Study.SWEEP: tr("Over distance"),
    }


def _one_run(bench: Workbench) -> QWidget:
    epochs = ScaleBar(bench, MoonBench.of(bench).epoch_scale)
    pictures = column((MoonPlots(bench), 5), (LearningCurves(bench), 3), epochs)
    return box(row((pictures, 2), (MoonResults(bench), 1)), "")


def _many_runs(
    charts: Callable[[Workbench], QWidget], card: Callable[[Workbench], QWidget], bench: Workbench
) -> QWidget:
    return box(row((charts(bench), 2), (column((card(bench), 1), StudyOptions(bench)), 1)), "")


class MoonsPage(Panel):
    def __init__(self, bench: Workbench) -> None:
        super().__init__(bench)
        pages: dict[Study, Callable[[], QWidget]] = {
            Study.RUN: partial(_one_run, bench),
            Study.PUZZLES: partial(_one_run, bench),
            Study.SEEDS: partial(_many_runs, SeedCharts, SeedSummary, bench),
            Study.SWEEP: partial(_many_runs, SweepCharts, SweepSummary, bench),
        }
        studies = {study: (name, pages[study]) for study, name in study_names().items()}
        self.tabs = Tabs(tr("Studies"), studies, lambda study: MoonBench.of(bench).look(study=study))
        setup = MoonSetupPanel(bench)
        setup.setFixedWidth(self.look.px(244))
        self.setLayout(row(setup, (column(self.tabs, (self.tabs.stack, 1), gap=5), 1), margin=10, gap=10))

    def refresh(self) -> None:
        self.tabs.show_page(MoonBench.of(self.bench).lab.study)
