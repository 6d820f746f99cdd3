"""Trains on a dataset."""

from .learners.perceptron.trainer import train

__all__ = ["train"]
