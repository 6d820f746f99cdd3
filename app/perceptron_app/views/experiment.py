"""What the Double moon and Bayes pages share: a set-up line over a picture, and a result over tabs."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLayout, QScrollArea, QWidget

from perceptron_app import theme
from perceptron_app.controls.basic import (
    Part,
    box,
    button,
    column,
    icon_button,
    link,
    put_icon,
    row,
    scrolling,
)
from perceptron_app.controls.panel import SetupPanel
from perceptron_app.controls.sheet import WordsOrSheet, page_layout
from perceptron_app.controls.tabs import Tabs
from perceptron_app.controls.text_view import FlowingText
from perceptron_app.i18n import tr
from perceptron_app.state.derived import Derived
from perceptron_app.state.workbench import Workbench
from perceptron_app.text.markup import paragraph, quiet

from .exhibits import Card, listed
from .panel import ViewPanel
from .view import View


def headline(figure: str, meaning: str) -> str:
    """One large number, and under it what it measures."""
    html = paragraph(f'<span class="result">{figure}</span>', "tight") + quiet(meaning)
    return html.replace(" %", "\N{NO-BREAK SPACE}%")


def sentence(point: str, rest: str) -> str:
    """It stands under a `headline`, with its point in bold."""
    return paragraph(f"<b>{point}</b> {rest}".replace(" %", "\N{NO-BREAK SPACE}%"), "sentence")


class ExperimentLine(SetupPanel):
    """A page's own controls, then the die and the button that opens its sheet."""

    def __init__(self, bench: Workbench, throw_die: Callable[[], None]) -> None:
        super().__init__(bench)
        self.die = icon_button("dices", tr("Other random points"), throw_die)
        self.settings = icon_button(
            "sliders-horizontal", tr("Settings"), lambda: bench.open_sheet(not bench.is_sheet_open)
        )
        self.settings.setCheckable(True)
        self.setFixedHeight(self.look.px(36))

    def lead_with(self, *controls: Part) -> None:
        self.line = row(*controls, row(self.die, self.settings, gap=4), None, gap=14)
        self.setLayout(self.line)

    def refresh(self) -> None:
        self.settings.setChecked(self.bench.is_sheet_open)


class WordsPanel(ViewPanel):
    """A view's cards in type of full size, for a page that scrolls."""

    is_words = True

    def __init__(self, bench: Workbench, view: View) -> None:
        super().__init__(bench, view)
        self.words = FlowingText(self.look, view.title())
        self.retry = button(tr("Run again"), bench.retry)
        self.setLayout(column(self.words, row(None, self.retry), None, gap=2))
        self.setContentsMargins(0, self.look.px(10), 0, 0)

    def build(self) -> None:
        self.words.show_html("".join(each.html for each in listed(self.rows()) if isinstance(each, Card)))
        self.retry.setVisible(
            any(isinstance(each, Derived) and each.was_cancelled for each in self.results.requested)
        )


def scrolling_tab(*parts: QWidget) -> QScrollArea:
    """The first part takes any spare height."""
    layout = column((parts[0], 1), *parts[1:], gap=10)
    layout.setContentsMargins(0, 0, theme.current().px(6), 0)
    area = scrolling(layout)
    area.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
    return area


def train_link(action: Callable[[], None]) -> QWidget:
    widget = link(tr("Step through it in Train"), action)
    widget.setLayoutDirection(Qt.LayoutDirection.RightToLeft)
    put_icon(widget, "chevron-right", "positive")
    return widget


def experiment_layout(
    bench: Workbench,
    left: QLayout,
    result: QWidget,
    tabs: Tabs,
    to_train: QWidget,
    sheet: Callable[[], QWidget],
) -> QLayout:
    """The result stays in view above the sheet, so that each setting shows its effect."""
    studies = box(column(tabs, (tabs.stack, 1), row(to_train, None), gap=4), "")
    right = column(result, (WordsOrSheet(bench, studies, tr("Settings"), sheet), 1), gap=4)
    return page_layout(box(left, ""), box(right, ""))
