"""The system's libraries that Qt needs. `run.py` reads this too, so it imports the standard library alone."""

import ctypes
import sys
from contextlib import suppress

_LOAD_LIBRARY_SEARCH_SYSTEM32 = 0x800

ON_LINUX = {
    "libEGL.so.1": "libegl1",
    "libGL.so.1": "libgl1",
    "libglib-2.0.so.0": "libglib2.0-0",
    "libdbus-1.so.3": "libdbus-1-3",
    "libfontconfig.so.1": "libfontconfig1",
    "libfreetype.so.6": "libfreetype6",
    "libxkbcommon.so.0": "libxkbcommon0",
    "libxkbcommon-x11.so.0": "libxkbcommon-x11-0",
    "libX11.so.6": "libx11-6",
    "libX11-xcb.so.1": "libx11-xcb1",
    "libxcb.so.1": "libxcb1",
} | {
    f"libxcb-{name[:-1]}.so.{name[-1]}": f"libxcb-{name}"
    for name in (
        *("cursor0", "icccm4", "image0", "keysyms1", "randr0", "render-util0", "render0"),
        *("shape0", "shm0", "sync1", "util1", "xfixes0", "xkb1"),
    )
}
"""Each library, and the Debian package that holds it."""


def _is_missing(library: str) -> bool:
    try:
        ctypes.CDLL(library)
    except OSError as error:  # It names the file at fault, which may be one that this library needs.
        culprit = str(error).partition(":")[0]
        return culprit == library or culprit not in ON_LINUX
    return False


def missing_libraries() -> dict[str, str]:
    """The part of `ON_LINUX` that this system lacks."""
    if sys.platform != "linux":
        return {}
    return {library: package for library, package in ON_LINUX.items() if _is_missing(library)}


def advice() -> str:
    """What to install, or nothing."""
    if not (missing := missing_libraries()):
        return ""
    return (
        f"perceptron-lab: Qt needs libraries that this system lacks: {', '.join(missing)}.\n"
        "On Debian and Ubuntu, this installs them. Elsewhere, install their equivalents.\n"
        f"    sudo apt-get install {' '.join(missing.values())}"
    )


def load_icu_of_windows() -> None:
    """Qt asks for icuuc.dll, and gets one that is loaded already. Call before Qt is imported.

    conda's Python would first find conda's file of that name, whose functions have other names.
    """
    if sys.platform == "win32":
        with suppress(OSError):  # Qt needs none before 6.10, and later its own import says so.
            ctypes.WinDLL("icuuc.dll", winmode=_LOAD_LIBRARY_SEARCH_SYSTEM32)
