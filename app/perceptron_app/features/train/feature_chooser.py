"""The chooser under the canvas that adds features."""

from perceptron_app.controls.chooser import Chooser
from perceptron_app.i18n import explain, tr
from perceptron_app.state.workbench import Workbench
from perceptron_engine.base.reasons import Refusal
from perceptron_engine.data.features import FeatureMap, Lift


class FeatureChooser(Chooser):
    def __init__(self, bench: Workbench) -> None:
        lifts = {
            Lift.NONE: tr("Plain features"),
            Lift.PRODUCT: tr("Add the product"),
            Lift.RADIUS: tr("Add the radius²"),
            Lift.QUADRATIC: tr("Add quadratics"),
        }
        super().__init__(tr("Features"), lifts, self._lift)
        self._bench, self.objection = bench, self._objection
        bench.changed.connect(self._refresh)
        self._refresh()

    def _objection(self, lift: Lift) -> str:
        dataset = self._bench.board.dataset
        try:
            FeatureMap(dataset.features, lift).require_usable(len(dataset))
        except Refusal as refusal:
            return explain(refusal)
        return ""

    def _lift(self, lift: Lift) -> None:
        board = self._bench.board
        w0 = () if board.settings.hidden else board.settings.w0[: board.dataset.features]
        settings = board.settings.but(lift=lift, hidden=(), hidden_seed=None, w0=w0)
        self._bench.edit_board(board.with_settings(settings))

    def _refresh(self) -> None:
        self.show_value(self._bench.board.settings.lift)
