"""Words the logistic rule."""

from .primal import PrimalPresenter


class LogisticPresenter(PrimalPresenter):
    pass
