"""What a lesson can name outside its own text."""

from collections.abc import Callable, Collection, Mapping
from typing import NamedTuple, Protocol

from perceptron_engine.document.board import Board
from perceptron_engine.document.document import Document
from perceptron_engine.tables import Table


class Folder(Protocol):
    """Each method refuses a file that is missing, or that is outside the lesson's folder."""

    def picture(self, name: str) -> bytes: ...

    def table(self, name: str) -> Table: ...

    def document(self, name: str) -> Document: ...


class Shelf(NamedTuple):
    folder: Folder
    presets: Mapping[str, Callable[[], Board]]
    views: Collection[str]
    tabs: Collection[str]
