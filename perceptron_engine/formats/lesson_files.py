"""A lesson on disk: its Markdown, its translations beside it, and the files in its folder that it names."""

import re
from collections.abc import Iterable, Mapping
from functools import lru_cache
from io import BytesIO
from pathlib import Path, PurePosixPath
from tempfile import TemporaryDirectory
from urllib.parse import unquote

from perceptron_engine.base.reasons import Reason, Refusal
from perceptron_engine.document.document import Document, LessonSource, Page
from perceptron_engine.lessons.reading import front_matter
from perceptron_engine.tables import Table, read_table

from .saved import MAX_BYTES, SavedReason, decode

LESSON_SUFFIXES = (".md", ".qmd")
MOST_TEXT_BYTES, MOST_PICTURE_BYTES = 2_000_000, 50_000_000
_LARGEST_PICTURE = (1920, 1080)
_MOST_PIXELS = 80_000_000
_PICTURE_KINDS = ("PNG", "JPEG", "GIF", "WEBP", "BMP", "TIFF")


class LessonFileReason(Reason):
    TOO_LARGE = "{name} is past the limit of {megabytes:,} MB."
    NOT_UTF8 = "{name} is not UTF-8 text. Save it as UTF-8."
    OUTSIDE = (
        "“{name}” is not a path within the lesson’s folder. "
        "Put the file there, and write a path like picture.png."
    )
    MISSING = "“{name}” is not in the lesson’s folder."
    NO_FOLDER = "“{name}” cannot be found, because this lesson has no folder. Save it as a .md file first."
    NO_PICTURE = "{name} is not a PNG, JPEG, GIF or WebP picture of up to 80 million pixels."


def is_lesson_file(path: Path) -> bool:
    return path.suffix.lower() in LESSON_SUFFIXES


def translation_path(path: Path, language: str) -> Path:
    return path.with_name(f"{path.stem}.{language}{path.suffix}")


def main_path(path: Path, languages: Iterable[str]) -> Path:
    """week.md for week.zh.md, if there is one."""
    stem, _, language = path.stem.rpartition(".")
    main = path.with_name(stem + path.suffix) if stem and language in languages else path
    return main if main.is_file() else path


def content_of(path: Path, most: int) -> bytes:
    try:
        if path.stat().st_size > most:
            raise Refusal(LessonFileReason.TOO_LARGE, name=path.name, megabytes=most // 1_000_000)
        return path.read_bytes()
    except OSError as error:
        raise Refusal(SavedReason.UNREADABLE, name=path.name, cause=error.strerror) from error


def _text_of(path: Path) -> str:
    try:
        return re.sub("\r\n?", "\n", content_of(path, MOST_TEXT_BYTES).decode("utf-8-sig"))
    except UnicodeDecodeError:
        raise Refusal(LessonFileReason.NOT_UTF8, name=path.name) from None


def read_lesson_file(path: Path, languages: Iterable[str]) -> LessonSource:
    """With its translations into these languages. A lesson that gives no `lang` counts as English."""
    text = _text_of(path)
    own = re.split("[-_]", front_matter(text, "lang").lower())[0] or "en"
    others = {code: translation_path(path, code) for code in languages if code != own}
    return LessonSource(
        texts={own: text} | {code: _text_of(each) for code, each in others.items() if each.is_file()}
    )


def inside_path(name: str) -> PurePosixPath:
    """Refuses a path that leaves the folder or names a host, on any system."""
    path = PurePosixPath(name.replace("\\", "/"))
    if (
        path.is_absolute()
        or ".." in path.parts
        or re.search("[:\0]", name)
        or name.startswith("~")
        or not path.parts
    ):
        raise Refusal(LessonFileReason.OUTSIDE, name=name[:80])
    return path


class LessonFolder:
    """The files that a lesson carries, and those in the folder of its .md file, if it has one."""

    def __init__(self, carried: Mapping[str, bytes], folder: Path | None) -> None:
        self._carried, self._folder = carried, folder
        self.used: dict[str, Path | None] = {}
        """Each file that was asked for, with its place on disk unless it is carried."""

    def _place(self, name: str) -> Path | bytes:
        inside = str(inside_path(name))
        if inside in self._carried:
            self.used[inside] = None
            return self._carried[inside]
        if self._folder is None:
            raise Refusal(LessonFileReason.NO_FOLDER, name=name[:80])
        try:
            path = (self._folder / inside).resolve()
            is_inside, is_file = path.is_relative_to(self._folder.resolve()), path.is_file()
        except (OSError, RuntimeError):  # A name that is too long, or a circle of links.
            raise Refusal(LessonFileReason.MISSING, name=name[:80]) from None
        if not is_inside:  # Through a link.
            raise Refusal(LessonFileReason.OUTSIDE, name=name[:80])
        self.used[inside] = path
        if not is_file:
            raise Refusal(LessonFileReason.MISSING, name=name[:80])
        return path

    def _content(self, name: str, most: int) -> bytes:
        place = self._place(name)
        return place if isinstance(place, bytes) else content_of(place, most)

    def gathered(self) -> dict[str, bytes]:
        """Every file that was used and exists, for a copy of the lesson that must stand alone."""
        present = (name for name, path in self.used.items() if path is None or path.is_file())
        return {name: self._content(name, MAX_BYTES) for name in list(present)}

    def picture(self, name: str) -> bytes:
        return slide_picture(self._content(unquote(name), MOST_PICTURE_BYTES), name[:80])

    def document(self, name: str) -> Document:
        return _state_in(self._content(name, MAX_BYTES), name[:80])

    def table(self, name: str) -> Table:
        place = self._place(name)
        if isinstance(place, bytes):
            return _carried_table(place, inside_path(name).name)
        return _table_at(place, place.stat().st_mtime_ns, place.stat().st_size)


@lru_cache(maxsize=64)
def slide_picture(content: bytes, name: str) -> bytes:
    """PNG or JPEG, upright, no larger than a screen, and without metadata such as where it was taken."""
    from PIL import Image, ImageOps

    try:
        with Image.open(BytesIO(content), formats=_PICTURE_KINDS) as opened:
            if opened.width * opened.height > _MOST_PIXELS:
                raise ValueError
            is_photo = opened.format in ("JPEG", "MPO")
            picture = ImageOps.exif_transpose(opened).convert("RGB" if is_photo else "RGBA")
    except (OSError, ValueError, SyntaxError, Image.DecompressionBombError):
        raise Refusal(LessonFileReason.NO_PICTURE, name=name) from None
    picture.thumbnail(_LARGEST_PICTURE, Image.Resampling.LANCZOS)
    picture.info.clear()
    written = BytesIO()
    picture.save(written, "JPEG" if is_photo else "PNG", quality=90)
    return written.getvalue()


@lru_cache(maxsize=16)
def _state_in(content: bytes, name: str) -> Document:
    """A roster never enters a lesson."""
    document = decode(content, name).without_set()
    return document.but(lesson=None, page=Page.TRAIN if document.page is Page.LESSONS else document.page)


@lru_cache(maxsize=4)
def _table_at(path: Path, changed: int, size: int) -> Table:
    return read_table(path)


@lru_cache(maxsize=4)
def _carried_table(content: bytes, name: str) -> Table:
    with TemporaryDirectory() as folder:
        (path := Path(folder, name)).write_bytes(content)
        return read_table(path)
