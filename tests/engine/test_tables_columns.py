"""What a column is: record numbers, dates, measurements, the label, or a copy of it."""

import itertools
import json
from datetime import date, timedelta

import numpy as np
import pytest

from perceptron_engine.base.reasons import Refusal
from perceptron_engine.cli import main
from perceptron_engine.tables import TableReason, choose, parse_table, select, suggest, with_label_column
from perceptron_engine.tables.matching import matched

ROWS = 60
RANDOM = np.random.default_rng(0)
SIZES = RANDOM.uniform(0, 9, (ROWS, 2)).round(2).tolist()
FRUIT = RANDOM.choice(["fig", "pear"], ROWS).tolist()


def lines(rows):
    return "".join(",".join(map(str, row)) + "\n" for row in rows)


def drawn(low, high, count=ROWS):
    return (low + RANDOM.choice(high - low, count, replace=False)).tolist()


def days(pattern):
    return [(date(2023, 11, 20) + timedelta(3 * (row // 2))).strftime(pattern) for row in range(ROWS)]


def with_column(values, place, heading):
    rows = [[*size, fruit] for size, fruit in zip(SIZES, FRUIT, strict=True)]
    if heading:
        rows, values = [["length", "width", "class"], *rows], [heading, *values]
    return parse_table(lines([*r[:place], v, *r[place:]] for r, v in zip(rows, values, strict=True)), "t")


RECORDS = {
    "from 101": range(101, 101 + ROWS),
    "backwards": range(ROWS, 0, -1),
    "shuffled": drawn(101, ROWS + 101),
    "one given twice": [*range(301, 300 + ROWS), 310],
    "two rows for each subject, with gaps": [
        13 + row * row // 9 + row for row in range(ROWS // 2) for _ in "ab"
    ],
    "rows deleted": sorted(drawn(1, 2 * ROWS)),
    "starting again": [*range(1, 26), *range(1, 36)],
    "starting again, with a gap": [*range(1, 9), *range(10, 27), *range(1, 36)],
    "by class, then by seat": [100 * room + seat for room in (1, 7, 32) for seat in range(1, 21)],
    "three rows for each subject": [1 + row // 3 for row in range(ROWS)],
    "one prefix": drawn(610_000, 620_000),
    "two rows each": np.repeat(drawn(7_100_000, 7_200_000, ROWS // 2), 2),
    "telephones": drawn(13 * 10**9, 19 * 10**9),
    "several lengths": [8670, *(f"8{n}" for n in drawn(1000, 99_999, 40) + drawn(10**6, 10**7, 19))],
    "padded": [f"{number:05}" for number in drawn(1, 4000)],
    "as floats": [f"{number}.0" for number in drawn(500_000, 520_000)],
    "spreadsheet days": RANDOM.integers(45_000, 45_020, ROWS),
    "spreadsheet times": RANDOM.uniform(45_000, 45_400, ROWS).round(4),
    "Unix seconds": RANDOM.uniform(1.7e9, 1.71e9, ROWS).round(3),
    **{
        f"Unix seconds, every {step}": range(1_700_000_000, 1_700_000_000 + step * ROWS, step)
        for step in (10, 60, 3600, 86_400, 100 * 86_400)
    },
    "Unix milliseconds, hourly": [1_700_000_000_000 + 3_600_000 * row for row in range(ROWS)],
    "years in order": [2007 + row // 20 for row in range(ROWS)],
    **{pattern: days(pattern) for pattern in ("%Y%m%d", "%y%m%d", "%Y%m", "%d%m%Y", "%Y%m%d120000")},
    **{pattern: days(pattern) for pattern in ("%Y/%m", "%m/%Y", "%Y.%m", "%m.%Y", "%m/%d", "%d/%m", "%m.%d")},
    "month/day": [f"{3 + row // 15}/{14 + row % 15}" for row in range(ROWS)],
    "day/month": [f"{1 + row * 11 % 28}/{1 + row * 5 % 12}" for row in range(ROWS)],
    "days of January": [f"1/{10 + row % 20}" for row in range(ROWS)],
}
MEASUREMENTS = {
    "sorted lengths": np.sort(RANDOM.uniform(1, 9, ROWS).round(2)),
    "sorted grams": np.sort(RANDOM.integers(2700, 6300, ROWS)),
    "sorted ages": np.sort(RANDOM.integers(18, 80, ROWS)),
    "ages, year by year": [20 + 7 * (row // 10) % 30 + row % 10 for row in range(ROWS)],
    "round prices": RANDOM.integers(90, 900, ROWS) * 1000,
    "shop prices": RANDOM.integers(900, 7000, ROWS) * 100 - 1,
    "pixel counts": RANDOM.normal(127_000, 20_000, ROWS).astype(int),
    "pascals": RANDOM.normal(101_325, 800, ROWS).astype(int),
    "house prices": np.random.default_rng(1).lognormal(12.6, 0.5, ROWS).astype(int),
    "grey levels": RANDOM.integers(0, 256, ROWS),
    "calories": RANDOM.normal(2000, 20, ROWS).astype(int),
    "round budgets": [1_700_000_000 + 1000 * (row**3 % 9973) for row in range(ROWS)],
    "sorted hours": [1 + row * row // 300 for row in range(ROWS)],
    "six doses, ten rows each": [1 + row // 10 for row in range(ROWS)],
    "years in no order": [2006 + row * 3 % 5 for row in range(ROWS)],
    "thirds": [f"{1 + row % 5}/3" for row in range(ROWS)],
    "inches": ["1/2", "3/4", "5/16", "7/8", "1/3", "3/16"] * (ROWS // 6),
    "marks out of 10": [f"{1 + row * 7 % 10}/10" for row in range(ROWS)],
    "marks out of 20": [f"{1 + row * 7 % 12}/20" for row in range(ROWS)],
    "tenths near 2000": [f"{1950 + row * 7 % 90}.{1 + row % 9}" for row in range(ROWS)],
    "densities": [f"1.{10 + row * 7 % 20}" for row in range(ROWS)],
    "levels, once for each class": [row % 30 for row in range(ROWS)],
    "a sweep, twice each": [5 * (row // 2) for row in range(ROWS)],
    "every age from 18": range(18, 18 + ROWS),
    "litter sizes, twice each": [3 + row // 2 for row in range(ROWS)],
    "a grid": [row % 10 for row in range(ROWS)],
}
PLACES = list(itertools.product([0, 1], ["", "thing"]))


@pytest.mark.parametrize("shape", RECORDS)
def test_record_numbers_and_dates_are_asked_about_wherever_they_stand(shape):
    for place, heading in PLACES:
        table = with_column(RECORDS[shape], place, heading)
        with pytest.raises(Refusal, match=f"“{heading or place + 1}” may only number") as caught:
            choose(table)
        assert caught.value.field == "features"
        assert select(table, suggest(table)).dataset.points.tolist() == SIZES


@pytest.mark.parametrize("shape", MEASUREMENTS)
def test_measurements_that_look_a_little_like_them_are_not(shape):
    for place, heading in PLACES:
        assert choose(with_column(MEASUREMENTS[shape], place, heading)).features == (0, 1, 2)


@pytest.mark.parametrize(
    "text",
    [
        "1,1,-1\n2,0,-1\n3,2,1\n",
        "1,1,a\n0,2,a\n5,3,b\n4,4,b\n7,5,b\n",
        "1,2,-1\n2,3,-1\n3,1,1\n4,2,1\n",
        "age,height,rides\n" + lines([n, 80 + 6 * n, int(n > 8)] for n in range(4, 13)),
        "x1,x2,y\n" + lines([n, n * n % 7, n % 2] for n in range(1, 30)),
        lines([*row, 1 - row[-1]] for row in itertools.product([0, 1], repeat=3)),
    ],
)
def test_a_table_typed_by_hand_keeps_every_column(text):
    table = with_label_column(parse_table(text, "t"))
    assert choose(table).features == tuple(range(text.split()[0].count(",")))


@pytest.mark.parametrize(
    "values",
    [[1 + row * 7 % ROWS for row in range(ROWS)], [144_126 + 2507 * row + row**2 for row in range(ROWS)]],
    ids=["ranks", "populations"],
)
def test_what_would_number_the_rows_in_the_first_column_is_a_measurement_in_a_later_one(values):
    assert choose(with_column(values, 1, "thing")).features == (0, 1, 2)
    assert suggest(with_column(values, 0, "thing")).features == (1, 2)


@pytest.mark.parametrize(("heading", "features"), [("Subject", (1, 2)), ("dose", (0, 1, 2))])
def test_only_the_heading_tells_a_few_subjects_from_a_few_doses(heading, features):
    assert suggest(with_column([1 + row // 10 for row in range(ROWS)], 0, heading)).features == features


def test_a_few_short_record_numbers_do_not_hide_the_rest():
    lengths = np.repeat([4, 5, 6, 7, 8, 9], [4, 60, 340, 80, 75, 10])
    records = [int(10 ** (length - 1) * RANDOM.uniform(8.4, 9.3)) for length in RANDOM.permutation(lengths)]
    rows = lines([record, "BM"[row % 2], *SIZES[row % ROWS]] for row, record in enumerate(records))
    for header in ("", "specimen,diagnosis,radius,texture\n"):
        guess = suggest(parse_table(header + rows, "t"))
        assert (guess.label, guess.features) == (1, (2, 3))
        assert [question.reason for question in guess.questions] == [TableReason.MAYBE_RECORDS]


def test_an_id_that_repeats_is_no_feature_but_may_be_the_label():
    rows = [[row // 5, *size, row % 2] for row, size in enumerate(SIZES)]
    choice = choose(parse_table("shop_id,a,b,class_id\n" + lines(rows), "t"))
    assert (choice.features, choice.label) == ((1, 2), 3)


def test_every_doubtful_feature_is_named(tmp_path, capsys):
    columns = zip(RECORDS["one prefix"], SIZES, days("%Y%m%d"), FRUIT, strict=True)
    rows = ([who, *size, day, int(fruit == "fig"), fruit] for who, size, day, fruit in columns)
    (path := tmp_path / "t.csv").write_text("who,a,b,day,is_fig,class\n" + lines(rows))
    assert main(["train", str(path)]) == 2
    said = capsys.readouterr().err
    assert "“who”, “day” may only number" in said and "given away by “is_fig”" in said


@pytest.mark.parametrize("header", ["age,ripe,size,washed,pulse\n", ""])
def test_a_label_in_the_middle_is_offered_with_every_other_candidate(header):
    rows = ([21 + n % 9, n % 2, SIZES[n][0], n // 3 % 2, 60 + n * 7 % 12] for n in range(ROWS))
    guess = suggest(parse_table(header + lines(rows), "t"), several=True)
    names = "“age”, “ripe”, “washed”, “pulse”" if header else "“1”, “2”, “4”, “5”"
    assert guess.label == 1 and names in str(guess.questions[0])


def test_many_candidates_are_named_as_a_range():
    table = parse_table(lines([n % 10, *RANDOM.integers(0, 2, 40)] for n in range(ROWS)), "t")
    assert "columns “1”–“41”." in str(suggest(table).questions[0])


def one_hot(header="", classes=3, rows=range(12), mark=int):
    return parse_table(
        header + lines([*SIZES[n], *(mark(n % classes == k) for k in range(classes))] for n in rows), "t"
    )


@pytest.mark.parametrize(("header", "names"), [("", ("3", "4", "5")), ("a,b,p,q,r\n", ("p", "q", "r"))])
@pytest.mark.parametrize("label", [None, "3-5"])
@pytest.mark.parametrize("mark", [int, bool])
def test_one_column_for_each_class_is_one_label_also_in_a_test_file(header, names, label, mark):
    table = with_label_column(one_hot(header, mark=mark), label)
    dataset = select(table, choose(table, label=label, several=True)).dataset
    assert (dataset.points.tolist(), dataset.class_names) == (SIZES[:12], names)
    assert dataset.classes.tolist() == [0, 1, 2] * 4
    assert matched(one_hot(header, rows=[13, 14], mark=mark), dataset).dataset.classes.tolist() == [1, 2]


@pytest.mark.parametrize(("classes", "label", "named"), [(2, None, "“3”"), (3, "4", "“3”, “5”")])
def test_the_other_classes_columns_are_no_features_unasked(classes, label, named):
    table = with_label_column(one_hot(classes=classes), label)
    with pytest.raises(Refusal, match=f"given away by {named}"):
        choose(table, label=label)
    assert choose(table, ["1-2"], label).features == (0, 1)


def test_columns_of_measurements_are_not_joined():
    with pytest.raises(Refusal) as caught:
        with_label_column(one_hot(), "1-3")
    assert caught.value.reason is TableReason.NOT_ONE_HOT


def test_one_column_for_each_category_of_a_feature_stays(tmp_path, capsys):
    rows = ([*(int(n % 3 == k) for k in range(3)), SIZES[n][0], FRUIT[n]] for n in range(ROWS))
    (path := tmp_path / "t.csv").write_text(lines(rows))
    assert main(["train", str(path), "--passes=1", "--json"]) == 0
    assert len(json.loads(capsys.readouterr().out)["w"]) == 4


@pytest.mark.parametrize(
    ("wanted", "features"),
    [
        (["2-4"], (1, 2, 3)),
        (["4", "a - b-c"], (3, 0, 1)),
        (["b-c"], (1,)),
        (["1-2"], (3,)),
        (["3-a"], (0, 1, 2)),
    ],
)
def test_features_take_ranges_unless_a_column_has_that_name(wanted, features):
    table = parse_table("a,b-c,d,1-2,class\n1,2,3,4,x\n5,6,7,8,y\n", "t")
    assert choose(table, wanted).features == features
    with pytest.raises(Refusal, match="no column “2-9”"):
        choose(table, ["2-9"])


def test_a_lone_x_that_counts_the_rows_is_the_row_names_that_r_wrote():
    with pytest.raises(Refusal, match="“X” may only number"):
        choose(with_column(range(1, ROWS + 1), 0, "X"))


@pytest.mark.parametrize("header", ["x,y,class", "X,Y,class", "x1,length,class"])
def test_a_coordinate_may_count_the_rows(header):
    rows = lines([n + 1, SIZES[n][0], FRUIT[n]] for n in range(ROWS))
    assert choose(parse_table(f"{header}\n{rows}", "t")).features == (0, 1)


def test_a_sweep_in_equal_steps_is_a_feature():
    assert choose(with_column(range(10, 10 * ROWS + 1, 10), 0, "volts")).features == (0, 1, 2)


def test_six_digits_are_codes_only_where_enough_rows_show_an_even_spread():
    numbers = np.random.default_rng(2).integers(100_000, 1_000_000, ROWS)
    assert suggest(with_column(numbers, 1, "account")).features == (0, 2)
    rows = lines([numbers[n], SIZES[n][0], FRUIT[n]] for n in range(12))
    assert choose(parse_table("price,length,class\n" + rows, "t")).features == (0, 1)


@pytest.mark.parametrize(("heading", "label", "asks"), [("survived", 1, True), ("smoker", 3, False)])
def test_only_a_heading_contests_a_last_column_of_two_values(heading, label, asks):
    rows = lines([20 + n, n // 3 % 2, SIZES[n][0], "mf"[n % 2]] for n in range(0, ROWS, 5))
    guess = suggest(parse_table(f"age,{heading},fare,sex\n{rows}", "t"))
    assert guess.label == label
    assert ["“survived”, “sex”" in str(question) for question in guess.questions] == [True] * asks


@pytest.mark.parametrize("heading", ["Date", "visit_date", "日期"])
@pytest.mark.parametrize(
    "cells", ["6.8 11.15 9.18 6.30", "1/2 1/3 NA 1/5 2/3", "2023.1 2023.2 2023.3 2023.4"]
)
def test_a_heading_settles_short_dates_that_could_be_numbers(heading, cells):
    values = cells.split() * (ROWS // len(cells.split()))
    with pytest.raises(Refusal, match=f"“{heading}” may only number"):
        choose(with_column(values, 1, heading))
    assert choose(with_column(values, 1, "dose")).features == (0, 1, 2)


def test_subjects_with_unequal_numbers_of_rows_are_asked_about_in_the_first_column():
    with pytest.raises(Refusal, match="“subject” may only number"):
        choose(with_column([1 + row * 2 // 5 for row in range(ROWS)], 0, "subject"))


@pytest.mark.parametrize(
    ("header", "classes", "named"),
    [("sp_ver,sp_vir", 3, "“sp_ver”"), ("fig,pear", 3, "“fig”"), ("fig,pear,plum", 4, "“fig”, “pear”")],
)
def test_the_other_classes_columns_are_asked_about_though_the_first_was_dropped(header, classes, named):
    rows = lines([*SIZES[n], *(int(n % classes == k) for k in range(1, classes))] for n in range(ROWS))
    table = with_label_column(parse_table(f"a,b,{header}\n{rows}", "t"))
    with pytest.raises(Refusal, match=f"given away by {named}\\."):
        choose(table)
    assert suggest(table).features == (0, 1)


@pytest.mark.parametrize(("header", "wind"), [("a,wind,rain,play", 2), ("a,wind,rain,class", 7)])
def test_a_flag_that_rules_out_a_class_is_a_feature(header, wind):
    rows = lines([SIZES[n][0], n % wind, int(n % 3 == 1), int(n % 3 == 2)] for n in range(ROWS))
    assert choose(parse_table(f"{header}\n{rows}", "t")).features == (0, 1, 2)
