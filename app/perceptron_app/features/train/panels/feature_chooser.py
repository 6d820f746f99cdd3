"""The choice of added features, or of a hidden layer."""

from perceptron_app.controls.chooser import Chooser
from perceptron_app.i18n import explain, tr
from perceptron_app.state.workbench import Workbench
from perceptron_engine.base.reasons import Refusal
from perceptron_engine.data.features import FeatureMap, Lift
from perceptron_engine.runs.run import Learner
from perceptron_engine.teaching.by_hand import first_units, flattened


def lift_names() -> dict[Lift, str]:
    return {
        Lift.NONE: tr("Plain, no hidden layer"),
        Lift.PRODUCT: tr("Add the product"),
        Lift.RADIUS: tr("Add the radius²"),
        Lift.QUADRATIC: tr("Add quadratics"),
        Lift.HIDDEN: tr("A hidden layer"),
    }


class FeatureChooser(Chooser):
    def __init__(self, bench: Workbench) -> None:
        super().__init__(tr("Features"), lift_names(), self._lift)
        self._bench, self.objection = bench, self._objection
        bench.setup_changed.connect(self._refresh)
        self._refresh()

    def _settings_with(self, lift: Lift) -> Learner:
        board = self._bench.board
        units = flattened(first_units(board.dataset, self._bench.plane.axes)) if lift is Lift.HIDDEN else ()
        FeatureMap(board.dataset.features, lift, units).require_usable(len(board.dataset))
        return board.settings.but(lift=lift, hidden=units, hidden_seed=None, w0=())

    def _objection(self, lift: Lift) -> str:
        try:
            self._settings_with(lift)
        except Refusal as refusal:
            return explain(refusal)
        return ""

    def _lift(self, lift: Lift) -> None:
        board = self._bench.board
        if lift is board.settings.lift:
            return
        settings, features = self._settings_with(lift), board.dataset.features
        if lift is Lift.HIDDEN:
            view = board.view.but(pictures=("plane", "hidden-space"))
            self._bench.edit_board(board.with_settings(settings).but(view=view))
            return
        rows = [] if board.settings.hidden else board.settings.w0_rows(board.dataset)
        settings = settings.with_w0_rows([row[:features] for row in rows], features)
        self._bench.edit_board(board.with_settings(settings))

    def _refresh(self) -> None:
        self.show_value(self._bench.board.settings.lift)
        if self.value is Lift.NONE:
            self.set_caption(self.options[Lift.NONE], tr("No hidden layer"))
