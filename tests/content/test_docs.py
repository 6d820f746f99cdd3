import re
from pathlib import Path
from urllib.parse import unquote, urlsplit

import pytest
from markdown_it import MarkdownIt

from english import forms, read_catalogue
from lesson_texts import script_in
from perceptron_app.features.lessons.scenes.facts import FACTS
from perceptron_app.features.train.pictures import PICTURES
from perceptron_app.features.train.tabs import TABS
from perceptron_app.shell.manual_pages import anchor_of
from perceptron_engine.lessons.fence import MARKS
from perceptron_resources import catalogue_path

ROOT = Path(__file__).resolve().parents[2]
DOCS = ROOT / "docs"
PAGES = sorted([*ROOT.glob("README*.md"), ROOT / "CHANGELOG.md", *DOCS.rglob("*.md")])
MANUAL = ["manual.md", *sorted(f"manual/{path.name}" for path in DOCS.glob("manual/*.md"))]


def tokens(page):
    blocks = MarkdownIt().enable("table").parse(page.read_text("utf-8"))
    return [token for block in blocks for token in (block, *(block.children or ()))]


def within(page, kind):
    """The text just inside each token of this kind."""
    found = tokens(page)
    return [found[place + 1].content for place, token in enumerate(found) if token.type == kind]


def targets(page):
    """The file and anchor of each link and picture."""
    addresses = (token.attrs.get("href") or token.attrs.get("src") for token in tokens(page))
    parts = [urlsplit(address) for address in addresses if address]
    return [
        ((page.parent / unquote(part.path)).resolve() if part.path else page, unquote(part.fragment))
        for part in parts
        if not part.scheme
    ]


def anchors(page):
    return [anchor_of(heading) for heading in within(page, "heading_open")]


@pytest.mark.parametrize(
    ("heading", "anchor"),
    [
        ("Work it, and be checked", "work-it-and-be-checked"),
        ("The `.x` format", "the-x-format"),
        ("用于 LaTeX？", "用于-latex"),
    ],
)
def test_anchors_are_those_of_github(heading, anchor):
    assert anchor_of(heading) == anchor


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.relative_to(ROOT).as_posix())
def test_every_link_anchor_and_picture_exists(page):
    assert [path for path, _ in targets(page) if not path.exists()] == []
    assert [(path, anchor) for path, anchor in targets(page) if anchor and anchor not in anchors(path)] == []
    assert [token.content for token in tokens(page) if token.type == "text" and "**" in token.content] == []


def test_every_page_and_picture_is_linked_to():
    linked = {path for page in PAGES for path, _ in targets(page) if path != page}
    assert {path for path in DOCS.rglob("*") if path.suffix in (".md", ".png", ".gif")} - linked == set()


def outline(page):
    kinds = ("heading_open", "tr_open", "list_item_open", "image", "fence", "link_open")
    return [token.tag for token in tokens(page) if token.type in kinds]


def test_the_manual_has_the_same_pages_in_both_languages():
    chinese = [path.relative_to(DOCS / "zh").as_posix() for path in (DOCS / "zh").rglob("*.md")]
    assert sorted(chinese) == MANUAL


@pytest.mark.parametrize("name", MANUAL)
def test_both_languages_have_the_same_sections_rows_pictures_and_links(name):
    assert outline(DOCS / "zh" / name) == outline(DOCS / name)

    def places(page):
        return [
            (path.name, anchor and anchors(path).index(anchor), "zh" in path.relative_to(DOCS).parts)
            for path, anchor in targets(page)
        ]

    english = [path.relative_to(DOCS).as_posix() for path, _ in targets(DOCS / name)]
    has_chinese = [path.startswith(("manual", "images")) for path in english]
    wanted = [(*place[:2], flag) for place, flag in zip(places(DOCS / name), has_chinese, strict=True)]
    assert places(DOCS / "zh" / name) == wanted


def test_both_readmes_have_the_same_sections():
    assert len(anchors(ROOT / "README.zh.md")) == len(anchors(ROOT / "README.md"))


def bare(text):
    """A control's name, without its shortcut letter, its dots, its value or its explanation."""
    return re.sub(r"\(&\w\)|&|…| \{\w+\}$|: give .*|：使.*", "", text)


@pytest.mark.parametrize("name", MANUAL)
def test_the_manual_calls_controls_what_the_window_calls_them(name):
    catalogue = read_catalogue(catalogue_path("zh"))
    known = {(bare(forms(entry.id)[0]), bare(forms(entry.string)[0])) for entry in catalogue}
    english, chinese = (
        [control for path in within(folder / name, "strong_open") for control in path.split(" > ")]
        for folder in (DOCS, DOCS / "zh")
    )
    assert [pair for pair in zip(english, chinese, strict=True) if pair not in known] == []


@pytest.mark.parametrize("folder", [DOCS, DOCS / "zh"])
def test_the_manuals_lesson_plays(folder):
    text = re.search("````markdown\n(.*?)````", (folder / "manual/writing.md").read_text("utf-8"), re.DOTALL)[
        1
    ]
    _, run = script_in(text).scenes
    assert (run.beats[0].question.correct, run.beats[1].steps > 7) == ((1,), True)


def test_the_format_names_every_number_mark_view_and_tab():
    page = (DOCS / "manual/writing.md").read_text("utf-8")
    assert [name for name in (*FACTS, *MARKS, *PICTURES, *TABS) if f"`{name}`" not in page] == []
