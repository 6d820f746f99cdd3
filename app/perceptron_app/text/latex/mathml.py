"""Builds MathML, with a few additions for the layout.

`kind` is TeX's kind of atom. `limits` is `always` or `display` where scripts go above and below.
The face `roundhand` is a second script. Lengths are bare numbers of ems.
"""

from collections.abc import Iterable
from copy import deepcopy
from xml.etree.ElementTree import Element, tostring

_SPOKEN = ("mathvariant", "linethickness", "notation", "accent", "display")


def node(tag: str, children: Iterable[Element] = (), /, **attributes: str) -> Element:
    element = Element(tag, attributes)
    element.extend(children)
    return element


def leaf(tag: str, text: str, **attributes: str) -> Element:
    element = Element(tag, attributes)
    element.text = text
    return element


def space(ems: float) -> Element:
    return node("mspace", width=str(ems))


def fenced(opening: str, inside: Iterable[Element], closing: str) -> Element:
    """Between brackets that grow with it. An empty one is left out."""
    left, right = leaf("mo", opening, kind="open"), leaf("mo", closing, kind="close")
    left.attrib["stretchy"] = right.attrib["stretchy"] = "true"
    return node("mrow", [left, *inside, right], kind="inner")


def for_screen_readers(math: Element) -> str:
    """Without what only the layout needs."""
    math = deepcopy(math)
    for element in math.iter():
        element.attrib = {
            name: value.replace("roundhand", "script") for name, value in element.items() if name in _SPOKEN
        }
    return tostring(math, encoding="unicode", short_empty_elements=False)
