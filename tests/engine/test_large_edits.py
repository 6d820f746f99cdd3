"""Edits of a large table share its array, and give what a copy would."""

import random
import tracemalloc
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from perceptron_engine.base.reasons import Refusal
from perceptron_engine.data.dataset import Dataset
from perceptron_engine.data.plane import Plane
from perceptron_engine.document import point_edits
from perceptron_engine.document.board import Board
from perceptron_engine.document.document import Document
from perceptron_engine.document.holding_out import put_back, with_share_held_out
from perceptron_engine.document.point_edits import Which
from perceptron_engine.formats.saved import decode, encode


def table(rows, features=400, seed=0):
    chance = np.random.default_rng(seed)
    return Dataset.of(chance.integers(0, 256, (rows, features)), chance.choice([-1, 1], rows))


@pytest.mark.parametrize(("rows", "features"), [(1500, 400), (630, 400), (30, 3), (3, 2)])
def test_any_edits_give_what_they_would_on_a_plain_array(rows, features):
    chance, dataset = random.Random(rows), table(rows, features)
    plain, versions = dataset.points.copy(), []
    for _ in range(60):
        kind = chance.choice(["move", "add", "remove", "mix", "part"]) if len(plain) > 1 else "add"
        index, value = chance.randrange(len(plain)), chance.choice([0, -999, 0.5, 1e30])
        if kind == "move":
            dataset, plain = dataset.moved(index, {1: value}), plain.copy()
            plain[index, 1] = value
        elif kind == "add":
            dataset, plain = dataset.added([value] * features, 1), np.vstack([plain, [value] * features])
        elif kind == "remove":
            gone = [index, len(plain) - 1][: len(plain) - 1]
            dataset, plain = dataset.without(gone), np.delete(plain, gone, axis=0)
        elif kind == "mix":
            order = chance.sample(range(len(plain)), len(plain))
            dataset, plain = dataset.taken(order), plain[order]
        else:
            dataset = dataset.taken(slice(index)).joined(dataset.taken(slice(index, None)))
        versions.append((dataset, plain))
        assert np.array_equal(Plane(dataset, (1, 0)).points, plain[:, [1, 0]])
        assert np.allclose(dataset.rows.means, plain.mean(axis=0), rtol=1e-12)
        assert dataset.largest == np.abs(plain).max()
        assert np.array_equal(dataset.rows[-1], plain[-1])
    for dataset, plain in versions:
        assert np.array_equal(dataset.points, plain)
        other, other_plain = chance.choice(versions)
        assert (dataset.rows == other.rows) == np.array_equal(plain, other_plain)
        assert dataset == Dataset.of(plain, dataset.labels)


def test_edits_copy_no_table():
    whole = table(9000)
    board = Board(dataset=whole.taken(slice(6000)), test=table(3000, seed=1))
    boards = [board]
    tracemalloc.start()
    for is_test in (False, True):
        boards.append(point_edits.moved(boards[-1], Which(2990, is_test), {0: 1000}))
        boards.append(point_edits.flipped(boards[-1], Which(5, is_test)))
        boards.append(point_edits.added(boards[-1], [1] * 400, 0, is_test))
        boards.append(point_edits.erased(boards[-1], [7], [7]))
    boards.append(point_edits.added(boards[-1], [1] * 400, 2))
    for edited in boards[1:]:
        plane = Plane(edited.dataset, (0, 1))
        assert edited != board
        assert (len(plane.points), len(plane.held)) == (len(edited.dataset), 400)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < whole.points.nbytes / 10


def test_a_point_moved_back_is_no_change():
    dataset = table(1500)
    moved = dataset.moved(1499, {3: 1000})
    assert moved != dataset
    assert moved.moved(1499, {3: dataset.coordinate(1499, 3)}) == dataset


def test_a_drag_keeps_one_changed_row():
    first = dataset = table(1500).moved(4, {0: 0})
    for place in range(50):
        dataset = dataset.moved(4, {0: place})
    assert [array.shape for array in dataset.rows.storage] == [array.shape for array in first.rows.storage]


def test_all_jobs_share_one_copy_of_an_edited_table():
    edited = table(6000).without([3])
    with ThreadPoolExecutor(4) as pool:
        arrays = list(pool.map(lambda _: edited.rows.array, range(4)))
    assert all(array is arrays[0] for array in arrays)
    assert not arrays[0].flags.writeable


@pytest.mark.parametrize("value", [float("nan"), 1e60])
def test_an_edit_is_checked_like_a_new_table(value):
    dataset = table(1500)
    with pytest.raises(Refusal):
        dataset.moved(0, {0: value})
    with pytest.raises(Refusal):
        dataset.added([value] * 400, 1)


def test_an_edited_table_is_held_out_saved_and_put_back_whole():
    board = point_edits.erased(point_edits.moved(Board(dataset=table(3000)), Which(9), {0: -1}), [2])
    held = with_share_held_out(board, share=0.25)
    opened = decode(b"".join(encode(Document(board=held))), "large").board
    assert np.array_equal(opened.test.points, held.test.points)
    assert np.array_equal(put_back(opened).dataset.points, board.dataset.points)
    assert np.array_equal(put_back(held).dataset.points, board.dataset.points)
