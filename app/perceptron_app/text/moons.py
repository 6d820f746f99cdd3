"""The double moon's results in words and tables."""

import math
from collections.abc import Callable
from statistics import median

import numpy as np

from perceptron_engine.analysis.separability import Separable, Verdict
from perceptron_engine.experiments import MoonLab, SeedResult
from perceptron_engine.moons import MoonRun, MoonSetup
from perceptron_engine.numerals import percent, readable, short

from ..i18n import tr
from .markup import number, paragraph, quiet, table, title

Trials = dict[str, tuple[MoonRun, Verdict]]


def _bound(verdict: Verdict) -> str:
    if not isinstance(verdict, Separable):
        return "–"
    return f"{math.floor(verdict.bound):,}" if verdict.bound < 10**7 else readable(verdict.bound, 3, 3)


def results_table(trials: Trials, epoch: int) -> str:
    epoch = min(epoch, max(run.trace.epochs for run, _ in trials.values()))

    def line(name: str, value: Callable[[MoonRun], object]) -> list[str]:
        values = (value(run) for run, _ in trials.values())
        return [name, *(f"{each:,}" if isinstance(each, int) else str(each) for each in values)]

    def confused(truth: int, output: int) -> list[str]:
        name = tr(
            "{truth} taken for {output}",
            truth=f"{truth:+}".replace("-", "−"),
            output=f"{output:+}".replace("-", "−"),
        )
        return line(name, lambda run: run.confusion(run.trace.weights_after_epoch(epoch))[truth, output])

    verdicts = [verdict for _, verdict in trials.values()]
    bounds = [_bound(verdict) for verdict in verdicts]
    training = [
        [f"<b>{tr('Training')}</b>", *trials],
        [tr("Separable"), *(tr("yes") if isinstance(v, Separable) else tr("no") for v in verdicts)],
        line(tr("Epochs"), lambda run: run.trace.epochs),
        line(tr("First clean epoch"), lambda run: run.first_clean_epoch or tr("none")),
        line(tr("Updates"), lambda run: run.trace.updates),
        line(tr("Visits"), lambda run: run.trace.visits),
        line(tr("Last update at visit"), lambda run: run.last_update_visit),
        line(tr("β, the largest ‖x‖²"), lambda run: short(run.beta)),
        [tr("Bound on updates"), *bounds],
    ]
    testing = [
        [f"<b>{tr('Test, epoch {epoch:,}', epoch=epoch)}</b>", *trials],
        line(
            tr("Error"), lambda run: f"<b>{percent(run.test_error(run.trace.weights_after_epoch(epoch)))}</b>"
        ),
        *(confused(truth, output) for truth in (1, -1) for output in (truth, -truth)),
    ]
    if any(run.setup.book_figures for run, _ in trials.values()):
        testing.append(
            line(
                tr("The book’s error"),
                lambda run: percent(f.test_error) if (f := run.setup.book_figures) else "–",
            )
        )
    return table([*training, [""] * len(training[0]), *testing])


def puzzles(run: MoonRun) -> str:
    setup, trace = run.setup, run.trace
    html = paragraph(f"<b>{tr('Three iterations in the book, but hundreds in my program?')}</b>")
    if run.first_clean_epoch:
        answer = tr(
            "Most likely the units differ. This run’s first clean <b>epoch</b> was number {epoch:,}. "
            "Its last correction came at <b>visit</b> {visit:,}, and it made {updates:,} <b>updates</b>.",
            epoch=run.first_clean_epoch,
            visit=run.last_update_visit,
            updates=trace.updates,
        )
    else:
        answer = tr(
            "Most likely the units differ. This run has {epochs:,} <b>epochs</b>, {visits:,} <b>visits</b> "
            "and {updates:,} <b>updates</b>, and no epoch is clean. The book’s three are for d = 1.",
            epochs=trace.epochs,
            visits=trace.visits,
            updates=trace.updates,
        )
    html += paragraph(answer) + "<hr>" + paragraph(f"<b>{tr('Is β 50, as printed, or 10² = 100?')}</b>")
    html += paragraph(
        tr(
            "By its definition β is the largest ‖x‖², bias input included. Here it measures <b>{beta}</b>.",
            beta=short(run.beta),
        )
    )
    if setup.normalise:
        return html + quiet(tr("That is after normalising. Turn it off to compare with the book."))
    reach = setup.radius + setup.width / 2
    return html + paragraph(
        tr(
            "The upper moon alone reaches {reach}² = {square}. The lower moon lies farther from the origin, "
            "and takes the limit to {limit}.",
            reach=short(reach),
            square=short(reach**2),
            limit=short(setup.beta_limit),
        )
    )


def seeds_summary(setup: MoonSetup, results: list[SeedResult], runs: int) -> str:
    def spread(values: list[float], write: Callable[[float], str]) -> list[str]:
        if not values:
            return ["–", "–"]
        low, high = (write(float(np.percentile(values, share, method="nearest"))) for share in (5, 95))
        return [write(median(values)), f"{low.removesuffix(' %')}–{high}"]

    clean = [float(result.first_clean_epoch) for result in results if result.first_clean_epoch]
    errors = [result.test_error for result in results]
    html = title(tr("Seeds: {done:,} of {runs:,}", done=len(results), runs=runs))
    html += paragraph(tr("Runs with a clean epoch: {count:,}.", count=len(clean)))
    html += table(
        [
            ["", tr("median"), "5–95 %"],
            [tr("Clean epoch"), *spread(clean, number)],
            [tr("Updates"), *spread([result.updates for result in results], number)],
            [tr("Test error"), *spread(errors, percent)],
        ]
    )
    if book := setup.book_figures:
        count = sum(error <= book.test_error for error in errors)
        html += paragraph(
            tr(
                "Runs that do as well as the book’s {share}: {count:,}.",
                share=percent(book.test_error),
                count=count,
            )
        )
    return html


def which_setup(lab: MoonLab) -> str:
    """Heads text about just one of two set-ups."""
    name = lab.names[lab.active]
    return (
        quiet(tr("Set-up {name}, d = {distance}", name=name, distance=number(lab.setup.distance)))
        if name
        else ""
    )
