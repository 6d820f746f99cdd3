"""Says whether a line can do it, and opens or closes the proof."""

from perceptron_app.controls.basic import button, put_icon, row
from perceptron_app.controls.panel import SetupPanel
from perceptron_app.features.train.pictures import shows_only_pixels
from perceptron_app.features.train.words.proofs import headline
from perceptron_app.i18n import tr
from perceptron_app.state.computations import verdict_of
from perceptron_app.state.workbench import Workbench
from perceptron_engine.analysis.separability import Overlap, Separable, why_no_verdict
from perceptron_engine.document.board import Board


def has_verdict(board: Board) -> bool:
    dataset = board.dataset
    has_two_classes = len(dataset) > 1 and not (dataset.has_several_classes or dataset.is_of_one_class)
    return has_two_classes and not (
        shows_only_pixels(board) or board.is_asking or why_no_verdict(board.settings)
    )


class VerdictButton(SetupPanel):
    def __init__(self, bench: Workbench) -> None:
        super().__init__(bench)
        self.button = button("", self._toggle_proof, kind="plain")
        self._shown: object = None
        self.setLayout(row(self.button))

    @property
    def _shows_proof(self) -> bool:
        return self.bench.board.view.panel == "proofs" and not self.bench.is_sheet_open

    def _toggle_proof(self) -> None:
        is_cancelled = self.bench.request(verdict_of(self.bench.board)).was_cancelled
        panel = "log" if self._shows_proof and not is_cancelled else "proofs"
        self.bench.retry()
        self.bench.open_sheet(False)
        self.bench.look(panel=panel)

    def _verdict(self) -> tuple[str, str, str]:
        """Its words, icon and colour. Under a kernel it says that it speaks of a straight boundary."""
        derived, is_curved = (
            self.bench.request(verdict_of(self.bench.board)),
            not self.bench.board.settings.has_w,
        )
        if (verdict := derived.value) is None:
            return tr("No verdict") if derived.problem else tr("Deciding…"), "circle-help", "quiet"
        if isinstance(verdict, Separable):
            return tr("A line will do") if is_curved else headline(verdict), "check", "proof"
        if isinstance(verdict, Overlap):
            return tr("No straight line") if is_curved else headline(verdict), "x", "negative"
        return headline(verdict), "circle-help", "quiet"

    def refresh(self) -> None:
        self.button.setToolTip(
            tr("Click to go back to the log.")
            if self._shows_proof
            else tr("Can a line do it? Click for the proof.")
        )
        if has_verdict(self.bench.board) and (verdict := self._verdict()) != self._shown:
            self._shown = words, icon, role = verdict
            self.button.setText(words)
            put_icon(self.button, icon, role)
            self.updateGeometry()  # At once, so that no frame shows the words cut.
