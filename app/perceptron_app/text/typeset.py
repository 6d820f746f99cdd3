"""Reads Markdown with formulas. `plot.typeset_page` lays it out for a painter."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache, lru_cache
from html import escape
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

from perceptron_app.i18n import tr

from .delimiters import Region, formulas_in, regions
from .formulas import Fault, fault_text, formula, outlines_apart, web_formula
from .formulas import formula_markup as formula_markup
from .latex.commands import is_known
from .markup import shortened

if TYPE_CHECKING:
    from markdown_it import MarkdownIt
    from markdown_it.token import Token

MOST_LETTERS = 20_000
"""In one text. An ellipsis stands for the rest."""
_OPEN, _CLOSE = "\ufdd0", "\ufdd1"
_STAND_IN = re.compile(rf"{_OPEN}(\d+){_CLOSE}")
"""For a formula while Markdown is read, which would take its signs for its own."""
_CHINESE = "[\u2e80-\u9fff\uff00-\uffef]"


class Span(NamedTuple):
    text: str
    kind: Literal["text", "code", "formula", "display", "break", "fault"] = "text"
    is_bold: bool = False
    is_italic: bool = False


@dataclass
class Block:
    """A paragraph, or a table if it has rows."""

    spans: list[Span] = field(default_factory=list)
    rows: list[list[list[Span]]] = field(default_factory=list)
    depth: int = 0
    marker: str = ""
    """The bullet or number of a list item."""


class Problem(NamedTuple):
    line: int
    """Within its text, from 0."""
    message: str


class _Parsed(NamedTuple):
    text: str
    """With stand-ins."""
    tokens: list["Token"]
    formulas: list[Region]


@cache
def _parser() -> "MarkdownIt":
    from markdown_it import MarkdownIt

    parser = MarkdownIt("commonmark", {"html": False}).enable("table")
    parser.disable(["image", "autolink", "reference", "code", "lheading", "hr"])
    parser.inline.ruler.before("emphasis", "chinese_bold", _chinese_bold)
    parser.inline.ruler.before("link", "around_links", _around_links)
    for rule in ("link_open", "link_close"):
        parser.add_render_rule(rule, _web_link)
    return parser


def _web_link(renderer: Any, tokens: "list[Token]", at: int, options: Any, env: Any) -> str:
    """Only a link to the web stays one, and the site is not told where the reader came from."""
    opening = next(token for token in tokens[at::-1] if token.type == "link_open")
    address = str(opening.attrs["href"])
    if not re.match("https?://", address):
        return ""
    return (
        f'<a href="{escape(address)}" target="_blank" rel="noreferrer">' if opening is tokens[at] else "</a>"
    )


def _around_links(state: Any, silent: bool) -> bool:
    """A link loses Quarto's attributes. A picture among words shows as typed."""
    follows_link = not state.pending and state.tokens and state.tokens[-1].type == "link_close"
    found = re.compile(r"\{(?:[.#]|[\w-]+=)[^{}]*\}" if follows_link else r"!\[").match(
        state.src, state.pos, state.posMax
    )
    if not found:
        return False
    if not silent and not follows_link:
        state.pending += found[0]
    state.pos = found.end()
    return True


def _chinese_bold(state: Any, silent: bool) -> bool:
    """Markdown's own rule wants a space beside **bold that ends in punctuation or a formula**."""
    found = re.compile(r"\*\*([^*\s](?:[^*]*[^*\s])?)\*\*(?!\*)").match(state.src, state.pos, state.posMax)
    if not found or not re.search(_CHINESE, state.src):
        return False
    if not silent:
        end = state.posMax
        state.push("strong_open", "strong", 1)
        state.pos, state.posMax = found.span(1)
        state.md.inline.tokenize(state)
        state.push("strong_close", "strong", -1)
        state.posMax = end
    state.pos = found.end()
    return True


def is_too_long(markdown: str) -> bool:
    return len(markdown) > MOST_LETTERS


@lru_cache(maxsize=2048)
def _parsed(markdown: str) -> _Parsed:
    markdown = re.sub(f"[{_OPEN}{_CLOSE}]", "?", shortened(markdown, MOST_LETTERS))
    formulas, text, done = formulas_in(markdown), "", 0
    for number, each in enumerate(formulas):
        text += f"{markdown[done : each.start]}{_OPEN}{number}{_CLOSE}"
        done = each.end
    text += markdown[done:]

    def as_typed(stand_in: re.Match[str]) -> str:
        each = formulas[int(stand_in[1])]
        return markdown[each.start : each.end]

    tokens = _parser().parse(text)
    for token in (each for block in tokens for each in (block, *(block.children or ()))):
        if token.type in ("fence", "code_inline"):  # Such as code that starts on a list's own line.
            token.content, token.info = _STAND_IN.sub(as_typed, token.content), ""
    return _Parsed(text, tokens, formulas)


@lru_cache(maxsize=2048)
def _lines_that_lose_words(markdown: str) -> list[int]:
    """Markdown leaves out a row's cells past those of the header, and whatever is nested very deeply."""
    text, tokens, formulas = _parsed(markdown)
    cells: dict[int, str] = {}
    whole: set[int] = set()
    for before, token in zip([None, *tokens], tokens, strict=False):
        if token.map and before and before.type in ("th_open", "td_open"):
            cells[token.map[0]] = cells.get(token.map[0], "") + token.content
        elif token.map and token.type in ("inline", "fence"):
            whole.update(range(*token.map))
    found, inside_formulas = [], 0
    for place, line in enumerate(text.split("\n")):
        lost = () if place in whole else Counter(line.lstrip("0123456789")) - Counter(cells.get(place, ""))
        if any(letter.isalnum() for letter in lost):
            found.append(place + inside_formulas)
        inside_formulas += sum(formulas[int(n)].content.count("\n") for n in _STAND_IN.findall(line))
    return found


def drops_words(markdown: str) -> bool:
    return bool(_lines_that_lose_words(markdown))


def _spans(tokens: Sequence["Token"], formulas: list[Region], is_heading: bool) -> Iterator[Span]:
    bold, italic = int(is_heading), 0
    for place, token in enumerate(tokens):
        match token.type:
            case "strong_open" | "strong_close":
                bold += token.nesting
            case "em_open" | "em_close":
                italic += token.nesting
            case "code_inline":
                yield Span(token.content, "code")
            case "hardbreak":
                yield Span("", "break")
            case "softbreak":
                if not (place and re.fullmatch(_CHINESE, tokens[place - 1].content[-1:])):
                    yield Span(" ")
            case _:
                for at, part in enumerate(_STAND_IN.split(token.content)):
                    if at % 2:
                        each = formulas[int(part)]
                        yield Span(each.content, "display" if each.kind == "display" else "formula")
                    elif part:
                        yield Span(part, "text", bold > 0, italic > 0)


def load_libraries() -> None:
    """They take a quarter of a second, which a lesson's first slide would otherwise wait for."""
    _parser()
    formula("x")


@lru_cache(maxsize=256)
def blocks(markdown: str) -> list[Block]:
    found: list[Block] = []
    depth, marker, is_heading, in_table = 0, "", False, False
    _, tokens, formulas = _parsed(markdown)
    for token in tokens:
        spans: list[Span] = []
        match token.type:
            case "list_item_open":
                depth, marker = depth + 1, f"{token.info}." if token.info else "•"
            case "list_item_close" | "blockquote_open" | "blockquote_close":
                depth += token.nesting
            case "heading_open" | "heading_close" | "th_open" | "th_close":
                is_heading = token.nesting > 0
            case "table_open":
                in_table = True
                found.append(Block(depth=depth))
            case "table_close":
                in_table = False
            case "tr_open":
                found[-1].rows.append([])
            case "inline" if in_table:
                found[-1].rows[-1].append(list(_spans(token.children or [], formulas, is_heading)))
            case "inline":
                spans = list(_spans(token.children or [], formulas, is_heading))
            case "fence":
                for line in token.content.splitlines():
                    spans += [Span(line.replace(" ", "\N{NO-BREAK SPACE}"), "code"), Span("", "break")]
        if spans:
            found.append(Block(spans, depth=depth, marker=marker))
            marker = ""
    return found


def _formula_problems(markdown: str) -> Iterator[Problem]:
    reported_end = 0
    for region in regions(markdown):
        line = markdown.count("\n", 0, region.start)
        if region.kind in ("formula", "display"):
            latex = re.sub(r"\\fact\{\w+\}", "{0}", region.content)
            if isinstance(outline := formula(latex, region.kind == "display"), Fault):
                yield Problem(line + outline.line, fault_text(region.content, outline))
        elif region.kind == "stray" and region.start >= reported_end:
            if not region.content[1:].isalpha() or region.content == r"\begin":
                message = tr("The formula that starts with {start} has no end.", start=region.content)
            elif is_known(region.content):
                message = tr("{name} stands outside any formula.", name=region.content)
            else:
                continue
            yield Problem(line, message)
            reported_end = f"{markdown}\n\n".find("\n\n", region.end)  # One is enough for a paragraph.


def located_problems(markdown: str) -> list[Problem]:
    """All that will not show as it was meant."""
    if is_too_long(markdown):
        message = tr("This text has over 20,000 characters. Split it with a line of “. . .”.")
        return [Problem(markdown.count("\n", 0, MOST_LETTERS), message)]
    lost = tr(
        "Words are lost here: a table’s row has more cells than its header, or lists are nested too deeply."
    )
    return [*_formula_problems(markdown), *(Problem(line, lost) for line in _lines_that_lose_words(markdown))]


def problems(markdown: str) -> list[str]:
    return [problem.message for problem in located_problems(markdown)]


def web_html(markdown: str) -> str:
    """HTML with real text, and formulas in the colour of the text."""
    _, tokens, formulas = _parsed(markdown)

    def markup(stand_in: re.Match[str]) -> str:
        """A browser would start a line with the full stop after a formula."""
        each, after = formulas[int(stand_in[1])], stand_in[2]
        html = web_formula(each.content, each.kind == "display") + after
        is_held = after and each.kind == "formula" and html.startswith("<span")
        return f'<span style="white-space:nowrap">{html}</span>' if is_held else html

    html = _parser().renderer.render(tokens, _parser().options, {})
    html, outlines = outlines_apart(re.sub(rf"{_STAND_IN.pattern}([,.;:?!)，。；：？！、）]*)", markup, html))
    return html.replace("<defs></defs>", f"<defs>{outlines}</defs>", 1).replace("<defs></defs>", "")
