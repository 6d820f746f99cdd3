"""The caller's options, and errors that name the argument at fault."""

import reprlib
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any

import numpy as np

from perceptron_engine.base.reasons import Refusal
from perceptron_engine.rules.perceptron import Perceptron
from perceptron_engine.rules.registry import all_options, configured
from perceptron_engine.runs.run import Learner

SET_UP = ["learner", "book", *all_options()]
"""The keywords that choose and set a learner."""


def wrong_value(name: str, value: object, why: object) -> ValueError:
    """An error like "eta=0: The rate must be above 0"."""
    if isinstance(value, np.generic):
        value = value.item()
    return ValueError(f"{name}={reprlib.repr(value)}: {why}")


def as_flag(name: str, value: object) -> bool:
    if not isinstance(value, int | np.integer | np.bool_) or value not in (0, 1):
        raise wrong_value(name, value, "Use True or False.")
    return bool(value)


def learner_from(options: Mapping[str, Any], allowed: Sequence[str]) -> Learner:
    """The learner that these options describe. `no_bias` is the opposite of `bias`."""
    changes = dict(options)
    if "no_bias" in changes:
        bias = not as_flag("no_bias", changes.pop("no_bias"))
        if as_flag("bias", changes.setdefault("bias", bias)) != bias:
            raise wrong_value("no_bias", options["no_bias"], f"This contradicts bias={options['bias']}.")
    for name, value in changes.items():
        if name not in allowed:
            names = ", ".join(sorted([*allowed, "no_bias", "positive", "standardise"]))
            raise wrong_value(name, value, f"There is no such option. The options are: {names}.")
    return configured(Perceptron(), changes)


@contextmanager
def naming_refusals(options: Mapping[str, Any]) -> Iterator[None]:
    """Puts the argument's name and value in front of the engine's refusals."""
    try:
        yield
    except Refusal as refusal:
        name = "order" if refusal.field == "listed" else refusal.field
        if name == "w0" and name not in options and "b0" in options:
            name = "b0"  # The engine reports any start that a rule cannot take under w0.
        if name in options:
            raise wrong_value(name, options[name], refusal) from None
        raise ValueError(f"{name or 'X'}: {refusal}") from None
