from perceptron_app.features.bayes.state import BayesBench
from perceptron_app.features.moons.state import MoonBench
from perceptron_app.features.practice.state import Practice
from perceptron_app.features.train.tabs import TABS
from perceptron_app.state.presets import preset
from perceptron_engine.bayes.lab import Aspect
from perceptron_engine.document.document import Page
from perceptron_engine.moons.studies import Study


def every_view(bench):
    """Shows each page and tab in turn."""
    for name in ("iris-overlapping", "moons-overlapping", "xor", "example-2-1"):
        bench.load_example(preset(name))
        bench.playback.to_end()
        for panel in TABS:
            yield bench.look(panel=panel)
    bench.look(panel="log")
    yield Practice.of(bench).toggle()
    Practice.of(bench).toggle()
    MoonBench.of(bench).edit(MoonBench.of(bench).lab.but(runs=1, sweep_distances=2))
    MoonBench.of(bench).compare(True)
    bench.turn_to(Page.MOONS)
    for study in Study:
        yield MoonBench.of(bench).look(study=study)
    yield MoonBench.of(bench).open_tab(None)
    yield bench.open_sheet()
    bench.turn_to(Page.BAYES)
    for aspect in Aspect:
        yield BayesBench.of(bench).look(aspect=aspect)
    yield BayesBench.of(bench).open_tab(None)
    yield bench.open_sheet()
    yield bench.turn_to(Page.LESSONS)
