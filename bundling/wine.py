"""Runs the checkout's tests as a Windows program under Wine. The arguments go to pytest."""

import os
import sys
import tomllib
from pathlib import Path

from .runtime import WINDOWS, assemble, libraries
from .tools import BUILD, ROOT, BuildError
from .wine_prefix import Prefix

PYTHON = BUILD / "wine-python"
PREFIX = Prefix(BUILD / "wine-prefix")
# Wine 8 aborts in CopyFile2. Without it, shutil copies files by itself.
_WITHOUT_COPY_FILE_2 = 'import _winapi; vars(_winapi).pop("CopyFile2", None)'


def prepare_python(folder: Path) -> None:
    """Assembles it again only when the requirements have changed."""
    stamp = folder / libraries(WINDOWS, tests=True).name
    if not stamp.exists():
        assemble(WINDOWS, folder, tests=True)
        (folder / WINDOWS.site_packages / "wine.pth").write_text(_WITHOUT_COPY_FILE_2)
        stamp.touch()


def link_checkout(site: Path) -> None:
    settings = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))
    packages = settings["tool"]["hatch"]["build"]["targets"]["wheel"]["packages"]
    folders = [os.path.relpath((ROOT / package).parent, site) for package in packages]
    (site / "perceptron_lab.pth").write_text("\n".join(folders), "utf-8")


def main(arguments: list[str]) -> int:
    try:
        if sys.platform != "linux":
            raise BuildError("test-windows needs Linux. On Windows, use `python run.py test`.")
        PREFIX.prepare()
        prepare_python(PYTHON)
    except BuildError as error:
        sys.exit(str(error))
    link_checkout(PYTHON / WINDOWS.site_packages)
    return PREFIX.run(PYTHON / "python.exe", "-m", "pytest", *arguments, cwd=ROOT)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
