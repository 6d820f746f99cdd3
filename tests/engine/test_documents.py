"""Saving and opening, what counts as work in a document, and which files hold a set."""

import json
from contextlib import suppress

import msgspec
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from perceptron_engine.base.reasons import Refusal
from perceptron_engine.cli import main
from perceptron_engine.data.dataset import Dataset
from perceptron_engine.document.board import Board
from perceptron_engine.document.cursor import Cursor
from perceptron_engine.document.document import Document, Page
from perceptron_engine.document.practice import Attempt
from perceptron_engine.document.view import ViewState
from perceptron_engine.formats import saved
from perceptron_engine.formats.homework_files import set_document
from perceptron_engine.formats.saved import decode, encode
from perceptron_engine.formats.storage import may_hold_a_set, require_no_set
from perceptron_engine.frame import Frame
from perceptron_engine.record.recorder import train
from perceptron_engine.rules.perceptron import Perceptron
from perceptron_engine.teaching.homework import Homework, Student
from perceptron_engine.teaching.homework_setting import set_homework
from problems import EXAMPLE, problems

SAMPLE = b"".join(encode(Document(board=Board(dataset=EXAMPLE))))
awkward = st.text(max_size=12) | st.sampled_from(
    ['"rows": [[1]]', '\n"rows": 0', "[\n 1,\n 2\n]", "<b>", "],"]
)

POINTS = Dataset.of([[3, 3], [1, 1]], [1, -1])
HOMEWORK = set_homework(Homework(), [Student(id="7", name="Student A")])


@given(problems(), awkward, awkward, st.none() | st.integers(0, 50), st.sampled_from([10, 200_000]))
def test_documents_round_trip(problem, name, title, count, chunk):
    dataset, options = problem
    named = Dataset(dataset.points, dataset.labels, (name,) * dataset.features, (title, name))
    document = Document(
        board=Board(title={"en": title}, dataset=named, settings=options, cursor=Cursor(count=count))
    )
    content = b"".join(encode(document))
    assert json.loads(content)["document"]["board"]["title"] == {"en": title}
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(saved, "_CHUNK_BYTES", chunk)
        assert decode(content, "a") == document


def test_any_json_layout_opens_and_so_does_an_empty_canvas():
    compact = json.dumps(json.loads(SAMPLE), sort_keys=True).encode("utf-8-sig")
    assert decode(compact, "a").board.dataset == EXAMPLE
    assert decode(b"".join(encode(Document())), "a") == Document()


def opens_usably_or_is_refused(content):
    try:
        board = decode(content, "week.perceptron").board
    except Refusal as refusal:
        return "week.perceptron" in str(refusal)
    with suppress(Refusal):
        run = train(board.dataset, board.settings.but(max_epochs=3))
        assert Frame(run, board.cursor.visit(run)).visit <= run.visits
    return True


@settings(max_examples=400)
@given(st.integers(0, len(SAMPLE)), st.integers(0, 30), st.binary(max_size=4))
def test_damaged_bytes_only_give_a_clear_error(place, length, junk):
    assert opens_usably_or_is_refused(SAMPLE[:place] + junk + SAMPLE[place + length :])


def places(node):
    for key in node if isinstance(node, dict) else range(len(node)):
        yield node, key
        if isinstance(node[key], dict | list):
            yield from places(node[key])


@pytest.mark.parametrize("junk", [None, -1, 0, 2, 1e300, 10**30, "x", "1/0", [], [[]], [0], {}, True])
def test_a_wrong_value_anywhere_only_gives_a_clear_error(junk):
    tree = json.loads(SAMPLE)
    for node, key in list(places(tree)):
        node[key], good = junk, node[key]
        assert opens_usably_or_is_refused(json.dumps(tree).encode()), key
        node[key] = good


def test_a_misspelt_setting_is_damage_rather_than_a_default():
    with pytest.raises(Refusal, match="damaged"):
        decode(SAMPLE.replace(b'"threshold"', b'"treshold"'), "a")


def test_the_command_line_reads_a_documents_points_and_settings(tmp_path, capsys):
    path = tmp_path / "week.perceptron"
    path.write_bytes(
        b"".join(encode(Document(board=Board(dataset=EXAMPLE, settings=Perceptron(doubled=True)))))
    )
    assert main(["train", str(path), "--eta", "2", "--json"]) == 0
    assert json.loads(capsys.readouterr().out)["b"] == "-12"


def test_version_1_weight_space_opens_beside_the_plane():
    document = {"board": {"view": {"layers": ["grid", "weight-space"]}}}
    content = json.dumps({"format": "perceptron-lab", "version": 1, "document": document}).encode()
    view = decode(content, "file").board.view
    assert (view.layers, view.pictures) == (("grid",), ("plane", "weight-space"))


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
