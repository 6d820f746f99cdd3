"""The parts of a figure, one kind a file."""
