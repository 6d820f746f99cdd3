"""The Rule tab: the settings of the run."""

from fractions import Fraction
from typing import Any

from perceptron_app.controls.basic import column, label, scrolling
from perceptron_app.controls.form import FRACTION, FRACTIONS, WHOLE, WHOLES, RecordForm, optional
from perceptron_app.controls.panel import Panel
from perceptron_app.i18n import tr
from perceptron_app.state.workbench import Workbench
from perceptron_app.text.names import book_names
from perceptron_engine.data.samples import added_pairs
from perceptron_engine.rules import Tie
from perceptron_engine.runs.orders import Schedule
from perceptron_engine.runs.settings import Form, Order


class RulePanel(Panel):
    def __init__(self, bench: Workbench) -> None:
        super().__init__(bench)
        form = self.form = RecordForm(lambda: bench.board.settings, self._change, self._companions)
        forms = {Form.PRIMAL: tr("Primal"), Form.DUAL: tr("Dual"), Form.BATCH: tr("Batch")}
        form.add_choice("form", tr("Form"), forms)
        form.add_text("eta", tr("Rate η"), FRACTION)
        form.add_text("eta_final", tr("Final rate"), optional(FRACTION), tr("constant"))
        form.add_text("eta_epochs", tr("By epoch"), WHOLE)
        orders = {
            Order.CYCLIC: tr("In turn (cyclic)"),
            Order.FIRST_MISTAKE: tr("First mistake"),
            Order.SHUFFLE: tr("Shuffled each epoch"),
            Order.RANDOM_MISTAKE: tr("A random mistake"),
            Order.LISTED: tr("As listed"),
        }
        form.add_choice("order", tr("Order"), orders)
        form.add_text("listed", tr("Points"), WHOLES)
        form.add_text("seed", tr("Seed"), WHOLE)
        form.add_check("absolute", tr("Absolute correction"))
        form.add_check("pocket", tr("Keep the best weights in a pocket"))
        form.add_text("w0", tr("Start w"), FRACTIONS, tr("zeros"))
        form.add_text("b0", tr("Start b"), FRACTION)
        form.add_check("bias", tr("Use a bias"))
        form.add_text("max_epochs", tr("Epoch limit"), optional(WHOLE), tr("1,000, or fewer for large data"))
        form.add_wide(label(tr("The book’s conventions"), "heading"))
        ties = {
            Tie.MISTAKE: tr("A mistake"),
            Tie.NEGATIVE: tr("The negative class"),
            Tie.POSITIVE: tr("The positive class"),
        }
        form.add_choice("tie", tr("A score of 0"), ties)
        form.add_text("threshold", tr("Threshold θ"), FRACTION)
        form.add_choice("doubled", tr("Correction"), {False: "ηyx", True: "2ηyx"})
        form.add_choice("zero_one", tr("Labels"), {False: "+1, −1", True: "1, 0"})
        form.add_choice("notation", tr("Notation"), book_names())
        self.setLayout(column(scrolling(column(form, None, margin=10)), margin=2))

    def _companions(self, key: str, value: Any) -> dict[str, Any]:
        """What else has to change for this choice to make sense."""
        board = self.bench.board
        if (key, value) == ("bias", False):
            return {"b0": Fraction(0)}
        if (key, value) == ("form", Form.BATCH):
            return {"order": Order.CYCLIC}
        if (key, value) == ("order", Order.LISTED) and not board.settings.listed:
            return {"listed": tuple(range(1, min(len(board.dataset), 12) + 1))}
        return {}

    def _change(self, changes: dict[str, Any]) -> None:
        board = self.bench.board
        settings, features = board.settings.but(**changes), board.dataset.features
        # Checked here too, so that the message appears beside the field.
        settings.start(features, len(added_pairs(settings.lift, features)))
        Schedule(settings, len(board.dataset))
        self.bench.edit_board(board.with_settings(settings))

    def refresh(self) -> None:
        if self.form.refresh():
            settings = self.bench.board.settings
            self.form.show_field("eta_epochs", settings.eta_final is not None)
            self.form.show_field("listed", settings.order is Order.LISTED)
            self.form.show_field("seed", settings.order.is_random)
            self.form.show_field("b0", settings.bias)
            probes = {
                "w0": (Fraction(1),),
                "b0": Fraction(settings.bias),
                "absolute": True,
                "order": Order.SHUFFLE,
            }
            for key, probe in (probes | dict.fromkeys(("eta", "threshold"), Fraction(2))).items():
                self.form.forbid(key, self.form.objection(key, probe))
            self.form.show_field("eta_final", not settings.absolute)
