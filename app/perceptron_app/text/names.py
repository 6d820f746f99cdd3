"""What the engine's choices are called on screen."""

from perceptron_engine.settings import Book

from ..i18n import tr


def book_names() -> dict[Book, str]:
    return {
        Book.LI_HANG: tr("Li Hang"),
        Book.HAYKIN: "Haykin",
        Book.HAGAN: "Hagan",
        Book.LIN: tr("Lin"),
        Book.RASCHKA: "Raschka",
        Book.FAUSETT: "Fausett",
    }
