"""A coordinate such as 1/3 stays exact wherever it goes."""

import runpy
from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

from perceptron_engine.base.numerals import parse_number
from perceptron_engine.base.reasons import Refusal
from perceptron_engine.data.dataset import Dataset
from perceptron_engine.document.board import Board
from perceptron_engine.document.document import Document
from perceptron_engine.formats import saved
from perceptron_engine.formats.saved import decode, encode
from perceptron_engine.formats.script import script_text
from perceptron_engine.formats.spreadsheet import points_csv
from perceptron_engine.record.recorder import train
from perceptron_engine.rules.perceptron import Perceptron
from problems import datasets

THIRD = Fraction(1, 3)
THIRDS = Dataset.of([[-1, -1], [-2 * THIRD, 5 * THIRD], [4 * THIRD, 5 * THIRD]], [1, -1, -1])


def reopened(board):
    return decode(b"".join(encode(Document(board=board))), "file").board


def test_edits_keep_the_fractions_of_what_they_do_not_touch():
    edited = THIRDS.added([THIRD, 0.5], 1).moved(1, {0: 2.0}).flipped(2).without([0])
    assert [edited.row(index) for index in range(3)] == [
        (2, 5 * THIRD),
        (4 * THIRD, 5 * THIRD),
        (THIRD, Fraction(1, 2)),
    ]
    assert THIRDS.moved(1, {1: 5 / 3}) != THIRDS


@given(datasets())
def test_any_points_open_again_as_they_were(dataset):
    assert reopened(Board(dataset=dataset)).dataset == dataset


def test_fractions_keep_their_rows_in_a_file_of_many_chunks():
    dataset = Dataset.of([[Fraction(n, 7), n] for n in range(15_000)], [1, -1] * 7500)
    assert reopened(Board(dataset=dataset)).dataset == dataset


@given(
    st.from_regex(r"-?0?\.[0-9]{1,190}e-9[0-9]{2}", fullmatch=True)
    | st.integers(1, 650).map(lambda power: f"1/{2**power}")
)
def test_any_number_that_can_be_typed_opens_again(text):
    settings = Perceptron(b0=parse_number(text[:200]))
    assert reopened(Board(settings=settings)).settings == settings


def test_a_version_1_file_with_a_tiny_start_opens():
    content = (
        b'{"format": "perceptron-lab", "version": 1, "document": {"board": {"settings": {"b0": "5e-1000"}}}}'
    )
    assert decode(content, "file").board.settings.b0 == Fraction("0.5e-999")


def test_a_document_too_large_to_open_is_not_saved(monkeypatch):
    monkeypatch.setattr(saved, "MAX_BYTES", 1000)
    with pytest.raises(Refusal, match="limit"):
        list(encode(Document()))


def test_the_exported_script_trains_on_thirds(tmp_path, capsys):
    (tmp_path / "run.py").write_text("".join(script_text(train(THIRDS, Perceptron()))))
    runpy.run_path(str(tmp_path / "run.py"))
    assert capsys.readouterr().out.endswith("final w = -1/3 -8/3 b = 0\n")


def test_exported_points_are_fractions_that_no_spreadsheet_takes_for_dates():
    assert "".join(points_csv(THIRDS)).splitlines()[1:] == ["-1,-1,1", "-0 2/3,1 2/3,-1", "1 1/3,1 2/3,-1"]


def test_too_many_different_denominators_are_refused():
    with pytest.raises(Refusal, match="common denominator"):
        Dataset.of([[Fraction(1, n)] for n in range(1, 3001)], [1, -1] * 1500)
