"""The .perceptron file: a document as versioned JSON. docs/format.md describes it."""

import codecs
import re
from collections.abc import Iterator
from fractions import Fraction
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import msgspec
import numpy as np

from perceptron_engine.base.numerals import MAX_MAGNITUDE, NumberReason, exact, exact_text, parse_number
from perceptron_engine.base.progress import Progress, unwatched
from perceptron_engine.base.reasons import Reason, Refusal
from perceptron_engine.base.record import Record
from perceptron_engine.data.dataset import (
    NO_PROVENANCE,
    DataReason,
    Dataset,
    Floats,
    Fractions,
    Provenance,
    require_labels,
    require_size,
)
from perceptron_engine.document.document import Document
from perceptron_engine.rules.registry import AnyLearner, learner_from

SUFFIX = ".perceptron"
FORMAT = "perceptron-lab"
VERSION = 5
MAX_BYTES = 1_000_000_000
_MAX_SCALE = 10**400
_CHUNK_VALUES = 20_000
_CHUNK_BYTES = 200_000
_ROWS = re.compile(rb'"rows"\s*:\s*\[')
_ROW_END = re.compile(rb"\]\s*,")
_EXACT_NUMBER = re.compile(r"[+-]?(\d+/0*[1-9]\d*|(\d+\.?\d*|\.\d+)([eE][+-]?\d{1,4})?)")
_SHORT_LIST = re.compile(rb"\[\n\s*([^\[\]{}]*?)\n\s*\]")


class SavedReason(Reason):
    UNREADABLE = "{name} cannot be read: {cause}."
    TOO_BIG = "{name} is past the limit of 1 GB for a document."
    TOO_BIG_TO_SAVE = "The document would pass the limit of 1 GB. Remove some pictures or points."
    DAMAGED = "{name} is damaged, or is not a Perceptron Lab document ({cause})."
    NEWER = "{name} was saved by a newer Perceptron Lab (format {version}). Upgrade to open it."


class _Heading(msgspec.Struct):
    format: str
    version: int


class _File(Record, frozen=True):
    format: str
    version: int
    document: Document


class _StoredPoints(Record, frozen=True):
    rows: int
    """In the file, a list with the coordinates and label of each point. See `_take_out_rows`."""
    features: int
    feature_names: tuple[str, ...] = ()
    class_names: tuple[str, ...] = ("", "")
    picture_side: int = 0
    provenance: Provenance = NO_PROVENANCE


class _Rows(NamedTuple):
    points: Floats
    labels: Floats
    fractions: Fractions


def _row_lines(dataset: Dataset, indent: bytes, progress: Progress) -> Iterator[bytes]:
    """The points as JSON, one to a line, in chunks so that a million rows do not hold up the window."""
    rows, gap = max(1, _CHUNK_VALUES // dataset.features), b",\n" + indent + b"  "
    fractions_by_chunk: dict[int, list[tuple[int, int]]] = {}
    for index, feature in dataset.fractions:
        fractions_by_chunk.setdefault(index - index % rows, []).append((index, feature))
    for start in range(0, len(dataset), rows):
        progress(start / len(dataset))
        block = np.column_stack([dataset.rows[start : start + rows], dataset.labels[start : start + rows]])
        is_whole = dataset.largest < 1e15 and (np.rint(block) == block).all()
        cells = (block.astype(np.int64) if is_whole else block).tolist()
        for index, feature in fractions_by_chunk.get(start, ()):
            cells[index - start][feature] = exact_text(dataset.fractions[index, feature])
        text = msgspec.json.encode(cells)[1:-1]
        if not is_whole:
            text = text.replace(b".0,", b",").replace(b".0]", b"]")
        yield (gap if start else gap[1:]) + text.replace(b",", b", ").replace(b"], ", b"]" + gap)
    yield b"\n" + indent


def encode(document: Document, progress: Progress = unwatched) -> Iterator[bytes]:
    """The file's bytes, in pieces. A document too large to open again is refused."""
    size = 0
    for piece in _pieces(document, progress):
        size += len(piece)
        if size > MAX_BYTES:
            raise Refusal(SavedReason.TOO_BIG_TO_SAVE)
        yield piece


def _pieces(document: Document, progress: Progress) -> Iterator[bytes]:
    datasets: list[Dataset] = []

    def stored(value: Any) -> Any:
        if isinstance(value, Fraction):
            return exact_text(value)
        datasets.append(value)
        return {
            "features": value.features,
            "feature_names": value.feature_names,
            "class_names": value.class_names,
            "picture_side": value.picture_side,
            "provenance": value.provenance,
            "rows": len(datasets) - 1,
        }

    outline = msgspec.json.encode(_File(FORMAT, VERSION, document), enc_hook=stored)
    outline = msgspec.json.format(outline)
    outline = _SHORT_LIST.sub(lambda match: b"[" + re.sub(rb",\n\s*", b", ", match[1]) + b"]", outline)
    # JSON strings hold no raw line ends, so users' text can never pass for one of these lines.
    text, *rest = re.split(rb'\n( *)"rows": (\d+)', outline)
    yield text
    for indent, number, text in zip(rest[::3], rest[1::3], rest[2::3], strict=True):
        yield b"\n" + indent + b'"rows": ['
        yield from _row_lines(datasets[int(number)], indent, progress)
        yield b"]" + text
    yield b"\n"


def _exact_number(text: str) -> Fraction:
    """Reads a saved number, which can be longer than any that may be typed."""
    if not _EXACT_NUMBER.fullmatch(text):
        return parse_number(text)
    value = Fraction(text)
    if abs(value) > exact(MAX_MAGNITUDE):
        raise Refusal(NumberReason.TOO_LARGE, text=text[:40])
    return value


def _take_out_fractions(rows: list[list[float | str]], first_index: int) -> Fractions:
    """Puts the nearest float in the place of each number that is written as a string."""
    fractions = {}
    for index, row in enumerate(rows, first_index):
        for feature, cell in enumerate(row[:-1]):
            if isinstance(cell, str):
                value = _exact_number(cell)
                row[feature] = float(value)
                if exact(float(value)) != value:
                    fractions[index, feature] = value
    return fractions


def _rows(text: bytes, start: int, end: int, progress: Progress) -> _Rows:
    """The list of rows between two offsets, read in chunks straight into its arrays."""
    start, end, count = start + 1, text.rindex(b"]", start, end), 0
    total = sum(text.count(b"]", at, min(at + _CHUNK_BYTES, end)) for at in range(start, end, _CHUNK_BYTES))
    points, labels = np.empty((0, 0)), np.empty(0)
    fractions: dict[tuple[int, int], Fraction] = {}
    while True:
        progress(start / len(text))
        comma = _ROW_END.search(text, min(start + _CHUNK_BYTES, end), end)
        stop = comma.end() - 1 if comma else end
        chunk = b"[" + text[start:stop] + b"]"
        rows = msgspec.json.decode(chunk, type=list[list[float | str]])
        if b'"' in chunk:
            fractions |= _take_out_fractions(rows, count)
        if not total:
            return _Rows(points, labels, fractions)
        if not count and rows and rows[0]:
            require_size(total, len(rows[0]) - 1)
            points, labels = np.empty((total, len(rows[0]) - 1)), np.empty(total)
        if set(map(len, rows)) != {points.shape[1] + 1}:
            raise Refusal(DataReason.MISSHAPEN)
        block, place = np.array(rows, np.float64), slice(count, count + len(rows))
        points[place], labels[place] = block[:, :-1], block[:, -1]
        count += len(rows)
        if not comma:
            if count != total:
                raise Refusal(DataReason.MISSHAPEN)
            return _Rows(points, labels, fractions)
        start = stop + 1


def _take_out_rows(content: bytes, progress: Progress) -> tuple[bytes, list[_Rows]]:
    """The rest of the document, with each list of rows replaced by its place among the tables."""
    outline, tables, done = [], list[_Rows](), 0
    # Inside a string these quotes would be escaped, so users' text never matches.
    while found := _ROWS.search(content, done):
        start = found.end() - 1
        end = content.index(b"}", start)
        end = colon if (colon := content.find(b":", start, end)) >= 0 else end
        outline += [content[done:start], b"%d" % len(tables)]
        tables.append(_rows(content, start, end, progress))
        done = content.rindex(b"]", start, end) + 1
    return b"".join([*outline, content[done:]]), tables


def _restored(tables: list[_Rows], kind: type, value: Any) -> Any:
    if kind is Fraction:
        return _exact_number(str(value))
    if kind is AnyLearner:
        return learner_from(value, partial(_restored, tables))
    stored = msgspec.convert(value, _StoredPoints, dec_hook=_scaling_number)
    require_size(0, stored.features)
    if not 0 <= stored.rows < len(tables) or stored.features < 1:
        raise Refusal(DataReason.MISSHAPEN)
    points, labels, fractions = tables[stored.rows]
    if not len(points):
        points = np.empty((0, stored.features))
    if points.shape[1] != stored.features:
        raise Refusal(DataReason.MISSHAPEN)
    require_labels(labels, len(stored.class_names))
    names = stored.feature_names, stored.class_names
    return Dataset(points, labels.astype(np.int8), *names, fractions, stored.picture_side, stored.provenance)


def _scaling_number(kind: type, value: Any) -> Fraction:
    """The scale of a feature with a tiny spread is larger than any coordinate may be."""
    if not _EXACT_NUMBER.fullmatch(str(value)) or abs(Fraction(str(value))) > _MAX_SCALE:
        raise Refusal(NumberReason.NOT_A_NUMBER, text=str(value)[:40])
    return Fraction(str(value))


def _take_out_scenes(document: Any) -> Any:
    """From the JSON of versions 1 to 4. Each of their states has an empty list of scenes too."""
    scenes = document.pop("scenes", []) if isinstance(document, dict) else []
    for scene in scenes if isinstance(scenes, list) else ():
        beats = scene.get("beats") if isinstance(scene, dict) else None
        for holder in (scene, *beats) if isinstance(beats, list) else (scene,):
            if isinstance(holder, dict) and _take_out_scenes(holder.get("state")):
                raise ValueError("a scene holds a lesson")
    return scenes


def _upgrade(value: Any) -> None:
    """Version 1 has weight space as a layer rather than a view. The moons of 3 and 4 have `gaussian`."""
    if isinstance(value, dict):
        if isinstance(value.get("gaussian"), bool):
            value["learner"] = "kernel" if value.pop("gaussian") else "perceptron"
        view = value.get("view")
        layers = view.get("layers") if isinstance(view, dict) else None
        if isinstance(view, dict) and isinstance(layers, list) and "weight-space" in layers:
            layers.remove("weight-space")
            view["pictures"] = ["plane", "weight-space"]
        for key in ("document", "board", "scenes", "beats", "state", "moons", "setups"):
            _upgrade(value.get(key))
    elif isinstance(value, list):
        for scene in value:
            _upgrade(scene)


def _whole(document: Document) -> bytes:
    return b"".join(encode(document))


def _require_known(content: bytes, name: str) -> None:
    heading = msgspec.json.decode(content, type=_Heading)
    if heading.format != FORMAT or heading.version < 1:
        raise ValueError(f"format {heading.format!r:.40}, version {heading.version}")
    if heading.version > VERSION:
        raise Refusal(SavedReason.NEWER, name=name, version=heading.version)


def decode(content: bytes, name: str, progress: Progress = unwatched) -> Document:
    content = content.removeprefix(codecs.BOM_UTF8)  # Notepad adds one.
    try:
        # The rows go first, because one pass over the whole of a large file would hold up the window.
        try:
            outline, tables = _take_out_rows(content, progress)
        except (ValueError, msgspec.DecodeError):
            _require_known(content, name)
            raise
        _require_known(outline, name)
        file = msgspec.json.decode(outline)
        _upgrade(file)
        restored = partial(_restored, tables)
        scenes = _take_out_scenes(file.get("document")) if file["version"] < 5 else []
        document = msgspec.convert(file, _File, dec_hook=restored).document
        if scenes == []:
            return document
        from .released_scenes import ReleasedScene, lesson_of  # The launch does without it.

        released = msgspec.convert(scenes, list[ReleasedScene], dec_hook=restored)
        return document.but(lesson=lesson_of(released, document.homework, _whole))
    except (ValueError, RecursionError, msgspec.DecodeError) as error:
        if isinstance(error, Refusal) and error.reason is SavedReason.NEWER:
            raise
        raise Refusal(SavedReason.DAMAGED, name=name, cause=f"{error!s:.200}") from error


def read_document(path: Path, progress: Progress = unwatched) -> Document:
    try:
        if path.stat().st_size > MAX_BYTES:
            raise Refusal(SavedReason.TOO_BIG, name=path.name)
        content = path.read_bytes()
    except OSError as error:
        raise Refusal(SavedReason.UNREADABLE, name=path.name, cause=error.strerror) from error
    return decode(content, path.name, progress)
