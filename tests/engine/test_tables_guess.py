import json
import zipfile
from fractions import Fraction

import numpy as np
import openpyxl
import pytest

from perceptron_engine.base.reasons import Refusal
from perceptron_engine.cli import main
from perceptron_engine.tables import (
    ReadOptions,
    TableReason,
    choose,
    parse_table,
    read_table,
    select,
    suggest,
)

POINTS = [[2.5, 1.25], [3.5, 2], [1, 4.5], [0.5, 3.75], [4, 1.5], [1.5, 5]]
LABELS = [1, 1, -1, -1, 1, -1]
RECORDS = [7304112, 7304587, 7311940, 7320016, 7320451, 7348829]


def written(header, row):
    lines = [
        row.format(a=a, b=b, y=y, bit=max(y, 0), word="pear" if y > 0 else "fig", n=n + 1, record=RECORDS[n])
        for n, ((a, b), y) in enumerate(zip(POINTS, LABELS, strict=True))
    ]
    return "\n".join([header, *lines]).strip()


def chosen(text, options=None, **answers):
    table = parse_table(text, "points", options or ReadOptions())
    return select(table, choose(table, **answers)).dataset


def column(*cells):
    dataset = chosen("x\ty\n" + "".join(f"{cell}\t{row % 2}\n" for row, cell in enumerate([*cells, 7, 8])))
    return [dataset.coordinate(row, 0) for row in range(len(dataset) - 2)]


@pytest.mark.parametrize(
    ("header", "row"),
    [
        ("", "{a} {b}\t{y}"),
        ("", "{y}\t{a}\t{b}"),
        ("", "{a},{word},{b}"),
        ("y,x0,x1", "{bit},{a},{b}"),
        ("len,wt,fruit,remarks", "{a},{b},{word},seen"),
        ("name\tlen\twt\tfruit", "Sample {n}\t{a}\t{b}\t{word}"),
        ("year,len,wt,fruit", "200{n},{a},{b},{word}"),
        ('"len" "wt" "fruit"', '"{record}" {a} {b} "{word}"'),
        ("example x_1 x_2 l\n=====", "{n} {a} {b} {y}"),
        ("", "{y} 1:{a} 2:{b}"),
        ("# from 0", "{y} 0:{a} 1:{b} # remark"),
        ("The three columns", "{a}, {b}, {y}"),
    ],
)
def test_with_evidence_nothing_is_asked(header, row):
    table = parse_table(written(header, row), "points")
    guess = suggest(table)
    assert not guess.questions and guess == choose(table)
    assert {guess.label, *guess.features, *guess.left_out} == set(range(len(table.columns)))
    dataset = select(table, guess).dataset
    assert (dataset.points.tolist(), dataset.labels.tolist()) == (POINTS, LABELS)


@pytest.mark.parametrize(
    ("header", "row", "option", "answer"),
    [
        ("", "{record},{a},{b},{y}", "features", ["2", "3"]),
        ("", "{n},{a},{b},{y}", "features", ["2", "3"]),
        ("pupil,a,b,y", "{n},{a},{b},{y}", "features", ["a", "b"]),
        ("a b y", "{record} {a} {b} {y}", "features", ["a", "b"]),
        ("a,b,class,split", "{a},{b},{y},{word}", "label", "class"),
        ("y,a,b,y", "{word},{a},{b},{word}", "label", "1"),
    ],
)
def test_without_evidence_an_option_answers_the_question(header, row, option, answer):
    text = written(header, row)
    assert [question.field for question in suggest(parse_table(text, "points")).questions] == [option]
    with pytest.raises(Refusal) as caught:
        chosen(text)
    assert caught.value.field == option
    dataset = chosen(text, **{option: answer})
    assert (dataset.points.tolist(), dataset.labels.tolist()) == (POINTS, LABELS)


@pytest.mark.parametrize(
    ("brightest", "border", "asked"), [(255, ",0", ["positive"]), (1, "", ["label", "positive"])]
)
def test_a_digit_before_its_pixels(brightest, border, asked):
    pixels = np.random.default_rng(0).integers(0, brightest + 1, (30, 16))
    text = "".join(f"{row % 10},{','.join(map(str, pixels[row]))}{border}\n" for row in range(30))
    guess = suggest(parse_table(text, "digits"))
    assert (guess.label, [question.field for question in guess.questions]) == (0, asked)


def test_a_column_that_is_partly_words_is_a_question():
    with pytest.raises(Refusal, match="π"):
        chosen("x1,x2,y\n3,3,1\n4,π,1\n1,√2,-1\n0,√3,-1\n0,0,-1\n")


def test_the_decimal_mark_answers_for_ambiguous_numbers():
    text = "x1;x2;y\n1.250;3,5;1\n2.125;1;-1\n"
    with pytest.raises(Refusal, match=r"1\.250") as caught:
        chosen(text)
    assert caught.value.field == "decimal"
    assert chosen(text, ReadOptions(decimal=".")).points.tolist() == [[1.25, 3.5], [2.125, 1]]
    assert chosen(text, ReadOptions(decimal=",")).points.tolist() == [[1250, 3.5], [2125, 1]]
    assert chosen(text, features=["x2"]).points.tolist() == [[3.5], [1]]


def test_a_doubtful_encoding_is_a_question(tmp_path):
    path = tmp_path / "points.csv"
    path.write_bytes(written("délka,šířka,třída", "{a},{b},{y}").encode("cp1250"))
    table = read_table(path)
    assert [question.field for question in suggest(table).questions] == ["encoding"]
    assert select(table, suggest(table)).dataset.points.tolist() == POINTS
    table = read_table(path, ReadOptions("cp1250"))
    assert select(table, choose(table)).dataset.feature_names == ("délka", "šířka")


@pytest.mark.parametrize("header", ["長度,重量,類別", "身高,體重,性別", "國文,數學,是否及格"])
def test_big5_is_detected(tmp_path, header):
    (path := tmp_path / "points.csv").write_bytes(written(header, "{a},{b},{y}").encode("big5"))
    table = read_table(path)
    assert select(table, choose(table)).dataset.feature_names == tuple(header.split(",")[:2])


def test_measurements_on_different_scales_beside_a_year():
    rows = (
        f"{'abc'[n % 3]},{15 + n % 7}.5,{3000 + 41 * n},{'mf'[n % 2]},{2007 + n % 3}\n" for n in range(60)
    )
    table = parse_table("species,bill,mass,sex,year\n" + "".join(rows), "birds")
    guess = suggest(table)
    assert (guess.label, guess.features, guess.standardise) == (0, (1, 2), True)
    assert {i: why.reason for i, why in guess.left_out.items()} == {
        3: TableReason.WORDS,
        4: TableReason.YEARS,
    }
    assert not choose(table, label="species", positive=["a"]).standardise


def test_the_command_line_names_unused_columns(tmp_path, capsys):
    path = tmp_path / "points.csv"
    path.write_text(written("Id,a,b,y", "{n},{a},{b},{y}"))
    assert main(["train", str(path), "--json"]) == 0
    out, err = capsys.readouterr()
    assert json.loads(out)["unused_columns"] == ["Id"] and "“Id” is not used" in err
    assert main(["analyse", str(path)]) == 0
    assert "“Id” is not used" in capsys.readouterr().out


def test_numbers_are_exact():
    assert column("1/3", "1½", "10²", "-2/6") == [Fraction(1, 3), Fraction(3, 2), 100, Fraction(-1, 3)]
    for text in ("0.10000000000000000001", "9007199254740993", "0.30000000000000004", "1.3e-323"):
        assert column(text) == column(text, "NA") == [Fraction(text)]
    assert column("1.00000000000000000001%") == [Fraction("0.0100000000000000000001")]
    assert column("1e-400", "1E-400", "0." + "0" * 400 + "1") == []


def test_a_float_printed_in_full_is_its_shortest_decimal_unless_that_merges_numbers():
    assert column("1.000000000000000056e-01", "0.29999999999999999") == [Fraction("0.1"), Fraction("0.3")]
    apart = ["0.10000000000000001", *["5"] * 2000, "0.1", "1.000000000000000056e-01"]
    assert column(*apart) == list(map(Fraction, apart))


def test_fractions_follow_their_rows():
    dataset = chosen("x,z,y\n?,1/7,1\n1,1/3,1\n2/3,1,0\n")
    assert dataset.fractions == {(0, 1): Fraction(1, 3), (1, 0): Fraction(2, 3)}


def test_a_workbook_gives_the_number_that_it_shows(tmp_path):
    book = openpyxl.Workbook()
    book.active.append([0.5, "a"])
    book.active.append([1, "b"])
    book.save(tmp_path / "typed.xlsx")
    with zipfile.ZipFile(tmp_path / "typed.xlsx") as old, zipfile.ZipFile(tmp_path / "sum.xlsx", "w") as new:
        for name in old.namelist():
            new.writestr(name, old.read(name).replace(b"<v>0.5<", b"<v>0.30000000000000004<"))
    table = read_table(tmp_path / "sum.xlsx")
    assert select(table, choose(table)).dataset.row(0) == (Fraction(3, 10),)


def test_an_opendocument_spreadsheet(tmp_path):
    cell = '<table:table-cell office:value-type="float" office:value="{}"/>'
    rows = written("", "{a},{b},{y}").splitlines()
    xml = "".join(
        f"<table:table-row>{''.join(map(cell.format, row.split(',')))}</table:table-row>" for row in rows
    )
    spaces = " ".join(
        f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"' for name in ("office", "table")
    )
    with zipfile.ZipFile(tmp_path / "points.ods", "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest/>")
        archive.writestr(
            "content.xml", f'<content {spaces}><table:table table:name="data">{xml}</table:table></content>'
        )
    table = read_table(tmp_path / "points.ods")
    assert (table.sheet, select(table, choose(table)).dataset.points.tolist()) == ("data", POINTS)


def test_sparse_formats():
    assert chosen("+1 1:2 3:1\n-1 2:4\n-1\n").points.tolist() == [[2, 0, 1], [0, 4, 0], [0, 0, 0]]
    with pytest.raises(Refusal, match="line 3"):
        chosen("+1 1:2\n-1 2:4\n1 2:\n")
    arff = "@relation r\n@attribute a real\n@attribute region {EU,NA}\n@data\n1,NA\n{0 2}\n"
    assert chosen(arff).class_names == ("NA", "EU")


def test_a_point_in_brackets_is_no_negative_number():
    dataset = chosen("(3,3) +1\n(4,3) +1\n(1,1) -1\n")
    assert (dataset.points.tolist(), dataset.labels.tolist()) == ([[3, 3], [4, 3], [1, 1]], [1, 1, -1])
