"""Which pieces of the log's cells stand for a point or a weight."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from perceptron_app.text.targets import BIAS, ENTRY, Target, weight_at
from perceptron_engine.runs.weight_log import WeightLog

_WEIGHTS = re.compile(r"\(([^()]*)\)(?:, (\S+))?$")
"""At the end of a line: w, and perhaps b."""
_SIGNS = {"added": (1,), "taken": (-1,), "changed": (1, -1)}


class Piece(NamedTuple):
    line: int
    span: tuple[int, int]
    target: Target


def pieces_of(log: WeightLog, row: int, key: str, text: str, is_current: bool) -> Iterator[Piece]:
    """Points are named in every row. Only the current row has the weights that the window shows."""
    points = log.row(row).points
    if key == "points":
        for name, point in zip(ENTRY.finditer(text), points, strict=False):
            yield Piece(0, name.span(), Target((point,)))
    elif is_current and key == "b":
        yield Piece(0, (0, len(text)), Target(weight=BIAS))
    elif is_current and key == "alpha" and text.endswith(")"):
        for point, entry in enumerate(ENTRY.finditer(text)):
            yield Piece(0, entry.span(), Target((point,)))
    elif is_current:
        for number, (line, unit) in enumerate(zip(text.splitlines(), _units(log, row, key), strict=False)):
            if found := _WEIGHTS.search(line):
                for place, entry in enumerate(ENTRY.finditer(line, *found.span(1))):
                    weight = weight_at(place, log.notation.is_augmented)
                    yield Piece(number, entry.span(), Target(weight=weight, unit=unit))
                if found[2]:
                    yield Piece(number, found.span(2), Target(weight=BIAS, unit=unit))


def _units(log: WeightLog, row: int, key: str) -> list[int]:
    """The unit on each line of a cell."""
    if key == "w":
        return [0]
    if key.startswith("unit"):
        return [int(key.removeprefix("unit"))]
    update = log.row(row)
    by_sign = {update.sign_for(part): part.class_number or 0 for part in update.parts}
    return [by_sign[sign] for sign in _SIGNS.get(key, ()) if sign in by_sign]
