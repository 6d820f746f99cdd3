"""Presets, lessons, translations, the manual, typefaces and icons shipped with Perceptron Lab."""

from pathlib import Path

_HERE = Path(__file__).parent


def _numbered(pattern: str) -> dict[str, Path]:
    """By name, in the order of the numbers that the files start with."""
    paths = (path for path in sorted(_HERE.glob(pattern)) if len(path.suffixes) == 1)
    return {path.stem.partition("-")[2]: path for path in paths}


def preset_paths() -> dict[str, Path]:
    return _numbered("presets/*.toml")


def lesson_paths() -> dict[str, Path]:
    """Without their translations."""
    return _numbered("lessons/*.md")


def catalogue_path(language: str) -> Path:
    """The .po file, which only a checkout has."""
    return _HERE / "translations" / f"{language}.po"


def compiled_catalogue(language: str) -> bytes:
    """A wheel holds the .mo file. A checkout compiles its .po file each time, so it is never out of date."""
    source = catalogue_path(language)
    if not source.exists():
        return source.with_suffix(".mo").read_bytes()
    from .compiling import compile_catalogue  # Needs Babel, which a wheel does not install.

    return compile_catalogue(source)


def manual_folder() -> Path:
    """A wheel holds a copy of the checkout's docs."""
    packaged = _HERE / "manual"
    return packaged if packaged.exists() else _HERE.parents[1] / "docs"


def icon_path() -> Path:
    return _HERE / "icon.svg"


def icon_text(name: str) -> str:
    """One of Lucide's icons, as SVG."""
    return (_HERE / "icons" / f"{name}.svg").read_text("utf-8")


def tick_path() -> Path:
    return _HERE / "tick.svg"


def typeface_path(name: str) -> Path:
    return _HERE / "typefaces" / name


def web_text(name: str) -> str:
    """A part of the exported web page."""
    return (_HERE / "web" / name).read_text("utf-8")
