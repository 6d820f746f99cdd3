"""Test files, and rows that are held out."""

import argparse
from fractions import Fraction

import numpy as np
import pytest

from perceptron_engine.base.reasons import Refusal
from perceptron_engine.cli.options import add_set_up_options, read_source
from perceptron_engine.data.dataset import Dataset
from perceptron_engine.data.standardising import standardised
from perceptron_engine.document.board import Board
from perceptron_engine.document.document import Document
from perceptron_engine.document.holding_out import with_held_out, with_test_points
from perceptron_engine.document.point_edits import without_class, without_feature
from perceptron_engine.formats.saved import decode, encode
from perceptron_engine.formats.spreadsheet import points_csv
from perceptron_engine.rules.classes import Multiclass
from perceptron_engine.tables import choose, parse_table, select
from perceptron_engine.tables.matching import matched

TRAINING = "id,a,b,kind\n1,1.5,10,cat\n2,2.5,30,dog\n3,3,20,eel\n4,5,70,cat\n5,4,1/3,dog\n6,90,900,eel\n"


def training(text=TRAINING, **answers):
    table = parse_table(text, "train.csv")
    return select(table, choose(table, **{"several": True, **answers})).dataset


def read(text, dataset):
    return matched(parse_table(text, "test.csv"), dataset).dataset


def reopened(board):
    return decode(b"".join(encode(Document(board=board))), "d").board


@pytest.mark.parametrize(
    "text",
    [
        "id,a,b,kind\n7,1,2,eel\n8,3,4,dog\n",
        "Kind;B;A\nEEL;2;1\ndog;4;3\n",
        "7,1,2,eel\n8,3,4,dog\n",
        "a,b,label\n1,2,eel\n3,4,dog\n",
    ],
)
def test_a_test_file_may_reorder_columns_and_lack_a_class(text):
    assert read(text, training()) == Dataset.of([[1, 2], [3, 4]], [2, 1], ("a", "b"), ("cat", "dog", "eel"))


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("a,c,kind\n1,2,cat\n", "no column “b”"),
        ("a,b,c,kind\n1,2,3,cat\n", "a column “c”"),
        ("1,2,3,4,cat\n", "5 columns"),
        ("a,b,kind\n1,2,cat\n3,4,fox\n", "line 3 has the class “fox”"),
        ("a,b\n1,2\n3,4\n", "no column for the label"),
        ('a,b,kind\n"1,234",2,cat\n', "decimal mark"),
    ],
)
def test_other_columns_and_unknown_classes_are_refused_by_the_files_name(text, cause):
    with pytest.raises(Refusal, match=rf"test\.csv.*{cause}"):
        read(text, training())


def test_joined_and_unused_classes_are_treated_as_in_training():
    text = "a,b,kind\n1,1,cat\n2,2,dog\n3,3,eel\n"
    assert read(text, training(positive=["dog"])).labels.tolist() == [-1, 1, -1]
    assert read(text, training(positive=["eel"], negative=["cat"])).points.tolist() == [[1, 1], [3, 3]]


def test_a_saved_and_edited_document_still_reads_test_files_as_its_table():
    dataset = training(standardise=True).renamed(("z(a)", "z(b)"), ("one", "two", "three"))
    board = reopened(without_feature(Board().with_points(dataset), 0))
    assert read(TRAINING, board.dataset) == board.dataset


@pytest.mark.parametrize(
    "dataset",
    [
        Dataset.of([[1, 2], [3, 4]], [1, -1]),
        Dataset.of([[1, 2], [3, 4], [5, 6]], [2, 0, 1], class_names=("", "", "")),
        training(standardise=True).renamed(("z(a)", "z(b)"), ("cat", "dog", "eel")),
        training(positive=["dog"]),
        training("a,b,label\n1,2,0\n3,4,1\n5,6,1\n", several=False),
        training("1,2,1\n3,4,2\n5,6,2\n", several=False),
    ],
)
def test_points_saved_as_csv_serve_as_their_own_test_file(dataset):
    assert read("".join(points_csv(dataset)), dataset) == dataset


@pytest.mark.parametrize("number", [0, 1, 2])
def test_a_class_that_was_removed_is_passed_over_and_the_others_keep_their_labels(number):
    dataset = without_class(Board().with_points(training()), number).dataset
    assert read(TRAINING, dataset) == dataset


def test_removing_a_feature_keeps_test_points_and_the_start_of_each_class_in_step():
    board = Board(dataset=training(), settings=Multiclass().but(w0=(1, 2, 3, 4, 5, 6)))
    board = without_feature(with_held_out(board, 1), 0)
    assert (board.settings.w0, board.test.points.tolist()) == ((2, 4, 6), [[900]])


def test_clicked_points_take_labels_of_one_and_zero():
    assert read("0,5,1\n1,6,0\n", Dataset.of([[1, 2]], [1])).labels.tolist() == [1, -1]


def test_holding_out_standardises_from_the_training_points_alone_and_can_be_reversed():
    whole = Board().with_points(training(standardise=True))
    board = with_test_points(whole, read("a,b,kind\n1.5,10,cat\n", whole.dataset))
    held = with_held_out(reopened(board), 2)
    assert held.dataset == standardised(training().taken(slice(4)))
    assert held.test == read(TRAINING, held.dataset).taken([4, 5, 0])
    assert with_held_out(held, 0) == board


def test_holding_out_again_copies_no_points():
    board = with_held_out(Board().with_points(training()), 2)
    assert np.shares_memory(with_held_out(board, 3).dataset.points, board.dataset.points)


def test_rows_from_the_middle_go_back_to_their_places():
    rows = training()
    board = Board().with_points(rows.taken([1, 2, 5])).but(test=rows.taken([0, 3, 4]))
    assert with_held_out(board.but(held_out=3, held_from=(0, 3, 4)), 0).dataset == rows


@pytest.mark.parametrize("count", [-1, 6])
def test_some_points_must_be_left_to_train_on(count):
    with pytest.raises(Refusal, match="0 to 5"):
        with_held_out(Board().with_points(training()), count)


def test_the_command_line_standardises_test_points_as_the_training_points(tmp_path):
    (tmp_path / "train.csv").write_text("1,1\n3,-1\n100,1\n")
    (tmp_path / "test.csv").write_text("2.5,-1\nNA,1\n")
    parser = argparse.ArgumentParser()
    parser.set_defaults(json=False)
    add_set_up_options(parser)
    arguments = [tmp_path / "train.csv", "--test", tmp_path / "test.csv", "--hold-out", 1, "--standardise"]
    source = read_source(parser.parse_args(map(str, arguments)))
    assert source.dataset.points.tolist() == [[-1], [1]]
    assert [source.test.row(index) for index in range(2)] == [(98,), (Fraction(1, 2),)]
    assert source.fields()["test_skipped"] == (2,)
