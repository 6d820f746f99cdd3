"""The colours that a formula can name. Roles and the common names follow the theme."""

from PySide6.QtGui import QColor

from perceptron_app.theme import LIGHT, Palette

_ROLES = {
    "black": "ink",
    "blue": "positive",
    "red": "negative",
    "orange": "negative",
    "purple": "weights",
    "green": "proof",
}


def is_colour(name: str) -> bool:
    return name in vars(LIGHT) or QColor.isValidColorName(name)


def colour_named(name: str, palette: Palette) -> str:
    role = _ROLES.get(name.lower(), name)
    return str(getattr(palette, role)) if role in vars(palette) else QColor(name).name()
