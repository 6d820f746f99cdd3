"""Loads the shipped presets and lessons. docs/content.md describes their TOML files.

Each is filled out to the JSON of a saved document, and read by the same decoder.
"""

import tomllib
from functools import cache
from pathlib import Path
from typing import Any

import msgspec

from perceptron_engine.document.board import Board
from perceptron_engine.document.document import Document
from perceptron_engine.formats.saved import FORMAT, decode
from perceptron_engine.runs.books import CONVENTIONS
from perceptron_engine.runs.settings import Book
from perceptron_engine.teaching.shapes import Recipe
from perceptron_resources import lesson_paths, preset_paths

Table = dict[str, Any]

_VERSION = 2
"""The version of the saved format whose keys the files use."""
_NULL = "null"
"""Stands for JSON's null, which TOML lacks."""


@cache
def preset(name: str) -> Board:
    return _decoded({"board": _preset_table(name)}, preset_paths()[name]).board


@cache
def shipped_lesson(name: str) -> Document:
    """Its board's title is the lesson's."""
    path = lesson_paths()[name]
    lesson = _read(path)
    scenes = [_scene_table(scene) for scene in lesson.pop("scenes")]
    return _decoded({"page": "lessons", "board": lesson, "scenes": scenes}, path)


def board_table(written: Table) -> Table:
    """A board as it is saved, from one that may give a `preset`, a `book`, or a recipe in place of rows."""
    changes = dict(written)
    board: Table = {}
    if "preset" in changes:
        board = _preset_table(changes.pop("preset"))
    if "book" in changes:
        book = Book(changes.pop("book"))
        board = _merged(board, {"settings": {"notation": book, **CONVENTIONS[book]._asdict()}})
    board = _merged(board, changes)
    if rows := changes.get("dataset", {}).get("rows"):
        return _merged(board, {"recipe": _NULL, "dataset": {"features": len(rows[0]) - 1}})
    if isinstance(changes.get("recipe"), dict):
        return board | {"dataset": _drawn(msgspec.convert(board["recipe"], Recipe))}
    return board


@cache
def _preset_table(name: str) -> Table:
    return board_table(_read(preset_paths()[name]))


def _scene_table(written: Table) -> Table:
    """Moves the keys that belong to a document under `state`. A beat's keys change the state before it."""
    scene, state = _split(written)
    beats, latest = [], state
    for beat, changes in map(_split, scene.pop("beats", [])):
        if changes:
            latest = _merged(latest, changes)
            beat["state"] = _state_table(latest)
        beats.append(beat)
    return _merged({"is_typeset": True}, scene) | {"state": _state_table(state), "beats": beats}


def _split(written: Table) -> tuple[Table, Table]:
    """The keys of the scene or beat itself, and those of its document."""
    state = {key: value for key, value in written.items() if key in Document.__struct_fields__}
    return {key: value for key, value in written.items() if key not in state}, state


def _state_table(state: Table) -> Table:
    """A scene does not take its preset's note."""
    return _merged({}, state | {"board": board_table({"note": {}} | state.get("board", {}))})


def _drawn(recipe: Recipe) -> Table:
    dataset = recipe.draw()
    labelled = zip(dataset.points.tolist(), dataset.labels.tolist(), strict=True)
    return {"features": dataset.features, "rows": [[*point, label] for point, label in labelled]}


def _merged(base: Table, changes: Table) -> Table:
    """Tables merge key by key. Any other value, or an empty table, replaces the old one."""
    merged = dict(base)
    for key, value in changes.items():
        if value == _NULL:
            merged[key] = None
        elif isinstance(value, dict) and value:
            merged[key] = _merged(base.get(key) or {}, value)
        else:
            merged[key] = value
    return merged


def _read(path: Path) -> Table:
    return tomllib.loads(path.read_text("utf-8-sig"))


def _decoded(document: Table, path: Path) -> Document:
    saved = {"format": FORMAT, "version": _VERSION, "document": document}
    return decode(msgspec.json.encode(saved), path.name)
