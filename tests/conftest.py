import os

from hypothesis import settings

import perceptron_app  # noqa: F401  (before pytest-qt loads Qt, as in a real start)

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=100)
settings.load_profile("seeded")
