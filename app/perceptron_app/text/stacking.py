"""Finds the fractions in a formula, and marks them up to be stacked. Without its tags, each is as it was."""

import re
from collections.abc import Callable, Iterator
from html import escape

_LONGEST_PART = 28
"""A stacked fraction cannot break across lines."""
_GROUP = r"\((?:[^()/]|\((?:[^()/]|\([^()/]*\))*\))*\)"
_TERM = rf"(?:[\w.⁻⁽⁾√]|‖[^‖/]+‖|{_GROUP})+"
_NUMBERS = r"(?<![\w)‖√])\((\d+)/(\d+)\)(?![²³⁰-⁹])"
"""The brackets that keep a fraction together in a line, and are needless once it is stacked."""
_FRACTION = re.compile(rf"{_NUMBERS}|(?<![\w.])({_TERM})/({_TERM})")
_BRACKETED, _STACKED = re.compile(_GROUP), "\0"
FRACTION = re.compile(
    r'<span class="fraction">(?:<span class="flat">\(</span>)?<span class="over">(.*?)</span>'
    r'<span class="flat">[()/]+</span><span class="under">(.*?)</span>'
    r'(?:<span class="flat">\)</span>)?</span>'
)
"""The markup of one fraction, with its numerator and its denominator."""
TALL = re.compile(r'<span class="tall"><span>(.*?)</span>(.*?)</span>')
"""The markup of a bracket around a fraction, and of the power that follows it."""
_BRACKET = re.compile(r"([(⌊)⌋])([²³⁰⁴-⁹]*)")


def with_fractions(formula: str, marked_up: Callable[[str], str] = escape) -> str:
    """`marked_up` is for the plain text around and within them. A slash between spaces stays a slash."""
    if "/" not in formula:
        return marked_up(formula)
    fractions = [found for found in _FRACTION.finditer(formula) if _is_short(found)]
    pieces = {found.span(): _fraction(found, marked_up) for found in fractions}
    for found in _brackets_around(fractions, formula):
        pieces[found.span()] = f'<span class="tall"><span>{found[1]}</span>{found[2]}</span>'
    html, written = "", 0
    for (start, end), piece in sorted(pieces.items()):
        html, written = html + marked_up(formula[written:start]) + piece, end
    return html + marked_up(formula[written:])


def _is_short(fraction: re.Match[str]) -> bool:
    return all(len(part or "") <= _LONGEST_PART for part in fraction.groups())


def _brackets_around(fractions: list[re.Match[str]], formula: str) -> Iterator[re.Match[str]]:
    for found in fractions:
        formula = formula[: found.start()] + _STACKED * len(found[0]) + formula[found.end() :]
    opened = []
    for bracket in _BRACKET.finditer(formula):
        if bracket[1] not in ")⌋":
            opened.append(bracket)
        elif opened and _STACKED in formula[(opening := opened.pop()).end() : bracket.start()]:
            yield from (opening, bracket)


def _fraction(found: re.Match[str], marked_up: Callable[[str], str]) -> str:
    over, under = found[1] or found[3], found[2] or found[4]
    before, slash, after = ("(", "/", ")") if found[1] else ("", "/", "")
    if _BRACKETED.fullmatch(over):
        before, over, slash = "(", over[1:-1], ")/"
    if _BRACKETED.fullmatch(under):
        slash, under, after = f"{slash}(", under[1:-1], ")"
    parts = (("flat", before), ("over", over), ("flat", slash), ("under", under), ("flat", after))
    inside = "".join(f'<span class="{kind}">{marked_up(text)}</span>' for kind, text in parts if text)
    return f'<span class="fraction">{inside}</span>'
