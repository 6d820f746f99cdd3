"""The Perceptron Lab window."""

import os

from .system_libraries import load_icu_of_windows

# PySide otherwise builds each class on first use, and crashes if an export's thread and the window
# meet in a half-built one. It reads this when it is first imported.
os.environ["PYSIDE6_OPTION_LAZY"] = "0"
# With threads of its own, NumPy's matrix library takes every core, and makes the window's small products
# wait for a job's large ones. It reads this when NumPy is first imported.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
# Qt would share out each large fill among threads. Waking them costs more than a canvas takes to fill.
os.environ.setdefault("QT_NO_GUI_THREADPOOL", "1")
load_icu_of_windows()
