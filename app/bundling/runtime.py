"""Puts together a Python for Windows or Linux: conda-forge's interpreter, and wheels from PyPI."""

import hashlib
import shutil
import sys
import tomllib
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from .tools import CACHE, ROOT, BuildError, remove, run

PYTHON_VERSION = "3.12"
GLIBC_MINOR = 34


@dataclass(frozen=True)
class System:
    name: str
    conda_platform: str
    wheel_platforms: tuple[str, ...]
    standard_library: str

    @property
    def site_packages(self) -> str:
        return f"{self.standard_library}/site-packages"


WINDOWS = System("windows", "win-64", ("win_amd64",), "Lib")
LINUX = System(
    "linux",
    "linux-64",
    (*(f"manylinux_2_{minor}_x86_64" for minor in range(GLIBC_MINOR, 16, -1)), "manylinux2014_x86_64"),
    f"lib/python{PYTHON_VERSION}",
)


def _cached(name: str, inputs: Sequence[str], fill: Callable[[Path], object]) -> Path:
    """A folder that is filled again only if `inputs` have changed, or filling it was cut short."""
    folder = CACHE / f"{name}-{hashlib.sha256(repr(inputs).encode()).hexdigest()[:8]}"
    finished = folder.with_suffix(".done")
    if not (finished.exists() and folder.exists()):
        print(f"Fetching {name}", flush=True)
        finished.unlink(missing_ok=True)
        remove(folder)
        CACHE.mkdir(parents=True, exist_ok=True)
        fill(folder)
        finished.touch()
    return folder


def conda_packages(system: System, *packages: str, dependencies: bool = True) -> Path:
    """A cached folder with these packages of conda-forge. Copy from it; do not change it."""
    options = ["--platform", system.conda_platform, "--override-channels", "-c", "conda-forge"]
    if not dependencies:
        options.append("--no-deps")

    def fill(folder: Path) -> None:
        if not shutil.which("micromamba"):
            raise BuildError(
                "This needs micromamba, which Debian does not package. "
                "Install it as the Mamba project's manual says, and put it on the PATH."
            )
        run("micromamba", "create", "-yq", "-r", CACHE / "conda", "-p", folder, *options, *packages)

    return _cached(f"{system.name}-{packages[0].partition('=')[0]}", [*options, *packages], fill)


def interpreter(system: System) -> Path:
    return conda_packages(system, f"python={PYTHON_VERSION}")


def _install_wheels(system: System, folder: Path, *arguments: str | Path) -> None:
    run(
        *(sys.executable, "-m", "pip", "install", "-q", "--no-compile", "--only-binary=:all:"),
        *("--target", folder, "--python-version", PYTHON_VERSION),
        *(f"--platform={platform}" for platform in system.wheel_platforms),
        *arguments,
    )


def libraries(system: System, *, tests: bool = False) -> Path:
    """A cached folder with the project's dependencies."""
    settings = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))
    wanted = settings["project"]["dependencies"]
    if tests:
        wanted += settings["project"]["optional-dependencies"]["test"] + settings["dependency-groups"]["dev"]
        if system is WINDOWS:  # pip reads markers as the system that it runs on.
            wanted += ["colorama", "tzdata"]
    return _cached(
        f"{system.name}-{'test-' if tests else ''}libraries",
        [PYTHON_VERSION, *system.wheel_platforms, *wanted],
        lambda folder: _install_wheels(system, folder, *wanted),
    )


def assemble(system: System, folder: Path, *, tests: bool = False) -> None:
    """Replaces `folder` by a whole Python with the project's dependencies, but not the project."""
    remove(folder)
    shutil.copytree(interpreter(system), folder, symlinks=True)
    if system is WINDOWS:  # micromamba puts pip in Linux's layout, and `lib` collides with `Lib`.
        remove(folder / "lib")
        remove(folder / "bin")
    remove(folder / system.site_packages)
    shutil.copytree(libraries(system, tests=tests), folder / system.site_packages)


def install_project(system: System, folder: Path) -> None:
    """Adds the checkout's wheel to an assembled Python."""
    with TemporaryDirectory() as scratch:
        run(sys.executable, "-m", "pip", "wheel", "-q", "--no-deps", "-w", scratch, ROOT)
        unpacked = Path(scratch, "unpacked")
        _install_wheels(system, unpacked, "--no-deps", *Path(scratch).glob("*.whl"))
        shutil.copytree(unpacked, folder / system.site_packages, dirs_exist_ok=True)
