"""The text elements of the SVG that Qt writes."""

import re
from collections.abc import Mapping
from html import unescape

from PySide6.QtGui import QFont, QPainterPath

from perceptron_app.typefaces import font

_TEXT = re.compile(r"<text ([^>]*)>([^<]*)</text>")
_COMMANDS = {
    QPainterPath.ElementType.MoveToElement: "M",
    QPainterPath.ElementType.LineToElement: "L",
    QPainterPath.ElementType.CurveToElement: "C",
    QPainterPath.ElementType.CurveToDataElement: " ",
}


def font_of(attributes: Mapping[str, str]) -> QFont:
    return font(
        attributes["font-family"].partition(",")[0],
        max(1, round(float(attributes["font-size"]))),
        is_bold=int(attributes["font-weight"]) > 500,
        is_italic=attributes["font-style"] != "normal",
    )


def with_outlined_text(svg: str) -> str:
    """Slide programs ignore a font inside an SVG file. The text stays too, unpainted, to be searched."""
    return _TEXT.sub(_outlined, svg)


def _outlined(text: re.Match[str]) -> str:
    attributes = dict(re.findall(r'([\w:-]+)="([^"]*)"', text[1]))
    path = QPainterPath()
    path.addText(float(attributes["x"]), float(attributes["y"]), font_of(attributes), unescape(text[2]))
    steps = map(path.elementAt, range(path.elementCount()))
    outline = "".join(f"{_COMMANDS[step.type]}{step.x:.2f},{step.y:.2f}" for step in steps)
    fill = f'fill="{attributes["fill"]}"'
    look = f'{fill} fill-opacity="{attributes["fill-opacity"]}" fill-rule="nonzero" stroke="none"'
    return f'<path {look} d="{outline}"/>' + text[0].replace(fill, 'fill="none"', 1)
