"""The pages and their tabs by name, for the stage, which has no tab bars."""

from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

from perceptron_app.features.train.side_panels import side_panels
from perceptron_app.i18n import tr
from perceptron_app.state.workbench import Workbench
from perceptron_engine.document.document import Page


class PageTabs(NamedTuple):
    names: Mapping[Any, str]
    current: Any
    open: Callable[[Any], None]


def page_names() -> dict[Page, str]:
    return dict(zip(Page, (tr("Train"), tr("Double moon"), tr("Bayes"), tr("Lessons")), strict=True))


def page_tabs(bench: Workbench) -> PageTabs:
    document = bench.document
    if document.page is Page.MOONS:
        from perceptron_app.features.moons.page import study_names
        from perceptron_app.features.moons.state import MoonBench

        return PageTabs(study_names(), document.moons.study, lambda tab: MoonBench.of(bench).look(study=tab))
    if document.page is Page.BAYES:
        from perceptron_app.features.bayes.page import aspect_names
        from perceptron_app.features.bayes.state import BayesBench

        return PageTabs(
            aspect_names(), document.bayes.aspect, lambda tab: BayesBench.of(bench).look(aspect=tab)
        )
    names = {tab: name for tab, (name, _) in side_panels(bench).items() if tab in document.board.tabs}
    return PageTabs(names, document.board.tab, lambda tab: bench.look(panel=tab))


def open_next_tab(bench: Workbench) -> None:
    tabs = page_tabs(bench)
    order = list(tabs.names)
    tabs.open(order[(order.index(tabs.current) + 1) % len(order)])
