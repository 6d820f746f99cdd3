"""The numbers that a lesson's text can quote. They come from the engine, for the state on screen."""

import math
from collections.abc import Callable, Sequence
from statistics import median
from typing import TypeVar

from perceptron_app.features.bayes.state import BayesBench
from perceptron_app.features.moons.state import MoonBench
from perceptron_app.i18n import tr
from perceptron_app.state.workbench import Workbench
from perceptron_engine.analysis.separability import Separable
from perceptron_engine.base.numerals import percent, readable_vector, short
from perceptron_engine.document.document import Page
from perceptron_engine.learners.perceptron.dual import Alpha
from perceptron_engine.learners.perceptron.run import Trace
from perceptron_engine.moons.experiment import MoonRun
from perceptron_engine.moons.studies import SeedResult

T = TypeVar("T")
Fact = Callable[[Workbench], str | None]
"""None until the worker has the answer."""


def _from(source: Callable[[Workbench], T | None], **writers: Callable[[T], str]) -> dict[str, Fact]:
    def fact(write: Callable[[T], str]) -> Fact:
        return lambda bench: None if (value := source(bench)) is None else write(value)

    return {name: fact(write) for name, write in writers.items()}


def _run(bench: Workbench) -> Trace | None:
    return bench.run.value


def _separable(bench: Workbench) -> Separable | None:
    verdict = bench.findings.verdict().value
    return verdict if isinstance(verdict, Separable) else None


def _moon_run(bench: Workbench) -> MoonRun | None:
    trial = MoonBench.of(bench).trial(MoonBench.of(bench).lab.active).value
    return trial.run if trial else None


def _seeds(bench: Workbench) -> list[SeedResult] | None:
    batch = MoonBench.of(bench).batch().value
    return batch.results if batch else None


def _qualified(figure: str, runs: Sequence[MoonRun | SeedResult]) -> str:
    if any(run.stopped_at_cap for run in runs):
        return tr("{figure} (stopped early: too many corrections)", figure=figure)
    return figure


FACTS: dict[str, Fact] = {
    **_from(
        _run,
        updates=lambda trace: f"{trace.updates:,}",
        epochs=lambda trace: f"{trace.epochs:,}",
        visits=lambda trace: f"{trace.visits:,}",
        w=lambda trace: readable_vector(trace.final.w, 6),
        b=lambda trace: short(trace.final.b),
        alpha=lambda trace: readable_vector(
            map(Alpha(trace, trace.updates).__getitem__, range(min(7, len(trace.samples))))
        ),
    ),
    **_from(
        lambda bench: bench.frame,
        wrong=lambda frame: f"{len(frame.mistakes):,}",
        loss=lambda frame: short(frame.loss),
    ),
    **_from(
        _separable,
        bound=lambda verdict: f"{math.floor(verdict.bound):,}",
        radius_squared=lambda verdict: short(verdict.radius_squared),
        margin_squared=lambda verdict: short(verdict.margin_squared),
    ),
    **_from(
        _moon_run,
        moon_epochs=lambda run: f"{run.trace.epochs:,}",
        moon_updates=lambda run: f"{run.trace.updates:,}",
        last_visit=lambda run: f"{run.last_update_visit:,}",
        test_error=lambda run: _qualified(percent(run.test_error(run.trace.final)), [run]),
        beta=lambda run: short(run.beta),
    ),
    **_from(
        _seeds,
        runs=lambda results: f"{len(results):,}",
        clean_runs=lambda results: _qualified(
            f"{sum(r.first_clean_epoch is not None for r in results):,}", results
        ),
        median_error=lambda results: _qualified(percent(median(r.test_error for r in results)), results),
    ),
    **_from(
        lambda bench: BayesBench.of(bench).lab.gaussians,
        xi=lambda g: short(g.xi),
        bayes_w=lambda g: readable_vector(g.log_ratio.w, 6),
        bayes_error=lambda g: percent(g.judge(g.bayes_line).error_rate),
        bayes_risk=lambda g: short(g.judge(g.bayes_line).risk),
    ),
}


def with_facts(text: str, bench: Workbench) -> str:
    """Fills in names like {updates}. Any other braces are the writer's own."""
    for name, fact in FACTS.items():
        if f"{{{name}}}" in text:
            text = text.replace(f"{{{name}}}", fact(bench) or "…")
    return text.replace("= ≈", "≈ ")


def fact_meanings(page: Page) -> dict[str, str]:
    """The facts that suit a scene of this page."""
    if page is Page.MOONS:
        return {
            "moon_epochs": tr("Epochs"),
            "moon_updates": tr("Updates"),
            "last_visit": tr("Last update at visit"),
            "test_error": tr("Test error"),
            "beta": tr("β, the largest ‖x‖²"),
            "runs": tr("Seeds"),
            "clean_runs": tr("Runs with a clean epoch"),
            "median_error": tr("Median test error"),
        }
    if page is Page.BAYES:
        return {"xi": "ξ", "bayes_w": "w", "bayes_error": tr("Error"), "bayes_risk": tr("Risk")}
    return {
        "updates": tr("Updates"),
        "epochs": tr("Epochs"),
        "visits": tr("Visits"),
        **{
            name: tr("The final {name}", name=symbol)
            for name, symbol in (("w", "w"), ("b", "b"), ("alpha", "α"))
        },
        "wrong": tr("Points wrong"),
        "loss": tr("Loss"),
        "bound": tr("Bound on updates"),
        "radius_squared": "R²",
        "margin_squared": "γ²",
    }
