"""The hidden layer: its units on the canvas, and the space of their outputs."""
