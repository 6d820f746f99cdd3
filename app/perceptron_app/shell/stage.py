"""The lean layout for presenting and for lessons: a slide, or the open page with a slim timeline."""

from functools import partial
from typing import NamedTuple

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QSizePolicy, QWidget

from perceptron_app import theme
from perceptron_app.controls.basic import box, column, row, split, swap
from perceptron_app.controls.panel import SetupPanel
from perceptron_app.controls.sheet import WordsOrSheet
from perceptron_app.controls.transport import ScaleBar
from perceptron_app.features.bayes.state import BayesBench
from perceptron_app.features.lessons.playing.lesson import Lesson
from perceptron_app.features.lessons.playing.slide_view import SlideView
from perceptron_app.features.lessons.scenes.presses import display_at
from perceptron_app.features.lessons.scenes.stepping import has_steps
from perceptron_app.features.lessons.slides.pictures import page_arrangement
from perceptron_app.features.moons.state import MoonBench
from perceptron_app.features.moons.views import moon_arrangement
from perceptron_app.features.practice.card import PracticeCard
from perceptron_app.features.train.compare import Compared
from perceptron_app.features.train.page import Cards
from perceptron_app.features.train.panels.data_strip import DataStrip
from perceptron_app.features.train.panels.transport import SlimTimeline
from perceptron_app.features.train.pictures import shown_pictures
from perceptron_app.features.train.rule_sheet import RuleSheet
from perceptron_app.features.train.tabs import shown_tab
from perceptron_app.i18n import tr
from perceptron_app.learners.registry import presenter_of
from perceptron_app.state.workbench import Workbench
from perceptron_app.views.exhibits import Display
from perceptron_app.views.panel import panel_of
from perceptron_app.views.view import Slot
from perceptron_engine.bayes.lab import Aspect
from perceptron_engine.document.document import Page


class _Widgets(NamedTuple):
    main: QWidget
    share: int
    """Of the width, in percent, if anything is beside it."""
    beside: dict[QWidget, int]
    """With their shares of the height."""


def display_of(bench: Workbench) -> Display:
    """Whether the card and the panel are on screen."""
    if scene := bench.mode.scene:
        return display_at(scene, Lesson.of(bench).place)
    return Display()


def stage_timeline(bench: Workbench) -> QWidget | None:
    document = bench.document
    if not has_steps(document):
        return None
    if document.page is Page.MOONS:
        return ScaleBar(bench, MoonBench.of(bench).epoch_scale)
    if document.page is Page.BAYES:
        bayes = BayesBench.of(bench)
        return ScaleBar(
            bench, bayes.line_scale if bayes.lab.aspect is Aspect.DERIVATION else bayes.epoch_scale
        )
    return SlimTimeline(bench)


def _train(bench: Workbench) -> _Widgets:
    surface = Compared(bench)
    canvas = box(column(DataStrip(bench), (surface, 1), gap=0), "")
    canvas.setFocusProxy(surface)
    room = presenter_of(bench.board.settings).room
    beside: dict[QWidget, int] = {
        Cards(bench, PracticeCard(bench)): 130 if bench.mode.is_practising else room.card_on_stage,
        panel_of(bench, shown_tab(bench.board)): 54,
    }
    is_pair = len(shown_pictures(bench.board)) > 1 or bench.board.shown_rival is not None
    return _Widgets(canvas, room.pair_on_stage if is_pair else room.pictures_on_stage, beside)


def _as_on_slides(bench: Workbench) -> _Widgets:
    def widget(slot: Slot) -> QWidget:
        panels = [panel_of(bench, view) for view in slot.views]
        for panel in panels:
            panel.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        return box(row(*((panel, 1) for panel in panels)), "")

    keeps_moons = bench.document.page is Page.MOONS
    arrangement = moon_arrangement(bench.document, True) if keeps_moons else page_arrangement(bench.document)
    main, beside = (
        {widget(slot): round(100 * slot.height) for slot in slots} for slots in arrangement.columns(Display())
    )
    return _Widgets(box(column(*main.items()), ""), round(100 * arrangement.picture_share), beside)


def _live_page(bench: Workbench) -> QWidget:
    build = _as_on_slides if bench.document.page in (Page.MOONS, Page.BAYES) else _train
    main, share, beside = build(bench)
    for widget in (main, *beside):
        widget.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
    body = row((main, share), gap=16)
    if beside:
        cards: QWidget = split(Qt.Orientation.Vertical, beside)
        if bench.is_training:
            cards = WordsOrSheet(bench, cards, tr("The rule"), partial(RuleSheet, bench))
        cards.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        body.addWidget(cards, 100 - share)
    layout = column((body, 1), gap=6)
    layout.setContentsMargins(*map(theme.current().px, (14, 12, 14, 8)))
    if timeline := stage_timeline(bench):
        layout.addWidget(timeline)
    page = box(layout, "")
    page.setFocusProxy(main)
    return page


class Stage(SetupPanel):
    def __init__(self, bench: Workbench) -> None:
        super().__init__(bench)
        self._content: QWidget = QWidget()
        self._built_for: object = None
        self._layout = column((self._content, 1))
        self.setLayout(self._layout)

    def _arrangement(self) -> object:
        """Equal for as long as the same widgets serve."""
        bench, document = self.bench, self.bench.document
        if bench.mode.scene:
            return SlideView
        return (
            bench.mode.is_practising,
            document.page,
            presenter_of(document.board.settings).room,
            shown_tab(document.board),
            len(shown_pictures(document.board)),
            document.board.shown_rival is None,
            document.moons.study,
            len(document.moons.setups),
            document.bayes.aspect,
        )

    def refresh(self) -> None:
        bench, wanted = self.bench, self._arrangement()
        if wanted == self._built_for:
            return
        self._built_for = wanted
        old = self._content
        self._content = SlideView(bench) if bench.mode.scene else _live_page(bench)
        swap(self._layout, old, self._content)
        self.setFocusProxy(self._content)
        self._content.show()
        self.setFocus()
