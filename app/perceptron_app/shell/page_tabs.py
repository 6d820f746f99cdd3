"""The pages and their tabs by name, for the stage, which has no tab bars."""

from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

from perceptron_app.features.train.tabs import TABS, offered_tabs, shown_tab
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
        from perceptron_app.features.moons.state import MoonBench
        from perceptron_app.features.moons.views import STUDIES

        studies = {study: view.title() for study, view in STUDIES.items()}
        return PageTabs(studies, document.moons.study, lambda tab: MoonBench.of(bench).look(study=tab))
    if document.page is Page.BAYES:
        from perceptron_app.features.bayes.state import BayesBench
        from perceptron_app.features.bayes.views import ASPECTS

        aspects = {aspect: view.title() for aspect, view in ASPECTS.items()}
        return PageTabs(aspects, document.bayes.aspect, lambda tab: BayesBench.of(bench).look(aspect=tab))
    names = {tab: TABS[tab].title() for tab in offered_tabs(document.board)}
    return PageTabs(names, shown_tab(document.board).id, lambda tab: bench.look(panel=tab))


def open_next_tab(bench: Workbench) -> None:
    tabs = page_tabs(bench)
    order = list(tabs.names)
    tabs.open(order[(order.index(tabs.current) + 1) % len(order)])
