"""The Double moon page: the set-up on the left, and one of four studies."""

from functools import partial
from typing import Any

from PySide6.QtWidgets import QWidget

from perceptron_app.controls.basic import box, column, row
from perceptron_app.controls.chooser import Tabs
from perceptron_app.controls.form import DECIMAL, WHOLE, RecordForm
from perceptron_app.controls.panel import Panel
from perceptron_app.controls.timeline import ScaleBar
from perceptron_app.i18n import tr
from perceptron_app.state.workbench import Workbench
from perceptron_app.views.panel import panel_of
from perceptron_engine.moons.studies import Study

from .setup import MoonSetupPanel
from .state import MoonBench
from .views import ALL_NUMBERS, LEARNING_CURVES, STUDIES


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
    view, boxed = STUDIES[study], partial(panel_of, bench, is_boxed=True)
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
