"""The pages and their tabs by name, for the stage, which has no tab bars, and for Next tab."""

from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

from perceptron_app.features.train.tabs import TABS, offered_tabs, shown_tab
from perceptron_app.i18n import tr
from perceptron_app.state.workbench import Workbench
from perceptron_app.views.view import View
from perceptron_engine.document.document import Page


class PageTabs(NamedTuple):
    names: Mapping[Any, str]
    current: Any
    open: Callable[[Any], None]


def page_names() -> dict[Page, str]:
    return dict(zip(Page, (tr("Train"), tr("Double moon"), tr("Bayes"), tr("Lessons")), strict=True))


def _experiment_tabs(
    bench: Workbench, views: Mapping[Any, View], current: Any, open_tab: Callable[[Any], None]
) -> PageTabs:
    """None stands for All figures, which the stage lacks."""
    names = {tab: view.title() for tab, view in views.items()}
    if not bench.mode.is_on_stage:
        names[None] = tr("All figures")
    return PageTabs(names, current, open_tab)


def page_tabs(bench: Workbench) -> PageTabs:
    document = bench.document
    if document.page is Page.MOONS:
        from perceptron_app.features.moons.state import MoonBench
        from perceptron_app.features.moons.views import STUDIES

        moons = MoonBench.of(bench)
        return _experiment_tabs(bench, STUDIES, moons.tab, moons.open_tab)
    if document.page is Page.BAYES:
        from perceptron_app.features.bayes.state import BayesBench
        from perceptron_app.features.bayes.views import ASPECTS

        bayes = BayesBench.of(bench)
        return _experiment_tabs(bench, ASPECTS, bayes.tab, bayes.open_tab)
    names = {tab: TABS[tab].title() for tab in offered_tabs(document.board)}
    return PageTabs(names, shown_tab(document.board).id, lambda tab: bench.look(panel=tab))


def open_next_tab(bench: Workbench) -> None:
    tabs = page_tabs(bench)
    order = list(tabs.names)
    tabs.open(order[(order.index(tabs.current) + 1) % len(order)])
