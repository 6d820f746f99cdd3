"""Which lines are points, in files as other programs write them, and the report of all the others."""

import json

import pytest

from perceptron_engine.base.reasons import Refusal
from perceptron_engine.cli import main
from perceptron_engine.tables import ReadOptions, choose, parse_table, read_table, select, suggest
from perceptron_engine.tables.matching import read_test_points

POINTS = [[2.5, 1.25], [3.5, 2], [1, 4.5], [0.5, 3.75], [4, 1.5], [1.5, 5]]
BITS = [1, 1, 0, 0, 1, 0]
SENTENCE = 'it was 5" long, and the # 1 pear of the year; we ate it ' * 4


def written(top, row, classes="01"):
    cells = enumerate(zip(POINTS, BITS, strict=True), 31)
    return top + "".join(row.format(n=n, a=a, b=b, y=classes[bit]) + "\n" for n, ((a, b), bit) in cells)


def selected(text, **options):
    table = parse_table(text, "t", ReadOptions(**options))
    return select(table, choose(table, several=True))


@pytest.mark.parametrize(
    ("top", "row", "ignored"),
    [
        ('"a","b","class"\n', '"{n}",{a},{b},{y}', ()),
        ("a,b,class\n", "case{n},{a},{b},{y}", ()),
        ("class\ttext\ta\tb\n", "{y}\t" + SENTENCE + "{n}\t{a}\t{b}", ()),
        ("", SENTENCE + "{n}\t{a}\t{b}\t{y}", ()),
        ("6,2,fig,pear\n", "{a},{b},{y}", (1,)),
        ("600,2,fig,pear,plum,lime\n", "{a},{b},{y}", (1,)),
        ("", "{y} qid:{n} 1:{a} 2:{b} # remark", ()),
        ("Week 3\n# 1,2,1\n\na,b,class\n% none\n", "{a},{b},{y}", (1, 2, 5)),
    ],
)
def test_files_from_other_programs(top, row, ignored):
    selection = selected(written(top, row))
    assert (selection.dataset.points.tolist(), selection.dataset.classes.tolist()) == (POINTS, BITS)
    assert (selection.skipped, selection.ignored) == ((), ignored)


@pytest.mark.parametrize("mark", ["#", "%", "//"])
@pytest.mark.parametrize("row", ["{y},{a},{b}", "{y} {a} {b}", "{a}\t{y}\t{b}", "{a} {b} {y}"])
@pytest.mark.parametrize("copies", [1, 400])
def test_a_class_named_like_a_comment(mark, row, copies):
    selection = selected("# 2 features\n" + written("", row, ("o", mark)) * copies + "# the end\n")
    assert (selection.dataset.points.tolist(), selection.dataset.class_names) == (
        POINTS * copies,
        (mark, "o"),
    )
    assert (selection.skipped, selection.ignored) == ((), (1, 6 * copies + 2))


def test_arff_attributes_of_0_and_1_are_features():
    declared = "@relation r\n@attribute a {0,1}\n@attribute b {-1,1}\n@attribute class {0,1}\n@data\n"
    assert selected(declared + "1,-1,1\n0,1,0\n{1 1}\n").dataset.points.tolist() == [[1, -1], [0, 1], [0, 1]]


def test_a_first_row_that_may_be_pandas_header_is_a_question(tmp_path):
    text = "0,1,2\n1,0,0\n2,2,1\n1,1,0\n"
    with pytest.raises(Refusal, match="line 1 could be a header") as caught:
        selected(text)
    assert caught.value.field == "header"
    (path := tmp_path / "test.csv").write_text(text)
    for header, rows in ((False, 4), (True, 3)):
        training = selected(text, header=header).dataset
        assert len(training) == len(read_test_points(path, training).dataset) == rows


@pytest.mark.parametrize(
    "body", ["0,0,0\n0,1,0\n1,0,0\n1,1,1\n", "".join(f"{n}.5,{n % 4}.0,{n % 3}\n" for n in range(12))]
)
def test_pandas_header_over_rows_unlike_it(body):
    dataset = selected("0,1,2\n" + body).dataset
    assert (dataset.feature_names, len(dataset)) == (("0", "1"), body.count("\n"))


@pytest.mark.parametrize("copies", [1, 50])
@pytest.mark.parametrize(
    ("encoding", "header"),
    [
        ("cp949", "길이,너비,종류"),
        ("cp949", "x1,x2,라벨"),
        ("gbk", "长度,宽度,类别"),
        ("cp1252", "Länge,Größe,Art"),
    ],
)
def test_many_numbers_do_not_hide_the_encoding_of_a_header(tmp_path, encoding, header, copies):
    (path := tmp_path / "t.csv").write_bytes(
        (header + "\n" + written("", "{a},{b},{y}") * copies).encode(encoding)
    )
    table = read_table(path)
    assert ([column.name for column in table.columns], suggest(table).questions) == (header.split(","), ())


def test_the_command_line_accounts_for_every_line(tmp_path, capsys):
    path = tmp_path / "t.csv"
    path.write_text(written("Week 3\na,b,class\n", "{a},{b},{y}") + "#9,9,1\n?,1,1\n7,7,2\n8,8,2\n")
    command = ["train", str(path), "--classes=0,1", "--header=yes", f"--test={path}"]
    assert main([*command, "--json"]) == 0
    fields = json.loads(capsys.readouterr().out)
    for file in ("", "test_"):
        assert [fields[file + name] for name in ("skipped", "ignored", "of_other_classes")] == [
            [10],
            [1, 9],
            2,
        ]
    assert main(command) == 0
    said = capsys.readouterr().out
    assert "Lines taken for titles or comments: 2 (lines 1, 9)." in said
    assert "Rows of the test file in classes that were not chosen: 2." in said
