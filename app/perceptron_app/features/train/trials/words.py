"""The trials in words."""

import math

from perceptron_app.i18n import tr
from perceptron_app.state.computations import verdict_of
from perceptron_app.state.results import Results
from perceptron_app.text.markup import large, paragraph, quiet
from perceptron_engine.analysis.separability import Separable, why_no_bound
from perceptron_engine.base.numerals import readable
from perceptron_engine.repeats.plan import Vary
from perceptron_engine.repeats.results import Trials
from perceptron_engine.runs.run import Stop

from .state import ShownTrials, variation


def _figure(figure: str, meaning: str) -> str:
    return paragraph(f'<span class="result">{figure}</span> {large(meaning)}', "tight")


def _why_none_converged(trials: Trials) -> str:
    match trials.others.most_common(1)[0][0]:
        case Stop.PASSES:
            return tr("The runs make a fixed number of passes.")
        case Stop.SETTLED:
            return tr("The runs settled, but did not converge.")
        case Stop.DIVERGED:
            return tr("The runs diverged.")
    return tr("The runs were stopped before they converged.")


def _convergence(trials: Trials) -> str:
    made, others = len(trials), len(trials) - trials.converged_count
    if not others:
        return tr("All {count:,} converged.", count=made)
    if others == made:
        return _why_none_converged(trials)
    words = tr("{others:,} of {count:,} did not converge, and are left out.", others=others, count=made)
    return f'<b class="negative">{words}</b>'


def summary(shown: ShownTrials) -> str:
    """One large figure and its sentence."""
    trials, histogram, _ = shown
    so_far = "" if trials.is_complete else " " + tr("Runs so far: {count:,}.", count=len(trials))
    if histogram is None:
        why = _why_none_converged(trials)
        return _figure("0", tr("of {count:,} runs converged", count=len(trials))) + quiet(why + so_far)
    meaning = tr("updates on average")
    if histogram.quantity.is_percentage:
        is_of_square = trials.error_is_disagreement
        meaning = tr("mean error on the square") if is_of_square else tr("test error on average")
    mean = histogram.quantity.written(float(histogram.values.mean()))
    return _figure(mean, meaning) + quiet(f"{histogram.range_sentence()} {_convergence(trials)}{so_far}")


def lit_bar(shown: ShownTrials) -> str:
    return shown.histogram.bar_sentence(shown.bar) if shown.histogram and shown.bar is not None else ""


def bound(results: Results, shown: ShownTrials) -> str:
    """Only under a histogram of updates in other orders."""
    board, histogram = results.document.board, shown.histogram
    if histogram is None or histogram.quantity.is_percentage or variation(board) is not Vary.ORDERS:
        return ""
    verdict = results.request(verdict_of(board)).value
    if not isinstance(verdict, Separable) or why_no_bound(verdict, board.settings):
        return ""
    most = f"{math.floor(verdict.bound):,}" if verdict.bound < 10**9 else readable(verdict.bound, 3, 3)
    return quiet(tr("No order can take more than {bound}: Novikoff’s bound.", bound=f"<b>{most}</b>"))
