"""The Double moon's By distance tab."""

from collections.abc import Callable
from functools import partial

import numpy as np

from perceptron_app.features.train.trials.histogram import written_error
from perceptron_app.features.train.trials.words import figure
from perceptron_app.i18n import tr
from perceptron_app.plot.chart import Chart
from perceptron_app.state.results import Results
from perceptron_app.state.workbench import Workbench
from perceptron_app.text.markup import maths, number, paragraph, quiet
from perceptron_app.views.exhibits import ChartExhibit, Display, Row
from perceptron_app.views.view import View, results_card
from perceptron_engine.moons.studies import MoonLab

from .charts import labelled, sweep_convergence_chart, sweep_errors_chart
from .state import MoonBench, Sweep, Topic, sweep_of
from .study_panel import Finding, Findings, StudyPanel
from .words import WORDS, active_label, runs_so_far, study_warnings, which_setup


def _nearest(distances: tuple[float, ...], x: float) -> float:
    return min(distances, key=lambda distance: abs(distance - x))


def _open_nearest_distance(bench: Workbench, x: float) -> None:
    moons = MoonBench.of(bench)
    moons.open_run(distance=_nearest(moons.lab.distances, x))


def _headlines(sweep: Sweep, lab: MoonLab) -> dict[Topic, str]:
    """At the distance that is nearest to the one on show."""
    distance, made = _nearest(sweep.distances, lab.setup.distance), len(sweep.rows)
    points = [row[sweep.distances.index(distance)] for row in sweep.rows]
    last, pocket, squares = np.mean(points, axis=0)[:3].tolist()
    where = tr("At {distance}.", distance=maths(f"d = {number(distance)}")) + " " + runs_so_far(made, lab)
    others = [tr("Pocket: {share}.", share=written_error(pocket))] if np.isfinite(pocket) else []
    others.append(tr("Least squares: {share}.", share=written_error(squares)))
    error = figure(written_error(last), tr("test error on average"))
    converged = sum(point.converged for point in points)
    return {
        Topic.ERROR: error + quiet(where),
        Topic.COMPARED: error + quiet(" ".join([where, *others])),
        Topic.CONVERGENCE: figure(f"{converged:,}", tr("of {count:,} runs converged", count=made))
        + quiet(where),
    }


def _about_the_pocket(lab: MoonLab) -> str:
    if lab.setup.traits.descends:
        return tr("There is no pocket: the weights change at every visit, too often to judge them all.")
    return tr("The pocket keeps the weights with the fewest training mistakes.") if lab.sweep_pocket else ""


def _findings(results: Results) -> Findings:
    """The test errors, and the share of runs that converge if the learner can."""
    lab = results.document.moons
    job, label = results.request(sweep_of(lab)), active_label(lab)
    if (sweep := job.value) is None:
        return {}
    headlines = _headlines(sweep, lab)
    warnings = study_warnings([point for row in sweep.rows for point in row], job.problem)
    findings = {}

    def add(topic: Topic, make: Callable[[Sweep], Chart], remark: str) -> None:
        chart = ChartExhibit(
            (sweep, label, topic),
            lambda: labelled(make(sweep), label),
            lab.setup.distance,
            on_click=_open_nearest_distance,
        )
        hint = paragraph(tr("Click the chart to go to that distance."))
        findings[topic] = Finding(headlines[topic] + warnings, chart, hint, quiet(remark) if remark else "")

    add(Topic.ERROR, partial(sweep_errors_chart, with_others=False), "")
    add(Topic.COMPARED, partial(sweep_errors_chart, with_others=True), _about_the_pocket(lab))
    if lab.setup.traits.stops_when_clean:
        add(
            Topic.CONVERGENCE, sweep_convergence_chart, tr("A run converges when no training point is wrong.")
        )
    return findings


def sweep_content(results: Results, display: Display) -> list[Row]:
    findings, heights = _findings(results), {Topic.COMPARED: 3, Topic.CONVERGENCE: 2}
    return [Row([findings[topic].chart], height) for topic, height in heights.items() if topic in findings]


def sweep_card(results: Results, display: Display) -> list[Row]:
    lab, findings = results.document.moons, _findings(results)
    if not findings:
        return []
    sentences = (
        WORDS[lab.setup.learner].by_distance(),
        _about_the_pocket(lab),
        tr("Least squares is steady, but errs even where a line could separate the moons."),
    )
    html = (
        which_setup(lab) + findings[Topic.COMPARED].summary + "".join(map(paragraph, filter(None, sentences)))
    )
    return results_card(html, None)


def sweep_panel(bench: Workbench, view: View) -> StudyPanel:
    topics = {
        Topic.ERROR: tr("Test error"),
        Topic.COMPARED: tr("Compared"),
        Topic.CONVERGENCE: tr("Converged"),
    }
    return StudyPanel(bench, view, tr("at each distance"), topics, _findings)
