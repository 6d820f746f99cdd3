import contextlib
import datetime
import io
import zipfile

import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from perceptron_engine.base.reasons import Refusal
from perceptron_engine.formats.spreadsheet import csv_text
from perceptron_engine.tables import (
    ReadOptions,
    TableReason,
    choose,
    parse_table,
    read_table,
    select,
    sheet_names,
    suggest,
)

ROWS = [["x1", "x2", "y"], [1.5, 1, "no"], [2, -1.5, "no"], [3.5, 2, "yes"], [2, 3.5, "yes"]]
POINTS = [row[:2] for row in ROWS[1:]]
SHEET = "xl/worksheets/sheet1.xml"
ARFF = """% Pupils
@RELATION 'a class'
@Attribute 'hours, a week' REAL % remark
@attribute "it's" integer
@attribute room {1, 2}
@attribute result{'not \\'yet\\'',"50% up"}
@DATA
1.234,1,1,'not \\'yet\\''
% between
2, -1, 2, "50% up" % remark
?,1,1,'50% up'
{1 7}
{0 3, 3 '50% up'}
4,4,1,undeclared
"""


def workbook(**sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    stream = io.BytesIO()
    book.save(stream)
    return stream.getvalue()


def repacked(content, part, change):
    stream = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(content)) as old, zipfile.ZipFile(stream, "w") as new:
        for name in old.namelist():
            new.writestr(name, change(old.read(name)) if name == part else old.read(name))
    return stream.getvalue()


def with_row(xml):
    book = workbook(data=ROWS, other=ROWS)
    return repacked(book, SHEET, lambda old: old.replace(b"</sheetData>", xml + b"</sheetData>"))


@pytest.fixture
def path(tmp_path):
    return tmp_path / "book.xlsx"


def read(path, content, **options):
    path.write_bytes(content)
    return read_table(path, ReadOptions(**options))


def refusal(path, content, **options):
    with pytest.raises(Refusal) as caught:
        read(path, content, **options)
    return caught.value


def points(table):
    return select(table, choose(table)).dataset.points.tolist()


def test_cells_keep_their_meaning_and_their_row_numbers(path):
    rows = [
        [],
        [None, "Title"],
        [None, "day", "x", "passed"],
        *([None, datetime.date(2024, 1, 2), x, x == 1.234] for x in (1.234, 1e-300, 1e22, 1 / 3)),
        [],
        *([None, datetime.time(9), x, True] for x in ("#DIV/0!", datetime.date(2024, 1, 2), "1,5")),
    ]
    table = read(path, workbook(data=rows))
    selection = select(table, choose(table))
    assert selection.dataset.points.tolist() == [[1.234], [1e-300], [1e22], [0.333333333333333], [1.5]]
    assert selection.dataset.labels.tolist() == [1, -1, -1, -1, 1]
    assert selection.skipped == (9, 10)


def test_sheets(path):
    content = workbook(blank=[], notes=[["Year", 2024], ["Version", 2]], data=ROWS, more=ROWS[:4])
    table = read(path, content)
    assert (table.sheet, points(table)) == ("data", POINTS)
    assert table.sheets == sheet_names(path) == ("blank", "notes", "data", "more")
    assert read(path, content, sheet="More").rows == 3
    assert refusal(path, content, sheet="blank").field == "sheet"
    assert refusal(path, content, sheet="lost").details["sheets"] == "blank, notes, data, more"
    assert refusal(path, b"1,a\n2,b\n", sheet="data").reason is TableReason.NO_SHEETS
    assert sheet_names(path) == sheet_names(path.parent) == sheet_names(path.with_name("absent")) == ()


def test_notes_beside_a_table_cost_no_rows(path):
    rows = [ROWS[0], [*ROWS[1], None, "mean", 2.25], [*ROWS[2], "check"], *ROWS[3:], [None] * 4 + ["end"]]
    table = read(path, workbook(data=rows))
    assert (points(table), table.rows) == (POINTS, 4)


def test_a_workbook_is_known_by_its_content(tmp_path):
    assert points(read(tmp_path / "book.xls", workbook(data=ROWS))) == POINTS


@pytest.mark.parametrize(
    "row",
    [
        b'<row r="1048576"><c r="XFD1048576"><v>1</v></c></row>',
        b'<row r="900000"><c t="n" r="K900000"><v>1</v></c></row>',
    ],
    ids=["corner", "far down"],
)
def test_a_stray_cell_refuses_only_its_sheet(path, row):
    found = refusal(path, with_row(row))
    assert (found.reason, found.field) == (TableReason.LARGE_SHEET, "sheet")
    assert points(read(path, with_row(row), sheet="other")) == POINTS


def test_formatting_far_away_is_harmless(path):
    assert points(read(path, with_row(b'<row r="1048576"><c r="XFD1048576" s="0"/></row>'))) == POINTS


def test_workbooks_that_cannot_be_read(path):
    good = workbook(data=ROWS)
    size = good.rindex(b"PK\x01\x02") + 24
    other = io.BytesIO()
    with zipfile.ZipFile(other, "w") as archive:
        archive.writestr("content.xml", "<document/>")
    for content, reason in {
        good[:-200]: TableReason.DAMAGED_WORKBOOK,
        good[:size] + (10**9).to_bytes(4, "little") + good[size + 4 :]: TableReason.LARGE_WORKBOOK,
        b"\xd0\xcf\x11\xe0" + bytes(600): TableReason.LOCKED_WORKBOOK,
        other.getvalue(): TableReason.OTHER_WORKBOOK,
        workbook(data=[[x, "=1+1", y] for x, _, y in ROWS]): TableReason.UNCALCULATED,
    }.items():
        assert refusal(path, content).reason is reason


def test_reading_a_workbook_can_be_cancelled_at_every_report(path):
    path.write_bytes(workbook(blank=[], data=ROWS + ROWS[1:] * 1000))
    shares = []
    read_table(path, progress=shares.append)
    assert len(shares) > 5 and shares[-1] == pytest.approx(1)
    for last in shares:

        def cancel(share, last=last):
            if share >= last:
                raise RuntimeError

        with pytest.raises(RuntimeError):
            read_table(path, progress=cancel)


@pytest.mark.parametrize("preamble", [0, 3000])
def test_arff(preamble):
    table = parse_table("% a long description\n" * preamble + ARFF, "pupils")
    selection = select(table, choose(table, positive=["50% up"]))
    assert selection.dataset.feature_names == ("hours, a week", "it's")
    assert selection.dataset.class_names == ("50% up", "not 'yet'")
    assert selection.dataset.points.tolist() == [[1.234, 1], [2, -1], [0, 7], [3, 0]]
    assert selection.dataset.labels.tolist() == [-1, 1, -1, 1]
    assert selection.skipped == (preamble + 11, preamble + 14)
    assert suggest(table).features == (0, 1)
    assert choose(table, features=["room"]).features == (2,)


@pytest.mark.parametrize(
    ("old", "new", "reason"),
    [
        ("@DATA\n", "", TableReason.ARFF_HEADER),
        ("{1, 2}", "{1, 2", TableReason.ARFF_HEADER),
        ("REAL", "relational", TableReason.ARFF_TYPE),
        ("{1 7}", "{1 7}, {5}", TableReason.ARFF_WEIGHT),
        ("@attribute room {1, 2}\n", "", TableReason.UNEVEN),
    ],
)
def test_doubtful_arff_is_refused(path, old, new, reason):
    assert refusal(path, ARFF.replace(old, new).encode()).reason is reason


@pytest.mark.parametrize("classes", [("=1+1", "@b"), ("+", "-"), ("-a, b", "'tis")])
def test_exported_names_lose_their_guard(classes):
    rows = [[1.5, -2.0, classes[0]], [-1.0, 3.0, classes[1]]] * 2
    table = parse_table("".join(csv_text(["=1+1", "-x2", "@y"], rows)), "export")
    assert [column.name for column in table.columns] == ["=1+1", "-x2", "@y"]
    assert tuple(table.classes(2)) == classes


SCRAPS = st.sampled_from(
    [*"{}'\"%,?@\\ \n<>/", "9" * 7, "9" * 30, "ZZZ", "-1", "@data\n", ' t="s"', ' t="d"']
)
DAMAGE = st.lists(
    st.tuples(st.integers(0, 6000), st.integers(0, 6), SCRAPS.map(str.encode) | st.binary(max_size=3)),
    max_size=4,
)
BOOK = workbook(data=ROWS)
PARTS = ["xl/workbook.xml", "xl/_rels/workbook.xml.rels", "xl/styles.xml"]


@settings(max_examples=500)
@given(st.sampled_from(["arff", "zip", SHEET, *PARTS]), DAMAGE)
def test_damaged_files_give_a_dataset_or_a_refusal(tmp_path_factory, part, damage):
    def damaged(content):
        for place, removed, inserted in damage:
            place %= len(content)
            content = content[:place] + inserted + content[place + removed :]
        return content

    whole = {"arff": ARFF.encode(), "zip": BOOK}.get(part)
    path = tmp_path_factory.getbasetemp() / "damaged"
    with contextlib.suppress(Refusal):
        table = read(path, damaged(whole) if whole else repacked(BOOK, part, damaged))
        assert all(len(row) == len(table.columns) for row in table.preview)
        selection = select(table, suggest(table))
        assert set(selection.dataset.labels.tolist()) == {-1, 1}
        assert part != "zip" or selection.dataset.points.tolist() == POINTS
    assert isinstance(sheet_names(path), tuple)


def test_a_stray_cell_far_down_an_ods_sheet_is_refused_before_it_is_loaded(tmp_path):
    cell = '<t:table-cell o:value-type="float" o:value="1"/>'
    content = (
        '<o:document-content xmlns:o="urn:oasis:names:tc:opendocument:xmlns:office:1.0"'
        ' xmlns:t="urn:oasis:names:tc:opendocument:xmlns:table:1.0"><t:table t:name="Week 1">'
        f'<t:table-row>{cell}</t:table-row><t:table-row t:number-rows-repeated="999998"/>'
        f'<t:table-row><t:table-cell t:number-columns-repeated="999"/>{cell}</t:table-row>'
        "</t:table></o:document-content>"
    )
    with zipfile.ZipFile(tmp_path / "stray.ods", "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("content.xml", content)
    with pytest.raises(Refusal, match=r"Week 1.*1,000,000"):
        read_table(tmp_path / "stray.ods")
