"""Tables of several classes and of pictures, and wide tables of plain numbers."""

import numpy as np
import pytest

from perceptron_engine import train
from perceptron_engine.base.reasons import Refusal
from perceptron_engine.data.dataset import Dataset
from perceptron_engine.document.board import Board
from perceptron_engine.document.document import Document
from perceptron_engine.formats.saved import decode, encode
from perceptron_engine.formats.spreadsheet import points_csv
from perceptron_engine.tables import TableReason, choose, parse_table, select, suggest
from perceptron_resources.digits import digits


def opened(text, **answers):
    table = parse_table(text, "t.csv")
    return select(table, choose(table, **{"several": True, **answers}))


def lines(rows, separator=","):
    return "".join(separator.join(map(str, row)) + "\n" for row in rows)


def labelled(labels):
    return "a,b,class\n" + lines([index % 3 + 0.5, index * 0.7, label] for index, label in enumerate(labels))


@pytest.mark.parametrize(
    ("labels", "names"),
    [(["10", "9", "-1"], ("-1", "9", "10")), (["pear", "Plum", "apple"], ("apple", "pear", "Plum"))],
)
def test_classes_come_in_numeric_or_else_sorted_order(labels, names):
    dataset = opened(labelled(labels * 2)).dataset
    assert dataset.class_names == names
    assert [names[number] for number in dataset.classes] == labels * 2


def test_two_classes_are_in_order_only_for_a_learner_of_several():
    assert opened(labelled([1, 0, 1, 0])).dataset.class_names == ("0", "1")
    assert opened(labelled([1, 0, 1, 0]), several=False).dataset.class_names == ("1", "0")


def test_more_than_ten_classes_are_refused_until_some_are_chosen():
    text = labelled(list("abcdefghijk") * 2)
    with pytest.raises(Refusal) as refused:
        opened(text)
    assert (refused.value.reason, refused.value.field) == (TableReason.OVER_TEN_CLASSES, "classes")
    assert opened(text, classes=["k", "A", "c"]).dataset.class_names == ("a", "c", "k")
    guess = suggest(parse_table(text, "t.csv"), several=True)
    assert guess.classes == tuple("abcdefghij")
    assert [question.reason for question in guess.questions] == [TableReason.FIRST_TEN_CLASSES]


def test_a_slip_in_one_label_makes_no_class_unasked():
    assert opened(labelled(["é", "e\u0301", "b", "c", "b", "c"])).dataset.class_count == 3
    with pytest.raises(Refusal, match="only line 3 has the class “oak\\.”"):
        opened(labelled(["oak", "oak.", "ash", "ash", "oak", "elm"]))


def test_a_column_of_species_outweighs_a_last_column_of_two_values():
    rows = lines(["abc"[index % 3], index * 0.7, "fm"[index % 2]] for index in range(12))
    assert opened("species,mass,sex\n" + rows).dataset.class_names == ("a", "b", "c")


def test_pixels_go_by_their_numbers_under_a_sorted_header():
    order = sorted(range(16), key=str)
    text = lines([[*(f"pixel{j}" for j in order), "label"], [*order, "a"], [*order, "b"]])
    assert opened(text).dataset.points[0].tolist() == list(range(16))
    assert opened(text, several=False).dataset.points[0].tolist() == order


HEADERS = {
    "none": None,
    "pixels": [f"pixel{j}" for j in range(64)],
    "places": [f"{i + 1}x{j + 1}" for i in range(8) for j in range(8)],
    "numbered": [f"V{j}" for j in range(64)],
}


@pytest.mark.parametrize("header", HEADERS)
@pytest.mark.parametrize("label_first", [True, False])
def test_tables_of_digits_open_as_pictures(header, label_first):
    expected = digits().taken(slice(300))
    rows = [(point, label) for point, label in zip(expected.points.astype(int), expected.labels, strict=True)]
    rows = [(HEADERS[header], "label"), *rows] if HEADERS[header] else rows
    dataset = opened(lines([y, *x] if label_first else [*x, y] for x, y in rows)).dataset
    assert dataset.renamed((), dataset.class_names) == expected


@pytest.mark.parametrize("features", [4, 9, 16, 36, 100])
@pytest.mark.parametrize("kind", ["independent", "series", "all alike"])
def test_a_square_number_of_measurements_is_no_picture(features, kind):
    random = np.random.default_rng(features)
    noise = random.integers(0, 17, (200, features))
    values = {"independent": noise, "series": noise.cumsum(axis=1), "all alike": noise + 3 * noise[:, :1]}[
        kind
    ]
    text = lines([*row, "abc"[index % 3]] for index, row in enumerate(values))
    assert opened(text).dataset.picture_side == 0


@pytest.mark.parametrize("names", [("b", "=a", "-3"), ("", "", ""), ("NA", "x", "X")])
def test_points_saved_as_csv_keep_every_class(names):
    dataset = Dataset.of([[0.5, 1], [2, 3.5], [4.5, 5]] * 2, [0, 1, 2] * 2, class_names=names)
    again = opened("".join(points_csv(dataset))).dataset
    assert np.array_equal(again.points, dataset.points)
    assert sorted(again.classes[:3]) == [0, 1, 2]
    assert again.classes[3:].tolist() == again.classes[:3].tolist()


def test_pictures_saved_as_csv_or_as_a_document_come_back():
    pictures = digits().taken(slice(40))
    assert opened("".join(points_csv(pictures))).dataset.renamed((), pictures.class_names) == pictures
    document = Document(board=Board().with_points(pictures))
    assert decode(b"".join(encode(document)), "d") == document


@pytest.mark.parametrize(
    ("separator", "odd"),
    [
        (" ", "7"),
        (";", "1/3"),
        ("\t", ""),
        (",", "0.10000000000000000001"),
        (",", "1e-400"),
        (",", "12345678901"),
        (",", "-2.5"),
    ],
)
def test_one_odd_cell_deep_in_a_wide_table_is_read_as_anywhere_else(separator, odd):
    rows = [[index * 3 % 7, *range(index % 5, index % 5 + 198), "ab"[index % 2]] for index in range(2400)]
    rows[1500][20] = odd
    late = opened(lines(rows, separator))
    early = opened(lines(rows[1498:1504], separator), label="200")
    assert late.skipped == tuple(line + 1498 for line in early.skipped)
    assert late.dataset.taken(slice(1498, 1498 + len(early.dataset))) == early.dataset
    assert late.dataset.points[-1].tolist() == rows[-1][:-1]
    assert len(late.dataset) == 2400 - len(late.skipped)


def test_the_library_takes_several_classes():
    X, y = [[1, 0], [0, 1], [-1, -1], [0, 2]], np.array([10, 9, 2, 9])
    run = train(X, y, multiclass="argmax", test=([[0, 1]], [9]))
    assert (run.predict(X), run.classes) == ([10, 9, 2, 9], (2, 9, 10))
    assert (run.confusion[9], run.test_errors) == ({2: 0, 9: 1, 10: 0}, 0)
    with pytest.raises(ValueError, match=r"test\[1\]\[0\]"):
        train(X, y, multiclass="argmax", test=([[0, 1]], [3]))
    with pytest.raises(ValueError, match="2 to 10"):
        train(range(11), range(11), multiclass="argmax")
