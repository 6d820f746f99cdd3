"""Everything that the search can find: commands, settings, presets, lessons, views and manual pages."""

from collections.abc import Iterator
from functools import partial

from perceptron_app import i18n
from perceptron_app.controls.search_list import folded, holds_all
from perceptron_app.features.bayes.page import preset_names as bayes_preset_names
from perceptron_app.features.bayes.state import BayesBench
from perceptron_app.features.bayes.views import ASPECTS
from perceptron_app.features.lessons.editing.own_lesson import OwnLesson
from perceptron_app.features.lessons.playing.lesson import Lesson
from perceptron_app.features.lessons.scenes.scripts import shipped_titles
from perceptron_app.features.moons.state import MoonBench
from perceptron_app.features.moons.views import STUDIES
from perceptron_app.features.train.pictures import PICTURES
from perceptron_app.features.train.tabs import TABS
from perceptron_app.i18n import tr, wording
from perceptron_app.state.presets import preset, preset_words
from perceptron_app.state.workbench import Workbench
from perceptron_engine.document.document import Page
from perceptron_resources import lesson_paths, preset_paths

from . import manual_pages
from .commands import Host, menus
from .help import open_manual
from .menu_bar import MENU_LETTER, Entries, Submenu
from .page_tabs import page_names
from .search_entry import Entry, on_page
from .search_settings import settings

_MOST_SECTIONS = 8


def _commands(entries: Entries, menu: str, within: str = "") -> Iterator[Entry]:
    for entry in entries:
        if isinstance(entry, Submenu):
            if entry.shown is None or entry.shown():
                inner = entry.entries() if callable(entry.entries) else entry.entries
                yield from _commands(inner, menu, f"{entry.text}: ")
        elif entry:
            kind = entry.written_keys or menu
            yield Entry(within + entry.text, kind, entry.run, bool(entry.enabled()), entry.words)


def _views(bench: Workbench) -> Iterator[Entry]:
    board, names = bench.board, page_names()
    for view in PICTURES.values():
        show = on_page(bench, Page.TRAIN, partial(bench.look, pictures=(view.id,)))
        yield Entry(view.title(), tr("View"), show, view.is_offered(board))
    for view in TABS.values():
        show = on_page(bench, Page.TRAIN, partial(bench.look, panel=view.id))
        yield Entry(view.title(), tr("Tab"), show, view.is_offered(board))
    moons, bayes = MoonBench.of(bench), BayesBench.of(bench)
    for study, view in STUDIES.items():
        yield Entry(
            view.title(), names[Page.MOONS], on_page(bench, Page.MOONS, partial(moons.open_tab, study))
        )
    for aspect, view in ASPECTS.items():
        yield Entry(
            view.title(), names[Page.BAYES], on_page(bench, Page.BAYES, partial(bayes.open_tab, aspect))
        )
    for page, open_figures in (
        (Page.MOONS, partial(moons.open_tab, None)),
        (Page.BAYES, partial(bayes.open_tab, None)),
    ):
        yield Entry(
            tr("All figures"), names[page], on_page(bench, page, open_figures), not bench.mode.is_on_stage
        )


def _presets(bench: Workbench) -> Iterator[Entry]:
    for name in preset_paths():
        load = partial(bench.load_example, preset(name))
        yield Entry(wording(preset(name).title), tr("Preset"), load, words=preset_words(name))
    for gaussians, title in bayes_preset_names().items():
        load = partial(BayesBench.of(bench).edit, gaussians)
        yield Entry(title, page_names()[Page.BAYES], on_page(bench, Page.BAYES, load))


def _lessons(bench: Workbench) -> Iterator[Entry]:
    def play(name: str, index: int) -> None:
        OwnLesson.of(bench).with_lesson(name, lambda script, _: Lesson.of(bench).start(script, index))

    for name in lesson_paths():
        own_title, scene_titles = shipped_titles(name)
        yield Entry(wording(own_title), tr("Lesson"), partial(play, name, 0))
        for index, title in enumerate(scene_titles):
            yield Entry(wording(title), tr("Scene of a lesson"), partial(play, name, index))


def _entries(host: Host) -> Iterator[Entry]:
    """In the present language, and in the same order in every language."""
    bench = host.bench
    yield from settings(host)
    yield from _presets(bench)
    yield from _views(bench)
    yield from _lessons(bench)
    for menu in menus(host):
        assert not callable(menu.entries)
        yield from _commands(menu.entries, MENU_LETTER.sub("", menu.text))


class Index:
    """Of the window as it is now."""

    def __init__(self, host: Host) -> None:
        self._host = host
        self._versions = [[entry] for entry in _entries(host)]
        """Each entry in the user's language, and then in the others."""
        for code in set(i18n.LANGUAGES) - {i18n.language()}:
            with i18n.speaking(code):
                for versions, entry in zip(self._versions, _entries(host), strict=True):
                    versions.append(entry)

    def find(self, query: str) -> list[Entry]:
        """Titles that begin so come first, then titles, then other words, and then the manual."""
        ranked = []
        for versions in self._versions:
            entry, titles = versions[0], [each.title for each in versions]
            words = [word for each in versions for word in (*each.words, each.kind)]
            if holds_all(query, titles):
                rank = 0 if any(folded(title).startswith(folded(query)) for title in titles) else 1
            elif holds_all(query, titles + words):
                rank = 2
            else:
                continue
            ranked.append(((not entry.is_enabled, rank, len(entry.title)), entry))
        ranked.sort(key=lambda pair: pair[0])
        return [entry for _, entry in ranked] + self._sections(query)

    def _sections(self, query: str) -> list[Entry]:
        """From the manual in the user's language, or failing that in another."""
        show = partial(open_manual, self._host.bench, self._host.window())
        by_language = (manual_pages.search(query, code) for code in (i18n.language(), *i18n.LANGUAGES))
        return [
            Entry(section.heading, tr("Manual"), partial(show, section.link.page, section.link.anchor, query))
            for section, _ in next(filter(None, by_language), [])[:_MOST_SECTIONS]
        ]
