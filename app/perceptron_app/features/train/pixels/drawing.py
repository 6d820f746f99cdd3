"""What the Pictures view and the gallery share: names, ink, text, pictures and buttons."""

from fractions import Fraction
from functools import lru_cache
from typing import NamedTuple

from PySide6.QtCore import QRect, QRectF, Qt
from PySide6.QtGui import QFont, QFontMetricsF, QImage, QPainter

from perceptron_app.i18n import tr
from perceptron_app.plot.pixels import Pixels, inked, plain_image
from perceptron_app.plot.plotter import NO_PEN, Plotter, add_click_area, is_live
from perceptron_app.plot.recording import when_painting
from perceptron_app.text.class_marks import class_name
from perceptron_app.theme import Style, mixed
from perceptron_engine.base.numerals import readable
from perceptron_engine.data.dataset import Dataset, Floats
from perceptron_engine.data.handwriting import sample_of
from perceptron_engine.runs.notation import Notation
from perceptron_engine.runs.run import Learner

LEFT, CENTRE, RIGHT = Qt.AlignmentFlag.AlignLeft, Qt.AlignmentFlag.AlignHCenter, Qt.AlignmentFlag.AlignRight
_SMOOTH = QPainter.RenderHint.SmoothPixmapTransform | QPainter.RenderHint.Antialiasing
_ONE_LINE = int(Qt.AlignmentFlag.AlignVCenter | Qt.TextFlag.TextSingleLine | Qt.TextFlag.TextDontClip)
_MOST_SHRINKING = 0.75


def class_names(dataset: Dataset, settings: Learner) -> list[str]:
    """By class number. Two classes with no names go by the book's labels."""
    if dataset.has_several_classes or all(dataset.class_names):
        return [class_name(dataset, number) for number in range(dataset.class_count)]
    return [Notation(settings).class_name(y) for y in (1, -1)]


def says(names: list[str], said: int | None) -> str:
    return tr("no answer") if said is None else tr("says {name}", name=names[said])


def times(multiple: Fraction) -> str:
    """What stands before x in a correction, like "+ " or "− 0.5"."""
    size = "" if abs(multiple) == 1 else readable(abs(multiple), 4, 2)
    if "/" in size or "×" in size:
        size = f"({size})"
    return f"{'−' if multiple < 0 else '+'} {size}"


class InkRange(NamedTuple):
    """The values that are drawn as paper and as full ink. A higher value is always more ink."""

    low: float
    high: float

    @classmethod
    def of(cls, dataset: Dataset) -> "InkRange":
        sample = sample_of(dataset)
        return cls(float(sample.min()), float(sample.max())) if len(sample) else cls(0, 1)

    def pixels(self, values: Floats) -> Pixels:
        return inked(values, self.low, self.high)


def text_width(plotter: Plotter, text: str, size: float = 15, bold: bool = False) -> float:
    return QFontMetricsF(plotter.style.font(size, bold=bold)).horizontalAdvance(text)


def write(
    plotter: Plotter,
    text: str,
    area: QRectF,
    colour: str = "ink",
    size: float = 15,
    bold: bool = False,
    align: Qt.AlignmentFlag = CENTRE,
) -> None:
    """One line of plain text. What is too long shrinks a little, and is then cut short."""
    if not text or area.width() <= 0:
        return
    font, text = _fitted(text, area.width(), plotter.style, size, bold)
    plotter.painter.setFont(font)
    plotter.painter.setPen(plotter.style.colour(colour))
    plotter.painter.drawText(area, align.value | _ONE_LINE, text)


@lru_cache(maxsize=128)
def _fitted(text: str, room: float, style: Style, size: float, bold: bool) -> tuple[QFont, str]:
    font = style.font(size, bold=bold)
    width = QFontMetricsF(font).horizontalAdvance(text)
    if width <= room:
        return font, text
    font = style.font(size * max(_MOST_SHRINKING, 0.96 * room / width), bold=bold)
    return font, QFontMetricsF(font).elidedText(text, Qt.TextElideMode.ElideRight, room + 2)


def write_wrapped(plotter: Plotter, text: str, area: QRectF) -> None:
    plotter.painter.setFont(plotter.style.font())
    plotter.painter.setPen(plotter.style.colour("quiet"))
    plotter.painter.drawText(area, Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap, text)


def paint_image(plotter: Plotter, pixels: Pixels, area: QRectF) -> None:
    image = plain_image(pixels, plotter.colours) if plotter.is_raster else pixels.sharp_image(plotter.colours)
    when_painting(plotter.painter, _scale_up, image, area.toRect())


def _scale_up(painter: QPainter, image: QImage, area: QRect) -> None:
    """Qt scales several times quicker with no smooth edge."""
    painter.setRenderHints(_SMOOTH, False)
    painter.drawImage(area, image)
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)


def paint_pixels(plotter: Plotter, pixels: Pixels, area: QRectF) -> None:
    paint_image(plotter, pixels, area)
    paint_edge(plotter, area)


def paint_edge(plotter: Plotter, area: QRectF) -> None:
    plotter.use(plotter.style.pen("border", 1)).drawRect(QRectF(area.toRect()).adjusted(-0.5, -0.5, 0.5, 0.5))


def paint_halo(plotter: Plotter, area: QRectF) -> None:
    """Paint it before the picture."""
    reach = 6 * plotter.scale
    plotter.use(NO_PEN, "focus").drawRoundedRect(area.adjusted(-reach, -reach, reach, reach), reach, reach)


def button_before(
    plotter: Plotter, text: str, line: QRectF, is_chosen: bool = False, **changes: object
) -> QRectF:
    """A button at the end of a line. Returns the rest of the line. With no changes, it is disabled."""
    if not is_live():
        return line
    width, rounding = text_width(plotter, text, 14) + 16 * plotter.scale, 7 * plotter.scale
    area = QRectF(line.right() - width, line.top(), width, line.height())
    if is_chosen:
        plotter.use(NO_PEN, mixed(plotter.colours.positive, plotter.colours.paper, 0.16))
        plotter.painter.drawRoundedRect(area, rounding, rounding)
    write(plotter, text, area, "ink" if is_chosen else "positive" if changes else "border", 14)
    if changes:
        add_click_area(plotter, text, area, **changes)
    return line.adjusted(0, 0, -width - 5 * plotter.scale, 0)


def line_under(area: QRectF, height: float, gap: float = 0) -> QRectF:
    return QRectF(area.left(), area.bottom() + gap, area.width(), height)
