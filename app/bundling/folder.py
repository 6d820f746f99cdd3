"""The steps that the Linux and the Windows download share."""

import hashlib
import os
import shutil
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory

from perceptron_engine import __version__

from . import licences, trimming
from .runtime import System, assemble, install_project, libraries
from .tools import BUILD, ROOT, BuildError, remove

NAME = f"perceptron-lab-{__version__}"
DIST = ROOT / "dist"
_HERE = Path(__file__).parent


def fill(system: System) -> Path:
    """A new folder with `runtime`, whose packages are trimmed and compiled, and with their `licences`."""
    print(f"Assembling the {system.name} folder", flush=True)
    folder = BUILD / system.name / NAME
    remove(folder.parent)
    runtime = folder / "runtime"
    site = runtime / system.site_packages
    assemble(system, runtime)
    install_project(system, runtime)
    shutil.copytree(_HERE / "perceptron_download", site / "perceptron_download")
    trimming.trim_packages(system, runtime)
    (runtime / "build.txt").write_text(build_name(site), "ascii")
    trimming.compile_sources(system, runtime)
    licences.add_wheel_licences(libraries(system), folder / "licences")
    licences.add_notices(site, folder / "licences")
    return folder


def write_starting_note(folder: Path, lab: str, engine: str) -> None:
    """`lab` is the file to open, and `engine` the command to type."""
    note = (_HERE / "notices/START.txt").read_text("utf-8")
    (folder / "README.txt").write_text(note.format(version=__version__, lab=lab, engine=engine), "utf-8")


def build_name(site: Path) -> str:
    """Changes with all that the compiled loops depend on: the engine's code and the libraries' versions."""
    digest = hashlib.sha256()
    for file in sorted([*site.glob("perceptron_engine/**/*.py"), *site.glob("*.dist-info/METADATA")]):
        digest.update(file.read_bytes())
    return f"{__version__}-{digest.hexdigest()[:10]}"


def smoke_test(folder: Path, start: Callable[[Path, list[str]], int]) -> None:
    """Runs smoke_run.py in a copy, moves the copy, and runs it again. `start` gives the exit status."""
    print("Trying the folder", flush=True)
    with TemporaryDirectory(dir=folder.parent) as scratch:
        copy = Path(shutil.copytree(folder, Path(scratch, "感知机 lab"), copy_function=os.link))
        script = os.path.relpath(_HERE / "smoke_run.py", scratch)
        if start(copy, ["-I", "-B", "-X", "utf8", script, "first"]):
            raise BuildError("The smoke run failed.")
        if start(copy.rename(copy.with_name("moved")), ["-I", "-B", "-X", "utf8", script, "moved"]):
            raise BuildError("The smoke run failed after the folder had moved.")


def deliver(file: Path, most_megabytes: int | None = None) -> None:
    """Moves a finished download to dist/."""
    megabytes = file.stat().st_size / 1e6
    if most_megabytes is not None and megabytes > most_megabytes:
        raise BuildError(f"{file} has {megabytes:.1f} MB, and may have {most_megabytes} MB.")
    DIST.mkdir(exist_ok=True)
    shutil.move(file, DIST / file.name)
    print(f"{DIST / file.name}: {megabytes:.1f} MB", flush=True)
