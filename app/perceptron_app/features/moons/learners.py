"""What the Double moon page says of each learner."""

from collections.abc import Callable
from typing import NamedTuple

from perceptron_app.i18n import tr
from perceptron_app.text.markup import maths
from perceptron_engine.base.numerals import exact_text
from perceptron_engine.moons.experiment import MoonSetup
from perceptron_engine.moons.learners import NETWORK_UNITS, TRAITS, MoonLearner


def learner_names() -> dict[MoonLearner, str]:
    return {learner: tr(traits.title) for learner, traits in TRAITS.items()}


def _line_before() -> str:
    return tr("the weights are zero, and take every point for the lower moon.")


class Words(NamedTuple):
    by_distance: Callable[[], str]
    """What the sweep shows of it."""
    detail: Callable[[MoonSetup], str] = lambda setup: ""
    """Markup for what its name leaves open."""
    before_training: Callable[[], str] = _line_before


WORDS = {
    MoonLearner.PERCEPTRON: Words(
        lambda: tr("Once the moons overlap, the last weights are wherever the last mistakes left them.")
    ),
    MoonLearner.ADALINE: Words(lambda: tr("As its rate falls, Adaline settles on the least-squares line.")),
    MoonLearner.LOGISTIC: Words(
        lambda: tr("The logistic unit settles on a line, and hardly heeds points far on the correct side.")
    ),
    MoonLearner.KERNEL: Words(
        lambda: tr("The Gaussian kernel bends around the moons, until they touch each other."),
        lambda setup: maths(f"σ = {exact_text(setup.kernel_sigma)}"),
    ),
    MoonLearner.NETWORK: Words(
        lambda: tr("The network bends around the moons, until they touch each other."),
        lambda setup: tr("{count} tanh units", count=NETWORK_UNITS),
        lambda: tr("the weights are random, and so is the boundary."),
    ),
}


def full_name(setup: MoonSetup) -> str:
    """Markup, like "Network, 20 tanh units"."""
    name, detail = tr(setup.traits.title), WORDS[setup.learner].detail(setup)
    return tr("{learner}, {detail}", learner=name, detail=detail) if detail else name


def rate_words(setup: MoonSetup) -> str:
    if setup.eta_final in (None, setup.eta):
        return tr("η stays at {rate}.", rate=exact_text(setup.eta))
    assert setup.eta_final is not None
    return tr("η goes from {first} to {last}.", first=exact_text(setup.eta), last=exact_text(setup.eta_final))
