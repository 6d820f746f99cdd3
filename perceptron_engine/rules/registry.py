"""Every learner by name, and the options that choose and set one."""

from abc import ABC
from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import TYPE_CHECKING, Any

import msgspec

from perceptron_engine.base.reasons import Reason, Refusal
from perceptron_engine.base.record import Declared, chosen, declared
from perceptron_engine.data.dataset import Dataset
from perceptron_engine.data.features import Lift
from perceptron_engine.runs.notation import following
from perceptron_engine.runs.run import Learner
from perceptron_engine.runs.settings import Book, Form, Order

from .adaline import Adaline
from .classes import Multiclass
from .kernel import KernelPerceptron
from .logistic import Logistic
from .network import NetworkLearner
from .perceptron import Perceptron

DEFAULT_LEARNER = "perceptron"
LEARNERS: dict[str, type[Learner]] = {}


def register(*kinds: type[Learner]) -> None:
    """The rule's sheet, the command line, the library and the saved file then offer these learners."""
    for kind in kinds:
        tag = str(kind.__struct_config__.tag)
        if "margin" in declared(kind):
            raise TypeError(f"{kind.__name__} needs another name for margin: that option sets `threshold`.")
        if LEARNERS.setdefault(tag, kind) is not kind:
            raise TypeError(f"{kind.__name__} needs a tag of its own: {tag} is taken.")


register(Perceptron, Multiclass, KernelPerceptron, Adaline, Logistic, NetworkLearner)

if TYPE_CHECKING:
    AnyLearner = Learner
else:

    class AnyLearner(ABC):  # noqa: B024
        """The type of a saved learner. msgspec does not know it, and so hands its table to `learner_from`."""

    AnyLearner.register(Learner)


def learner_from(table: Any, dec_hook: Callable[[type, Any], Any]) -> Learner:
    """The record that a saved table's "learner" names."""
    name = table.get("learner", DEFAULT_LEARNER) if isinstance(table, dict) else DEFAULT_LEARNER
    kind: type[Learner] = chosen(name, LEARNERS, "learner")
    return msgspec.convert(table, kind, dec_hook=dec_hook)


class OptionReason(Reason):
    UNKNOWN = "There is no such option. The options are: {options}."
    NOT_TAKEN = "This option does not apply to {learner}."
    TWO_CLASSES_ONLY = "It separates two classes only."
    WHICH_THRESHOLD = (
        "Books mean two things by a threshold. If the unit fires when w·x reaches θ = 0.2, give "
        "--fixed-bias=-0.2 (in Python, fixed_bias=-0.2). If y × score must pass 0.2, give "
        "--margin=0.2 (margin=0.2). Only Fausett’s book takes this option, for its margin."
    )
    TWO_MARGINS = "This is Fausett’s name for the margin, so give only one of the two."
    FIXED_AND_NONE = "Give a fixed bias or no bias, but not both."
    NOTHING_TO_REPEAT = "Only a listed order repeats. Give the order as points, like 4,3,2,1."
    NO_ORDER = (
        "“{text}” is no order. Use cyclic, first-mistake, shuffle, random-mistake or points like 3,3,2."
    )


def all_options() -> dict[str, Declared]:
    """The parameters of any learner that can be given on the command line or to the library."""
    options: dict[str, Declared] = {}
    for kind in LEARNERS.values():
        for name, each in declared(kind).items():
            if each.parameter.help:
                options.setdefault(name, each)
    margin = options["threshold"]
    fausetts = replace(margin.parameter, help="with --book fausett: that book's name for --margin")
    return options | {"margin": margin, "threshold": replace(margin, parameter=fausetts)}


def usual_kind(dataset: Dataset) -> type[Learner]:
    """The learner that these points get unless the user chooses another."""
    return Multiclass if dataset.has_several_classes else Perceptron


def plain_rule(book: Book) -> Learner:
    """The perceptron as this book has it."""
    return following(Perceptron(), book)


def for_other_points(settings: Learner) -> Learner:
    """The default settings of the same book, without a rate, order or start chosen for the old points.

    A network stays, since it is chosen in order to try it on other points.
    """
    if isinstance(settings, NetworkLearner):
        return NetworkLearner(units=settings.units).but(activation=settings.activation)
    return plain_rule(settings.notation)


def why_unsuited(kind: type[Learner], dataset: Dataset) -> Refusal | None:
    """Why this learner cannot take these points, if it cannot."""
    if dataset.has_several_classes and not kind.takes_several_classes:
        return Refusal(OptionReason.TWO_CLASSES_ONLY)
    return None


def switched(settings: Learner, kind: type[Learner], **variant: Any) -> Learner:
    """Another learner in the same book, with the user's choices that it can take, except the rate.

    `variant` is its scheme, kernel or size, on which it depends what it can take.
    """
    result = following(kind(**variant), settings.notation)
    shared = declared(type(settings)).keys() & declared(kind).keys() - {"eta", "eta_final"}
    if settings.learns_hidden_units != kind.learns_hidden_units:  # These mean something else in a network.
        shared -= {"w0", "b0", "hidden", "hidden_seed", "max_epochs"}
    if settings.fixed_bias is not None:  # A learner that cannot keep it learns b.
        shared -= {"bias", "fixed_bias"}
    for name in ("listed", "lift", *declared(kind)):  # These come first, as other values need them.
        if name in shared and (value := getattr(settings, name)) != declared(type(settings))[name].default:
            result = result if result.refusal_of(**{name: value}) else result.but(**{name: value})
    fixing = result.bias_fixed_at(settings.fixed_bias)
    return result if result.refusal_of(**fixing) else result.but(**fixing)


def configured(base: Learner, options: Mapping[str, Any]) -> Learner:
    """`base` with options as the command line names them: `learner`, `book`, and any parameter.

    >>> configured(Perceptron(), {"book": "haykin", "eta": 0.1, "order": [3, 1]}).listed
    (3, 1)
    """
    changes = dict(options)
    for tag, kind in LEARNERS.items():
        if kind.chosen_by in changes:
            changes.setdefault("learner", tag)
    if "learner" in changes:
        kind = chosen(changes.pop("learner"), LEARNERS, "learner")
        base = base if type(base) is kind else _switched_by_options(base, kind, changes)
    if "book" in changes:
        base = following(base, chosen(changes.pop("book"), {book.value: book for book in Book}, "book"))
    if "threshold" in changes:
        _require_fausetts_margin(base, changes)
    for name in changes:
        if name not in all_options():
            raise Refusal(OptionReason.UNKNOWN, name, options=", ".join(["learner", "book", *all_options()]))
        if all_options()[name].name not in declared(type(base)):
            raise Refusal(OptionReason.NOT_TAKEN, name, learner=base.title)
    if "alpha0" in changes and "form" in declared(type(base)):
        changes.setdefault("form", Form.DUAL)
    if "hidden" in changes and not base.learns_hidden_units:
        changes.setdefault("lift", Lift.HIDDEN)
    elif base.lift is Lift.HIDDEN and changes.get("lift", Lift.HIDDEN) != Lift.HIDDEN:
        changes |= {"hidden": (), "hidden_seed": None}
    if "order" in changes:
        changes |= _order(changes["order"])
    if "margin" in changes:
        changes["threshold"] = changes.pop("margin")
    try:
        result = base.but(**changes | _bias(base, changes))
    except Refusal as refusal:
        if refusal.field == "threshold" and "threshold" not in options:
            refusal.field = "margin"
        raise
    if changes.get("repeat") and not result.repeat:
        raise Refusal(OptionReason.NOTHING_TO_REPEAT, "repeat")
    return result


def _switched_by_options(base: Learner, kind: type[Learner], changes: Mapping[str, Any]) -> Learner:
    """A fixed bias is part of the problem, so a learner that cannot keep it is refused."""
    result = switched(base, kind, **{name: changes[name] for name in changes.keys() & {kind.chosen_by}})
    if changes.keys() & {"fixed_bias", "bias"}:
        return result
    return result.but(**result.bias_fixed_at(base.fixed_bias)) if base.fixed_bias is not None else result


def _require_fausetts_margin(base: Learner, changes: Mapping[str, Any]) -> None:
    """Most books' threshold is a fixed bias, so to take it for a margin would give a wrong answer."""
    if "margin" in changes:
        raise Refusal(OptionReason.TWO_MARGINS, "threshold")
    if base.notation is not Book.FAUSETT and all_options()["threshold"].checked(changes["threshold"]):
        raise Refusal(OptionReason.WHICH_THRESHOLD, "threshold")


def _bias(base: Learner, changes: Mapping[str, Any]) -> dict[str, Any]:
    """What else changes with the bias. As an option, `bias` says whether there is one, learnt or fixed."""
    if changes.get("fixed_bias") is not None:
        if not changes.get("bias", True):
            raise Refusal(OptionReason.FIXED_AND_NONE, "fixed_bias")
        return base.bias_fixed_at(changes["fixed_bias"]) | dict(changes) | {"bias": False}
    if changes.keys() & {"fixed_bias", "bias"}:
        return base.bias_fixed_at(None) | dict(changes)
    return {}


def _order(value: Any) -> dict[str, Any]:
    """A list of points stands for the listed order."""
    if isinstance(value, str) and value in set(Order) - {Order.LISTED}:
        return {"order": value}
    try:
        return {"order": Order.LISTED, "listed": declared(Learner)["listed"].checked(value)}
    except Refusal:
        raise Refusal(OptionReason.NO_ORDER, "order", text=f"{value!s:.40}") from None
