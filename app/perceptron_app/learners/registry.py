"""The presenter of each rule."""

from typing import Any

from perceptron_engine.runs.run import Learner

from .absolute import AbsolutePresenter
from .adaline import AdalinePresenter
from .argmax import ArgmaxPresenter
from .batch import BatchPresenter
from .dual import DualPresenter
from .kernel import KernelPresenter
from .logistic import LogisticPresenter
from .one_against_all import OneAgainstAllPresenter
from .presenter import Presenter
from .primal import PrimalPresenter

_PRESENTERS: dict[str, type[Presenter[Any]]] = {
    "primal": PrimalPresenter,
    "dual": DualPresenter,
    "batch": BatchPresenter,
    "absolute": AbsolutePresenter,
    "adaline": AdalinePresenter,
    "argmax": ArgmaxPresenter,
    "one-vs-all": OneAgainstAllPresenter,
    "kernel": KernelPresenter,
    "logistic": LogisticPresenter,
}


def presenter_of(settings: Learner) -> Presenter[Any]:
    return _PRESENTERS[settings.rule.name](settings)
