"""The presenter of each rule."""

from perceptron_engine.runs.run import Learner

from .absolute import AbsolutePresenter
from .adaline import AdalinePresenter
from .batch import BatchPresenter
from .dual import DualPresenter
from .presenter import Presenter
from .primal import PrimalPresenter

_PRESENTERS: dict[str, type[Presenter]] = {
    "primal": PrimalPresenter,
    "dual": DualPresenter,
    "batch": BatchPresenter,
    "absolute": AbsolutePresenter,
    "adaline": AdalinePresenter,
}


def presenter_of(settings: Learner) -> Presenter:
    return _PRESENTERS[settings.rule](settings)
