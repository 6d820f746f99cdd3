"""Features that are added to the given ones, so that the boundary can bend."""

import math
from enum import StrEnum
from itertools import combinations, combinations_with_replacement

from perceptron_engine.base.reasons import Reason, Refusal

from .dataset import Dataset, require_size


class Lift(StrEnum):
    NONE = "none"
    PRODUCT = "product"
    QUADRATIC = "quadratic"


class LiftReason(Reason):
    ONE_FEATURE = "A product of features needs at least two features."


def added_pairs(lift: Lift, features: int) -> list[tuple[int, int]]:
    """The columns whose products `lift` appends."""
    if lift is Lift.NONE:
        return []
    pick = combinations if lift is Lift.PRODUCT else combinations_with_replacement
    return [(i, j) for i, j in pick(range(features), 2)]


def require_liftable(dataset: Dataset, lift: Lift) -> None:
    given = dataset.features
    if lift is Lift.PRODUCT and given < 2:
        raise Refusal(LiftReason.ONE_FEATURE, "lift")
    added = {Lift.NONE: 0, Lift.PRODUCT: math.comb(given, 2), Lift.QUADRATIC: math.comb(given + 1, 2)}[lift]
    require_size(len(dataset), given + added)
