"""Turns strokes into a picture like those of a data set: the same box, centre, pen and range of values."""

import math
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from .dataset import Dataset, Floats

Stroke = tuple[tuple[int, int], ...]
"""Places across and down, from 0 to `PAD_SIDE`."""

PAD_SIDE = 1000
MOST_PLACES = 1500
"""In all the strokes of a drawing."""
_SAMPLE_SIZE = 400
_FINE_SIDE = 56
"""Strokes are drawn on a grid at least this fine, and then counted in blocks."""
_FAINT = 0.1
"""Less ink than this does not count toward a picture's box."""
_PEN_ROUNDS = 4
_CENTRED = 0.25
"""In deviations. A sample's mean strays from 0 by less."""


def sample_of(dataset: Dataset) -> Floats:
    """A few hundred pictures from all through the data."""
    return dataset.rows[np.linspace(0, len(dataset) - 1, min(len(dataset), _SAMPLE_SIZE)).astype(np.intp)]


def is_standardised(pictures: Floats) -> bool:
    """Whether each pixel has mean 0 on a scale of its own. What paper and ink were is then lost."""
    varying = pictures[:, np.ptp(pictures, axis=0) > 0]
    if not varying.size or not np.ptp(varying.min(axis=0)):
        return False
    return bool(np.percentile(np.abs(varying.mean(axis=0)) / varying.std(axis=0), 90) < _CENTRED)


class Handwriting(NamedTuple):
    """How a data set's pictures are written. Lengths are in pixels, and pairs are across, then down."""

    side: int
    paper: float
    ink: float
    """The values of an empty pixel and of a full one."""
    decimals: int
    box: Floats
    """The room that a figure may fill."""
    centre: Floats
    centres_mass: bool
    """Whether `centre` is that of the ink, as in MNIST, or else that of its box."""
    pen: float
    least_ink: float
    most_ink: float
    """The usual range of a picture's ink, in full pixels."""

    def picture(self, strokes: tuple[Stroke, ...]) -> Floats:
        """One row of values. It is the same wherever the strokes lie, and however large they are."""
        segments = np.array([pair for stroke in strokes for pair in pairwise((stroke[0], *stroke))], float)
        segments -= (segments.min(axis=(0, 1)) + segments.max(axis=(0, 1))) / 2
        pen = self.pen
        for _ in range(_PEN_ROUNDS):
            amount = self._inked(self._fitted(segments, pen), pen).sum()
            wanted = np.clip(amount, self.least_ink, self.most_ink)
            if wanted == amount or not amount:
                break
            pen = min(pen * wanted / amount, 0.6 * self.box.min())
        placed = self._fitted(segments, pen)
        if self.centres_mass:
            placed += self.centre - _mass_centres(self._inked(placed, pen)[np.newaxis])[0]
        values = self.paper + (self.ink - self.paper) * self._inked(placed, pen).ravel()
        return np.round(values, self.decimals) + 0.0

    def _fitted(self, segments: Floats, pen: float) -> Floats:
        """The longer side fills the box. The shorter keeps in proportion, unless it would overflow."""
        extent, room = np.maximum(np.ptp(segments, axis=(0, 1)), 1e-9), self.box - pen
        return np.asarray(self.centre + segments * np.minimum(room.max() / extent.max(), room / extent))

    def _inked(self, segments: Floats, pen: float) -> Floats:
        """The share of each pixel that the pen covers."""
        block = math.ceil(_FINE_SIDE / self.side)
        fine, radius = self.side * block, pen * block / 2
        covered, middles = np.zeros((fine, fine)), np.arange(fine) + 0.5
        for start, end in segments * block:
            left, top = np.maximum(np.minimum(start, end) - radius - 1, 0).astype(int)
            right, bottom = np.maximum(np.maximum(start, end) + radius + 2, 0).astype(int)
            x, y = middles[left:right] - start[0], middles[top:bottom, np.newaxis] - start[1]
            dx, dy = end - start
            along = np.clip((x * dx + y * dy) / max(dx * dx + dy * dy, 1e-12), 0, 1)
            patch = covered[top:bottom, left:right]
            np.maximum(patch, radius + 0.5 - np.hypot(x - along * dx, y - along * dy), out=patch)
        return np.asarray(np.minimum(covered, 1).reshape(self.side, block, self.side, block).mean((1, 3)))


def handwriting_of(pictures: Floats) -> Handwriting:
    """Measured from these square pictures, one in each row."""
    side = math.isqrt(pictures.shape[1])
    squares = pictures.reshape(-1, side, side)
    low, high = float(squares.min()), float(squares.max())
    if low == high:
        high = low + 1
    rim = np.median(np.concatenate([squares[:, [0, -1]], squares[:, :, [0, -1]]], axis=None))
    paper, ink = (low, high) if rim - low <= high - rim else (high, low)
    shares = (squares - paper) / (ink - paper)
    shares = shares[shares.max(axis=(1, 2)) > _FAINT]
    if not len(shares):
        shares = np.ones((1, side, side))

    edges = np.stack([_edges(shares.max(axis=1)), _edges(shares.max(axis=2))], axis=-1)
    box = np.maximum(np.percentile(edges[1] - edges[0], 75, axis=0), 1)
    box_centres, mass_centres = edges.mean(axis=0), _mass_centres(shares)
    centres_mass = bool(mass_centres.var(axis=0).sum() < box_centres.var(axis=0).sum())
    amounts = shares.sum(axis=(1, 2))
    least_ink, most_ink = np.percentile(amounts, (10, 90))
    is_whole = np.array_equal(pictures, np.round(pictures))
    return Handwriting(
        side=side,
        paper=paper,
        ink=ink,
        decimals=0 if is_whole else 3 - math.floor(math.log10(high - low)),
        box=box,
        centre=np.median(mass_centres if centres_mass else box_centres, axis=0),
        centres_mass=centres_mass,
        pen=min(float(np.median(2 * amounts / _outlines(shares))), 0.6 * box.min()),
        least_ink=float(least_ink),
        most_ink=float(most_ink),
    )


def _edges(profiles: Floats) -> Floats:
    """Where each row's ink starts, and where it ends. A part-filled pixel counts in part."""
    is_inked, rows = profiles > _FAINT, np.arange(len(profiles))
    first, last = is_inked.argmax(axis=1), profiles.shape[1] - 1 - is_inked[:, ::-1].argmax(axis=1)
    return np.array([first + 1 - profiles[rows, first], last + profiles[rows, last]])


def _mass_centres(shares: Floats) -> Floats:
    middles = np.arange(shares.shape[1]) + 0.5
    moments = np.column_stack([shares.sum(axis=1) @ middles, shares.sum(axis=2) @ middles])
    return np.asarray(moments / np.maximum(shares.sum(axis=(1, 2)), 1e-12)[:, np.newaxis])


def _outlines(shares: Floats) -> Floats:
    """The length of the ink's outline. A stroke's width is twice its area over this."""
    padded = np.pad(shares, ((0, 0), (1, 1), (1, 1)))
    across, down = np.diff(padded, axis=2)[:, :-1], np.diff(padded, axis=1)[:, :, :-1]
    return np.asarray(np.hypot(across, down).sum(axis=(1, 2)))
