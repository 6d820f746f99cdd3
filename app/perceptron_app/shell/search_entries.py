"""What the search can find: settings, presets, views, lessons and commands."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import Any, NamedTuple

from perceptron_app.controls.chooser import Choices, Chooser
from perceptron_app.features.bayes import page as bayes
from perceptron_app.features.bayes.state import BayesBench
from perceptron_app.features.lessons.editing.own_lesson import OwnLesson
from perceptron_app.features.lessons.playing.lesson import Lesson
from perceptron_app.features.lessons.scenes.scripts import shipped_titles
from perceptron_app.features.moons import page as moons
from perceptron_app.features.moons.state import MoonBench
from perceptron_app.features.moons.words import learner_names, setting_names
from perceptron_app.features.train.panels.book_selector import follow_book
from perceptron_app.features.train.panels.feature_chooser import lift_names
from perceptron_app.features.train.pictures import PICTURES
from perceptron_app.features.train.rule_sheet import applies, caption_of, on_the_sheet
from perceptron_app.features.train.tabs import TABS
from perceptron_app.i18n import tr, wording
from perceptron_app.state.presets import preset, preset_words
from perceptron_app.state.workbench import Workbench
from perceptron_engine.document.document import Page
from perceptron_engine.rules.registry import LEARNERS
from perceptron_engine.runs.settings import BOOK_NAMES
from perceptron_resources import lesson_paths, preset_paths

from .commands import Host, menus
from .menu_bar import MENU_LETTER, Entries, Submenu
from .pages import all_tabs, page_names

_OTHER_NAMES = {
    "fixed_bias": ("fixed bias", "firing threshold", "theta", "固定偏置"),
    "threshold": ("Fausett θ",),
}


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


def _focusing(bench: Workbench, page: Page, name: str, is_on_sheet: bool = True) -> Callable[[], None]:
    return _on_page(bench, page, partial(bench.open_sheet, is_on_sheet, name))


def _choose(host: Host, name: str, value: Any) -> None:
    """With the sheet's own control, which knows what else has to change."""
    _focusing(host.bench, Page.TRAIN, name)()
    window = host.window()
    controls: list[Chooser | Choices] = [*window.findChildren(Chooser), *window.findChildren(Choices)]
    for control in controls:
        if control.isVisible() and control.name == name and control.value != value:
            if objection := control.objection(value):
                host.bench.told.emit(objection)
            else:
                control.pick(value)
    window.setFocus()


def _explain_absence(bench: Workbench, name: str) -> None:
    _focusing(bench, Page.TRAIN, tr("Learner"))()
    bench.told.emit(tr("“{name}” needs another learner, or other settings.", name=name))


def _rule_settings(host: Host) -> Iterator[Entry]:
    """Each opens the sheet, and a choice's name also makes the choice."""
    bench, settings, kind = host.bench, host.bench.board.settings, tr("The rule")

    def setting(name: str, choices: dict[Any, str], words: Sequence[str] = ()) -> Iterator[Entry]:
        yield Entry(name, kind, _focusing(bench, Page.TRAIN, name), words=words)
        for value, text in choices.items():
            yield Entry(text, name, partial(_choose, host, name, value))

    has_rate = not (bench.mode.is_on_stage or settings.chooses_its_rate)
    rate = _focusing(bench, Page.TRAIN, tr("Rate η"), is_on_sheet=False)
    yield Entry(tr("Rate η"), kind, rate, has_rate, ("eta", "learning rate", "学习率"))
    yield from setting(tr("Learner"), {each: tr(each.title) for each in LEARNERS.values()})
    yield from setting(tr("Features"), lift_names())
    yield from setting(tr("Book"), {})
    for book, name in BOOK_NAMES.items():
        yield Entry(tr(name), tr("Book"), _on_page(bench, Page.TRAIN, partial(follow_book, bench, book)))
    seen = set()
    for learner in (type(settings), *LEARNERS.values()):
        for each in on_the_sheet(learner):
            if each.name in seen:
                continue
            seen.add(each.name)
            caption, words = caption_of(each), _OTHER_NAMES.get(each.name, ())
            choices = {value: tr(text) for value, text in each.parameter.choices.items()}
            if learner is type(settings) and applies(each, settings):
                yield from setting(caption, choices, words)
            else:
                explain = partial(_explain_absence, bench, caption)
                yield Entry(caption, kind, explain, words=[*choices.values(), *words])


def _experiment_settings(bench: Workbench) -> Iterator[Entry]:
    """The stage has none of their controls."""
    state, names = MoonBench.of(bench), setting_names()

    def entry(page: Page, name: str, run: Callable[[], None] | None = None, applies: bool = True) -> Entry:
        is_enabled = applies and not bench.mode.is_on_stage
        return Entry(name, page_names()[page], run or _focusing(bench, page, name), is_enabled)

    on_the_line = partial(_focusing, bench, is_on_sheet=False)
    distance, _ = names.pop("distance"), names.pop("learner")
    yield entry(Page.MOONS, distance, on_the_line(Page.MOONS, distance))
    for learner, name in learner_names().items():
        yield entry(Page.MOONS, name, _on_page(bench, Page.MOONS, partial(state.choose, learner)))
    for key, name in (names | moons.sweep_option_names()).items():
        yield entry(Page.MOONS, name, applies=moons.is_on_sheet(key, state.lab.setup))
    for name in moons.switch_names():
        yield entry(Page.MOONS, name)
    yield entry(Page.BAYES, tr("Prior of class 1"), on_the_line(Page.BAYES, tr("Prior of class 1")))
    for key, name in bayes.setting_names().items():
        words = [tr("The cost if we…")] if key in bayes.COSTS else []
        yield entry(Page.BAYES, name)._replace(words=words)


def _commands(listed: Entries, menu: str, within: str = "") -> Iterator[Entry]:
    for entry in listed:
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
        show = _on_page(bench, Page.TRAIN, partial(bench.look, pictures=(view.id,)))
        yield Entry(view.title(), tr("View"), show, view.is_offered(board))
    for view in TABS.values():
        show = _on_page(bench, Page.TRAIN, partial(bench.look, panel=view.id))
        yield Entry(view.title(), tr("Tab"), show, view.is_offered(board))
    for page in (Page.MOONS, Page.BAYES):
        tabs = all_tabs(bench, page)
        for tab, title in tabs.names.items():
            is_offered = tab is not None or not bench.mode.is_on_stage
            yield Entry(title, names[page], _on_page(bench, page, partial(tabs.open, tab)), is_offered)


def _presets(bench: Workbench) -> Iterator[Entry]:
    for name in preset_paths():
        load = partial(bench.load_example, preset(name))
        yield Entry(wording(preset(name).title), tr("Preset"), load, words=preset_words(name))
    for gaussians, title in bayes.preset_names().items():
        load = partial(BayesBench.of(bench).edit, gaussians)
        yield Entry(title, page_names()[Page.BAYES], _on_page(bench, Page.BAYES, load))


def _lessons(bench: Workbench) -> Iterator[Entry]:
    def play(name: str, index: int) -> None:
        OwnLesson.of(bench).with_lesson(name, lambda script, _: Lesson.of(bench).start(script, index))

    for name in lesson_paths():
        own_title, scene_titles = shipped_titles(name)
        yield Entry(wording(own_title), tr("Lesson"), partial(play, name, 0))
        for index, title in enumerate(scene_titles):
            yield Entry(wording(title), tr("Scene of a lesson"), partial(play, name, index))


def entries(host: Host) -> Iterator[Entry]:
    """In the present language, and in the same order in every language."""
    bench = host.bench
    yield from _rule_settings(host)
    yield from _experiment_settings(bench)
    yield from _presets(bench)
    yield from _views(bench)
    yield from _lessons(bench)
    for menu in menus(host):
        assert not callable(menu.entries)
        yield from _commands(menu.entries, MENU_LETTER.sub("", menu.text))
