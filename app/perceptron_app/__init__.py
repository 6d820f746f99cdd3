"""The Perceptron Lab window."""

import os

# PySide otherwise builds each class on first use, and crashes if an export's thread and the window
# meet in a half-built one. It reads this when it is first imported.
os.environ["PYSIDE6_OPTION_LAZY"] = "0"
