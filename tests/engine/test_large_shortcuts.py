"""What is remembered or read in blocks for speed gives the answers of the plain way."""

from fractions import Fraction

import numpy as np
import pytest

from perceptron_engine.base.numerals import exact
from perceptron_engine.data.dataset import Dataset
from perceptron_engine.data.plane import Plane, scatter_on
from perceptron_engine.record.recorder import train
from perceptron_engine.rules.classes import Multiclass
from perceptron_engine.rules.perceptron import Perceptron
from perceptron_engine.runs.units import _is_large
from perceptron_engine.runs.weight_log import LogRow
from perceptron_engine.tables import building, parse_table


@pytest.mark.parametrize("value", [0.0, -3.0, 0.1, 1e15, 1e23, 2.0**60, 5e-324, np.float64(-2.5e-7)])
def test_a_float_is_its_shortest_decimal(value):
    assert exact(value) == Fraction(repr(float(value)))


def test_datasets_found_equal_still_differ_from_others():
    points, labels = np.zeros((3000, 400)), np.ones(3000)
    first, second, third = (Dataset.of(points, labels) for _ in range(3))
    first, second, third = (each.moved(0, {0: 9}) for each in (first, second, third))
    other = first.moved(2999, {399: 1})
    assert first == second == third == first
    assert first != other and other != third and other != second


def test_piles_follow_the_axes():
    dataset = Dataset.of([[0, 0, 1], [0, 0, 2]], [1, -1])
    piles = [len(scatter_on(Plane(dataset, axes)).places) for axes in ((0, 1), (0, 2), (0, 1))]
    assert piles == [1, 0, 1]


def test_winners_on_a_large_table_are_exact_in_any_order_of_asking():
    chance = np.random.default_rng(0)
    points = chance.integers(0, 3, (5000, 800))
    dataset = Dataset.of(points, chance.integers(5, size=5000), class_names=tuple("ABCDE"))
    run = train(dataset, Multiclass(passes=1))
    assert _is_large(run.samples)
    for update in (0, 1, 2, 3, 500, 501, 2, 900, 1300, 1700, 2100, 2500, 501):
        units = run.model(update).weights
        whole = units.whole.astype(np.int64)
        scores = points @ whole[:, :-1].T + whole[:, -1]
        assert np.array_equal(units.winners(run.samples), scores.argmax(axis=1))


@pytest.mark.parametrize(
    "changes",
    [
        {},
        {"eta": "2/7", "b0": "1/3"},
        {"bias": False},
        {"doubled": True, "lift": "product"},
        {"form": "dual"},
    ],
)
def test_the_logs_rows_agree_with_the_steps(changes):
    points = [[Fraction(1, 3), 0.1], [0.30000000000000004, -2], [1e20, 1], [-1, 0.5], [2, 2]]
    run = train(Dataset.of(points, [1, -1, 1, -1, -1]), Perceptron(max_epochs=12, **changes))
    for update in (*range(1, run.updates + 1), 3, 1, 2):
        row, step = LogRow(run, update), run.update(update)
        assert (tuple(row.parts[0].vector("w")), row.parts[0].b) == step.after
        assert (row.tested_by(row.parts[0]), row.epoch, row.points) == (
            step.worked.tested,
            step.epoch,
            list(step.points),
        )


ODD_LINES = [
    *("-0,1.50,1", "+1,01,.5", "1e-400,1e5,1", "0.10000000000000001,0.1,1", "12345678901234567,2,1"),
    *("0.1234567890123456789012,1,1", "0.30000000000000004,1.0,-1", "0,1,2", "1,2", "1,2,3,4", "", ",,"),
    *("1,,1", "1,2,yes", '"1",2,3', "# 1,2,3", "total,2,3", "1-2,3,4", "1, 2, 3", "1,2,3 # note", "1/3,2,1"),
]


def contents(table):
    columns = [
        (each.name, each.values.tobytes(), each.fractions, each.words, each.codes.tobytes(), each.ambiguous)
        for each in table.columns
    ]
    return columns, table.lines.tolist(), table.preview


@pytest.mark.parametrize("separator", [",", "\t", " "])
@pytest.mark.parametrize("header", ["0,1,2", "a,b,c"])
def test_narrow_tables_read_the_same_in_blocks_as_row_by_row(separator, header, monkeypatch):
    chance, lines = np.random.default_rng(0), [header]
    for odd in ("1,1,1", *ODD_LINES):
        for places in (3, 17):
            rows = chance.normal(size=(600 if len(lines) == 1 else 40, 2)).round(places).tolist()
            lines += [*(f"{x},{y},1" for x, y in rows), odd]
    text = "\n".join(lines).replace(",", separator)
    monkeypatch.setattr(building, "_CHUNK_CELLS", 1)
    monkeypatch.setattr(building, "_NARROW_CELLS", 15)
    in_blocks = contents(parse_table(text, "table"))
    monkeypatch.setattr(building, "_take_plain", lambda *_: range(0))
    assert in_blocks == contents(parse_table(text, "table"))
