"""Words the kernel rule."""

from .primal import PrimalPresenter


class KernelPresenter(PrimalPresenter):
    pass
