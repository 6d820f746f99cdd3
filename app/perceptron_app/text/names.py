"""What the engine's choices are called on screen."""

from perceptron_app.i18n import tr
from perceptron_engine.runs.settings import Book


def book_names() -> dict[Book, str]:
    return {
        Book.LI_HANG: tr("Li Hang"),
        Book.HAYKIN: "Haykin",
        Book.HAGAN: "Hagan",
        Book.LIN: tr("Lin"),
        Book.RASCHKA: "Raschka",
        Book.FAUSETT: "Fausett",
    }
