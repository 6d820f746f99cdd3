"""One HTML file that needs no network. Its parts are in the resources' `web` folder."""

import gzip
import hashlib
from base64 import b64encode
from collections.abc import Iterable, Mapping
from dataclasses import asdict
from html import escape
from string import Template

import msgspec

from perceptron_app.i18n import language, tr
from perceptron_app.theme import LIGHT
from perceptron_app.typefaces import FACES, MONO, SANS, SERIF, Face, css_families
from perceptron_resources import typeface_path, web_text


class Pieces:
    """A piece of markup is stored once, however many steps show it."""

    def __init__(self) -> None:
        self._numbers: dict[str, int] = {}

    def stored(self, pieces: Iterable[str]) -> list[int]:
        return [self._numbers.setdefault(piece, len(self._numbers)) for piece in pieces]

    def listed(self) -> list[str]:
        return list(self._numbers)


def web_file(name: str, words: Mapping[str, str], record: object, modules: Iterable[str] = ()) -> bytes:
    """From `name`.html, .css and .js. `words` fill the HTML's gaps as text, and the script reads `record`."""
    script = "".join(web_text(f"{module}.js") for module in ("shared", *modules, name))
    packed = gzip.compress(msgspec.json.encode(record), mtime=0)
    return (
        Template(web_text(f"{name}.html"))
        .substitute(
            {key: escape(text) for key, text in words.items()},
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
    for name, family in (("sans", SANS), ("serif", SERIF), ("mono", MONO)):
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
