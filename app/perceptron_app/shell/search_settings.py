"""The settings as the search lists them. Each opens its sheet, and a choice's name also makes the choice."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import Any

from perceptron_app.controls.chooser import Choices, Chooser
from perceptron_app.features.bayes import page as bayes
from perceptron_app.features.moons import page as moons
from perceptron_app.features.moons.state import MoonBench
from perceptron_app.features.moons.words import learner_names, setting_names
from perceptron_app.features.train.panels.book_selector import follow_book
from perceptron_app.features.train.panels.feature_chooser import lift_names
from perceptron_app.features.train.rule_sheet import applies, caption_of, on_the_sheet
from perceptron_app.i18n import tr
from perceptron_app.state.workbench import Workbench
from perceptron_engine.document.document import Page
from perceptron_engine.rules.registry import LEARNERS
from perceptron_engine.runs.settings import BOOK_NAMES

from .commands import Host
from .page_tabs import page_names
from .search_entry import Entry, on_page

_OTHER_NAMES = {
    "fixed_bias": ("fixed bias", "firing threshold", "theta", "固定偏置"),
    "threshold": ("Fausett θ",),
}


def _focusing(bench: Workbench, page: Page, name: str, is_on_sheet: bool = True) -> Callable[[], None]:
    return on_page(bench, page, partial(bench.open_sheet, is_on_sheet, name))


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
        yield Entry(tr(name), tr("Book"), on_page(bench, Page.TRAIN, partial(follow_book, bench, book)))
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
                yield Entry(
                    caption,
                    kind,
                    partial(_explain_absence, bench, caption),
                    words=[*choices.values(), *words],
                )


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
        yield entry(Page.MOONS, name, on_page(bench, Page.MOONS, partial(state.choose, learner)))
    for key, name in (names | moons.sweep_option_names()).items():
        yield entry(Page.MOONS, name, applies=moons.is_on_sheet(key, state.lab.setup))
    for name in moons.switch_names():
        yield entry(Page.MOONS, name)
    yield entry(Page.BAYES, tr("Prior of class 1"), on_the_line(Page.BAYES, tr("Prior of class 1")))
    for key, name in bayes.setting_names().items():
        words = [tr("The cost if we…")] if key in bayes.COSTS else []
        yield entry(Page.BAYES, name)._replace(words=words)


def settings(host: Host) -> Iterator[Entry]:
    yield from _rule_settings(host)
    yield from _experiment_settings(host.bench)
