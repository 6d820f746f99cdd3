"""Web pages in one HTML file that needs no network. Their parts are in the resources' `web` folder."""

import gzip
import hashlib
import re
from base64 import b64encode
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import asdict
from html import escape
from itertools import groupby
from string import Template
from xml.etree.ElementTree import Element, fromstring

import msgspec
from PySide6.QtCore import QSize
from PySide6.QtGui import QFontMetricsF

from perceptron_app.export import sheets
from perceptron_app.i18n import language, tr
from perceptron_app.theme import LIGHT, Style
from perceptron_app.typefaces import FACES, MONO, SANS, SERIF, Face, css_families
from perceptron_resources import typeface_path, web_text

from .sheets import font_of

_DEFAULTS = {
    "vector-effect": "none",
    "font-weight": "400",
    "font-style": "normal",
    "transform": "matrix(1,0,0,1,0,0)",
}
_CLASSES = {SANS: "sans", SERIF: "serif", MONO: "mono"}
_PLACES = {"d", "points", "x", "y", "cx", "cy", "r", "rx", "ry", "width", "height"}
_NUMBER = re.compile(r"-?\d+\.\d+(?:e[-+]?\d+)?")
_NOT_XML = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


class Pieces:
    """A piece of markup is stored once, however many steps show it."""

    def __init__(self) -> None:
        self._numbers: dict[str, int] = {}

    def stored(self, pieces: Iterable[str]) -> list[int]:
        return [self._numbers.setdefault(piece, len(self._numbers)) for piece in pieces]

    def listed(self) -> list[str]:
        return list(self._numbers)


def web_file(
    name: str,
    words: Mapping[str, str],
    record: object,
    modules: Iterable[str] = (),
    markup: Mapping[str, str] | None = None,
) -> bytes:
    """From `name`.html, .css and .js. The script reads `record`.

    `words` fill the HTML's gaps as text, and `markup`, which must be safe, as it is.
    """
    script = "".join(web_text(f"{module}.js") for module in ("shared", *modules, name))
    packed = gzip.compress(msgspec.json.encode(record), mtime=0)
    return (
        Template(web_text(f"{name}.html"))
        .substitute(
            {**{key: escape(text) for key, text in words.items()}, **(markup or {})},
            language="zh-Hans" if language() == "zh" else language(),
            needs=escape(tr("Open this file in a recent web browser, with JavaScript on.")),
            style=_theme_css() + web_text("shared.css") + web_text(f"{name}.css"),
            script=script,
            script_hash=b64encode(hashlib.sha256(script.encode()).digest()).decode(),
            record=b64encode(packed).decode(),
            record_hash=hashlib.sha256(packed).hexdigest(),
        )
        .encode()
    )


def _theme_css() -> str:
    colours = asdict(LIGHT)
    variables = "".join(f"--{role}: {colour}; " for role, colour in colours.items())
    for family, name in _CLASSES.items():
        variables += f"--{name}: {css_families(family)}, sans-serif; "
    roles = "".join(f"b.{role} {{ color: var(--{role}); }}\n" for role in colours)
    return "".join(map(_font_face, FACES)) + f":root {{ {variables}}}\n{roles}"


def _font_face(face: Face) -> str:
    content = b64encode(typeface_path(f"{face.file_stem}.woff2").read_bytes()).decode()
    return (
        f"@font-face {{ font-family: '{face.family}'; font-weight: {700 if face.is_bold else 400}; "
        f"font-style: {'italic' if face.is_italic else 'normal'}; "
        f"src: url(data:font/woff2;base64,{content}); }}\n"
    )


def svg_pieces(drawing: sheets.Drawing, size: QSize, scale: float) -> list[str]:
    """The opening tag of an `svg` element, its definitions, its groups of shapes, and its closing tag.

    Its text takes its typefaces from the page's classes.
    """
    content = sheets.svg_with_text(lambda painter, _, style: drawing(painter, size, Style(scale=scale)), size)
    root = fromstring(_NOT_XML.sub("", content))
    # Several pictures share a page, so equal names must mean equal things.
    names = {
        name: "i" + hashlib.sha256("".join(_written(part, {}) for part in node).encode()).hexdigest()[:10]
        for node in root.iter()
        if (name := node.get("id"))
    }
    definitions = {_written(node, names): None for node in root.iter() if node.get("id")}
    pieces = [f'<svg viewBox="0 0 {size.width()} {size.height()}">', f"<defs>{''.join(definitions)}</defs>"]
    for (clip, look), shapes in groupby(_shapes(root, "", {}, names), key=lambda shape: shape[:2]):
        group = f"<g{look}>{''.join(shape[2] for shape in shapes)}</g>"
        pieces.append(f"<g{clip}>{group}</g>" if clip else group)
    return [*pieces, "</svg>"]


def _tag(name: str) -> str:
    return name.rpartition("}")[2]


def _shapes(
    group: Element, clip: str, look: dict[str, str], names: dict[str, str]
) -> Iterator[tuple[str, str, str]]:
    """Each shape with its clip and its look. Qt writes its painter's whole state on the innermost group."""
    own_look = _attributes({key: value for key, value in look.items() if not key.startswith("font")}, names)
    for node in group:
        if _tag(node.tag) == "g" and "clip-path" in node.attrib:
            yield from _shapes(node, _attributes(node.attrib, names), look, names)
        elif _tag(node.tag) == "g":
            yield from _shapes(node, clip, node.attrib, names)
        elif _tag(node.tag) not in ("title", "desc", "defs", "clipPath"):
            yield clip, own_look, _written(node, names)


def _written(node: Element, names: dict[str, str]) -> str:
    tag = _tag(node.tag)
    attributes = _text_attributes(node) if tag == "text" else node.attrib
    inside = escape(node.text or "") if tag == "text" else "".join(_written(part, names) for part in node)
    return f"<{tag}{_attributes(attributes, names)}>{inside}</{tag}>"


def _text_attributes(node: Element) -> dict[str, str]:
    """A reader's Chinese font may differ, so each text is held to the width that it was laid out with."""
    attributes = {key: value for key, value in node.items() if _tag(key) not in ("space", "font-family")}
    font = font_of(node.attrib)
    return attributes | {
        "xml:space": "preserve",
        "class": _CLASSES[font.family()],
        "textLength": f"{QFontMetricsF(font).horizontalAdvance(node.text or ''):.1f}",
        "lengthAdjust": "spacingAndGlyphs",
    }


def _attributes(attributes: dict[str, str], names: dict[str, str]) -> str:
    written = ""
    for key, value in attributes.items():
        if key in _PLACES and "transform" not in attributes:
            value = _NUMBER.sub(lambda number: f"{round(float(number[0]), 2):g}", value)
        elif key == "id":
            value = names[value]
        elif value.startswith("url(#"):
            value = f"url(#{names[value[5:-1]]})"
        if _DEFAULTS.get(key) != value:
            written += f' {_tag(key)}="{escape(value)}"'
    return written
