"""Builds the two Windows programs, and their icon."""

import shutil
from pathlib import Path
from string import Template
from tempfile import TemporaryDirectory

from PIL import Image
from PySide6.QtCore import QSize
from PySide6.QtGui import QImage, QImageReader

from perceptron_engine import __version__
from perceptron_resources import icon_path

from .runtime import PYTHON_VERSION
from .tools import run

SOURCES = Path(__file__).with_name("windows_files")
PYTHON_DLL = f"python{PYTHON_VERSION.replace('.', '')}.dll"
COMPILER = "x86_64-w64-mingw32-gcc"
_ICON_SIDES = (256, 64, 48, 32, 24, 16)


def write_icon(target: Path) -> None:
    def picture(side: int) -> Image.Image:
        reader = QImageReader(str(icon_path()))
        reader.setScaledSize(QSize(side, side))
        image = reader.read().convertToFormat(QImage.Format.Format_RGBA8888)
        return Image.frombytes("RGBA", (side, side), bytes(image.constBits()))

    largest, *others = [picture(side) for side in _ICON_SIDES]
    largest.save(target, sizes=[(side, side) for side in _ICON_SIDES], append_images=others)


def write_launchers(folder: Path, icon: Path) -> None:
    with TemporaryDirectory() as name:
        scratch = Path(shutil.copytree(SOURCES, name, dirs_exist_ok=True))
        shutil.copy(icon, scratch / "icon.ico")
        script = scratch / "launcher.rc"
        numbers = ",".join([*__version__.split(".")[:3], "0"])
        script.write_text(Template(script.read_text()).substitute(version=__version__, numbers=numbers))
        run("x86_64-w64-mingw32-windres", script.name, "resources.o", cwd=scratch)
        for program, subsystem in (("lab", "-mwindows"), ("engine", "-mconsole")):
            run(
                *(COMPILER, "-Os", "-s", "-Wall", "-municode", subsystem),
                *(f'-DPROGRAM=L"{program}"', f'-DPYTHON_DLL=L"{PYTHON_DLL}"'),
                "-Wl,--stack,4000000",  # Python's limits on recursion count on a large stack.
                *("launcher.c", "resources.o", "-o", folder / f"perceptron-{program}.exe"),
                cwd=scratch,
            )
