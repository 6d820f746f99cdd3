"""The order of the classes, from `runs.classes`."""

from perceptron_engine.runs.classes import classes_of

__all__ = ["classes_of"]
