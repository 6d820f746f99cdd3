"""Reads lessons with the presets and views that this program has."""

from functools import cache, partial
from pathlib import Path

from perceptron_app.features.train.pictures import PICTURES
from perceptron_app.features.train.tabs import TABS
from perceptron_app.i18n import LANGUAGES
from perceptron_app.state.presets import preset
from perceptron_engine.document.board import Text
from perceptron_engine.document.document import LessonSource
from perceptron_engine.formats.lesson_files import LessonFolder, read_lesson_file
from perceptron_engine.lessons.reading import read_lesson, titles_in
from perceptron_engine.lessons.scenes import Script
from perceptron_engine.lessons.shelf import Folder, Shelf
from perceptron_resources import lesson_paths, preset_paths


def shelf_with(folder: Folder) -> Shelf:
    return Shelf(folder, {name: partial(preset, name) for name in preset_paths()}, PICTURES, TABS)


def script_of(source: LessonSource, folder: Path | None = None) -> Script:
    """It may read tables and pictures, so the window calls it on the worker."""
    return read_lesson(source, shelf_with(LessonFolder(source.files, folder)))


@cache
def shipped_source(name: str) -> LessonSource:
    return read_lesson_file(lesson_paths()[name], LANGUAGES)


@cache
def shipped_lesson(name: str) -> Script:
    return script_of(shipped_source(name), lesson_paths()[name].parent)


@cache
def shipped_titles(name: str) -> tuple[Text, list[Text]]:
    """Of the lesson and of each scene, without building the scenes."""
    return titles_in(shipped_source(name))
