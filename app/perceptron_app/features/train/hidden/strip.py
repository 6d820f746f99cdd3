"""The number of hidden units and the dice that draws them, for a fixed layer and a network alike."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLineEdit, QPushButton

from perceptron_app.controls.basic import button, icon_button, label, row
from perceptron_app.controls.panel import SetupPanel
from perceptron_app.i18n import tr
from perceptron_app.state.workbench import Workbench
from perceptron_engine.base.numerals import parse_whole
from perceptron_engine.base.reasons import Refusal

from .editor import UnitEditor
from .layer import layer_of


class UnitStrip(SetupPanel):
    def __init__(self, bench: Workbench) -> None:
        super().__init__(bench)
        self._editor = editor = UnitEditor.of(bench)
        self.count = self._field(tr("Hidden units"), 38, editor.resize)
        self.count.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._fewer = self._stepper("−", tr("One hidden unit fewer"), -1)
        self._more = self._stepper("+", tr("One hidden unit more"), 1)
        self.draw = icon_button("dices", tr("Draw at random"), lambda: self._try(self._draw_next))
        self.seed = self._field(tr("Seed"), 60, editor.draw)
        self._seed_name = label(" " + tr("Seed"), "quiet")
        parts = (self._fewer, self.count, self._more, self.draw, self._seed_name, self.seed)
        self.setLayout(row(label(tr("Hidden units") + " "), *parts, gap=0))
        self._shown: tuple[str, str] | None = None

    def _field(self, name: str, width: int, use: Callable[[int], None]) -> QLineEdit:
        field = QLineEdit()
        field.setObjectName("bare")
        field.setStyleSheet("font-weight: bold;")
        field.setAccessibleName(name)
        field.setToolTip(tr("{name}. Click the number to type another.", name=name))
        field.setFixedWidth(self.look.px(width))

        def commit() -> None:
            if field.isModified():
                field.setModified(False)
                self._try(lambda: use(parse_whole(field.text())))

        field.editingFinished.connect(commit)
        field.returnPressed.connect(field.clearFocus)  # So that the keys drive the run again.
        return field

    def _stepper(self, sign: str, name: str, by: int) -> QPushButton:
        def step() -> None:
            self.count.editingFinished.emit()  # A click leaves the focus in the field.
            self._try(lambda: self._editor.resize(self.bench.board.unit_count + by))

        widget = button(sign, step, name, "icon")
        widget.setAccessibleName(name)
        widget.setFixedWidth(self.look.px(26))
        return widget

    def _draw_next(self) -> None:
        self.count.editingFinished.emit()
        if self.seed.isModified():
            self.seed.editingFinished.emit()
        else:
            self._editor.draw_next()

    def _try(self, change: Callable[[], None]) -> None:
        try:
            change()
        except Refusal as refusal:
            self.bench.report(refusal)
        self._shown = None
        self.refresh()

    def refresh(self) -> None:
        layer = layer_of(self.bench)
        seed = layer.seed if layer.shows_seed else None
        texts = (str(layer.count), "" if seed is None else str(seed))
        if texts != self._shown:  # Otherwise a playing run would wipe out what is being typed.
            self._shown = texts
            for field, text in zip((self.count, self.seed), texts, strict=True):
                if not field.isModified():
                    field.setText(text)
        for part in (self._seed_name, self.seed):
            policy = part.sizePolicy()  # Their room is kept, so that the dice stays under the mouse.
            policy.setRetainSizeWhenHidden(layer.shows_seed)
            part.setSizePolicy(policy)
            part.setVisible(seed is not None)
        self._fewer.setEnabled(layer.count > 1)
        self._more.setEnabled(not layer.is_full)
        self.draw.setToolTip(layer.draw_tip)
