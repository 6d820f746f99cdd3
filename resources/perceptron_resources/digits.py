"""The 8 × 8 handwritten digits, in the order of scikit-learn's copy.

E. Alpaydin and C. Kaynak (1998), Optical Recognition of Handwritten Digits, UCI Machine Learning Repository,
doi:10.24432/C50P49, CC BY 4.0.
"""

from functools import cache
from pathlib import Path

import numpy as np

from perceptron_engine.data.dataset import Dataset


@cache
def digits() -> Dataset:
    """1,797 pictures. A pixel runs from 0, for paper, to 16, for ink."""
    with np.load(Path(__file__).with_name("digits.npz")) as arrays:
        return Dataset.of(arrays["pixels"], arrays["digits"], class_names=tuple("0123456789"), picture_side=8)
