"""The shipped examples, which are ordinary saved documents."""

from functools import cache

from perceptron_engine.document import Board
from perceptron_engine.formats.saved import read_document
from perceptron_resources import preset_paths


@cache
def preset(name: str) -> Board:
    return read_document(preset_paths()[name]).board
