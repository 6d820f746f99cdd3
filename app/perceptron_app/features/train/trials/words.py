"""The trials in words."""

import math
from fractions import Fraction

from perceptron_app.i18n import tr
from perceptron_app.learners.registry import presenter_of
from perceptron_app.state.computations import verdict_of
from perceptron_app.state.results import Results
from perceptron_app.text.markup import large, paragraph, quiet
from perceptron_engine.analysis.separability import Overlap, Separable, why_no_bound
from perceptron_engine.base.numerals import readable
from perceptron_engine.repeats.plan import Vary
from perceptron_engine.repeats.results import Trials
from perceptron_engine.runs.rule import GradientRule
from perceptron_engine.runs.run import Stop

from .histogram import Histogram
from .state import ShownTrials, variation

LARGEST_PLAIN_BOUND = 10**9


def figure(number: str, meaning: str) -> str:
    return paragraph(f'<span class="result">{number}</span> {large(meaning)}', "tight")


def average(histogram: Histogram, meaning: str, ending: str) -> str:
    mean = histogram.quantity.written(float(histogram.values.mean()))
    return figure(mean, meaning) + quiet(f"{histogram.range_sentence()} {ending}")


def _why_inseparable(results: Results) -> str:
    """Nothing unless all the runs share points that are not separable."""
    board = results.document.board
    if variation(board) is Vary.POINTS or not board.has_one_line:
        return ""
    verdict = results.request(verdict_of(board)).value
    if not isinstance(verdict, Overlap):
        return ""
    if board.dataset.features == 2 and board.settings.bias and verdict.samples.map.is_plain:
        return tr("No line separates these points.")
    return tr("These points are not separable.")


def _why_stopped(trials: Trials) -> str:
    match trials.others.most_common(1)[0][0]:
        case Stop.PASSES:
            return tr("The runs make a fixed number of passes.")
        case Stop.SETTLED:
            return tr("The runs stop when their weights settle.")
        case Stop.DIVERGED:
            return tr("The runs diverged.")
        case Stop.CYCLE:
            return tr("The runs go round in a cycle.")
    return tr("The runs stop at the epoch limit, {epochs:,}.", epochs=int(trials.epochs.max()))


def _convergence(results: Results, trials: Trials) -> str:
    made, others = len(trials), len(trials) - trials.converged_count
    if not others:
        return tr("All {count:,} converged.", count=made)
    if others == made:
        return _why_inseparable(results) or _why_stopped(trials)
    words = tr("{others:,} of {count:,} did not converge, and are left out.", others=others, count=made)
    return f'<b class="negative">{words}</b>'


def _successes(trials: Trials, histogram: Histogram) -> str:
    words = tr(
        "They took {mean} updates on average.", mean=histogram.quantity.written(histogram.values.mean())
    )
    if failed := len(trials) - trials.converged_count:
        words += f' <b class="negative">{tr("The other {count:,} failed.", count=failed)}</b>'
    meaning = tr("of {count:,} runs converged", count=len(trials))
    return figure(f"{trials.converged_count:,}", meaning) + quiet(words)


def summary(results: Results, shown: ShownTrials) -> str:
    """One large figure and its sentence."""
    trials, histogram, _ = shown
    ending, settings = _convergence(results, trials), trials.plan.settings
    if not trials.is_complete:
        ending += " " + tr("Runs so far: {count:,}.", count=len(trials))
    if histogram is None:
        meaning = tr("of {count:,} runs converged", count=len(trials))
        if settings.passes or isinstance(settings.rule, GradientRule):  # They have no test of convergence.
            meaning = tr("of {count:,} runs end with no point wrong", count=len(trials))
        return figure(f"{trials.clean_count:,}", meaning) + quiet(ending)
    if presenter_of(settings).gets_stuck and not histogram.quantity.is_percentage:
        return _successes(trials, histogram)
    meaning = tr("test error on average") if histogram.quantity.is_percentage else tr("updates on average")
    return average(histogram, meaning, ending)


def lit_bar(shown: ShownTrials) -> str:
    return shown.histogram.bar_sentence(shown.bar) if shown.histogram and shown.bar is not None else ""


def most_updates(results: Results, shown: ShownTrials) -> Fraction | None:
    """Novikoff's bound. Only for a histogram of updates in other orders."""
    board, histogram = results.document.board, shown.histogram
    if histogram is None or histogram.quantity.is_percentage or variation(board) is not Vary.ORDERS:
        return None
    verdict = results.request(verdict_of(board)).value
    if not isinstance(verdict, Separable) or why_no_bound(verdict, board.settings):
        return None
    return verdict.bound


def bound(results: Results, shown: ShownTrials) -> str:
    if (most := most_updates(results, shown)) is None:
        return ""
    written = f"{math.floor(most):,}" if most < LARGEST_PLAIN_BOUND else readable(most, 3, 3)
    return quiet(tr("No order can take more than {bound}: Novikoff’s bound.", bound=f"<b>{written}</b>"))
