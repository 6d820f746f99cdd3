"""The bar under the canvas: the verdict, the choice of added features, and the hands-on tools."""

from functools import partial

from PySide6.QtGui import QFontMetrics

from perceptron_app.controls.basic import button, row
from perceptron_app.controls.folding import FoldingRow
from perceptron_app.controls.panel import Panel
from perceptron_app.features.train.feature_chooser import FeatureChooser
from perceptron_app.features.train.picture_panels import PictureChooser, bring_plane
from perceptron_app.features.train.words.proofs import headline
from perceptron_app.i18n import explain, tr
from perceptron_app.state.workbench import Tool, Workbench
from perceptron_engine.analysis.separability import Overlap, Separable
from perceptron_engine.base.reasons import Refusal
from perceptron_engine.data.features import Lift
from perceptron_engine.document.view import Tab


class ExploreBar(Panel):
    def __init__(self, bench: Workbench) -> None:
        super().__init__(bench)
        self.verdict = button("", self._open_proof, tr("Can a line do it? Click for the proof."), "verdict")
        # Room for the longest verdict, so that its neighbours hold still during a drag.
        measure = QFontMetrics(self.look.font(bold=True)).horizontalAdvance
        longest = max(measure(f"✗ {words}") for words in (tr("Not separable"), tr("Undetermined")))
        self.verdict.setFixedWidth(longest + self.look.px(22))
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
        groups = row(self.verdict, self.lift, None, gap=5), row(*self.tools.values(), self.views, gap=5)
        self.setLayout(row(FoldingRow(*groups)))
        bench.changed.connect(self._put_down_line_tool)

    def _toggle_tool(self, tool: Tool) -> None:
        settings = self.bench.board.settings
        refusal = settings.refusal_of(w0=(1,)) if tool is Tool.LINE else None
        if tool is Tool.PICK and (reason := settings.why_no_picks()):
            refusal = Refusal(reason)
        if refusal and self.bench.tool is not tool:
            self.bench.told.emit(explain(refusal))
            self.refresh()
            return
        bring_plane(self.bench)
        self.bench.toggle_tool(tool)
        if self.bench.tool is tool:
            self.bench.told.emit(self.tools[tool].toolTip())

    def _put_down_line_tool(self) -> None:
        if self.bench.tool is Tool.LINE and self.bench.board.settings.lift is Lift.HIDDEN:
            self.bench.take_tool(Tool.ADD)

    def _open_proof(self) -> None:
        self.bench.retry()
        self.bench.look(panel=Tab.PROOFS)

    def refresh(self) -> None:
        bench, derived = self.bench, self.bench.findings.verdict()
        if verdict := derived.value:
            if isinstance(verdict, Separable):
                mark = "✓"
            elif isinstance(verdict, Overlap):
                mark = "✗"
            else:
                mark = "?"
            text = f"{mark} {headline(verdict)}"
        else:
            text = tr("No verdict") if derived.problem else tr("Deciding…")
        self.verdict.setText(text)
        for tool, widget in self.tools.items():
            widget.setChecked(bench.tool is tool)
        # Start weights on hidden units are no line in the plane.
        self.tools[Tool.LINE].setVisible(bench.board.settings.lift is not Lift.HIDDEN)
