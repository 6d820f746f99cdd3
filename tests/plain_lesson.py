"""A lesson as version 1 saved it, whose words were plain text."""

from pathlib import Path

from lesson_texts import script_in
from perceptron_engine.formats.saved import read_document

PLAIN_LESSON = read_document(Path(__file__).with_name("version-1-lesson.perceptron")).lesson
PLAIN_SCRIPT = script_in(PLAIN_LESSON)
