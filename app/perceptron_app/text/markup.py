"""Small pieces of Qt rich text, with stacked fractions. The class names are styled in `plot.rich_text`."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from fractions import Fraction
from functools import lru_cache
from html import escape, unescape
from itertools import islice
from typing import NamedTuple
from urllib.parse import quote, unquote

from perceptron_engine.base.numerals import Number, exact_text, readable, readable_vector

from .targets import Mark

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
_LAST_RANK = 3
DIGITS = 9
"""Enough for any hand calculation. Longer numbers are rounded and marked."""
TERMS_IN_FULL, TERMS_IF_CUT = 5, 3
_MOST_LETTERS, _MOST_LINES = 2000, 30
"""More than a card can show legibly. Laying out a whole book would stall the window."""
_GLUE = "\N{NO-BREAK SPACE}"
_LETTERS = re.compile(r"((?:[A-Za-zŷŵα-ω]̂?)+)")
_INNER_SPACE = re.compile(r"(?<=\S) (?=\S)")
_TAG = re.compile("<[^>]*>")
_ARITHMETIC = re.compile('<p class="arithmetic">(.*?)</p>')
_LONG_LINE = 52
_FUNCTIONS = ("exp", "ln", "max", "tanh")
_NO_BREAK = re.compile(r"(?<=[=≈≠<>≤≥←⇒+−×]) |(?<=⇒ ) | (?=[×?]|…\))")
"""A line breaks before a sign, so that the sign begins the next line."""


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


def or_briefly(html: str, brief: str, rank: int) -> str:
    """Shows as `html`. Ranks run from 1 to 3, and the lowest gives way first. Only `brief` may nest them."""
    return f"<!--brief {rank} {quote(brief).replace('-', '%2D')}-->{html}<!--full-->"


def in_full(html: str) -> str:
    """Without the shorter wordings, for a page that scrolls."""
    return re.sub(r"<!--(brief \d \S*?|full)-->", "", html)


def wordings(html: str) -> Iterator[str]:
    """The whole text, and then ever shorter ones."""
    yield html
    for rank in range(1, _LAST_RANK + 1):
        html, count = re.subn(
            rf"<!--brief {rank} (\S*?)-->.*?<!--full-->", lambda match: unquote(match[1]), html, flags=re.S
        )
        if count:
            yield html


def sized_as(whole: str, html: str) -> str:
    """Shows as `html`, in the type that `whole` will fit in."""
    return f"<!--sized {quote(whole).replace('-', '%2D')}-->{html}"


def sizing_text(html: str) -> str | None:
    """What `sized_as` was given as the whole."""
    found = re.match(r"<!--sized (\S*?)-->", html)
    return unquote(found[1]) if found else None


def without_tags(html: str) -> str:
    return unescape(_TAG.sub("", html))


def _with_italics(text: str) -> str:
    parts = _LETTERS.split(text)
    return "".join(
        f"<i>{part}</i>" if place % 2 and part not in _FUNCTIONS else escape(part)
        for place, part in enumerate(parts)
    )


@lru_cache(maxsize=128)
def maths(formula: str) -> str:
    """Plain text such as "y(w·x + b)", with its letters in italics and its fractions stacked."""
    formula = formula.replace("= ≈", "≈ ")
    if len(formula) <= 32 and not formula.endswith("= "):  # A short formula is never broken across lines.
        formula = _INNER_SPACE.sub(_GLUE, formula)
    return f'<span class="maths">{with_fractions(_NO_BREAK.sub(_GLUE, formula), _with_italics)}</span>'


def strong(text: str, role: str = "weights") -> str:
    """Bold mathematical text. `role` names a colour of the palette."""
    return f'<span class="maths"><b class="{role}">{with_fractions(text)}</b></span>'


def large(html: str) -> str:
    """Between the words and the arithmetic in size."""
    return f'<span class="large">{html}</span>'


def small(html: str) -> str:
    """Words of the usual size, among larger mathematics."""
    return f'<span class="small">{html}</span>'


def verdict(word: str, role: str) -> str:
    """A word after a line of arithmetic. It stays with the result."""
    return f'{_GLUE * 3}<span class="small {role}">{escape(word).replace(" ", _GLUE)}</span>'


def paragraph(html: str, kind: str = "plain") -> str:
    return f'<p class="{kind}">{html}</p>'


def quiet(html: str) -> str:
    return paragraph(html, "quiet")


def stage(name: str, rule: str = "") -> str:
    """A part of a step: its name, which is in capitals, with its rule beside it."""
    label = f'<span class="label">{escape(name)}</span>'
    return paragraph(f"{label}{_GLUE}{_GLUE} {rule}" if rule else label, "stage")


def stages_in_a_margin(stages: Iterable[tuple[str, str]]) -> str:
    """Each is a name in capitals, and its lines of working."""
    rows = ""
    for name, lines in stages:
        # The blank is in the lines' type, and so puts the name on their baseline.
        label = paragraph(f'<span class="label aside">{escape(name)}</span>{maths(_GLUE)}', "margin")
        rows += f'<tr><td class="staged">{label}</td><td class="staged" width="100%">{lines}</td></tr>'
    return f'<table cellspacing="0">{rows}</table>'


def question_to_the_room(text: str) -> str:
    return paragraph(f'<span class="title">{escape(text)}</span>', "outcome asking")


def without_question(html: str) -> str:
    return re.sub('<p class="outcome asking">.*?</p>', "", html)


def with_one_rounding_mark(html: str) -> str:
    """If a line of working holds rounded numbers, their ≈ marks become one, at its last equals sign."""
    worked, sign, result = html.rpartition(f" ={_GLUE}</span>")
    if sign and "≈" in html:
        worked = re.sub(r"≈(?=\s)", "=", worked).replace("≈", "")
        html = f"{worked} ≈{_GLUE}</span>{result.replace('≈', '')}"
    return html


def arithmetic(html: str) -> str:
    """A line of working."""
    return paragraph(with_one_rounding_mark(html), "arithmetic")


def with_even_arithmetic(html: str) -> str:
    """If one line of working is long, all of them are set smaller, and so break less."""
    lines = _ARITHMETIC.findall(html)
    if any(len(_TAG.sub("", line)) > _LONG_LINE for line in lines):
        return html.replace('<p class="arithmetic">', '<p class="working">')
    return html


def solved(worked: str, result: str, role: str = "weights") -> str:
    """Plain arithmetic, and then its result in bold."""
    return maths(f"{worked} = ") + strong(result, role)


def title(text: str, detail: str = "") -> str:
    aside = f'&nbsp; <span class="aside">{detail}</span>' if detail else ""
    return paragraph(f'<span class="title">{escape(text)}</span>{aside}', "heading")


def with_narrower_heading(html: str, pixels: int) -> str:
    """Leaves room at the right of the first heading, whatever size the type takes."""
    return html.replace('<p class="heading">', f'<p class="heading" style="margin-right: {pixels}px">', 1)


def shortened(text: str, most: int = 200) -> str:
    """A name that ends in a bracket, like "z(length)", keeps it."""
    if len(text) <= most:
        return text
    start = text[:most]
    is_open = text.endswith(")") and start.count("(") > start.count(")")
    return start + ("…)" if is_open else "…")


def first_few(items: Sequence[object], most: int) -> str:
    """The first `most` items with commas between, and an ellipsis if there are more."""
    text = ", ".join(map(str, items[:most]))
    if len(items) > most:
        text += ", …"
    return text


def prose(text: str) -> str:
    """Text from a user or a file, which must stay text. An ellipsis stands for the end of a very long one."""
    lines = [line for line in shortened(text, _MOST_LETTERS).splitlines() if line.strip()]
    if len(lines) > _MOST_LINES:
        lines[_MOST_LINES:] = ["…"]
    return whole_prose("\n".join(lines))


def whole_prose(text: str) -> str:
    return "".join(paragraph(escape(line)) for line in text.splitlines() if line.strip())


def table(rows: Sequence[Sequence[str]]) -> str:
    """An HTML table. The first row is the header, and the first column is aligned left."""
    body = ""
    for number, row in enumerate(rows):
        kind = "head" if number == 0 else "cell"
        body += "<tr>"
        for place, cell in enumerate(row):
            align = "left" if place == 0 else "right"
            body += f'<td class="{kind}" align="{align}">{cell}</td>'
        body += "</tr>"
    return f'<table width="100%" cellspacing="0">{body}</table>'


def matrix(rows: Sequence[Sequence[str]], names: Sequence[str] = (), notes: Sequence[str] = ()) -> str:
    """Entries between square brackets. `names` head both rows and columns, and a note follows each row."""

    def cells(texts: Iterable[str], kind: str = "entry", align: str = "right") -> str:
        return "".join(f'<td class="{kind}" align="{align}" valign="middle">{text}</td>' for text in texts)

    body = f"<tr><td></td><td></td>{cells(names, 'entry head')}</tr>" if names else ""
    for place, row in enumerate(rows):
        opening, closing = (
            "" if place else f'<td class="{kind}" rowspan="{len(rows)}"></td>'
            for kind in ("opening", "closing")
        )
        body += f"<tr>{cells(names[place : place + 1], 'entry head')}{opening}{cells(row)}{closing}"
        body += f"{cells(notes[place : place + 1], align='left')}</tr>"
    return f'<table class="matrix" cellspacing="0">{body}</table>'


def _unmarked(text: str, place: int) -> str:
    return text


class Digits(NamedTuple):
    """How fully numbers are written."""

    most: int | None
    """None for every digit, and every entry and term."""

    def number(self, value: Number) -> str:
        return exact_text(value).replace("-", "−") if self.most is None else readable(value, self.most)

    def vector(self, values: Sequence[Number], most: int = 5) -> str:
        if self.most is None:
            return "(" + ",\N{NO-BREAK SPACE}".join(map(self.number, values)) + ")"
        text = readable_vector(values, self.most, most if len(values) <= most else min(most, 3))
        return text.replace(" ", "\N{NO-BREAK SPACE}") if len(text) < 36 else text

    def factor(self, value: Number) -> str:
        """A number to multiply by: in brackets if it has a sign or a bar."""
        text = self.number(value)
        return f"({text})" if value < 0 or "/" in text or "×" in text else text

    def plus(self, value: Number) -> str:
        """The number as a later term of a sum, like " − 2"."""
        return f" {'−' if value < 0 else '+'} {self.number(-value if value < 0 else value)}"

    def times(self, multiple: Fraction) -> str:
        """What stands before a vector that is added this many times, like " − " or " + 2×"."""
        return self.plus(multiple).removesuffix("1") if abs(multiple) == 1 else f"{self.plus(multiple)}×"

    def sum(self, terms: Iterable[tuple[Fraction, str]], mark: Mark = _unmarked) -> str:
        """Multiples written as a sum, like "3×1 − 2×(−1)". `mark` is for the multiples."""
        text = ""
        for place, (multiple, factor) in enumerate(terms):
            text += f"{mark(self.plus(multiple) if text else self.number(multiple), place)}×{factor}"
        return text or "0"

    def products(
        self,
        left: Sequence[Fraction],
        right: Sequence[Fraction],
        marks: tuple[Mark, Mark] = (_unmarked, _unmarked),
    ) -> str:
        """A dot product, term by term."""
        is_cut = self.most is not None and len(left) > TERMS_IN_FULL
        factors = (marks[1](self.factor(value), place) for place, value in enumerate(right))
        pairs = islice(zip(left, factors, strict=True), TERMS_IF_CUT if is_cut else None)
        return self.sum(pairs, marks[0]) + (" + …" if is_cut else "")


ROUNDED = Digits(DIGITS)
IN_FULL = Digits(None)
number, vector, factor, plus = ROUNDED.number, ROUNDED.vector, ROUNDED.factor, ROUNDED.plus
