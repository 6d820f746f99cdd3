"""The charts of the double-moon experiment."""

from collections.abc import Iterable
from dataclasses import replace
from itertools import chain

import numpy as np
from PySide6.QtCore import Qt

from perceptron_app.i18n import tr
from perceptron_app.plot.chart import Chart, Kind, Series
from perceptron_app.plot.plotter import DASHED, DOTTED, SOLID
from perceptron_engine.moons.course import curve_epochs
from perceptron_engine.moons.experiment import MoonSetup
from perceptron_engine.moons.studies import SeedResult, SweepPoint

from .state import RunCurve, Sweep
from .words import setup_label, stopped_after


def _curve_title() -> str:
    return tr("mean squared error")


def _curve(name: str, curve: RunCurve, role: str, dashes: Qt.PenStyle) -> Series:
    epochs = curve.run.course.plotted_epochs
    was_run = epochs <= curve.run.trace.epochs
    return Series(name, epochs[was_run], curve.errors[was_run], role, dashes)


def _cap_mark(words: str, epoch: int, role: str = "negative") -> Series:
    return Series(f"{words} {tr('Too many corrections to go on.')}", epoch, 0, role, DOTTED, Kind.MARK)


def note(words: str) -> Series:
    return Series(words, (), (), "ink", kind=Kind.NOTE)


def cap_notes(results: Iterable[SeedResult | SweepPoint]) -> list[Series]:
    count = sum(result.stopped_at_cap for result in results)
    return [note(tr("Runs stopped early by too many corrections: {count:,}", count=count))] if count else []


def labelled(chart: Chart, label: str) -> Chart:
    """With the name of its set-up, if that has one."""
    return replace(chart, series=[note(label), *chart.series]) if label else chart


def learning_chart(curves: dict[str, RunCurve]) -> Chart:
    setups, series = [curve.run.setup for curve in curves.values()], []
    for name, curve in curves.items():
        run = curve.run
        role, dashes = ("ink", DASHED) if name == "B" else ("weights", SOLID)
        series.append(_curve(setup_label(name, run.setup, setups) if name else "", curve, role, dashes))
        if run.stopped_at_cap:
            words = f"{name}: {stopped_after(run)}" if name else stopped_after(run)
            series.append(_cap_mark(words, run.trace.epochs, role))
    return Chart(_curve_title(), tr("epoch"), series)


def band_chart(setup: MoonSetup, results: list[SeedResult], this: RunCurve | None) -> Chart:
    """The band ends with the first run to stop at the cap: the others alone would not be typical."""
    known = min(len(result.curve) for result in results)
    epochs = curve_epochs(setup.epochs)[:known]
    low, middle, high = np.percentile([result.curve[:known] for result in results], [5, 50, 95], axis=0)
    series = [
        Series(tr("5–95 % of runs"), epochs, high, "weights", kind=Kind.BAND, low=low),
        Series(tr("median"), epochs, middle, "weights"),
    ]
    if this:
        series.append(_curve(tr("this run"), this, "ink", DASHED))
    if stops := [result.epochs for result in results if result.stopped_at_cap]:
        series.append(_cap_mark(tr("A run stopped after epoch {epoch:,}.", epoch=min(stops)), min(stops)))
    return Chart(_curve_title(), tr("epoch"), series)


def sweep_errors_chart(sweep: Sweep, with_others: bool) -> Chart:
    """The others are the pocket and least squares."""
    distances, rows = sweep
    last, pocket, squares, *_ = 100 * np.mean(rows, axis=0).T
    series = [Series(tr("last weights") if with_others else "", distances, last, "weights")]
    if with_others:
        series.append(Series(tr("pocket"), distances, pocket, "proof", DASHED))
        series.append(Series(tr("least squares"), distances, squares, "ink", DOTTED))
    errors = [each for each in series if np.isfinite(each.y).all()]
    return Chart(tr("Mean test error, %"), tr("distance d"), errors + cap_notes(chain(*rows)), counts=False)


def sweep_convergence_chart(sweep: Sweep) -> Chart:
    *_, converged, _, capped, _ = 100 * np.mean(sweep.rows, axis=0).T
    series = [Series("", sweep.distances, converged, "weights")]
    if capped.any():
        name = tr("stopped early: too many corrections")
        series.append(Series(name, sweep.distances, capped, "negative", DOTTED))
    return Chart(tr("Runs that converged, %"), tr("distance d"), series, counts=False)
