"""What each command reads, and the MathML that it gives."""

import unicodedata
from collections.abc import Iterable
from functools import lru_cache
from xml.etree.ElementTree import Element

from . import faults, vocabulary
from .environments import environment, stacked_lines, whole_formula
from .mathml import fenced, leaf, node, space
from .reading import Command, Face, Reader
from .vocabulary import symbol_of

_TEXT = Face("normal", is_text=True)


def _function(reader: Reader, command: str, face: Face) -> Element:
    name = vocabulary.FUNCTIONS.get(command) or vocabulary.FUNCTIONS_WITH_LIMITS[command]
    limits = "display" if command in vocabulary.FUNCTIONS_WITH_LIMITS else ""
    return leaf("mi", name, kind="op", limits=limits, mathvariant="bold" if face.is_bold else "normal")


def _operator_name(reader: Reader, command: str, face: Face) -> Element:
    limits = "display" if reader.tokens.skip("*") or command.endswith("limits") else ""
    name = reader.argument(command, face._replace(variant="normal", is_text=False))
    for sign in name.iter("mo"):
        if sign.text == "−":
            sign.text, sign.attrib = "-", {}
    return node("mrow", [name], kind="op", limits=limits)


def _of_kind(reader: Reader, command: str, face: Face) -> Element:
    kind = vocabulary.KINDS[command]
    return node("mrow", [reader.argument(command, face)], kind=kind, limits="display" * (kind == "op"))


def _in_face(reader: Reader, command: str, face: Face) -> Element:
    return reader.argument(command, Face(vocabulary.FACES[command], face.is_bold))


def _kind_of(element: Element) -> str:
    """Braces around one sign hide its kind from a row, but not from what only decorates it."""
    while element.tag == "mrow" and len(element) == 1 and "kind" not in element.attrib:
        element = element[0]
    return element.get("kind", "ord")


def _bold(reader: Reader, command: str, face: Face) -> Element:
    inside = reader.argument(command, face._replace(is_bold=True, is_text=False))
    return node("mrow", [inside], kind=_kind_of(inside))


def _text(reader: Reader, command: str, face: Face) -> Element:
    is_bold = face.is_bold or (face.is_text and face.variant == "bold")
    return reader.argument(command, Face(vocabulary.TEXT_FACES[command], is_bold, is_text=True))


def _coloured(reader: Reader, command: str, face: Face) -> Element:
    colour = reader.colour(command)
    inside = reader.argument(command, face)
    is_group = inside.tag == "mrow" and not inside.attrib
    return node("mstyle", inside if is_group else [inside], mathcolor=colour)


def _fraction(reader: Reader, command: str, face: Face) -> Element:
    fraction = node("mfrac", [reader.argument(command, face), reader.argument(command, face)])
    if command.endswith("binom"):
        fraction.set("linethickness", "0")
        fraction = fenced("(", [fraction], ")")
    style = {"d": r"\displaystyle", "c": r"\displaystyle", "t": r"\textstyle"}.get(command[1])
    return node("mstyle", [fraction], **vocabulary.STYLES[style]) if style else fraction


def _root(reader: Reader, command: str, face: Face) -> Element:
    degree, inside = reader.option(face), reader.argument(command, face)
    return node("msqrt", [inside]) if degree is None else node("mroot", [inside, degree])


def _accent(reader: Reader, command: str, face: Face) -> Element:
    if command in vocabulary.ACCENTS:
        accent = leaf("mo", vocabulary.ACCENTS[command])
    else:
        accent = leaf("mo", vocabulary.WIDE_ACCENTS[command], stretchy="true")
    return node("mover", [reader.argument(command, face), accent], accent="true")


def _brace(reader: Reader, command: str, face: Face) -> Element:
    parts = reader.argument(command, face), leaf("mo", vocabulary.BRACES[command], stretchy="true")
    return node("mover" if command.startswith(r"\over") else "munder", parts, limits="always")


def _in_angles(reader: Reader, command: str, face: Face) -> Element:
    opening, closing = vocabulary.ANGLES[command]
    return fenced(opening, [reader.argument(command, face)], closing)


def _logo(reader: Reader, command: str, face: Face) -> Element:
    return leaf("mtext", command[1:])


def _smashed(reader: Reader, command: str, face: Face) -> Element:
    """It keeps its height, so that it can cover nothing."""
    reader.option(face)
    return reader.argument(command, face)


def _set_beside(reader: Reader, command: str, face: Face) -> Element:
    label, base = reader.argument(command, face), reader.argument(command, face)
    kind = "rel" if command == r"\stackrel" else _kind_of(base)
    base = node("mrow", [base])
    return node("munder" if command == r"\underset" else "mover", [base, label], kind=kind)


def _arrow(reader: Reader, command: str, face: Face) -> Element:
    below, above = reader.option(face), reader.argument(command, face)
    arrow = leaf("mo", vocabulary.ARROWS[command], stretchy="true")
    if below is None:
        return node("mover", [arrow, above], kind="rel")
    return node("munderover", [arrow, below, above], kind="rel")


def _enclosed(reader: Reader, command: str, face: Face) -> Element:
    inside = reader.argument(command, _TEXT if command == r"\fbox" else face)
    if command == r"\boxed":
        inside = node("mstyle", [inside], **vocabulary.STYLES[r"\displaystyle"])
    return node("menclose", [inside], notation=vocabulary.ENCLOSURES[command])


def _negated(reader: Reader, command: str, face: Face) -> Element:
    sign = reader.argument(command, face)
    joined = unicodedata.normalize("NFC", f"{''.join(sign.itertext())}\N{COMBINING LONG SOLIDUS OVERLAY}")
    if len(joined) == 1:
        return leaf("mo", joined, kind="rel")
    return node("menclose", [sign], notation="updiagonalstrike", kind=_kind_of(sign))


def _delimiter(reader: Reader, command: str) -> tuple[str, str]:
    """Its character, which is empty for a full stop, and its kind."""
    token = reader.tokens.take()
    if token == ".":
        return "", "ord"
    symbol = symbol_of(token) if token not in ("", "{", "}") else None
    character = vocabulary.DELIMITER_FORMS.get(symbol.character, symbol.character) if symbol else None
    if not symbol or not character or character not in vocabulary.DELIMITERS:
        raise reader.tokens.error(faults.INCOMPLETE, command)
    return character, symbol.kind if symbol.kind in ("open", "close") else "ord"


def _left(reader: Reader, command: str, face: Face) -> Element:
    (opening, _), inside = _delimiter(reader, command), reader.row(face)
    reader.close(r"\right")
    return fenced(opening, inside, _delimiter(reader, r"\right")[0])


def _middle(reader: Reader, command: str, face: Face) -> Element:
    return leaf("mo", _delimiter(reader, command)[0], stretchy="true", kind="inner")


def _big(reader: Reader, command: str, face: Face) -> Element:
    character, kind = _delimiter(reader, command)
    kind = {"l": "open", "r": "close", "m": "rel"}.get(command[-1], kind)
    return leaf("mo", character, minsize=str(vocabulary.BIG[command]), kind=kind)


def _space(reader: Reader, command: str, face: Face) -> Element:
    if command in vocabulary.SPACES:
        return space(vocabulary.SPACES[command])
    ems = reader.tokens.length(r"\*?\s*\{", r"\}")
    ems = reader.tokens.length() if ems is None else ems
    if ems is None:
        raise reader.tokens.error(faults.INCOMPLETE, command)
    return space(ems)


def _phantom(reader: Reader, command: str, face: Face) -> Element:
    inside = leaf("mo", "(") if command.endswith("strut") else reader.argument(command, face)
    unseen = node("mphantom", [inside])
    if command == r"\phantom":
        return unseen
    return node("mpadded", [unseen], without="height" if command == r"\hphantom" else "width")


def _without_width(reader: Reader, command: str, face: Face) -> Element:
    return node("mpadded", [reader.argument(command, face)], without="width")


def _modulo(reader: Reader, command: str, face: Face) -> Element:
    if command == r"\bmod":
        return leaf("mo", "mod", kind="bin")
    parts = [leaf("mi", "mod"), space(1 / 3), reader.argument(command, face)]
    return node(
        "mrow", [space(0.7), *([leaf("mo", "("), *parts, leaf("mo", ")")] if "p" in command else parts)]
    )


def _reference(reader: Reader, command: str, face: Face) -> Element:
    raise reader.tokens.error(faults.NO_NUMBERS)


def _names(names: str) -> list[str]:
    return [f"\\{name}" for name in names.split()]


_FAMILIES: list[tuple[Iterable[str], Command]] = [
    ([*vocabulary.FUNCTIONS, *vocabulary.FUNCTIONS_WITH_LIMITS], _function),
    (_names("operatorname operatornamewithlimits"), _operator_name),
    (vocabulary.KINDS, _of_kind),
    (vocabulary.FACES, _in_face),
    (_names("boldsymbol bm pmb"), _bold),
    (vocabulary.TEXT_FACES, _text),
    (_names("textcolor"), _coloured),
    (_names("frac dfrac tfrac cfrac binom dbinom tbinom"), _fraction),
    (_names("sqrt"), _root),
    ([*vocabulary.ACCENTS, *vocabulary.WIDE_ACCENTS], _accent),
    (vocabulary.BRACES, _brace),
    (_names("overset underset stackrel"), _set_beside),
    (vocabulary.ANGLES, _in_angles),
    (_names("LaTeX TeX"), _logo),
    (_names("smash"), _smashed),
    (vocabulary.ARROWS, _arrow),
    (vocabulary.ENCLOSURES, _enclosed),
    (_names("not"), _negated),
    (_names("left"), _left),
    (_names("middle"), _middle),
    (vocabulary.BIG, _big),
    ([*vocabulary.SPACES, *_names("hspace hskip kern mkern mskip mspace")], _space),
    (_names("phantom hphantom vphantom mathstrut strut"), _phantom),
    (_names("mathclap"), _without_width),
    (_names("mod bmod pmod"), _modulo),
    (_names("ref eqref"), _reference),
    (_names("begin"), environment),
    (_names("substack displaylines"), stacked_lines),
]
COMMANDS = {name: command for names, command in _FAMILIES for name in names}


@lru_cache(maxsize=1024)
def is_known(command: str) -> bool:
    return command in COMMANDS or symbol_of(command) is not None


def mathml_of(latex: str, is_display: bool) -> Element:
    """Raises `LatexError`."""
    row = whole_formula(Reader(unicodedata.normalize("NFC", latex), COMMANDS))
    return node("math", row, display="block" if is_display else "inline")
