"""Lays out the MathML that `commands` gives."""

from collections.abc import Iterable, Iterator
from xml.etree.ElementTree import Element

from . import shapes
from .boxes import Box, Style, in_a_row, joined, letter, on_axis, stretched, trimmed

_ORDER = ("ord", "op", "bin", "rel", "open", "close", "punct", "inner")
_ROOM = {
    "ord": "03450003",
    "op": "33050003",
    "bin": "44004004",
    "rel": "55005005",
    "open": "00000000",
    "close": "03450003",
    "punct": "33033333",
    "inner": "33453033",
}
"""TeX's room between two kinds of atom, in eighteenths of an em. The second kind is in `_ORDER`."""
_ALIGNMENTS = {"left": 0, "center": 0.5, "right": 1}


def box_of(element: Element, style: Style) -> Box:
    match element.tag:
        case "mi" | "mn" | "mo" | "mtext":
            return _letters(element, style)
        case "mspace":
            return Box(float(element.attrib["width"]) * style.size)
        case "msub" | "msup" | "msubsup" | "munder" | "mover" | "munderover":
            return _scripted(element, style)
        case "mfrac":
            inner = style._replace(is_display=False) if style.is_display else style.smaller
            top, bottom = (box_of(part, inner) for part in element)
            return shapes.fraction(top, bottom, "linethickness" not in element.attrib, style)
        case "msqrt" | "mroot":
            degree = box_of(element[1], style.smaller.smaller) if len(element) > 1 else None
            return shapes.root(box_of(element[0], style), degree, style)
        case "menclose":
            return shapes.enclosed(box_of(element[0], style), element.attrib["notation"].split(), style)
        case "mphantom":
            return box_of(element[0], style)._replace(marks=())
        case "mpadded":
            box = box_of(element[0], style)
            if element.get("without") == "width":
                return joined(0, (box, -box.width / 2 * bool(box.marks), 0))
            return Box(box.width)
        case "mtable":
            return _table(element, _restyled(element, style))
        case _:
            return row(element, _restyled(element, style))


def _restyled(element: Element, style: Style) -> Style:
    return Style(
        element.get("displaystyle", str(style.is_display).lower()) == "true",
        int(element.get("scriptlevel", style.level)),
        float(element.get("mathsize", style.scale)),
        element.get("mathcolor", style.colour),
    )


def _letters(element: Element, style: Style) -> Box:
    text, variant = element.text or "", element.get("mathvariant", "normal")
    if height := element.get("minsize"):
        return shapes.bracket(text, float(height) * style.size, style)
    if element.get("largeop"):
        height_in_display = style.measure("displayOperatorMinHeight")
        return on_axis(stretched(text, height_in_display if style.is_display else 0, style), style)
    box = in_a_row([letter(character, variant, style) for character in text])
    if element.tag != "mi" or len(text) > 1:
        return box._replace(slant=0, accent_x=box.width / 2 if element.tag == "mn" else box.accent_x)
    return box._replace(width=box.width + box.slant)


def _scripted(element: Element, style: Style) -> Box:
    base, *scripts = element
    is_below = element.tag.startswith(("msub", "munder"))
    is_above = element.tag.endswith(("sup", "over"))
    mark = scripts[0]
    if element.get("accent"):
        return shapes.with_accent(box_of(base, style), mark.text or "", "stretchy" in mark.attrib, style)
    if mark.get("stretchy"):
        box = box_of(base, style)
        boxes = [trimmed(stretched(mark.text or "", box.width, style, is_upright=False))]
    else:
        boxes = [box_of(script, style.smaller) for script in scripts]
        box = _base(base, boxes, style)
    below, above = boxes[0] if is_below else None, boxes[-1] if is_above else None
    if element.tag.startswith("msu") or (base.get("limits") == "display" and not style.is_display):
        return shapes.with_scripts(box, below, above, style)
    return shapes.with_limits(box, below, above, style)


def _base(base: Element, labels: list[Box], style: Style) -> Box:
    """An arrow grows to hold its labels."""
    if not (base.get("stretchy") and base.text):
        return box_of(base, style)
    width = max(label.width for label in labels) + 0.7 * style.size
    if base.text == "=":
        return shapes.long_equals(width, style)
    return trimmed(stretched(base.text, width, style, is_upright=False))


def _table(element: Element, style: Style) -> Box:
    def tracks(name: str) -> shapes.Tracks:
        gaps = [float(gap) for gap in element.attrib[f"{name}spacing"].split()]
        return shapes.Tracks(gaps, element.get(f"{name}rules", "").split(","))

    cells = [[row(cell, style) for cell in each] for each in element]
    alignments = [_ALIGNMENTS[name] for name in element.attrib["columnalign"].split()]
    return shapes.table(cells, alignments, tracks("column"), tracks("row"), style)


def _atoms(elements: Iterable[Element], style: Style) -> Iterator[tuple[Element, Style]]:
    """A change of style makes no group."""
    for element in elements:
        if element.tag == "mstyle":
            yield from _atoms(element, _restyled(element, style))
        else:
            yield element, style


def _gaps(elements: list[Element], style: Style) -> list[float]:
    """Before each. A plus or minus with nothing to join is a sign, and stands close."""
    places = [place for place, element in enumerate(elements) if element.tag != "mspace"]
    kinds = [elements[place].get("kind", "ord") for place in places]
    for at, kind in enumerate(kinds):
        has_left = at > 0 and kinds[at - 1] in ("ord", "close", "inner")
        has_right = at + 1 < len(kinds) and kinds[at + 1] not in ("rel", "close", "punct")
        if kind == "bin" and not (has_left and has_right):
            kinds[at] = "ord"
    gaps = [0.0] * len(elements)
    for place, before, after in zip(places[1:], kinds, kinds[1:], strict=False):
        eighteenths = int(_ROOM[before][_ORDER.index(after)])
        if not style.level or ("op" in (before, after) and eighteenths == 3):
            gaps[place] = eighteenths / 18 * style.size
    return gaps


def row(elements: Iterable[Element], style: Style) -> Box:
    atoms = list(_atoms(elements, style))
    boxes = [None if element.get("stretchy") else box_of(element, own) for element, own in atoms]
    axis = style.measure("axisHeight")
    reach = max((max(box.ascent - axis, box.descent + axis) for box in boxes if box), default=0)
    height = max(1.8 * reach, 2 * reach - style.size / 4)
    spaced = []
    for (element, own), box, gap in zip(atoms, boxes, _gaps([each for each, _ in atoms], style), strict=True):
        spaced += [Box(gap)] if gap else []
        spaced.append(box or shapes.bracket(element.text or "", height, own))
    return in_a_row(spaced)
