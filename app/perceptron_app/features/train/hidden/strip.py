"""The controls of the hidden layer, which appear under the canvas only while there is one."""

from collections.abc import Callable

from PySide6.QtWidgets import QLineEdit, QSizePolicy

from perceptron_app.controls.basic import button, label, row
from perceptron_app.controls.panel import SetupPanel
from perceptron_app.i18n import explain, tr
from perceptron_app.state.workbench import Workbench
from perceptron_engine.base.numerals import parse_whole
from perceptron_engine.base.reasons import Refusal
from perceptron_engine.runs.settings import MAX_SEED

from .editing import UnitEditor, unit_count


class UnitStrip(SetupPanel):
    def __init__(self, bench: Workbench) -> None:
        super().__init__(bench)
        self._editor = UnitEditor.of(bench)
        self.count = self._field(tr("Hidden units"), 52, self._editor.resize)
        self.seed = self._field(tr("Seed"), 60, lambda seed: self._editor.draw(self._count(), seed))
        self.seed.setPlaceholderText("–")
        tip = tr("Draw new units at random, as Rosenblatt did. Only the output's weights learn.")
        self.draw = button(tr("Draw at random"), lambda: self._try(self._draw_next), tip)
        self._hint = label(kind="quiet", wrap=True)
        self._hint.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        fields = (label(tr("Hidden units")), self.count, label(tr("Seed")), self.seed)
        self.setLayout(row(*fields, self.draw, (self._hint, 1)))
        self._shown: tuple[str, str] | None = None

    def _field(self, name: str, width: int, use: Callable[[int], None]) -> QLineEdit:
        field = QLineEdit()
        field.setAccessibleName(name)
        field.setFixedWidth(self.look.px(width))

        def commit() -> None:
            if field.isModified():
                field.setModified(False)
                self._try(lambda: use(parse_whole(field.text())))

        field.editingFinished.connect(commit)
        field.returnPressed.connect(field.clearFocus)  # So that the keys drive the run again.
        return field

    def _count(self) -> int:
        return unit_count(self.bench.board) or 2

    def _draw_next(self) -> None:
        self.count.editingFinished.emit()  # A click leaves the focus in the field.
        seed = self.bench.board.settings.hidden_seed
        if self.seed.isModified():
            self.seed.editingFinished.emit()
        else:
            self._editor.draw(self._count(), (seed or 0) % MAX_SEED + 1)

    def _try(self, change: Callable[[], None]) -> None:
        try:
            change()
        except Refusal as refusal:
            self.bench.told.emit(explain(refusal))
        self._shown = None
        self.refresh()

    def refresh(self) -> None:
        seed = self.bench.board.settings.hidden_seed
        texts = (str(unit_count(self.bench.board)), "" if seed is None else str(seed))
        if texts != self._shown:  # Otherwise a playing run would wipe out what is being typed.
            self._shown = texts
            for field, text in zip((self.count, self.seed), texts, strict=True):
                if not field.isModified():
                    field.setText(text)
        self._hint.setText(tr("Click a name to flip its side.") if self._editor.movable else "")
