"""Presets and other data shipped with Perceptron Lab."""
