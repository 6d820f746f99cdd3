import pytest

from perceptron_engine.base.reasons import Refusal
from perceptron_engine.tables import Choice, TableReason, choose, parse_table, select, suggest

BIRDS = parse_table(
    "kind,place,wing,mass,year\n"
    "gull,coast,30,400,2007\ngull,town,NA,410,2008\ngull,coast,31,420,2009\n"
    "tern,coast,25,120,2007\ntern,town,26,125,2008\n"
    "skua,coast,40,900,2009\nskua,coast,?,950,2007\n",
    "birds.csv",
)


def labelled(*labels):
    return parse_table("x,y\n" + "".join(f"{row},{label}\n" for row, label in enumerate(labels)), "points")


@pytest.mark.parametrize(
    ("positive", "negative"),
    [
        ("1", "0"),
        ("10", "9"),
        ("-1", "-2"),
        ("Yes", "zero"),
        ("+", "-"),
        ("是", "否"),
        ("正例", "负例"),
        ("B", "a"),
    ],
)
def test_the_positive_class(positive, negative):
    for table in (labelled(positive, negative), labelled(negative, positive)):
        assert select(table, choose(table)).dataset.class_names == (positive, negative)


def test_spellings_of_one_class_are_merged():
    assert labelled("+1", "1.0e0", "１", "-0", "0", "NA").classes(1) == {"1": 3, "0": 2}
    assert labelled("Not ok", " NOT OK", "notok", "ok").classes(1) == {"Not ok": 3, "ok": 1}
    assert choose(labelled(1, 0), positive=["0.0"]) == Choice((0,), 1, ("0",), ("1",))


def test_columns_by_name_or_number_and_only_chosen_rows_are_reported():
    choice = choose(BIRDS, ["4", "WING"], "kind", ["Tern"], ["gull"])
    assert choice == Choice((3, 2), 0, ("tern",), ("gull",))
    selection = select(BIRDS, choice)
    assert selection.dataset.points.tolist() == [[400, 30], [420, 31], [120, 25], [125, 26]]
    assert (selection.dataset.feature_names, selection.skipped) == (("mass", "wing"), (3,))


def test_the_other_side_is_all_the_rest():
    assert choose(BIRDS, label="1", positive=["tern"]).negative == ("gull", "skua")
    assert choose(BIRDS, label="1", negative=["tern"]).positive == ("gull", "skua")


@pytest.mark.parametrize(
    ("choices", "reason", "named"),
    [
        ({}, TableReason.CHOOSE_CLASSES, "gull, tern, skua"),
        ({"features": ["height"]}, TableReason.NO_COLUMN, "height"),
        ({"features": ["0"]}, TableReason.NO_COLUMN, "0"),
        ({"positive": ["owl"]}, TableReason.NO_CLASS, "owl"),
        ({"positive": ["gull"], "negative": ["GULL"]}, TableReason.BOTH_SIDES, "gull"),
        ({"positive": ["gull", "tern", "skua"]}, TableReason.ONE_SIDE, "skua"),
        ({"positive": ["gull"], "features": ["place"]}, TableReason.NOT_NUMERIC, "place"),
        ({"positive": ["gull"], "features": ["wing", "3"]}, TableReason.COLUMN_TWICE, "wing"),
    ],
)
def test_bad_choices_name_the_cause(choices, reason, named):
    with pytest.raises(Refusal, match=named) as caught:
        choose(BIRDS, label="kind", **choices)
    assert caught.value.reason is reason


@pytest.mark.parametrize(
    ("labels", "reason"),
    [
        (range(101), TableReason.MANY_CLASSES),
        ([f"name{number}" for number in range(300)], TableReason.MANY_CLASSES),
        ([2, 2], TableReason.ONE_CLASS),
        ([1] * 21, TableReason.ONE_CLASS),
    ],
)
def test_columns_that_cannot_be_the_label(labels, reason):
    with pytest.raises(Refusal) as caught:
        choose(labelled(*labels))
    assert caught.value.reason is reason


def test_suggestions():
    assert suggest(BIRDS, 0) == Choice((2, 3), 0, ("tern",), ("gull",))
    assert suggest(BIRDS).label == 0
    assert suggest(parse_table("1,0.5,3\n0,0.7,4\n1,0.1,5\n0,0.2,6\n", "label first")).label == 0
    assert suggest(parse_table("0,0,0\n0,1,0\n1,0,0\n1,1,1\n", "AND")).label == 2
    unlabelled = suggest(parse_table("".join(f"{n}.5,{n}\n" for n in range(200)), "measurements"))
    assert [question.reason for question in unlabelled.questions] == [TableReason.MANY_CLASSES]


@pytest.mark.parametrize("header", ["student,hours,y\n", ""])
def test_student_numbers_are_a_question(header):
    rows = "20231007,9,0\n20231001,7,0\n20231019,6,1\n20231044,2,1\n"
    with pytest.raises(Refusal, match="number the rows"):
        choose(parse_table(header + rows, "marks.csv"))
