"""Each book's conventions, as data. The same points give a different table in each."""

from fractions import Fraction
from typing import NamedTuple, TypeVar

from perceptron_engine.base.linear import Tie
from perceptron_engine.base.record import declared

from .settings import Book, Settings

AnySettings = TypeVar("AnySettings", bound=Settings)


class Convention(NamedTuple):
    tie: Tie
    doubled: bool = False
    zero_one: bool = False


CONVENTIONS = {
    Book.LI_HANG: Convention(Tie.MISTAKE),
    Book.HAYKIN: Convention(Tie.NEGATIVE, doubled=True),
    Book.HAGAN: Convention(Tie.POSITIVE, zero_one=True),
    Book.LIN: Convention(Tie.NEGATIVE),
    Book.RASCHKA: Convention(Tie.POSITIVE, doubled=True),
    Book.FAUSETT: Convention(Tie.MISTAKE),
}


def following(settings: AnySettings, book: Book) -> AnySettings:
    """With those of the book's conventions that the learner has. Only Fausett has a threshold."""
    threshold = settings.threshold if book is Book.FAUSETT else Fraction(0)
    conventions = {"notation": book, "threshold": threshold, **CONVENTIONS[book]._asdict()}
    return settings.but(**{name: conventions[name] for name in conventions.keys() & declared(type(settings))})


def book_of(settings: Settings) -> Book | None:
    """None if the parts come from different books."""
    return settings.notation if following(settings, settings.notation) == settings else None
