"""The lean layout for presenting and for lessons: the plot, the arithmetic and a slim timeline."""

from typing import NamedTuple

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QSizePolicy, QWidget

from perceptron_app.controls.basic import box, column, row, split
from perceptron_app.controls.panel import Panel
from perceptron_app.controls.scale_bar import ScaleBar
from perceptron_app.export.exhibits import Display
from perceptron_app.features.bayes.panels import explanations, plot
from perceptron_app.features.bayes.state import BayesBench
from perceptron_app.features.lessons.presses import display_at
from perceptron_app.features.lessons.scene_strip import SceneStrip
from perceptron_app.features.lessons.state import Lesson
from perceptron_app.features.moons.panels import run, seeds, sweep
from perceptron_app.features.moons.state import MoonBench
from perceptron_app.features.practice.card import PracticeCard
from perceptron_app.features.train.panels.data_strip import DataStrip
from perceptron_app.features.train.panels.transport import SlimTimeline
from perceptron_app.features.train.picture_panels import Pictures
from perceptron_app.features.train.pictures import shown_pictures
from perceptron_app.features.train.side_panels import Cards, side_panels
from perceptron_app.state.workbench import Workbench
from perceptron_engine.bayes.lab import Aspect
from perceptron_engine.document.document import Page
from perceptron_engine.document.view import Tab
from perceptron_engine.moons.studies import Study


class _Widgets(NamedTuple):
    plots: list[QWidget]
    beside: list[QWidget]
    timeline: QWidget | None


def display_of(bench: Workbench) -> Display:
    """Whether the card and the panel are on screen."""
    if scene := Lesson.of(bench).scene:
        return display_at(scene, Lesson.of(bench).place)
    return Display(
        panel=bench.board.view.panel is Tab.NEURON or not (bench.is_on_stage and bench.is_training)
    )


def _train(bench: Workbench, card: bool, panel: bool) -> _Widgets:
    view, surface = bench.board.view, Pictures(bench)
    canvas = box(column(DataStrip(bench), (surface, 1), gap=0), "")
    canvas.setFocusProxy(surface)
    plots: list[QWidget] = [canvas]
    beside: list[QWidget] = [Cards(bench, PracticeCard(bench))] if card else []
    if panel:
        beside.append(box(column(side_panels(bench)[view.panel][1](), margin=1)))
    return _Widgets(plots, beside, SlimTimeline(bench))


def _moons(bench: Workbench, card: bool, panel: bool) -> _Widgets:
    moons = MoonBench.of(bench)
    if moons.lab.study is Study.SEEDS:
        return _Widgets([seeds.SeedCharts(bench)], [seeds.SeedSummary(bench)] if card else [], None)
    if moons.lab.study is Study.SWEEP:
        return _Widgets([sweep.SweepCharts(bench)], [sweep.SweepSummary(bench)] if card else [], None)
    plots = column((run.MoonPlots(bench), 5))
    if panel:
        plots.addWidget(run.LearningCurves(bench), 3)
    beside: list[QWidget] = [run.MoonResults(bench)] if card else []
    return _Widgets([box(plots, "")], beside, ScaleBar(bench, moons.epoch_scale))


def _bayes(bench: Workbench, card: bool, panel: bool) -> _Widgets:
    bayes = BayesBench.of(bench)
    plots = column((plot.BayesPlot(bench), 5))
    if card:
        plots.addWidget(explanations.BayesResults(bench), 2)
    if bayes.lab.aspect is Aspect.DERIVATION:
        reasoning = column(explanations.Derivation(bench), margin=10)
        timeline = ScaleBar(bench, bayes.line_scale)
    else:
        reasoning = column(explanations.AlongWPanel(bench))
        timeline = ScaleBar(bench, bayes.epoch_scale)
    return _Widgets([box(plots, "")], [box(reasoning)] if panel else [], timeline)


class Stage(Panel):
    def __init__(self, bench: Workbench) -> None:
        super().__init__(bench)
        self._strip = SceneStrip(bench)
        self._content: QWidget = QWidget()
        self._built_for: object = None
        self._layout = column(self._strip, (self._content, 1), margin=6, gap=6)
        self.setLayout(self._layout)

    def refresh(self) -> None:
        bench, document, scene = self.bench, self.bench.document, Lesson.of(self.bench).scene
        self._strip.setVisible(scene is not None)
        display = display_of(bench)
        card, panel = display.card, display.panel
        view = document.board.view
        wanted = (
            document.page,
            card,
            panel,
            view.panel,
            len(shown_pictures(document.board)),
            document.moons.study,
            document.bayes.aspect,
        )
        if wanted == self._built_for:
            return
        self._built_for = wanted
        build = {Page.MOONS: _moons, Page.BAYES: _bayes}.get(document.page, _train)
        plots, beside, timeline = build(bench, card, panel)
        for widget in (*plots, *beside):
            widget.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        share = {Page.MOONS: 60, Page.BAYES: 44}.get(
            document.page, 50 if len(shown_pictures(document.board)) == 1 else 68
        )
        body = row(*((plot, share) for plot in plots), gap=6)
        if beside:
            cards = split(Qt.Orientation.Vertical, dict(zip(beside, (54, 46), strict=False)))
            cards.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
            body.addWidget(cards, 100 - share * len(plots))
        content = column((body, 1), gap=4)
        if timeline:
            content.addWidget(timeline)
        old, self._content = self._content, box(content, "")
        self._layout.replaceWidget(old, self._content)
        old.hide()
        old.deleteLater()
        self._content.show()
        self.setFocusProxy(plots[0])
        self.setFocus()
