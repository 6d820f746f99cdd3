"""Reads lessons with the presets and views that this program has."""

from bisect import bisect_right
from dataclasses import dataclass
from functools import cache, cached_property, lru_cache, partial
from pathlib import Path

from perceptron_app.features.train.pictures import PICTURES
from perceptron_app.features.train.tabs import TABS
from perceptron_app.i18n import LANGUAGES
from perceptron_app.i18n import language as user_language
from perceptron_app.state.presets import preset
from perceptron_engine.document.board import Text
from perceptron_engine.document.document import LessonSource
from perceptron_engine.formats.lesson_files import LessonFolder, read_lesson_file
from perceptron_engine.lessons.macros import take_out_macros
from perceptron_engine.lessons.outline import WrittenScene, outline_of, question_in
from perceptron_engine.lessons.reading import front_matter, read_lesson, titles_in
from perceptron_engine.lessons.scenes import Script
from perceptron_engine.lessons.shelf import Folder, Shelf
from perceptron_resources import lesson_paths, preset_paths


def shelf_with(folder: Folder) -> Shelf:
    return Shelf(folder, {name: partial(preset, name) for name in preset_paths()}, PICTURES, TABS)


def script_of(source: LessonSource, folder: Path | None = None) -> Script:
    """It may read tables and pictures, so the window calls it on the worker."""
    return read_lesson(source, shelf_with(LessonFolder(source.files, folder)))


@lru_cache(maxsize=4)
def written_scenes(markdown: str) -> list[WrittenScene]:
    """Kept, so that the window finds what the worker has read."""
    return outline_of(take_out_macros(markdown)[0]).scenes


def place_of_line(scenes: list[WrittenScene], line: int) -> tuple[int, int]:
    """The scene and the beat that hold this line, from 0. What precedes the first scene counts as in it."""
    if not scenes:
        return 0, 0
    scene = max(0, bisect_right(scenes, line, key=lambda each: each.line) - 1)
    return scene, max(0, bisect_right(scenes[scene].beats, line, key=lambda each: each.line) - 1)


@dataclass(frozen=True, eq=False)
class Reading:
    """A lesson's script, with what an editor needs beside it."""

    script: Script
    written: dict[str, list[WrittenScene]]
    """By language."""
    folder: LessonFolder
    """It knows which files were used."""

    @cached_property
    def _tells_its_language(self) -> bool:
        texts = list(self.script.source.texts.values()) if self.script.source else []
        return len(texts) > 1 or any(front_matter(text, "lang") for text in texts)

    def language_for(self, code: str) -> str:
        """In which to label the plots beside this text. With no `lang` or translation, the user's."""
        return code if code in LANGUAGES and self._tells_its_language else user_language()

    def place_at(self, language: str, line: int) -> tuple[int, int]:
        """The script's scene and beat for a line of one language's text. It must have a scene."""
        scene, beat = place_of_line(self.written.get(language, []), line)
        scene = min(scene, len(self.script.scenes) - 1)
        return scene, min(beat, len(self.script.scenes[scene].beats) - 1)

    def is_at_answer(self, language: str, line: int) -> bool:
        """Whether this line of one language's text is in a ticked choice or an answer."""
        scenes, (scene, beat) = self.written.get(language), self.place_at(language, line)
        question = self.script.scenes[scene].beats[beat].question
        if not scenes or place_of_line(scenes, line) != (scene, beat):  # A translation can have more.
            return False
        block = scenes[scene].beats[beat].question
        if not (question and block and block.line <= line <= block.line + block.text.count("\n")):
            return False
        lines, count = block.text.rstrip().split("\n"), line - block.line + 1
        answer_lines = len(question_in(block.text).answer.splitlines())
        if answer_lines and count > len(lines) - answer_lines:
            return True
        return len(question_in("\n".join(lines[:count])).choices) - 1 in question.correct

    def line_of(self, language: str, scene: int, beat: int = 0) -> int:
        """Where that beat starts, or the nearest that this language's text has."""
        scenes = self.written.get(language, [])[: scene + 1]
        return scenes[-1].beats[: beat + 1][-1].line if scenes else 1


def reading_of(source: LessonSource, folder: Path | None) -> Reading:
    files = LessonFolder(source.files, folder)
    written = {language: written_scenes(text) for language, text in source.texts.items()}
    return Reading(read_lesson(source, shelf_with(files)), written, files)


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
