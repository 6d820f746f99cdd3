"""What a download runs first. It is copied into the download, and is no part of the wheel."""

import os
import sys
from pathlib import Path

RUNTIME = Path(sys.prefix)
_FOREIGN_SETTINGS = ("NUMBA_", "PYQTGRAPH_", "QT_PLUGIN_PATH", "QT_QPA_PLATFORM_PLUGIN_PATH")


def isolate() -> None:
    """Forgets the settings of another Python's libraries."""
    for name in list(os.environ):
        if name.startswith(_FOREIGN_SETTINGS):
            del os.environ[name]
    os.environ["NUMBA_CACHE_LOCATOR_CLASSES"] = f"{__name__}.compiled_code.Locator"
