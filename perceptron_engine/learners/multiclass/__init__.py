"""Several classes: a unit for each, and the largest score wins."""

from .learner import Multiclass
from .model import ClassesModel
from .run import ClassesRun
from .settings import Scheme
from .units import Units

__all__ = ["ClassesModel", "ClassesRun", "Multiclass", "Scheme", "Units"]
