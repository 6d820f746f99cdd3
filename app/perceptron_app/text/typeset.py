"""Reads Markdown with LaTeX between dollar signs. `plot.typeset_page` lays it out for a painter."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache, lru_cache
from html import escape
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

from PySide6.QtGui import QColor

from perceptron_app.i18n import tr
from perceptron_app.theme import LIGHT, Palette

from .formulas import EM, Fault, formula
from .markup import shortened

if TYPE_CHECKING:
    from markdown_it import MarkdownIt
    from markdown_it.token import Token

MOST_LETTERS, _MOST_FORMULAS = 3000, 60
"""More than a slide can show. An ellipsis stands for the rest."""
FORMULA_SCALE = 1.08
"""The formulas' font looks smaller than the text's."""
_ROLES = {"blue": "positive", "red": "negative", "orange": "negative", "purple": "weights", "green": "proof"}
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


def colour_named(name: str, palette: Palette) -> str:
    """A colour of a formula. Roles and the common names follow the theme."""
    role = _ROLES.get(name, name)
    if role in vars(palette):
        return str(getattr(palette, role))
    return QColor(name).name() if QColor.isValidColorName(name) else palette.ink


@cache
def _parser() -> "MarkdownIt":
    from markdown_it import MarkdownIt
    from mdit_py_plugins.dollarmath import dollarmath_plugin

    parser = MarkdownIt("commonmark", {"html": False}).enable("table")
    parser.disable(["link", "image", "autolink", "reference", "code", "lheading", "hr"])
    # Prices stay text: a formula has no space inside its dollar signs, and no digit outside them.
    parser.use(
        dollarmath_plugin, allow_labels=False, allow_space=False, allow_digits=False, double_inline=True
    )
    parser.inline.ruler.before("emphasis", "chinese_bold", _chinese_bold)
    for rule in ("math_inline", "math_inline_double", "math_block"):
        parser.add_render_rule(rule, _web_formula)
    return parser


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


def _bounded(markdown: str) -> str:
    formulas = list(re.finditer(r"\$+[^$]+\$+", markdown[:MOST_LETTERS]))
    return shortened(
        markdown, formulas[_MOST_FORMULAS].start() if len(formulas) > _MOST_FORMULAS else MOST_LETTERS
    )


def is_too_long(markdown: str) -> bool:
    return _bounded(markdown) != markdown


@lru_cache(maxsize=256)
def drops_words(markdown: str) -> bool:
    """Markdown leaves out a row's cells past those of the header, and whatever is nested very deeply."""
    kept = Counter("".join(token.content + token.info for token in _parser().parse(markdown)))
    return any(letter.isalnum() for letter in Counter(markdown) - kept)


def _spans(tokens: Sequence["Token"], is_heading: bool) -> Iterator[Span]:
    bold, italic = int(is_heading), 0
    for place, token in enumerate(tokens):
        match token.type:
            case "strong_open" | "strong_close":
                bold += token.nesting
            case "em_open" | "em_close":
                italic += token.nesting
            case "math_inline":
                yield Span(token.content, "formula")
            case "math_inline_double":
                yield Span(token.content, "display")
            case "code_inline":
                yield Span(token.content, "code")
            case "hardbreak":
                yield Span("", "break")
            case "softbreak":
                if not (place and re.fullmatch(_CHINESE, tokens[place - 1].content[-1:])):
                    yield Span(" ")
            case _:
                yield Span(token.content, "text", bold > 0, italic > 0)


def load_libraries() -> None:
    """They take a quarter of a second, which a lesson's first slide would otherwise wait for."""
    _parser()
    formula("x")


@lru_cache(maxsize=256)
def blocks(markdown: str) -> list[Block]:
    found: list[Block] = []
    depth, marker, is_heading, in_table = 0, "", False, False
    for token in _parser().parse(_bounded(markdown)):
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
                found[-1].rows[-1].append(list(_spans(token.children or [], is_heading)))
            case "inline":
                spans = list(_spans(token.children or [], is_heading))
            case "math_block":
                spans = [Span(token.content, "display")]
            case "fence":
                for line in token.content.splitlines():
                    spans += [Span(line.replace(" ", "\N{NO-BREAK SPACE}"), "code"), Span("", "break")]
        if spans:
            found.append(Block(spans, depth=depth, marker=marker))
            marker = ""
    return found


def problems(markdown: str) -> list[str]:
    """What is wrong with each bad formula, after its source."""
    found = []
    if bracketed := re.search(r"(?<!\\)\\\(.+?\\\)", markdown[:MOST_LETTERS]):
        found.append(f"{shortened(bracketed[0], 60)} ← {tr('Write formulas between dollar signs.')}")
    for block in blocks(re.sub(r"\\fact\{\w+\}", "{0}", markdown)):
        for span in (*block.spans, *(span for row in block.rows for cell in row for span in cell)):
            if span.kind in ("formula", "display"):
                outline = formula(span.text, span.kind == "display")
                if isinstance(outline, Fault):
                    found.append(fault_text(span.text, outline))
    return found


def fault_text(latex: str, fault: Fault) -> str:
    return f"${shortened(' '.join(latex.split()), 60)}$ ← {fault.message}"


def web_html(markdown: str) -> str:
    """HTML with real text, and formulas as inline SVG in the colour of the text."""
    return str(_parser().render(_bounded(markdown)))


def _web_formula(renderer: object, tokens: Sequence["Token"], place: int, *_: object) -> str:
    return formula_markup(tokens[place].content.strip(), tokens[place].type != "math_inline")


def formula_markup(latex: str, is_display: bool = False) -> str:
    """Inline SVG, which browsers show and which `plot.rich_text` paints within a line."""
    outline = formula(latex, is_display)
    if isinstance(outline, Fault):
        return f'<code class="fault">{escape(fault_text(latex, outline))}</code>'
    em = FORMULA_SCALE / EM
    place_css = (
        "display:block;margin:.5em auto" if is_display else f"vertical-align:{-outline.descent * em:.3f}em"
    )
    css = f"width:{outline.width * em:.3f}em;max-width:100%;height:auto;{place_css}"
    return outline.svg(
        lambda name: "currentColor" if name == "ink" else colour_named(name, LIGHT),
        f'class="formula" role="img" aria-label="{escape(latex)}" style="{css}"',
    )
