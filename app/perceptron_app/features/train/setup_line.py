"""The set-up above the canvas: the data, the rule with its book, the rate, and any hidden units."""

from fractions import Fraction

from PySide6.QtCore import QEvent, Qt
from PySide6.QtWidgets import QBoxLayout, QSizePolicy

from perceptron_app.controls.basic import FoldingRow, row
from perceptron_app.controls.chooser import DropButton
from perceptron_app.controls.number_slider import NumberSlider
from perceptron_app.controls.panel import SetupPanel
from perceptron_app.i18n import tr
from perceptron_app.learners.registry import presenter_of
from perceptron_app.state.workbench import Workbench
from perceptron_engine.base.numerals import readable
from perceptron_engine.data.features import Lift
from perceptron_engine.runs.run import Learner
from perceptron_engine.runs.settings import Form, Order

from .hidden.strip import UnitStrip
from .panels.preset_gallery import PresetButton

_GAP = 14
ROUND_RATES = [digit * Fraction(10) ** power for power in range(-3, 1) for digit in (1, 2, 5)] + [
    Fraction(10)
]


def _departures(settings: Learner) -> list[str]:
    """Where the form, the features, the order and the bias are not the plain rule's."""
    names: dict[object, str] = {
        Form.DUAL: tr("dual"),
        Form.BATCH: tr("batch"),
        Lift.PRODUCT: tr("added features"),
        Lift.RADIUS: tr("added features"),
        Lift.QUADRATIC: tr("added features"),
        Lift.HIDDEN: tr("hidden layer"),
        Order.FIRST_MISTAKE: tr("first mistake"),
        Order.SHUFFLE: tr("shuffled"),
        Order.RANDOM_MISTAKE: tr("random mistake"),
        Order.LISTED: tr("listed order"),
    }
    values = (getattr(settings, key, None) for key in ("form", "lift", "order"))
    departures = [names[value] for value in values if value in names]
    return (
        departures if settings.fixed_bias is None else [*departures, f"θ = {readable(-settings.fixed_bias)}"]
    )


def _captions(settings: Learner) -> tuple[str, ...]:
    """From the fullest to the briefest. The variant gives way first."""
    name = tr(settings.title)
    with_variant = f"{name} · {presenter_of(settings).variant()}"
    if departures := " · ".join(_departures(settings)):
        return f"{with_variant} · {departures}", f"{name} · {departures}", departures
    return with_variant, name


class SetupLine(SetupPanel):
    def __init__(self, bench: Workbench) -> None:
        super().__init__(bench)
        self.rule = DropButton(tr("Rule"), kind="strong")
        self.rule.setToolTip(tr("The rule, the book and the other settings"))
        self.rule.setCheckable(True)
        self.rule.clicked.connect(lambda is_checked: bench.open_sheet(is_checked))
        self.rate = NumberSlider("η", tr("Rate η"), ROUND_RATES, self._set_rate)
        self.rate.setMaximumWidth(self.look.px(230))
        self.rate.refused.connect(bench.told)
        self.rate.setMinimumHeight(self.look.px(36))
        data = PresetButton(bench)
        data.button.is_never_cut = self.rule.is_never_cut = True
        rule = row(self.rule, gap=8)
        rule.addSpacing(self.look.px(12))
        rule.addWidget(self.rate, 100)
        rule.addStretch(1)
        self._groups, self._units = (row(data, None), rule), UnitStrip(bench)
        self._row = row((FoldingRow(*self._groups, (0, 1)), 1), self._units, gap=_GAP)
        self._row.setAlignment(self._units, Qt.AlignmentFlag.AlignLeft)
        self.setLayout(self._row)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        bench.setting_wanted.connect(self.rate.point_at)
        self.refresh()

    def _set_rate(self, eta: Fraction, gesture: object) -> None:
        board = self.bench.board
        self.bench.edit_board(board.with_settings(board.settings.but(eta=eta)), gesture)
        self.refresh()

    def event(self, event: QEvent) -> bool:
        if event.type() in (QEvent.Type.Resize, QEvent.Type.LayoutRequest):
            self._fold()
        return super().event(event)

    def _fold(self) -> None:
        """The hidden units take a line of their own before the others are squeezed."""
        widths = [group.minimumSize().width() for group in self._groups] + [self._units.sizeHint().width()]
        widths.append(self.rule.sizeHint().width() - self.rule.minimumSizeHint().width())
        fits = self._units.isHidden() or sum(widths) + self.look.px(2 * _GAP) <= self.width()
        direction = QBoxLayout.Direction.LeftToRight if fits else QBoxLayout.Direction.TopToBottom
        if direction != self._row.direction():
            self._row.setDirection(direction)
            self._row.setSpacing(self.look.px(_GAP if fits else 4))
            self._row.activate()

    def refresh(self) -> None:
        settings = self.bench.board.settings
        self.rule.set_caption(*_captions(settings))
        self.rule.setChecked(self.bench.is_sheet_open)
        self.rate.setVisible(not settings.chooses_its_rate)
        self.rate.show_value(settings.eta)
        self._units.setVisible(settings.learns_hidden_units or settings.lift is Lift.HIDDEN)
        self._fold()
