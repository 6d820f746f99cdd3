"""Sets up Perceptron Lab in .venv and starts it. `python run.py test` runs the tests instead."""

import ctypes.util
import os
import shutil
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
ENVIRONMENT = ROOT / ".venv"
PYTHON = ENVIRONMENT / ("Scripts/python.exe" if os.name == "nt" else "bin/python")

# What Qt needs on Linux: each library, and the Debian package that holds it.
QT_LIBRARIES = {
    "EGL": "libegl1",
    "GL": "libgl1",
    "glib-2.0": "libglib2.0-0",
    "dbus-1": "libdbus-1-3",
    "fontconfig": "libfontconfig1",
    "xkbcommon": "libxkbcommon0",
    "xkbcommon-x11": "libxkbcommon-x11-0",
    "X11": "libx11-6",
    "X11-xcb": "libx11-xcb1",
} | {
    f"xcb-{package[:-1]}": f"libxcb-{package}"
    for package in (
        *("cursor0", "icccm4", "image0", "keysyms1", "randr0", "render-util0", "render0"),
        *("shape0", "shm0", "sync1", "util1", "xfixes0", "xkb1"),
    )
}


def install_system_packages() -> None:
    missing = [package for library, package in QT_LIBRARIES.items() if not ctypes.util.find_library(library)]
    if not any(Path("/usr/share/fonts").rglob("*.[ot]t[fc]")):
        missing.append("fonts-dejavu-core")
    if not shutil.which("apt-get"):
        if missing:
            print("Install your system's equivalents of these Debian packages:", *missing, flush=True)
        return
    if subprocess.run([sys.executable, "-c", "import ensurepip"], capture_output=True).returncode:
        missing.append(f"python3.{sys.version_info.minor}-venv")
    if missing:
        print("Installing with apt-get:", *missing, flush=True)
        apt = ["apt-get"] if os.geteuid() == 0 else ["sudo", "apt-get"]
        subprocess.run([*apt, "update"], check=False)
        subprocess.run([*apt, "install", "-y", "--no-install-recommends", *missing], check=True)


def install_project(extra: str) -> None:
    """Only when the requirements have changed, so that a start needs no network."""
    stamp, wanted = ENVIRONMENT / f"installed{extra}.toml", (ROOT / "pyproject.toml").read_bytes()
    if not stamp.exists() or stamp.read_bytes() != wanted:
        print("Installing Perceptron Lab into", ENVIRONMENT, flush=True)
        venv.create(ENVIRONMENT, with_pip=True, symlinks=os.name != "nt")
        subprocess.run([PYTHON, "-m", "pip", "install", "-q", "-e", f".{extra}"], cwd=ROOT, check=True)
        stamp.write_bytes(wanted)


def main(arguments: list[str]) -> int:
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit("Perceptron Lab needs Python 3.11 or later.")
    testing = arguments[:1] == ["test"]
    try:
        if sys.platform == "linux":
            install_system_packages()
        install_project("[test]" if testing else "")
    except (OSError, subprocess.CalledProcessError) as error:
        sys.exit(f"Set-up failed: {error}")
    if testing:
        return subprocess.run([PYTHON, "-m", "pytest", *arguments[1:]], cwd=ROOT).returncode
    return subprocess.run([PYTHON, "-m", "perceptron_app", *arguments]).returncode


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
