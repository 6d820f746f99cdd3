"""The shipped examples and lessons, which are ordinary saved documents."""

from functools import cache

from perceptron_engine.document.board import Board
from perceptron_engine.document.document import Document
from perceptron_engine.formats.saved import read_document
from perceptron_resources import lesson_paths, preset_paths


@cache
def preset(name: str) -> Board:
    return read_document(preset_paths()[name]).board


@cache
def shipped_lesson(name: str) -> Document:
    """Its board's title is the lesson's."""
    return read_document(lesson_paths()[name])
