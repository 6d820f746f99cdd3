"""Exact perceptron training, with no Qt. Read `rules` first."""
