"""Editing a large table: the window's thread never copies it, and Undo reaches far back."""

import threading
import traceback

import numpy as np
import pytest

from perceptron_app.features.train.tabs import offered_tabs
from perceptron_app.state.computations import shown_overlays
from perceptron_app.state.editing import fitted_board
from perceptron_engine.data.dataset import Dataset
from perceptron_engine.data.rows import Rows
from perceptron_engine.data.samples import Samples
from perceptron_engine.document import point_edits
from perceptron_engine.document.point_edits import Which
from perceptron_engine.rules.classes import Multiclass
from perceptron_engine.rules.perceptron import Perceptron


def pictures(count, class_names):
    chance = np.random.default_rng(count)
    classes = chance.integers(len(class_names), size=count)
    labels = classes if len(class_names) > 2 else 1 - 2 * classes
    # Few different pictures, so that the verdict is quick.
    levels = chance.integers(0, 256, (6, 784))[chance.integers(6, size=count)]
    return Dataset.of(levels, labels, (), class_names, 28)


@pytest.fixture
def copies_on_this_thread(monkeypatch):
    """Where the window's thread asked for an edited table as one array."""
    places, gather = [], Rows._gather

    def watched(rows):
        if rows.is_large and threading.current_thread() is threading.main_thread():
            places.append("".join(traceback.format_stack(limit=8)))
        return gather(rows)

    monkeypatch.setattr(Rows, "_gather", watched)
    return places


@pytest.mark.parametrize(
    ("settings", "class_names"), [(Perceptron(max_epochs=1), ("", "")), (Multiclass(passes=1), tuple("ABC"))]
)
def test_no_view_copies_an_edited_table_on_the_windows_thread(
    lab, copies_on_this_thread, settings, class_names
):
    bench, dataset = lab.bench, pictures(1200, class_names)
    bench.load_example(fitted_board(dataset, settings, {}).with_test(pictures(400, class_names)))
    lab.settle()
    bench.playback.step(3)
    edits = [
        lambda: point_edits.moved(bench.board, Which(1100), {0: len(bench.history.past) + 0.5}),
        lambda: point_edits.flipped(bench.board, Which(7)),
        lambda: point_edits.added(bench.board, bench.plane.embed(9, 9), 0),
        lambda: point_edits.erased(bench.board, [7], [7]),
    ]
    for number, tab in enumerate(offered_tabs(bench.board)):
        bench.look(panel=tab, pictures=("plane",) if number else ("pictures",))
        bench.select(3)
        for edit in edits:
            bench.edit_board(edit())
            lab.settle()
    while bench.board.dataset != dataset:
        bench.undo()
    lab.settle()
    assert np.array_equal(bench.frame.samples.x, dataset.points)
    assert copies_on_this_thread == []


def test_the_plane_learns_from_the_worker_which_of_many_test_points_are_wrong(lab):
    bench, board = lab.bench, fitted_board(pictures(1200, ("", "")), Perceptron(max_epochs=1), {})
    bench.load_example(board.with_test(pictures(400, ("", ""))))
    bench.look(pictures=("plane",))
    lab.settle()
    bench.playback.to_end()
    bench.edit_board(point_edits.erased(bench.board, [], [7]))
    lab.settle()
    wrong = np.count_nonzero(bench.frame.model.predict(Samples(bench.board.test)) != bench.board.test.labels)
    table = shown_overlays(bench).confusion
    assert (table.total, len(table.mistakes)) == (399, wrong)


def test_undo_reaches_back_over_many_edits_of_a_table_that_fills_its_memory(lab, monkeypatch):
    bench, dataset = lab.bench, pictures(1200, ("", ""))
    monkeypatch.setattr("perceptron_app.state.history._MOST_BYTES", dataset.points.nbytes // 2)
    bench.load_example(fitted_board(dataset, Perceptron(max_epochs=1), {}))
    for index in range(12):
        bench.edit_board(point_edits.moved(bench.board, Which(index), {0: -1}))
    lab.settle()
    assert not any(entry.document.board.dataset.memo for entry in bench.history.past[:6])
    for _ in range(12):
        bench.undo()
    assert bench.board.dataset == dataset
