import contextlib
from fractions import Fraction

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from perceptron_engine.base.reasons import Refusal
from perceptron_engine.tables import (
    ReadOptions,
    TableReason,
    choose,
    parse_table,
    read_table,
    select,
    suggest,
)

BODY = "1.5,1,-1\n2,-1.5,-1\n3.5,2,1\n2,3.5,1\n"
CLEAN = "x1,x2,y\n" + BODY
POINTS = [[1.5, 1], [2, -1.5], [3.5, 2], [2, 3.5]]
CHINESE = "长度,宽度,类别\n1.5,1,否\n2,-1.5,否\n3.5,2,是\n2,3.5,是\n"


def each_line(text, pattern):
    return "".join(pattern.format(line, number) + "\n" for number, line in enumerate(text.splitlines(), 1))


def quoted(text, mark):
    return each_line(text.replace(",", f"{mark},{mark}"), mark + "{0}" + mark)


def european(text, separator):
    return text.replace(",", separator).replace(".", ",")


def selected(text, **choices):
    table = parse_table(text, "points")
    return select(table, choose(table, **choices))


def refusal(action, *arguments, **options):
    with pytest.raises(Refusal) as caught:
        action(*arguments, **options)
    return caught.value


STYLES = {
    "clean": lambda text: text,
    "tabs": lambda text: text.replace(",", "\t"),
    "spaces": lambda text: each_line(text.replace(",", "   "), "  {0} "),
    "tabs and spaces": lambda text: text.replace(",", "\t").replace("2\t-", "2 -"),
    "comma and space": lambda text: text.replace(",", ", "),
    "comma and tab": lambda text: text.replace(",", ",\t"),
    "semicolons": lambda text: european(text, ";"),
    "decimal commas and tabs": lambda text: european(text, "\t"),
    "decimal commas and spaces": lambda text: european(text, " "),
    "quoted decimal commas": lambda text: quoted(text, '"').replace(".", ","),
    "single quotes": lambda text: quoted(text, "'"),
    "CRLF": lambda text: text.replace("\n", "\r\n"),
    "CR": lambda text: text.replace("\n", "\r"),
    "empty rows": lambda text: text.replace("\n", "\n\n,,\n"),
    "trailing commas": lambda text: each_line(text, "{0},,"),
    "trailing tabs": lambda text: each_line(text, "{0}\t"),
    "trailing semicolons": lambda text: each_line(text, "{0};"),
    "empty first column": lambda text: each_line(text, ",{0}"),
    "title": lambda text: "Week 3 points,,\n,,\n" + text,
    "title over spaces": lambda text: "The points of week 3\n" + text.replace(",", " "),
    "comments": lambda text: "# it's \"odd\n" + text + "# 1,2,1\n% end\n",
    "remarks": lambda text: text.replace("2,1\n", "2,1  # hard one\n"),
    "separator hint": lambda text: "sep=;\n" + european(text, ";"),
    "typeset minus": lambda text: text.replace("-", "−"),
    "full width": lambda text: text.replace(",", "，").replace("5", "５").replace("-", "－"),
    "Markdown": lambda text: "```\n" + each_line(text.replace(",", " | "), "| {0} |") + "```\n",
}


@pytest.mark.parametrize("style", STYLES)
@pytest.mark.parametrize(("text", "names"), [(CLEAN, ("x1", "x2")), (BODY, ())], ids=["header", "bare"])
def test_ordinary_styles_read_like_the_clean_table(style, text, names):
    selection = selected(STYLES[style](text))
    assert selection.dataset.points.tolist() == POINTS
    assert selection.dataset.labels.tolist() == [-1, -1, 1, 1]
    assert (selection.dataset.feature_names, selection.skipped) == (names, ())


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("# x1,x2,y\n" + BODY, ("x1", "x2")),
        ("Date:,2024\nx1,x2,y\n" + BODY, ("x1", "x2")),
        ("x1,x2,y\ncm,cm,\n" + BODY, ("x1", "x2")),
        ("x1,x2,\n" + BODY, ("x1", "x2")),
        ("x1,x2,y,remarks\n" + BODY, ("x1", "x2")),
        ('"x\n1","x,2",y\n' + BODY, ("x 1", "x,2")),
        ("0,1,2\n" + BODY, ("0", "1")),
        ("2023,2024,class\n" + BODY, ("2023", "2024")),
        (",0,1,2\n" + each_line(BODY, "{1},{0}"), ("0", "1")),
        ('"","x1","x2","y"\n' + each_line(BODY, '"{1}",{0}'), ("x1", "x2")),
        (("x1,x2,y\n" + each_line(BODY, "{1},{0}")).replace(",", " "), ("x1", "x2")),
        ("Id,x1,x2,y\n" + each_line(BODY, "10{1},{0}") + "Total,9,5,0\n", ("x1", "x2")),
        ("编号,x1,x2,y\n" + each_line(BODY, "{1},{0}"), ("x1", "x2")),
        ("#,x1,x2,y\n" + each_line(BODY, "{1},{0}"), ("x1", "x2")),
        (CLEAN + "X1,X2,Y\n", ("x1", "x2")),
    ],
)
def test_headers_and_row_numbers(text, names):
    dataset = selected(text).dataset
    assert (dataset.points.tolist(), dataset.feature_names) == (POINTS, names)


@pytest.mark.parametrize(
    ("text", "points"),
    [
        ("x1,x2,y\n1,1,-1\n2,0,-1\n3,2,1\n", [[1, 1], [2, 0], [3, 2]]),
        ("0,1,yes\n0,0,no\n1,0,no\n", [[0, 1], [0, 0], [1, 0]]),
        ("0,1,2\n0,0,1\n1,0,1\n", [[0, 1], [0, 0], [1, 0]]),
    ],
)
def test_data_that_happens_to_count_is_kept(text, points):
    assert selected(text).dataset.points.tolist() == points


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "gbk"])
def test_encodings(tmp_path, encoding):
    path = tmp_path / "points.csv"
    path.write_bytes(CHINESE.encode(encoding))
    table = read_table(path)
    assert select(table, choose(table)).dataset == selected(CHINESE).dataset
    assert table.classes(2) == {"否": 2, "是": 2}


def test_options_override_detection(tmp_path):
    path = tmp_path / "points.csv"
    path.write_bytes("длина:класс\n1:да\n2:нет\n".encode("cp1251"))
    table = read_table(path, ReadOptions("cp1251", ":"))
    assert [column.name for column in table.columns] == ["длина", "класс"]
    assert (table.encoding, table.separator, table.rows) == ("cp1251", ":", 2)
    assert table.preview == (("1", "да"), ("2", "нет"))
    assert refusal(read_table, path, ReadOptions("utf-8")).reason is TableReason.WRONG_ENCODING
    assert refusal(read_table, path, ReadOptions("runes")).reason is TableReason.UNKNOWN_ENCODING
    assert refusal(read_table, path, ReadOptions(None, "ab")).reason is TableReason.BAD_SEPARATOR


@pytest.mark.parametrize(
    ("cell", "other", "value"),
    [
        ("1,234", "0.5", 1234),
        ("1,234", "0,5", 1.234),
        ("1.234", "0,5", 1234),
        ("1.234", "2", 1.234),
        ("1.234,5", "2", 1234.5),
        ("1\u00a0234,5", "2", 1234.5),
        ("$1,234.50", "2", 1234.5),
        ("1.1%", "2", 0.011),
        ("(2.5)", "2", -2.5),
        ("1/3", "2", 1 / 3),
        ("1,5 cm", "2 cm", 1.5),
    ],
)
def test_number_styles(cell, other, value):
    assert selected(f"x\ty\n{cell}\t1\n{other}\t0\n").dataset.points[0, 0] == value


@given(st.from_regex(r"-?[0-9]{1,20}\.[0-9]{4,25}(e-?[12]?[0-9])?", fullmatch=True), st.booleans())
def test_numbers_round_correctly(text, with_gap):
    table = f"x,y\n{text},1\n0.5,0\n" + "NA,0\n" * with_gap
    for style in (table, european(table, ";")):
        assert selected(style).dataset.points[0, 0] == float(Fraction(text))


@pytest.mark.parametrize(
    "cell", ["", "NA", "?", "NaN", "-inf", "1e999", "1e60", "abc", "#N/A", "1_0", "1e-400"]
)
def test_unreadable_cells_leave_their_rows_out_by_line(cell):
    selection = selected(f"Title\n\nx1,x2,y\n{cell},4,1\n\n{BODY}4,{cell},1\n4,4,\n4,4,4,1\n")
    assert (selection.dataset.points.tolist(), selection.skipped) == (POINTS, (4, 10, 11, 12))


def test_a_damaged_first_row_is_not_a_header():
    selection = selected("abc,4,1\n" + BODY)
    assert (selection.dataset.feature_names, selection.skipped) == ((), (1,))


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        (" \n\n", TableReason.EMPTY),
        ("x1,x2,y\n", TableReason.NO_ROWS),
        ('x,y\n"1,234",1\n2,0\n', TableReason.AMBIGUOUS_NUMBER),
        ("x1,x2,y\n1,5,1,-1\n2,-1,5,-1\n3,5,2,1\n", TableReason.UNEVEN),
        (CLEAN + "1,5,1,1\n2,5,1,1\n", TableReason.UNEVEN),
        ('x1,x2,y\n1,2,"1\n' + BODY + '1,2,"1\n', TableReason.OPEN_QUOTE),
        ("x1,x2,y\n1 kg,1,0\n500 g,2,1\n", TableReason.MIXED_UNITS),
        ("1," * 3000 + "1\n", TableReason.TOO_MANY),
        ("1" * 200_000, TableReason.LONG_LINE),
    ],
    ids=lambda value: getattr(value, "name", ""),
)
def test_doubtful_tables_are_refused(text, reason):
    found = refusal(selected, text)
    assert found.reason is reason
    assert "points" in str(found)


def test_files_that_are_no_tables(tmp_path):
    (tmp_path / "empty.csv").touch()
    (tmp_path / "picture.csv").write_bytes(b"\x89PNG\r\n\x1a\n" + bytes(range(256)))
    (tmp_path / "folder").mkdir()
    with (tmp_path / "huge.csv").open("wb") as file:
        file.truncate(500_000_001)
    for name, reason in {
        "empty.csv": TableReason.EMPTY,
        "picture.csv": TableReason.BINARY,
        "folder": TableReason.FOLDER,
        "huge.csv": TableReason.TOO_LARGE,
        "absent.csv": TableReason.MISSING,
    }.items():
        found = refusal(read_table, tmp_path / name)
        assert (found.reason, found.details["name"]) == (reason, name)


def test_a_long_file_reports_progress_and_keeps_its_line_numbers(tmp_path):
    path = tmp_path / "long.csv"
    path.write_text(CLEAN + BODY * 10_000 + "?,1,1\n−7,1,1\n", encoding="utf-8")
    shares = []
    table = read_table(path, progress=shares.append)
    selection = select(table, choose(table))
    assert (selection.skipped, selection.dataset.points[-1, 0]) == ((40_006,), -7)
    assert len(shares) > 10 and shares == sorted(shares) and shares[-1] == pytest.approx(1)


SCRAPS = st.sampled_from([*",;|\t \n\r\"'#%-.e0\0", "，", "NA", "1e999", "9" * 400, "是", "\n,", " cm"])
DAMAGE = st.tuples(st.integers(0, 90), st.integers(0, 12), SCRAPS.map(str.encode) | st.binary(max_size=3))


@settings(max_examples=400)
@given(st.sampled_from(list(STYLES)), st.sampled_from([CLEAN, BODY, CHINESE]), st.lists(DAMAGE, max_size=6))
def test_damaged_tables_give_a_dataset_or_a_refusal(tmp_path_factory, style, text, damage):
    content = STYLES[style](text).encode()
    for place, removed, inserted in damage:
        content = content[:place] + inserted + content[place + removed :]
    path = tmp_path_factory.getbasetemp() / "damaged.csv"
    path.write_bytes(content)
    for pick in (choose, suggest):
        with contextlib.suppress(Refusal):
            table = read_table(path)
            assert all(len(row) == len(table.columns) for row in table.preview)
            selection = select(table, pick(table))
            named = zip((1, -1), selection.dataset.class_names, strict=True)
            assert set(selection.dataset.labels.tolist()) == {label for label, name in named if name}
            assert len(selection.dataset) + len(selection.skipped) <= table.rows
