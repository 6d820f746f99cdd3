"""Where the formulas of a Markdown text are."""

import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

_NO_GAP = r"(?!\n[ \t]*\n)"
_WORDS_INSIDE = r"\\(?:text[a-z]*|mbox)\s*\{(?:[^{}\n]|\{[^{}\n]*\}){0,200}+\}"
_QUARTO_LABEL = r"(?:[ \t]*\{#[\w-]+\})?"
_START = re.compile(
    r"(?P<fence>^[ \t>]*(?P<mark>`{3,}+(?![^\n]*`)|~{3,}+).*?(?:\n[ \t>]*(?P=mark)|\Z))"
    rf"|(?P<code>(?<!`)(?P<ticks>`++)(?:{_NO_GAP}.)+?(?<!`)(?P=ticks)(?!`))"
    rf"|\$\$(?P<dollars>(?:[^\\$]|\\.|\$(?!\$))++)\$\${_QUARTO_LABEL}"
    r"|\\\[(?P<brackets>(?:[^\\]|\\[^\[\]])++)\\\]"
    rf"|\\\((?P<round>(?:{_WORDS_INSIDE}|{_NO_GAP}[^\\]|\\[^()])++)\\\)"
    r"|(?P<environment>\\begin\{(?P<name>[A-Za-z]+\*?)\}.{0,5000}?\\end\{(?P=name)\})"
    rf"|\$(?P<dollar>(?:{_WORDS_INSIDE}|{_NO_GAP}[^\\$]|\\.)++)\$"
    r"|(?P<stray>\$\$|\$(?=[A-Za-z\\])|\\[(\[]|\\[A-Za-z]+)"
    r"|\\.",
    re.DOTALL | re.MULTILINE,
)
_QUOTE = re.compile(r"[ \t]*>")
_SIGN = re.compile(r"[\\^_=<>]")
_CHINESE = "[\u2e80-\u9fff]"
_WORD = re.compile(rf"[^\W\d_]{{2}}[\s,.]|{_CHINESE}")


class Region(NamedTuple):
    """A stray one is a command outside any formula, or the start of a formula that has no end."""

    kind: Literal["formula", "display", "code", "stray"]
    start: int
    end: int
    content: str
    """Without a formula's delimiters."""


def regions(markdown: str) -> Iterator[Region]:
    place = 0
    while found := _START.search(markdown, place):
        group, place = found.lastgroup, found.end()
        if group == "dollar" and _is_price(found):
            place = found.start() + 1
            if re.match(r"[A-Za-z\\]", found[group]):
                yield Region("stray", found.start(), place, "$")
        elif group in ("fence", "code"):
            yield Region("code", *found.span(), found[0])
        elif group == "stray":
            yield Region("stray", *found.span(), found[0])
        elif group:
            latex = found[group]
            if "\n" in latex and _QUOTE.match(markdown, markdown.rfind("\n", 0, found.start()) + 1):
                latex = re.sub(r"\n(?:[ \t]*>)+", "\n", latex)
            yield Region("formula" if group in ("dollar", "round") else "display", *found.span(), latex)


def formulas_in(markdown: str) -> list[Region]:
    return [region for region in regions(markdown) if region.kind in ("formula", "display")]


def _is_price(found: re.Match[str]) -> bool:
    """With a digit outside its dollar signs or a space inside them, it must look like mathematics."""
    inside, text = found["dollar"], found.string
    touches_digit = (
        text[found.start() - 1 : found.start()].isdigit() or text[found.end() : found.end() + 1].isdigit()
    )
    if inside == inside.strip():
        is_doubtful = touches_digit or bool(inside[0].isdigit() and re.search(_CHINESE, inside))
        return is_doubtful and not _SIGN.search(inside) and not re.match("[A-Za-z]", inside)
    if touches_digit or re.match(r"\d[^\\^_]*$", inside):
        return True
    if _SIGN.search(inside):
        return False
    return bool(_WORD.search(inside)) or not re.search(r"[^\W\d]|^ [-+\d.]+ $", inside)
