"""The Perceptron Lab window."""
