"""Presets and other data shipped with Perceptron Lab."""

from pathlib import Path

_HERE = Path(__file__).parent


def preset_paths() -> dict[str, Path]:
    """By name, in the order of the numbers that the files start with."""
    return {path.stem.partition("-")[2]: path for path in sorted(_HERE.glob("presets/*.perceptron"))}
