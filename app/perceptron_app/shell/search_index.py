"""Everything that the search can find: commands, settings, presets, lessons, views and manual pages."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import NamedTuple

from perceptron_app import i18n
from perceptron_app.controls.search_list import folded, holds_all
from perceptron_app.features.bayes.state import BayesBench
from perceptron_app.features.bayes.views import ASPECTS
from perceptron_app.features.moons.state import MoonBench
from perceptron_app.features.moons.views import STUDIES
from perceptron_app.features.train.panels.feature_chooser import lift_names
from perceptron_app.features.train.pictures import PICTURES
from perceptron_app.features.train.rule_sheet import applies, on_the_sheet
from perceptron_app.features.train.tabs import TABS
from perceptron_app.i18n import tr, wording
from perceptron_app.state.presets import preset, preset_words
from perceptron_app.state.workbench import Workbench
from perceptron_engine.document.document import Page
from perceptron_engine.rules.registry import LEARNERS
from perceptron_engine.runs.settings import BOOK_NAMES
from perceptron_resources import preset_paths

from . import manual_pages
from .commands import Host, menus
from .help import open_manual
from .menu_bar import MENU_LETTER, Entries, Submenu
from .page_tabs import page_names

_MOST_SECTIONS = 8


class Entry(NamedTuple):
    title: str
    kind: str
    """Where it belongs, as shown beside the title."""
    run: Callable[[], object]
    is_enabled: bool = True
    words: Sequence[str] = ()
    """More that it is found by."""


def _on_page(bench: Workbench, page: Page, action: Callable[[], object]) -> Callable[[], None]:
    def run() -> None:
        bench.turn_to(page)
        bench.open_sheet(False)
        action()

    return run


def _commands(entries: Entries, menu: str, within: str = "") -> Iterator[Entry]:
    for entry in entries:
        if isinstance(entry, Submenu):
            if entry.shown is None or entry.shown():
                inner = entry.entries() if callable(entry.entries) else entry.entries
                yield from _commands(inner, menu, f"{entry.text}: ")
        elif entry:
            yield Entry(within + entry.text, entry.written_keys or menu, entry.run, bool(entry.enabled()))


def _rule_settings(bench: Workbench) -> Iterator[Entry]:
    """One that does not apply now leads to the choice of a learner."""
    settings = bench.board.settings

    def setting(name: str, words: Sequence[str] = (), focus: str = "") -> Entry:
        show = partial(bench.open_sheet, True, focus or name)
        return Entry(name, tr("The rule"), _on_page(bench, Page.TRAIN, show), words=words)

    focus_rate = _on_page(bench, Page.TRAIN, partial(bench.setting_wanted.emit, tr("Rate η")))
    yield Entry(tr("Rate η"), tr("The rule"), focus_rate, words=("eta", "learning rate", "学习率"))
    yield setting(tr("Learner"), [tr(kind.title) for kind in LEARNERS.values()])
    yield setting(tr("Book"), list(map(tr, BOOK_NAMES.values())))
    yield setting(tr("Features"), list(lift_names().values()))
    present = {each.name for each in on_the_sheet(type(settings)) if applies(each, settings)}
    found: dict[str, Entry] = {}
    for kind in (type(settings), *LEARNERS.values()):
        for each in on_the_sheet(kind):
            choices = list(map(tr, each.parameter.choices.values()))
            focus = "" if each.name in present else tr("Learner")
            found.setdefault(each.name, setting(tr(each.parameter.caption), choices, focus))
    yield from found.values()


def _views(bench: Workbench) -> Iterator[Entry]:
    board, names = bench.board, page_names()
    for view in PICTURES.values():
        show = _on_page(bench, Page.TRAIN, partial(bench.look, pictures=(view.id,)))
        yield Entry(view.title(), tr("View"), show, view.is_offered(board))
    for view in TABS.values():
        show = _on_page(bench, Page.TRAIN, partial(bench.look, panel=view.id))
        yield Entry(view.title(), tr("Tab"), show, view.is_offered(board))
    for study, view in STUDIES.items():
        show = _on_page(bench, Page.MOONS, partial(MoonBench.of(bench).look, study=study))
        yield Entry(view.title(), names[Page.MOONS], show)
    for aspect, view in ASPECTS.items():
        show = _on_page(bench, Page.BAYES, partial(BayesBench.of(bench).look, aspect=aspect))
        yield Entry(view.title(), names[Page.BAYES], show)


def _entries(host: Host) -> Iterator[Entry]:
    """In the present language, and in the same order in every language."""
    bench = host.bench
    for name in preset_paths():
        load = partial(bench.load_example, preset(name))
        yield Entry(wording(preset(name).title), tr("Preset"), load, words=preset_words(name))
    yield from _views(bench)
    yield from _rule_settings(bench)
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
            words = [word for each in versions for word in each.words]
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
