"""The bar under the canvas: the verdict, the choice of added features, and the hands-on tools."""

from functools import partial

from PySide6.QtGui import QFontMetrics

from perceptron_app.controls.basic import FoldingRow, button, row
from perceptron_app.controls.chooser import Chooser
from perceptron_app.controls.panel import SetupPanel
from perceptron_app.features.train.picture_panels import PictureChooser, bring_plane
from perceptron_app.features.train.pictures import shows_only_pixels
from perceptron_app.features.train.testing import TestingButton
from perceptron_app.features.train.words.proofs import headline
from perceptron_app.i18n import explain, tr
from perceptron_app.state.computations import verdict_of
from perceptron_app.state.workbench import Tool, Workbench
from perceptron_engine.analysis.separability import Overlap, Separable
from perceptron_engine.base.reasons import Refusal
from perceptron_engine.data.features import FeatureMap, Lift
from perceptron_engine.document.board import Board
from perceptron_engine.teaching.by_hand import first_units, flattened


class FeatureChooser(Chooser):
    def __init__(self, bench: Workbench) -> None:
        lifts = {
            Lift.NONE: tr("Plain features"),
            Lift.PRODUCT: tr("Add the product"),
            Lift.RADIUS: tr("Add the radius²"),
            Lift.QUADRATIC: tr("Add quadratics"),
            Lift.HIDDEN: tr("A hidden layer"),
        }
        super().__init__(tr("Features"), lifts, self._lift)
        self._bench, self.objection = bench, self._objection
        self.briefly = {
            Lift.NONE: tr("Plain"),
            Lift.PRODUCT: tr("+ product"),
            Lift.RADIUS: tr("+ radius²"),
            Lift.QUADRATIC: tr("+ quadratics"),
            Lift.HIDDEN: tr("Hidden layer"),
        }
        bench.setup_changed.connect(self._refresh)
        self._refresh()

    def _objection(self, lift: Lift) -> str:
        dataset = self._bench.board.dataset
        try:
            units = flattened(first_units(dataset, self._bench.plane.axes)) if lift is Lift.HIDDEN else ()
            FeatureMap(dataset.features, lift, units).require_usable(len(dataset))
            self._bench.board.settings.but(lift=lift, hidden=units, hidden_seed=None, w0=())  # It may refuse.
        except Refusal as refusal:
            return explain(refusal)
        return ""

    def _lift(self, lift: Lift) -> None:
        board = self._bench.board
        if lift is board.settings.lift:
            return
        if lift is Lift.HIDDEN:
            units = flattened(first_units(board.dataset, self._bench.plane.axes))
            settings = board.settings.but(lift=lift, hidden=units, hidden_seed=None, w0=())
            view = board.view.but(pictures=("plane", "hidden-space"))
            self._bench.edit_board(board.with_settings(settings).but(view=view))
            return
        rows = [] if board.settings.hidden else board.settings.w0_rows(board.dataset)
        features = board.dataset.features
        settings = board.settings.but(lift=lift, hidden=(), hidden_seed=None, w0=())
        settings = settings.with_w0_rows([row[:features] for row in rows], features)
        self._bench.edit_board(board.with_settings(settings))

    def _refresh(self) -> None:
        self.show_value(self._bench.board.settings.lift)


def _has_meaning(tool: Tool, board: Board) -> bool:
    """Both tools work on one line among points. Start weights on hidden units are no line in the plane."""
    if not board.settings.has_line or board.dataset.has_several_classes or shows_only_pixels(board):
        return False
    return tool is Tool.PICK or board.settings.lift is not Lift.HIDDEN


class ExploreBar(SetupPanel):
    def __init__(self, bench: Workbench) -> None:
        super().__init__(bench)
        self.verdict = button("", self._open_proof, tr("Can a line do it? Click for the proof."), "verdict")
        self._fit_verdict()
        self.testing = TestingButton(bench)
        self.lift = FeatureChooser(bench)
        self.tools = {
            tool: button(text, partial(self._toggle_tool, tool), tip)
            for tool, text, tip in (
                (Tool.PICK, tr("Pick"), tr("Click a ringed point to make it the next correction.")),
                (Tool.LINE, tr("Drag line"), tr("Drag the line by its handles to set the start weights.")),
            )
        }
        self.views = PictureChooser(bench)
        for widget in self.tools.values():
            widget.setCheckable(True)
        groups = (
            row(self.verdict, self.lift, self.testing, None, gap=5),
            row(*self.tools.values(), self.views, gap=5),
        )
        self._row = FoldingRow(*groups, stretches=(0, 0))
        self.setLayout(row(self._row))
        bench.setup_changed.connect(self._put_down_idle_tool)

    def _fit_verdict(self) -> None:
        """Room for the longest verdict, so that its neighbours hold still during a drag."""
        verdicts = [f"✗ {tr('Not separable')}", f"✗ {tr('Undetermined')}"]
        if not self.bench.board.settings.has_w:
            verdicts += [f"✓ {tr('A line will do')}", tr("No straight line")]
        measure = QFontMetrics(self.look.font(bold=True)).horizontalAdvance
        self.verdict.setFixedWidth(max(map(measure, verdicts)) + self.look.px(22))

    def _toggle_tool(self, tool: Tool) -> None:
        settings = self.bench.board.settings
        refusal = settings.refusal_of(w0=(1,)) if tool is Tool.LINE else None
        if tool is Tool.PICK and (reason := self.bench.board.why_no_picks()):
            refusal = Refusal(reason)
        if refusal and self.bench.tool is not tool:
            self.bench.told.emit(explain(refusal))
            self.refresh()
            return
        bring_plane(self.bench)
        self.bench.toggle_tool(tool)
        if self.bench.tool is tool:
            self.bench.told.emit(self.tools[tool].toolTip())

    def _put_down_idle_tool(self) -> None:
        if self.bench.tool in self.tools and not _has_meaning(self.bench.tool, self.bench.board):
            self.bench.take_tool(Tool.ADD)

    def _open_proof(self) -> None:
        self.bench.retry()
        self.bench.look(panel="proofs")

    def _verdict_text(self) -> str:
        """A kernel's boundary is curved, so the verdict then says that it speaks of a straight one."""
        derived, is_curved = (
            self.bench.request(verdict_of(self.bench.board)),
            not self.bench.board.settings.has_w,
        )
        if (verdict := derived.value) is None:
            return tr("No verdict") if derived.problem else tr("Deciding…")
        if isinstance(verdict, Separable):
            return f"✓ {tr('A line will do') if is_curved else headline(verdict)}"
        if isinstance(verdict, Overlap):
            return tr("No straight line") if is_curved else f"✗ {headline(verdict)}"
        return f"? {headline(verdict)}"

    def refresh(self) -> None:
        bench, board = self.bench, self.bench.board
        has_verdict = not (board.dataset.has_several_classes or shows_only_pixels(board) or board.is_asking)
        self.verdict.setVisible(has_verdict)
        if has_verdict:
            self._fit_verdict()
            self.verdict.setText(self._verdict_text())
        self.lift.setVisible(board.settings.lift is not Lift.NONE or not shows_only_pixels(board))
        for tool, widget in self.tools.items():
            widget.setChecked(bench.tool is tool)
            widget.setVisible(_has_meaning(tool, board))
        self.testing.refresh()
        self._row.fold()
