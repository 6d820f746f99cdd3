"""The Neuron tab: one frame of the run as a diagram, with weights that can be set by hand."""
