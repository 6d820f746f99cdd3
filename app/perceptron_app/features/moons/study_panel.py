"""Trials and By distance in the window. They show one chart at a time; slides and files show them all."""

from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

from perceptron_app.controls.basic import label, row
from perceptron_app.controls.chooser import Choices
from perceptron_app.features.train.trials.runs_panel import RunsPanel
from perceptron_app.state.results import Results
from perceptron_app.state.workbench import Workbench
from perceptron_app.views.exhibits import ChartExhibit, Display, Row
from perceptron_app.views.view import View

from .state import MoonBench, Topic


class Finding(NamedTuple):
    """A chart, with the markup over it and under it."""

    summary: str
    chart: ChartExhibit
    hint: str
    remark: str


Findings = dict[Topic, Finding]


class StudyPanel(RunsPanel):
    def __init__(
        self,
        bench: Workbench,
        view: View,
        after_runs: str,
        topics: dict[Topic, str],
        find: Callable[[Results], Findings],
    ) -> None:
        moons = self._moons = MoonBench.of(bench)
        super().__init__(bench, view, lambda runs: moons.edit(moons.lab.but(runs=runs)))
        self._find = find
        self._findings: Findings = {}
        self.topics = Choices(view.title(), topics, self._choose)
        self.topics.setProperty("only_looks", True)  # So it takes clicks while presenting.
        self.arrange([label(after_runs)], row((self.topics, 1)))

    def _choose(self, topic: Topic) -> None:
        self._moons.topic, self._moons.picked = topic, None
        self._shape = None  # A histogram's widget takes the arrow keys, and a curve's does not.
        self.refresh()

    def inputs(self) -> object:
        return super().inputs(), self._moons.topic, self._moons.picked

    @property
    def _topic(self) -> Topic:
        return self._moons.topic if self._moons.topic in self._findings else Topic.ERROR

    def _chart(self, results: Results, display: Display) -> list[Row]:
        self._findings = self._find(results)
        return [Row([self._findings[self._topic].chart])] if self._findings else []

    def rows(self) -> list[Row]:
        return replace(self.view, content=self._chart).rows(self.results, Display(is_live=True))

    def build(self) -> None:
        super().build()
        found = self._findings.get(self._topic)
        words = (found.summary, found.hint, found.remark) if found else ("", "", "")
        self.show_runs(self._moons.lab.runs, *words)
        if found:
            self.topics.show_value(self._topic)
            self.topics.setVisible(len(self._findings) > 1)
            for topic, button in self.topics.buttons.items():
                button.setVisible(topic in self._findings)
