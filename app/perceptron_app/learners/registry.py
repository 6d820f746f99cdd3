"""Finds the presenter of a rule."""

from importlib import import_module
from pkgutil import iter_modules
from typing import Any

from perceptron_engine.rules.kernel import KernelPerceptron
from perceptron_engine.runs.rule import ClassesRule, GradientRule
from perceptron_engine.runs.run import Learner

from . import rules
from .classes import ClassesPresenter
from .gradient import GradientPresenter
from .kernel import KernelPresenter
from .presenter import OWN_PRESENTERS, LinePresenter, Presenter

for module in iter_modules(rules.__path__, f"{rules.__name__}."):
    import_module(module.name)


def presenter_of(settings: Learner) -> Presenter[Any]:
    """The rule's own, which a subclass of the rule does not inherit, or else the one for its weights."""
    rule = settings.rule
    if own := OWN_PRESENTERS.get(type(rule)):
        return own(settings)
    if isinstance(rule, ClassesRule):
        return ClassesPresenter(settings)
    if isinstance(rule, GradientRule):
        return GradientPresenter(settings)
    return KernelPresenter(settings) if isinstance(settings, KernelPerceptron) else LinePresenter(settings)
