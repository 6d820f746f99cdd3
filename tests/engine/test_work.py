"""What counts as work in a document, and which files hold a set."""

import msgspec
import pytest

from perceptron_engine.base.reasons import Refusal
from perceptron_engine.data.dataset import Dataset
from perceptron_engine.document.board import Board
from perceptron_engine.document.cursor import Cursor
from perceptron_engine.document.document import Document, Page
from perceptron_engine.document.practice import Attempt
from perceptron_engine.document.view import ViewState
from perceptron_engine.formats.homework_files import set_document
from perceptron_engine.formats.saved import encode
from perceptron_engine.formats.storage import may_hold_a_set, require_no_set
from perceptron_engine.teaching.homework import Homework, Student
from perceptron_engine.teaching.homework_setting import set_homework

POINTS = Dataset.of([[3, 3], [1, 1]], [1, -1])
HOMEWORK = set_homework(Homework(), [Student(id="7", name="Student A")])


def test_the_view_the_place_and_unbegun_practice_are_no_work():
    board = Board(dataset=POINTS)
    seen = board.but(view=ViewState(snap=1), cursor=Cursor(count=2), note={"en": "Words"}, practice=Attempt())
    assert Document(board=seen, page=Page.MOONS).work == Document(board=board).work


def test_a_field_that_no_list_named_is_work():
    board = Board(dataset=POINTS, test=POINTS)
    assert Document(board=board.but(held_out=1)).work != Document(board=board).work
    assert {*Document().work, "page"} == {field.name for field in msgspec.structs.fields(Document)}


def test_a_sets_own_file_is_told_from_work_that_carries_a_set():
    own = set_document(HOMEWORK)
    assert own.is_set_file and not own.but(board=Board(dataset=POINTS)).is_set_file
    assert b"Student A" not in b"".join(encode(own.without_set()))


@pytest.mark.parametrize("padding", range(199_900, 200_010, 7))
def test_a_set_is_found_wherever_it_starts(tmp_path, padding):
    (path := tmp_path / "set.perceptron").write_bytes(b" " * padding + b'"homework" : {')
    with pytest.raises(Refusal, match="holds a set"):
        require_no_set(path)


def test_words_about_homework_are_no_set(tmp_path):
    document = Document(board=Board(note={"homework": '"homework": {'}))
    (path := tmp_path / "week.perceptron").write_bytes(b"".join(encode(document)))
    assert not may_hold_a_set(path)
