"""Gathers the licences of all that a download holds."""

import json
import re
import shutil
from collections.abc import Collection
from importlib.metadata import PathDistribution
from pathlib import Path

from .runtime import LINUX, conda_packages
from .tools import BuildError

_NOTICES = Path(__file__).with_name("notices")
_DEBIAN_TEXTS = Path("/usr/share/common-licenses")
_QT_WHEELS = ("pyside6_essentials", "shiboken6")
_LICENCE_NAME = re.compile(r"licen[cs]e|copying|notice", re.IGNORECASE)


def copy(source: Path, target: Path) -> None:
    target.parent.mkdir(parents=True, exist_ok=True)
    shutil.copyfile(source, target)


def add_conda_licences(environment: Path, shipped: Collection[str], licences: Path) -> None:
    """For each package of `environment` that holds a file with one of the names `shipped`."""
    for record in environment.glob("conda-meta/*.json"):
        package = json.loads(record.read_bytes())
        if any(Path(file).name in shipped for file in package["files"]):
            _copy_conda_licence(record, licences / f"{package['name']}-{package['version']}")


def _copy_conda_licence(record: Path, target: Path) -> None:
    texts = Path(json.loads(record.read_bytes())["extracted_package_dir"], "info/licenses")
    if not texts.is_dir():
        raise BuildError(f"{record.stem} comes with no licence.")
    shutil.copytree(texts, target, dirs_exist_ok=True)


def borrow_conda_licence(name: str, target: Path) -> None:
    """For what a wheel holds without its licence."""
    (record,) = conda_packages(LINUX, name, dependencies=False).glob("conda-meta/*.json")
    _copy_conda_licence(record, target)


def add_wheel_licences(site: Path, licences: Path) -> None:
    """`site` is untrimmed. A wheel's bills of materials name what is built into its binaries."""
    for record in site.glob("*.dist-info"):
        wheel = PathDistribution(record)
        target = licences / record.stem
        files = [Path(file) for file in wheel.files or []]
        texts = [file for file in files if _is_licence(file)]
        if record.stem.partition("-")[0].lower() in _QT_WHEELS:  # They hold only the commercial licence.
            for name in ("LGPL-3", "GPL-3"):
                copy(_DEBIAN_TEXTS / name, target / f"{name}.txt")
        elif not texts:
            borrow_conda_licence(wheel.name, target)
        else:
            for text in texts:
                inside = text.relative_to(record.name) if text.is_relative_to(record.name) else text
                # One short name, since Windows limits the length of a path.
                copy(site / text, target / "-".join(inside.parts[-3:]).removeprefix("licenses-"))
        for bill in (*record.glob("sboms/*.cdx.json"), *record.glob("sboms/*.cyclonedx.json")):
            if "-tools-" not in bill.name:
                copy(bill, target / bill.name)


def _is_licence(file: Path) -> bool:
    in_record = file.parts[0].endswith(".dist-info") and file.parts[1] == "licenses"
    return in_record or (bool(_LICENCE_NAME.match(file.name)) and file.suffix not in (".py", ".pyi"))


def add_notices(site: Path, licences: Path) -> None:
    """The overview, and the notices of the fonts and the icons."""
    from ziafont.font import Font

    (qt,) = site.glob("shiboken6-*.dist-info")
    overview = (_NOTICES / "README.txt").read_text("utf-8").format(qt=PathDistribution(qt).version)
    (licences / "README.txt").write_text(overview, "utf-8")
    copy(site / "perceptron_resources/typefaces/LICENCE.txt", licences / "fonts/LICENCE.txt")
    copy(site / "perceptron_resources/icons/LICENCE.txt", licences / "lucide/LICENCE.txt")
    for font in site.glob("ziamath/fonts/*.ttf"):
        names = Font(font).info.names
        (licences / f"fonts/{font.stem}.txt").write_text(f"{names.copyright}\n\n{names.license}\n", "utf-8")
