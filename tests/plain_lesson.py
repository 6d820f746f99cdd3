"""A lesson as version 1 saved it, whose words are plain text."""

from pathlib import Path

from perceptron_engine.formats.saved import read_document

PLAIN_SCENES = read_document(Path(__file__).with_name("version-1-lesson.perceptron")).scenes
