"""Numbers and names, each kept within the room that it has."""

from fractions import Fraction

from PySide6.QtCore import QPointF
from PySide6.QtGui import QFontMetricsF

from perceptron_app.plot.plotter import NO_PEN, Plotter
from perceptron_app.plot.rich_text import laid_out, paint_document
from perceptron_engine.base.numerals import readable
from perceptron_engine.runs.rule import Activation


def brief(value: Fraction) -> str:
    return readable(value, 5, 3)


def error_text(error: Fraction, activation: Activation) -> str:
    """Only σ(0) is exact, however round another float looks."""
    text = brief(error)
    if activation is Activation.LOGISTIC and abs(error) != Fraction(1, 2):
        text = "≈" + text.removeprefix("≈")
    return f"e = {text}"


def weight_runs(before: Fraction, after: Fraction) -> list[tuple[str, str]]:
    """A weight's texts with their colours. One ≈ in front covers both numbers."""
    if before == after:
        return [(brief(after), "ink")]
    old, new = brief(before), brief(after)
    if "≈" in old:
        new = new.removeprefix("≈")
    return [(f"{old} → ", "ink"), (new, "weights")]


def signed_role(value: Fraction | float | None) -> str:
    """The colour of the class that this value speaks for."""
    if not value:
        return "quiet"
    return "positive" if value > 0 else "negative"


def write(
    plotter: Plotter,
    runs: list[tuple[str, str]],
    centre: QPointF,
    size: float,
    room: float,
    serif: bool = True,
) -> None:
    """Plain texts, each with its colour, on one centred line."""
    font, painter = plotter.style.font(size, serif), plotter.painter
    metrics = QFontMetricsF(font)
    widths = [metrics.horizontalAdvance(text) for text, _ in runs]
    shrink, left = min(1, room / max(1, sum(widths))), -sum(widths) / 2
    painter.save()
    painter.translate(centre)
    painter.scale(shrink, shrink)
    painter.setFont(font)
    for (text, role), width in zip(runs, widths, strict=True):
        painter.setPen(plotter.style.colour(role))
        painter.drawText(QPointF(left, metrics.capHeight() / 2), text)
        left += width
    painter.restore()


def word(plotter: Plotter, text: str, centre: QPointF, room: float, size: float = 14) -> None:
    write(plotter, [(text, "quiet")], centre, size, room, serif=False)


def markup(
    plotter: Plotter, html: str, centre: QPointF, room: float, size: float = 14, role: str = "quiet"
) -> None:
    document, painter = laid_out(html, plotter.style, size=size), plotter.painter
    width, height = document.size().width(), document.size().height()
    shrink = min(1, room / max(1, width))
    painter.save()
    painter.translate(centre)
    painter.scale(shrink, shrink)
    paint_document(painter, document, QPointF(-width / 2, -height / 2), plotter.style.colour(role).name())
    painter.restore()


def ellipsis(plotter: Plotter, centre: QPointF) -> None:
    """Three, one above another, for what is folded away."""
    for down in (-6, 0, 6):
        plotter.use(NO_PEN, "quiet").drawEllipse(centre + QPointF(0, down), 1.6, 1.6)
