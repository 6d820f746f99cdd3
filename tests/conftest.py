import os
import sys

from hypothesis import settings

import perceptron_app  # noqa: F401  (before pytest-qt loads Qt, as in a real start)

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
if sys.platform == "win32":  # There, the offscreen platform does not look for the system's fonts.
    os.environ.setdefault("QT_QPA_FONTDIR", os.path.expandvars(r"%WINDIR%\Fonts"))

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=100)
settings.load_profile("seeded")
