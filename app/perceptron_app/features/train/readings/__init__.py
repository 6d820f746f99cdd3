"""The averaged and the voted perceptron, on the canvas and written out."""
