"""The dual form: w = Σ αᵢyᵢxᵢ, so every score needs only the Gram matrix.

It makes the same decisions as the primal form, so it is read from the same record.
"""

from .run import PrimalRun
from .trainer import Trainer


class DualRun(PrimalRun):
    reports_alpha = True


class DualTrainer(Trainer):
    run_type = DualRun
