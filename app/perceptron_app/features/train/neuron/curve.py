"""A smooth activation in its box, with a point's score on it."""

from fractions import Fraction

import numpy as np
from PySide6.QtCore import QPointF, QRectF

from perceptron_app.i18n import tr
from perceptron_app.plot.figure import NO_PEN, Sheet
from perceptron_app.text.probability import probability
from perceptron_engine.runs.activation import Activation, sigmoid

from .lettering import signed_role, word, write

_REACHES = {Activation.IDENTITY: 2, Activation.LOGISTIC: 6}
"""The score at the box's edge. The dot of a larger one stops there."""


def paint_curve(sheet: Sheet, box: QRectF, activation: Activation, score: Fraction | None) -> None:
    pen, reach, is_logistic = sheet.style.pen, _REACHES[activation], activation is Activation.LOGISTIC

    def at(across: float, up: float) -> QPointF:
        return box.center() + QPointF(across * 0.38 * box.width(), -up * 0.32 * box.height())

    def on_curve(across: float) -> QPointF:
        return at(across, 2 * float(sigmoid(across * reach)) - 1 if is_logistic else across)

    sheet.use(pen("ink", 1.6), "paper").drawRoundedRect(box, 6, 6)
    zero = -1 if is_logistic else 0
    sheet.use(pen("border", 1)).drawLine(at(-1.1, zero), at(1.1, zero))
    sheet.painter.drawLine(at(0, -1.2), at(0, 1.2))
    sheet.use(pen("ink", 2)).drawPolyline([on_curve(across) for across in np.linspace(-1, 1, 25).tolist()])
    below, room = QPointF(box.center().x(), box.bottom() + 13), box.width() + 18
    word(sheet, tr("logistic") if is_logistic else tr("identity"), below, room)
    if score is not None:
        dot = on_curve(max(-1.0, min(1.0, float(score) / reach)))
        sheet.use(NO_PEN, signed_role(score)).drawEllipse(dot, 4.5, 4.5)
        if is_logistic:
            write(sheet, [(probability(score, 3), signed_role(score))], below + QPointF(0, 22), 19, room + 8)
