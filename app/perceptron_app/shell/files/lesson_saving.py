"""Writes a lesson as Markdown, with its translations and the files that it uses."""

import re
from itertools import zip_longest
from pathlib import Path

from perceptron_app.features.lessons.scenes.scripts import reading_of
from perceptron_app.i18n import LANGUAGES
from perceptron_engine.base.reasons import Reason, Refusal
from perceptron_engine.document.document import LessonSource
from perceptron_engine.formats.lesson_files import (
    MOST_TEXT_BYTES,
    LessonFileReason,
    content_of,
    inside_path,
    read_lesson_file,
    translation_path,
)
from perceptron_engine.formats.saved import MAX_BYTES
from perceptron_engine.formats.storage import (
    NO_FILE,
    StorageReason,
    fingerprint,
    not_written,
    require_clear_of_sets,
    write_atomically,
)


class LessonSavingReason(Reason):
    IN_THE_WAY = "Nothing was saved, because another {name} is in that folder. Choose another folder or name."
    HIDDEN = "The lesson carries the hidden file “{name}”. Save it as a .perceptron file."
    OTHER_LANGUAGE = "The translation “{language}” cannot be kept in a .md file. Save as a .perceptron file."


def text_paths(path: Path) -> list[Path]:
    """The lesson's file, and where its translations would be."""
    return [path, *(translation_path(path, code) for code in LANGUAGES)]


def lesson_fingerprint(path: Path) -> str:
    """Of all its texts."""
    return ",".join(map(fingerprint, text_paths(path)))


def _has_changed(path: Path, expected: str) -> bool:
    """A text that has gone has nothing to lose."""
    pairs = zip_longest(lesson_fingerprint(path).split(","), expected.split(","))
    return any(found not in (known, NO_FILE) for found, known in pairs)


def read_with_fingerprint(path: Path) -> tuple[str, LessonSource]:
    return lesson_fingerprint(path), read_lesson_file(path, LANGUAGES)


def write_lesson(
    source: LessonSource, folder: Path | None, path: Path, expected: str | None
) -> tuple[str, list[str]]:
    """Gives the new fingerprint, and the names of the files that now lie beside it.

    `folder` is where its files were. `expected` is the fingerprint of the texts that it may replace.
    With None, it may replace `path` alone. Nothing is written unless all of it may be.
    """
    # A faulty fence hides the files of those after it.
    named = {name: content for name, content in source.files.items() if _is_named(name, source)}
    texts, files = _texts(source, path), named | reading_of(source, folder).folder.gathered()
    beside = {_inside(path.parent, name): content for name, content in files.items()}
    if expected is None:
        _require_room({each: texts.get(each) for each in text_paths(path)[1:]})
    elif _has_changed(path, expected):
        raise Refusal(StorageReason.CHANGED, name=path.name)
    if twice := beside.keys() & {each.resolve() for each in text_paths(path)}:
        raise Refusal(LessonSavingReason.IN_THE_WAY, name=twice.pop().name)
    _require_room(dict(beside))
    for name in files.keys() & source.files.keys():
        if any(part.startswith(".") for part in inside_path(name).parts):  # Other programs act on such files.
            raise Refusal(LessonSavingReason.HIDDEN, name=name[:80])
    changes = {each: content for each, content in (beside | texts).items() if _content(each) != content}
    for each in changes:
        require_clear_of_sets(each)
    for each, content in changes.items():
        try:
            if each in beside:
                each.parent.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise not_written(each, error) from None
        write_atomically(each, [content])
    return lesson_fingerprint(path), list(files)


def _is_named(name: str, source: LessonSource) -> bool:
    fence_key = re.compile(rf"^\s*(?:document|table|test):\s*{re.escape(name)}\s*$", re.MULTILINE)
    return any(fence_key.search(text) for text in source.texts.values())


def _texts(source: LessonSource, path: Path) -> dict[Path, bytes]:
    """Each keeps the line ends of the file that it replaces."""
    texts = {}
    for place, (code, text) in enumerate(source.texts.items()):
        if place and code not in LANGUAGES:
            raise Refusal(LessonSavingReason.OTHER_LANGUAGE, language=code[:20])
        target = translation_path(path, code) if place else path
        has_returns = b"\r\n" in (_content(target) or b"")
        texts[target] = (text.replace("\n", "\r\n") if has_returns else text).encode(errors="replace")
        if len(texts[target]) > MOST_TEXT_BYTES:
            raise Refusal(LessonFileReason.TOO_LARGE, name=target.name, megabytes=MOST_TEXT_BYTES // 10**6)
    return texts


def _inside(folder: Path, name: str) -> Path:
    """Also refuses a link that leads out."""
    target = (folder / inside_path(name)).resolve()
    if not target.is_relative_to(folder.resolve()):
        raise Refusal(LessonFileReason.OUTSIDE, name=name[:80])
    return target


def _content(path: Path) -> bytes | None:
    return content_of(path, MAX_BYTES) if path.is_file() else None


def _require_room(contents: dict[Path, bytes | None]) -> None:
    for path, content in contents.items():
        if path.exists() and _content(path) != content:
            raise Refusal(LessonSavingReason.IN_THE_WAY, name=path.name)
