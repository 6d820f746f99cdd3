"""The voters with their counts, and the average with its numbers."""

from collections.abc import Callable
from itertools import pairwise

from perceptron_app.features.train.words.caption import name_of_point
from perceptron_app.i18n import tr
from perceptron_app.learners.registry import presenter_of
from perceptron_app.state.point_vote import PointVote
from perceptron_app.state.standings import Workings
from perceptron_app.text.markup import factor, maths, number, paragraph, quiet, strong, table, vector
from perceptron_engine.base.linear import Weights
from perceptron_engine.runs.notation import Notation

_MOST_TERMS, _MOST_LETTERS = 7, 64
"""In a sum that is written in full: enough for Example 2.1."""


def _counts(workings: Workings) -> str:
    """A column for each voter, under the k of its row in the log."""
    voters = workings.voters
    columns = [(f"{voter.update:,}", f"{voter.votes:,}") for voter in voters]
    for place, (voter, following) in enumerate(pairwise(voters), 1):
        if following.update > voter.update + 1:
            columns = [*columns[:2], ("…", "…"), *columns[max(place, len(columns) - 4) :]]
            break
    updates, votes = zip(*columns, strict=True)
    name = tr("votes") if workings.run.settings.vote else tr("visits")
    return table([[maths("k"), *updates], [name, *(f"<b>{count}</b>" for count in votes)]])


def _mean(workings: Workings, written: Callable[[Weights], str]) -> str:
    """Like "[2×(3, 3) + … + 4×(1, 1)] / 18"."""
    terms = [
        f"{voter.votes:,}×{written(voter.weights)}"
        for voter in workings.voters
        if isinstance(voter.weights, Weights)
    ]
    if len(terms) > 2 and (workings.voter_count > _MOST_TERMS or len("".join(terms)) > _MOST_LETTERS):
        first = 2 if len(terms) > 3 and len("".join([*terms[:2], terms[-1]])) <= _MOST_LETTERS else 1
        terms = [*terms[:first], "…", terms[-1]]
    return f"[{' + '.join(terms)}] / {workings.visits:,}"


def _line(symbol: str, mean: str, result: str) -> str:
    is_rounded = "≈" in mean + result
    left = f"{symbol} = {mean.replace('≈', '')} {'≈' if is_rounded else '='} "
    return paragraph(maths(left) + strong(result.replace("≈", "")), "tight")


def _average(workings: Workings) -> str:
    run, average = workings.run, workings.average
    html = quiet(tr("Averaged over the visits so far:"))
    if not isinstance(average, Weights):
        return html + paragraph(presenter_of(run.settings).weights_text(average, run.samples), "tight")
    notation = Notation(run.settings)

    def w_of(weights: Weights) -> str:
        return vector((weights.b, *weights.w) if notation.is_augmented else weights.w)

    html += _line(notation.symbols.w, _mean(workings, w_of), w_of(average))
    if notation.has_separate_bias:
        html += _line(
            notation.symbols.b, _mean(workings, lambda weights: factor(weights.b)), number(average.b)
        )
    return html


def _vote(vote: PointVote) -> str:
    """Like "Vote at x₃: 2×(+1) + 4×(−1) = −2 ⇒ −1, correct"."""
    notation, voters = Notation(vote.workings.run.settings), vote.workings.voters
    signs = {1: "(+1)", 0: "0", -1: "(−1)"}
    terms = [f"{voter.votes:,}×{signs[sign]}" for voter, sign in zip(voters, vote.signs, strict=True)]
    if vote.workings.voter_count > len(terms):
        terms = [*terms[:2], "…", *terms[-4:]]
    if vote.is_wrong and vote.total == 0:
        outcome = tr("a tie, so wrong")
    elif vote.is_wrong:
        outcome = tr("says {name}: wrong", name=notation.class_name(vote.said))
    else:
        outcome = tr("says {name}: correct", name=notation.class_name(vote.said))
    heading = tr("Vote at {point}, count × sign:", point=maths(name_of_point(vote.which, notation)))
    worked = maths(" + ".join(terms) + " = ") + strong(number(vote.total))
    return paragraph(f'<span class="aside">{heading}</span> {worked} ⇒ {outcome}', "tight")


def workings_text(workings: Workings, vote: PointVote | None) -> str:
    if not workings.visits:
        return quiet(tr("The weights after each visit will count once. The start does not count."))
    html = ""
    if workings.run.settings.vote or workings.voter_count < workings.visits:
        html += quiet(tr("Row k counts once for each visit that ended on it:")) + _counts(workings)
    if vote:
        html += _vote(vote)
    if workings.average is not None:
        html += _average(workings)
    return html
