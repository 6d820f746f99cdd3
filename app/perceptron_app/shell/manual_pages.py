"""Reads the Markdown pages in docs: their HTML, links, contents and search."""

import posixpath
import re
from collections import Counter
from dataclasses import dataclass
from functools import cache
from html import escape
from itertools import pairwise
from urllib.parse import unquote, urlsplit

from markdown_it import MarkdownIt
from markdown_it.token import Token

from perceptron_resources import manual_folder

_MARKDOWN = MarkdownIt("commonmark", {"html": False}).enable("table")


@dataclass(frozen=True)
class Link:
    page: str
    """A path within the manual's folder, with forward slashes."""
    anchor: str = ""


@dataclass(frozen=True)
class Section:
    link: Link
    heading: str
    lines: list[str]
    """Its paragraphs, table rows and lines of code, as plain text."""


@dataclass(frozen=True)
class Page:
    html: str
    """Links and pictures are addressed from the manual's folder."""
    sections: list[Section]
    links: dict[Link, str]
    """Each link's words, in the order of the page."""

    @property
    def title(self) -> str:
        return self.sections[0].heading


def front_page(language: str) -> str:
    return translated("manual.md", language)


def translated(name: str, language: str) -> str:
    """The same page in this language. A reference page has only its English."""
    english = name.removeprefix("zh/")
    wanted = f"{language}/{english}"
    return wanted if (manual_folder() / wanted).exists() else english


def contents(language: str) -> dict[str, str]:
    """The front page and the whole pages that it links to, with their titles."""
    front = front_page(language)
    linked = {link.page: words for link, words in page(front).links.items() if not link.anchor}
    return {front: page(front).title, **linked}


def search(query: str, language: str) -> list[tuple[Section, str]]:
    """The sections that hold every word, each with its best line. The reference's come last."""
    words = query.casefold().split()

    def matches(text: str) -> int:
        return sum(word in text.casefold() for word in words)

    found = [
        section
        for name in contents(language)
        for section in page(name).sections
        if matches(" ".join([section.heading, *section.lines])) == len(words)
    ]
    found.sort(key=lambda section: ("manual" not in section.link.page, -matches(section.heading)))
    return [(section, max(section.lines, key=matches, default="")) for section in found]


def anchor_of(heading: str) -> str:
    """The anchor that GitHub gives a heading."""
    return re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-")


@cache
def page(name: str) -> Page:
    tokens = _MARKDOWN.parse((manual_folder() / name).read_text("utf-8"))
    sections = _sections(name, tokens)
    links: dict[Link, str] = {}
    for token in tokens:
        if token.type == "table_open":
            token.attrSet("width", "99%")  # At 100%, Qt rounds the columns up past the page.
        if token.children:
            _address(name, token.children, links)
    return Page(_MARKDOWN.renderer.render(tokens, _MARKDOWN.options, {}), sections, links)


def _plain(inline: Token) -> str:
    parts = (part for part in inline.children or () if part.type != "image")
    return "".join(" " if part.type == "softbreak" else part.content for part in parts)


def _sections(name: str, tokens: list[Token]) -> list[Section]:
    """Also puts an anchor in each heading."""
    sections: list[Section] = []
    used: Counter[str] = Counter()
    for before, token in pairwise(tokens):
        if token.type in ("fence", "code_block"):
            sections[-1].lines.extend(token.content.splitlines())
        elif token.type == "tr_open":
            sections[-1].lines.append("")
        elif before.type in ("th_open", "td_open"):
            row = sections[-1].lines.pop()
            sections[-1].lines.append(f"{row} · {_plain(token)}" if row else _plain(token))
        elif before.type == "heading_open":
            heading = _plain(token)
            stem = anchor_of(heading)
            anchor = f"{stem}-{used[stem]}" if used[stem] else stem
            used[stem] += 1
            sections.append(Section(Link(name, anchor), heading, []))
            token.children = [
                Token("html_inline", "", 0, content=f'<a name="{anchor}">{escape(heading)}</a>')
            ]
        elif token.type == "inline":
            sections[-1].lines.append(_plain(token))
    return sections


def _within_manual(name: str, address: str) -> Link | None:
    parts = urlsplit(address)
    path = posixpath.join(posixpath.dirname(name), unquote(parts.path)) if parts.path else name
    path = posixpath.normpath(path)
    if parts.scheme or path.startswith(("..", "/")):
        return None
    return Link(path, unquote(parts.fragment))


def _address(name: str, parts: list[Token], links: dict[Link, str]) -> None:
    """Address links and pictures from the manual's folder. A link that leaves it becomes plain words."""
    for part, following in zip(parts, [*parts[1:], parts[-1]], strict=True):
        if part.type == "image" and (picture := _within_manual(name, str(part.attrs["src"]))):
            part.attrSet("src", picture.page)
        elif part.type == "link_open" and (link := _within_manual(name, str(part.attrs.pop("href")))):
            part.attrSet("href", f"{link.page}#{link.anchor}")
            links.setdefault(link, following.content)
