"""The files that were handed in, from folders or a course website's zip. Nothing is unpacked to disk."""

import os
import re
import unicodedata
import zlib
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, nullcontext
from dataclasses import dataclass, replace
from datetime import datetime
from pathlib import Path, PurePath, PurePosixPath
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile, ZipInfo

from perceptron_engine.base.progress import Progress
from perceptron_engine.base.reasons import Refusal
from perceptron_engine.tables import TableReason

from .cells import holds_numbers
from .decisions import DECISIONS_SUFFIX, Origin
from .platform_names import is_marked_late, is_named_as_receipt
from .reasons import (
    MAX_FILES,
    MAX_MEGABYTES,
    MAX_PICTURE_MEGABYTES,
    MAX_UNPACKED_MEGABYTES,
    MAX_ZIP_MEGABYTES,
    AnswerReason,
)

_MEGABYTE = 1_000_000
_LEFT_BY_PROGRAMS = ("__macosx", "thumbs.db", "desktop.ini")
_PICTURES = {".png", ".jpg", ".jpeg", ".heic", ".heif", ".webp", ".gif", ".bmp", ".tif", ".tiff"}
_DOCUMENTS = {".pdf", ".doc", ".docx", ".odt", ".rtf", ".pages", ".html"}
_NO_TABLES = {".perceptron", ".py"}
_HAS_UTF8_NAME = 0x800
_NAME_ENCODINGS = ("utf-8", "gb18030", "big5hkscs", "cp932", "cp949", "cp866", "cp850", "cp1252")
_TYPED_IN_RECEIPT = re.compile(rb"^Submission Field:\s*\n(.*?)^(?:Comments|Files):", re.MULTILINE | re.DOTALL)


@dataclass(frozen=True)
class HandIn:
    place: PurePath
    """Within the folder or the zip. It is only a name, and is never opened."""
    path: Path | None = None
    """The file, or the zip that holds it."""
    member: int | None = None
    """Its place in the zip's list."""
    text: str | None = None
    """Of a pasted table."""
    time: datetime = datetime.min
    fingerprint: str = ""
    """Its size and CRC, the same in a zip and unpacked. Until a file has been read, its size and time."""
    turn: int = 0
    """From 1 for the tables that were added to a class's."""

    @property
    def origin(self) -> Origin:
        """Of the file as a whole, where no table was read from it."""
        return Origin(self.place.as_posix(), self.fingerprint)

    @property
    def is_for_the_eye(self) -> bool:
        return self.place.suffix.lower() in _PICTURES | _DOCUMENTS

    @property
    def is_late(self) -> bool:
        return is_marked_late(self.place.name)

    @property
    def is_receipt(self) -> bool:
        return is_named_as_receipt(self.place.name)

    def content(self) -> bytes:
        """Read again, for showing. Refuses a file that is no longer the one that was marked."""
        with _opened(self.path) if self.path and self.member is not None else nullcontext() as archive:
            content = _read(self, archive)
        if _fingerprint(len(content), zlib.crc32(content)) != self.fingerprint:
            raise Refusal(AnswerReason.HAS_CHANGED, name=self.place.name)
        return content


def is_class(path: Path) -> bool:
    """Whether it is a folder or a zip, and not one table."""
    return path.is_dir() or path.suffix.lower() == ".zip"


def lone_file(path: Path) -> HandIn:
    return _file(path, PurePath(path.name))


def pasted(text: str, place: PurePath) -> HandIn:
    content = text.encode(errors="replace")
    return HandIn(place, text=text, fingerprint=_fingerprint(len(content), zlib.crc32(content)))


def hand_ins_at(chosen: Sequence[Path], progress: Progress) -> list[HandIn]:
    """Of paths that lie side by side. A zip's own name, or a lone folder's, says nothing about students."""
    found: list[HandIn] = []
    for each in chosen:
        if each.is_dir():
            folder = each if len(chosen) == 1 else each.parent
            found += (_file(path, path.relative_to(folder)) for path in _files_in(each, progress))
        elif is_class(each):
            found += _members(each)
        else:
            found.append(lone_file(each))
    return found


def opened_in_turn(hand_ins: Sequence[HandIn]) -> Iterator[tuple[HandIn, bytes | Refusal]]:
    """Each with its fingerprint, and with its content or the reason why it is no table."""
    with ExitStack() as stack:
        zips = {each.path for each in hand_ins if each.path and each.member is not None}
        archives: dict[Path | None, ZipFile] = {path: stack.enter_context(_opened(path)) for path in zips}
        for hand_in in hand_ins:
            name, content = hand_in.place.name, b""
            try:
                if not hand_in.is_for_the_eye or hand_in.member is None:  # A zip lists its fingerprints.
                    content = _read(hand_in, archives.get(hand_in.path))
                    hand_in = replace(hand_in, fingerprint=_fingerprint(len(content), zlib.crc32(content)))
            except Refusal as refusal:
                yield hand_in, refusal
                continue
            if hand_in.is_for_the_eye:
                yield hand_in, Refusal(AnswerReason.BY_EYE, name=name)
            elif hand_in.place.suffix.lower() in _NO_TABLES:
                yield hand_in, Refusal(TableReason.BINARY, name=name)
            else:
                yield hand_in, content


def text_in_receipt(content: bytes) -> bytes | None:
    """What the student typed into the website, if it has numbers. None if this is no receipt in English."""
    if not (field := _TYPED_IN_RECEIPT.search(content)):
        return None
    return field[1] if holds_numbers([field[1].decode(errors="replace")]) else b""


def _fingerprint(size: int, crc: int) -> str:
    return f"{size}-{crc:08x}"


def _is_hidden(name: str) -> bool:
    """Office's lock files start with ~$."""
    is_ours = name.endswith(DECISIONS_SUFFIX)
    return name.startswith((".", "~$")) or name.lower() in _LEFT_BY_PROGRAMS or is_ours


def _file(path: Path, place: PurePath) -> HandIn:
    try:
        status = path.stat()
        stand_in = f"{status.st_size}@{status.st_mtime_ns}"
        return HandIn(place, path, time=datetime.fromtimestamp(status.st_mtime), fingerprint=stand_in)
    except (OSError, ValueError, OverflowError):
        return HandIn(place, path)


def _files_in(folder: Path, progress: Progress) -> list[Path]:
    """Subfolders too. One that cannot be opened is listed, so that it gets its message."""
    found: list[Path] = []
    walk = os.walk(folder, onerror=lambda error: found.append(Path(error.filename)))
    for visited, (parent, folders, names) in enumerate(walk):
        progress(0)
        folders[:] = [name for name in folders if not _is_hidden(name)]
        found += [Path(parent, name) for name in names if not _is_hidden(name)]
        if max(len(found), visited) > MAX_FILES:
            raise Refusal(AnswerReason.MANY_FILES, name=folder.name)
    if not found:
        raise Refusal(AnswerReason.NO_FILES, name=folder.name)
    return sorted(found)


@contextmanager
def _reading(name: str) -> Iterator[None]:
    try:
        yield
    except (FileNotFoundError, NotADirectoryError):
        raise Refusal(TableReason.MISSING, name=name) from None
    except OSError:
        raise Refusal(TableReason.UNREADABLE, name=name) from None


def _size(path: Path, name: str) -> int:
    with _reading(name):
        size = path.stat().st_size
    if not path.is_file():
        raise Refusal(TableReason.UNREADABLE, name=name)
    return size


def _opened(path: Path) -> ZipFile:
    if _size(path, path.name) > MAX_ZIP_MEGABYTES * _MEGABYTE:
        raise Refusal(AnswerReason.LARGE_ZIP, name=path.name)
    try:
        with _reading(path.name):
            return ZipFile(path)
    except (BadZipFile, UnicodeError, NotImplementedError):
        raise Refusal(AnswerReason.DAMAGED_ZIP, name=path.name) from None


def _members(path: Path) -> list[HandIn]:
    with _opened(path) as archive:
        infos = archive.infolist()
    if sum(info.file_size for info in infos) > MAX_UNPACKED_MEGABYTES * _MEGABYTE:
        raise Refusal(AnswerReason.LARGE_ZIP, name=path.name)
    found = []
    for member, (info, name) in enumerate(zip(infos, _names(infos), strict=True)):
        parts = [part for part in name.split("/") if part not in ("", ".", "..")]
        if parts and not name.endswith("/") and not any(map(_is_hidden, parts)):
            mark = _fingerprint(info.file_size, info.CRC)
            found.append(HandIn(PurePosixPath(*parts), path, member, time=_time_of(info), fingerprint=mark))
        if len(found) > MAX_FILES:
            raise Refusal(AnswerReason.MANY_FILES, name=path.name)
    if not found:
        raise Refusal(AnswerReason.NO_FILES, name=path.name)
    return sorted(found, key=lambda each: each.place)


def _names(infos: list[ZipInfo]) -> list[str]:
    """`zipfile` takes every name that is not flagged as UTF-8 for code page 437."""
    import chardet

    names = [info.orig_filename for info in infos]
    legacy = {
        at: name.encode("cp437")
        for at, name in enumerate(names)
        if not infos[at].flag_bits & _HAS_UTF8_NAME and not name.isascii()
    }
    if legacy:
        words = (
            word for name in legacy.values() for word in re.split(rb"[/\d]+", name) if not word.isascii()
        )
        guess = chardet.detect(b" ".join(words), include_encodings=_NAME_ENCODINGS, compat_names=False)
        for at, name in legacy.items():
            names[at] = name.decode(guess["encoding"] or "cp437", errors="replace")
    return [unicodedata.normalize("NFC", name).replace("\\", "/") for name in names]


def _time_of(info: ZipInfo) -> datetime:
    try:
        return datetime(*info.date_time)
    except ValueError:
        return datetime.min


def _read(hand_in: HandIn, archive: ZipFile | None) -> bytes:
    name, path = hand_in.place.name, hand_in.path
    if path is None:
        return (hand_in.text or "").encode(errors="replace")
    if archive is None or hand_in.member is None:
        _require_size(hand_in, _size(path, name))
        with _reading(name):
            return path.read_bytes()
    if hand_in.member >= len(archive.infolist()):
        raise Refusal(AnswerReason.HAS_CHANGED, name=name)
    info = archive.infolist()[hand_in.member]
    _require_size(hand_in, info.file_size)
    if info.compress_type not in (ZIP_STORED, ZIP_DEFLATED):  # Others are unpacked with no limit on size.
        raise Refusal(AnswerReason.NOT_UNPACKED, name=name)
    try:
        with archive.open(info) as file:
            return file.read(info.file_size + 1)
    except (BadZipFile, zlib.error, EOFError, OSError, RuntimeError, ValueError):
        raise Refusal(AnswerReason.NOT_UNPACKED, name=name) from None


def _require_size(hand_in: HandIn, size: int) -> None:
    if hand_in.is_for_the_eye and size > MAX_PICTURE_MEGABYTES * _MEGABYTE:
        raise Refusal(AnswerReason.LARGE_PICTURE, name=hand_in.place.name)
    if not hand_in.is_for_the_eye and size > MAX_MEGABYTES * _MEGABYTE:
        raise Refusal(AnswerReason.LARGE_FILE, name=hand_in.place.name)
