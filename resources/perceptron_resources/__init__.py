"""Presets, lessons, translations and the icon shipped with Perceptron Lab."""

from pathlib import Path

_HERE = Path(__file__).parent


def _numbered(folder: str) -> dict[str, Path]:
    """By name, in the order of the numbers that the files start with."""
    return {path.stem.partition("-")[2]: path for path in sorted(_HERE.glob(f"{folder}/*.perceptron"))}


def preset_paths() -> dict[str, Path]:
    return _numbered("presets")


def lesson_paths() -> dict[str, Path]:
    return _numbered("lessons")


def catalogue_path(language: str) -> Path:
    return _HERE / "translations" / f"{language}.json"


def icon_path() -> Path:
    return _HERE / "icon.svg"


def tick_path() -> Path:
    return _HERE / "tick.svg"
