"""The X11 helper libraries that Qt needs and desktops often lack."""

import ctypes
import os
from contextlib import suppress

from . import RUNTIME

SPARES = "spare-libraries"


def load_missing_libraries() -> None:
    """The system's own come first, since they match its keyboard data and its graphics drivers."""
    for spare in sorted((RUNTIME / SPARES).iterdir()):
        if spare.name != "libxkbcommon.so.0" and not _loads(spare.name):
            if spare.name == "libxkbcommon-x11.so.0":
                # It brings the libxkbcommon that it was built with, which must be told where the data are.
                os.environ.setdefault("XKB_CONFIG_ROOT", "/usr/share/X11/xkb")
                os.environ.setdefault("XLOCALEDIR", "/usr/share/X11/locale")
            _loads(str(spare))


def _loads(library: str) -> bool:
    with suppress(OSError):
        ctypes.CDLL(library)
        return True
    return False
