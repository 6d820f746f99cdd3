"""The neuron as a figure: inputs, weights, sum, sign, and the output against the wanted class."""

from dataclasses import dataclass
from fractions import Fraction

import numpy as np
from PySide6.QtCore import QPointF, QRectF, QSizeF

from perceptron_app.i18n import tr
from perceptron_app.plot.layers.points import draw_marker
from perceptron_app.plot.plotter import DASHED, NO_PEN, SOLID, Plotter
from perceptron_app.text.equation import probability
from perceptron_app.text.markup import maths
from perceptron_engine.runs.rule import Activation, sigmoid

from .diagram import Diagram, Hint
from .flow import Flow, Slot
from .layout import Branch, Layout
from .lettering import brief, ellipsis, error_text, markup, signed_role, weight_runs, word, write

_REACHES = {Activation.IDENTITY: 2, Activation.LOGISTIC: 6}
"""The score at the box's edge. The dot of a larger one stops there."""


@dataclass(eq=False)
class NeuronDiagram(Diagram[Layout]):
    flow: Flow
    lies_flat = False

    def places(self, size: QSizeF, scale: float, first: int) -> Layout:
        return Layout(self.flow, size, scale, first)

    def _draw(self, plotter: Plotter, places: Layout, lit: Slot | None) -> None:
        _Neuron(plotter, self.flow, places).paint(lit)

    def _foot(self, places: Layout, hint: Hint) -> str:
        flow = self.flow
        if hint is Hint.KEYS:
            return tr("↑ ↓ choose a weight. Type it, or press Shift+↑ ↓.")
        note = flow.note
        if hint is Hint.NONE or (note and flow.frame.step):
            return note
        if flow.caveat:
            return f"{flow.caveat} {tr('Drag or click a weight.')}"
        if len(places.shown) < flow.features.count:
            return tr("Drag or click a weight. Scroll for the others.")
        return tr("Drag a weight, or click it to type one.")


def _stacked(name: str) -> str:
    """A sum takes a line for each term."""
    return "<br>+".join(map(maths, name.split(" + ")))


class _Neuron:
    def __init__(self, plotter: Plotter, flow: Flow, layout: Layout) -> None:
        self.plotter, self.flow, self.layout = plotter, flow, layout
        self.pen, self.diagram = plotter.style.pen, flow.notation.diagram

    def paint(self, lit: Slot | None) -> None:
        for branch in self.layout.branches:
            if branch.slot:
                self._branch(branch, branch.slot)
            else:
                self._folded(branch)
        for slot, pill in self.layout.pills.items():
            self._weight(slot, pill, slot == lit)
        self._sum()
        if box := self.layout.curve_box:
            self.plotter.arrow(
                box.center(), QPointF(self.layout.box.left() - 1, box.center().y()), "ink", 1.6
            )
            response = self.flow.response
            _paint_curve(
                self.plotter, box, self.flow.settings.rule.activation, response.score if response else None
            )
            if self.flow.error is not None:
                self._error(self.flow.error, box)
        self._activation()
        self._outcome()

    def _wire(self, slot: Slot) -> tuple[str, float]:
        """Its colour is the weight's sign."""
        weight = self.flow.change(slot)[0]
        return signed_role(weight), 2.2 if weight else 1.2

    def _node(self, centre: QPointF, radius: float, value: str, name: str) -> None:
        """An input, with its name to the left."""
        plotter, room = self.plotter, centre.x() - radius - self.layout.area.left()
        if self.diagram.is_signal_flow:
            plotter.use(self.pen("ink", 1.6), "paper").drawEllipse(centre, 5, 5)
            text, room = " = ".join(part for part in (name, value) if part), room + radius - 9
            html, size = _stacked(text), 16
            if self.flow.has_long_names and name and value:  # Too narrow for one line.
                html, size = f"{maths(name)}<br>{maths(value)}", 14
            markup(plotter, html, centre - QPointF(9 + room / 2, 0), room - 2, size, "ink")
            return
        if name and self.flow.has_long_names:  # Its value is long too.
            half = min(radius, 14)
            box = QRectF(centre.x() - 54, centre.y() - half, 70, 2 * half)
            plotter.use(self.pen("ink", 1.6), "paper").drawRoundedRect(box, 4, 4)
            write(plotter, [(value, "ink")], box.center(), 17, box.width() - 6)
            room = box.left() - self.layout.area.left()
            markup(plotter, maths(name), QPointF(box.left() - room / 2, centre.y()), room - 4, 15)
            return
        plotter.use(self.pen("ink", 1.6), "paper").drawEllipse(centre, radius, radius)
        if value:
            write(plotter, [(value, "ink")], centre, min(19, radius + 1), 2 * radius - 4)
        if name:
            markup(plotter, _stacked(name), centre - QPointF(radius + room / 2, 0), room - 4, 15)

    def _branch(self, branch: Branch, slot: Slot) -> None:
        plotter, flow, layout, pill = self.plotter, self.flow, self.layout, branch.pill
        role, width = self._wire(slot)
        start, end = (QPointF(x, pill.center().y()) for x in (pill.left() + 3, pill.right() - 3))
        plotter.use(self.pen(role, width)).drawLine(branch.node, start)
        plotter.arrow(end, layout.tip(end), role, width)
        name = maths(flow.weight_name(slot))
        if layout.names_weights:
            markup(plotter, name, QPointF(pill.center().x(), max(8, pill.top() - 9)), pill.width(), 15)
        if slot.feature is None:
            self._node(branch.node, layout.node_radius, self.diagram.bias_input, "")
        else:
            value = brief(flow.seen[slot.feature]) if flow.seen else ""
            self._node(branch.node, layout.node_radius, value, flow.input_name(slot.feature))

    def _folded(self, branch: Branch) -> None:
        plotter, flow, layout = self.plotter, self.flow, self.layout
        end = QPointF(branch.pill.right(), branch.pill.center().y())
        plotter.arrow(end, layout.tip(end), "faint", 1.2)
        dots = branch.node
        ellipsis(self.plotter, dots)
        count, share = flow.input_count - len(layout.shown), flow.share_outside(layout.shown)
        text = tr("{count:,} more", count=count)
        if share is not None:
            text = tr("{count:,} more add {share}", count=count, share=brief(share))
        room = end.x() - dots.x() - 10
        word(plotter, text, QPointF(end.x() - room / 2, end.y()), room - 4, 13)

    def _weight(self, slot: Slot, pill: QRectF, is_lit: bool) -> None:
        before, after = self.flow.change(slot)
        pen = self.pen("weights", 1.2 if before == after else 2.2)
        corner = min(14, pill.height() / 2)
        self.plotter.use(pen, "highlight" if is_lit else "paper").drawRoundedRect(pill, corner, corner)
        runs = weight_runs(before, after)
        if self.layout.stacks_weights and before != after:
            lines = [(brief(before), "ink"), (f"→ {brief(after)}", "weights")]
            for run, down in zip(lines, (-9.5, 9.5), strict=True):
                write(self.plotter, [run], pill.center() + QPointF(0, down), 17, pill.width() - 10)
            return
        if slot == Slot(None) and not self.layout.names_weights:
            runs.insert(0, (f"{self.flow.weight_name(slot)}: ", "quiet"))
        write(self.plotter, runs, pill.center(), 18, pill.width() - 10)

    def _sum(self) -> None:
        plotter, layout, response = self.plotter, self.layout, self.flow.response
        centre, radius = layout.total, layout.total_radius
        box = layout.curve_box or layout.box
        entry = QPointF(centre.x(), box.top() - 1) if layout.is_tall else QPointF(box.left() - 1, centre.y())
        plotter.arrow(centre, entry, "ink", 1.6)
        plotter.use(self.pen("ink", 1.6), "backdrop").drawEllipse(centre, radius, radius)
        if not self.diagram.is_signal_flow:
            write(plotter, [("Σ", "ink")], centre, 22 * layout.growth, 2 * radius)
        below, room = QPointF(centre.x() + 5, box.bottom() + 17), 52 * layout.growth
        if layout.is_tall:
            below, room = centre + QPointF(10, -56), 58
        if self.flow.point is not None:
            value = (brief(response.score), signed_role(response.score)) if response else ("?", "weights")
            write(plotter, [value], below, 21, room)
            below += QPointF(0, 20)
        if self.diagram.net:
            markup(plotter, maths(self.diagram.net), below, room, 16)
        else:
            word(plotter, tr("score"), below, room)

    def _activation(self) -> None:
        plotter, flow, box = self.plotter, self.flow, self.layout.box
        output = self.layout.output
        if self.layout.is_tall:
            plotter.arrow(QPointF(output.x(), box.bottom() + 23), output - QPointF(0, 14), "ink", 1.6)
        else:
            plotter.arrow(box.center(), output - QPointF(14, 0), "ink", 1.6)
        plotter.use(self.pen("ink", 1.6), "paper").drawRoundedRect(box, 6, 6)
        reach, rise = 0.36 * box.width(), 0.26 * box.height()

        def at(across: float, up: float) -> QPointF:
            return box.center() + QPointF(across * reach, -up * rise)

        zero = -1 if flow.settings.zero_one else 0
        plotter.use(self.pen("border", 1)).drawLine(at(-1.1, zero), at(1.1, zero))
        band = 0.35 if flow.has_band and flow.settings.threshold else 0
        steps = [at(-1, -1), at(-band, -1), at(-band, 0), at(band, 0), at(band, 1), at(1, 1)]
        plotter.use(self.pen("ink", 2)).drawPolyline(steps)
        if response := flow.response:
            across = 0.68 * response.output if response.score else 0
            plotter.use(NO_PEN, signed_role(response.output)).drawEllipse(
                at(across, response.output), 4.5, 4.5
            )
        word(
            plotter,
            tr(self.diagram.activation),
            QPointF(box.center().x(), box.bottom() + 13),
            box.width() + 24,
        )

    def _class(self, centre: QPointF, y: int | None, is_asked: bool = False) -> None:
        if y:
            draw_marker(self.plotter.painter, centre, 12, y, self.plotter.style)
            return
        self.plotter.use(self.pen("faint", 1.4, DASHED if y is None else SOLID), "paper").drawEllipse(
            centre, 11, 11
        )
        if is_asked:
            write(self.plotter, [("?", "weights")], centre, 16, 20)

    def _outcome(self) -> None:
        plotter, flow, centre, response = self.plotter, self.flow, self.layout.output, self.flow.response
        self._class(centre, response.output if response else None, flow.point is not None and not response)
        if self.layout.is_tall:
            wanted, value, name = (centre + QPointF(*way) for way in ((-64, 0), (27, 0), (0, 24)))
            wanted_name, verdict = wanted + QPointF(0, 24), wanted + QPointF(14, -24)
        else:
            wanted, value = centre - QPointF(0, 48), centre + QPointF(0, 28)
            wanted_name, name = wanted - QPointF(0, 23), value + QPointF(0, 22 if response else 0)
            verdict = name + QPointF(0, 19)
        self._class(wanted, flow.wanted)
        word(plotter, tr("wanted"), wanted_name, 54)
        if response:
            relation = "=" if response.output == response.wanted else "≠"
            is_mistake = response.is_mistake and not flow.has_error_loop
            sign = ("✗", "negative") if is_mistake and response.is_puzzling else (relation, "ink")
            write(plotter, [sign], (centre + wanted) / 2, 19, 30)
            if is_mistake:
                write(plotter, [(tr("mistake"), "negative")], verdict, 14, 54, serif=False)
            write(plotter, [(flow.output_name(response.output), signed_role(response.output))], value, 19, 44)
        word(plotter, tr("output"), name, 46)

    def _error(self, error: Fraction, box: QRectF) -> None:
        """Taken from the activation in `box` and the wanted class, so it goes round the sign."""
        plotter, layout = self.plotter, self.layout
        level, tap = layout.output.y() - 48, QPointF(box.right() + 6, box.center().y())
        pill = QRectF(box.left() - 4, level - 13, layout.output.x() - box.left() - 32, 24)
        plotter.arrow(tap, QPointF(tap.x(), pill.bottom()), "weights", 1.4)
        plotter.use(NO_PEN, "weights").drawEllipse(tap, 3, 3)
        plotter.arrow(QPointF(layout.output.x() - 13, level), QPointF(pill.right(), level), "weights", 1.4)
        plotter.use(self.pen("weights", 1.2), "backdrop").drawRoundedRect(pill, 4, 4)
        text = maths(error_text(error, self.flow.settings.rule.activation))
        markup(plotter, text, pill.center(), pill.width() - 6, 16, "weights")
        word(plotter, tr("error signal"), pill.center() - QPointF(0, 22), pill.width())


def _paint_curve(plotter: Plotter, box: QRectF, activation: Activation, score: Fraction | None) -> None:
    pen, reach, is_logistic = plotter.style.pen, _REACHES[activation], activation is Activation.LOGISTIC

    def at(across: float, up: float) -> QPointF:
        return box.center() + QPointF(across * 0.38 * box.width(), -up * 0.32 * box.height())

    def on_curve(across: float) -> QPointF:
        return at(across, 2 * float(sigmoid(across * reach)) - 1 if is_logistic else across)

    plotter.use(pen("ink", 1.6), "paper").drawRoundedRect(box, 6, 6)
    zero = -1 if is_logistic else 0
    plotter.use(pen("border", 1)).drawLine(at(-1.1, zero), at(1.1, zero))
    plotter.painter.drawLine(at(0, -1.2), at(0, 1.2))
    plotter.use(pen("ink", 2)).drawPolyline([on_curve(across) for across in np.linspace(-1, 1, 25).tolist()])
    below, room = QPointF(box.center().x(), box.bottom() + 13), box.width() + 18
    word(plotter, tr("logistic") if is_logistic else tr("identity"), below, room)
    if score is not None:
        dot = on_curve(max(-1.0, min(1.0, float(score) / reach)))
        plotter.use(NO_PEN, signed_role(score)).drawEllipse(dot, 4.5, 4.5)
        if is_logistic:
            write(
                plotter, [(probability(score, 3), signed_role(score))], below + QPointF(0, 22), 19, room + 8
            )
