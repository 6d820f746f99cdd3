"""Words the multiclass rule."""

from .primal import PrimalPresenter


class MulticlassPresenter(PrimalPresenter):
    pass
