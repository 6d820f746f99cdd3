"""Problems for the hand, in files typed as a textbook prints them."""

import json

import pytest

from perceptron_engine.cli import main


def trained(capsys, tmp_path, table, *options):
    (tmp_path / "points.csv").write_text(table, "utf-8")
    code = main(["train", str(tmp_path / "points.csv"), "--json", *options])
    printed = capsys.readouterr()
    return json.loads(printed.out) if code == 0 else printed.err


@pytest.mark.parametrize("row", ["({},{}),{}", "({}, {}), {}", "[{}, {}] {}", "(({}, {}), {})"])
@pytest.mark.parametrize("header", ["", "x1,x2,y\n"])
def test_points_in_brackets_read_as_a_plain_table(capsys, tmp_path, row, header):
    table = header + "".join(row.format(*point) + "\n" for point in [(3, 3, "+1"), (4, 3, "+1"), (1, 1, -1)])
    run = trained(capsys, tmp_path, table)
    assert (run["rows"], run["w"], run["b"]) == (3, ["1", "1"], "-3")


def test_one_step_on_one_point_among_three_classes(capsys, tmp_path):
    options = ["--multiclass=argmax", "--no-bias", "--passes=1", "--w0=-2,2,1,0,3,4,1,4,-2"]
    run = trained(capsys, tmp_path, "-2,3,1,2\n", *options, "--classes=0,1,2")
    assert [unit["w"] for unit in run["units"]] == [["-2", "2", "1"], ["2", "0", "3"], ["-1", "7", "-1"]]
    words = trained(capsys, tmp_path, "-2,3,1,c\n", *options, "--classes=a,b,c", "--header=no")
    assert [unit["w"] for unit in words["units"]] == [unit["w"] for unit in run["units"]]
    assert "22" in trained(
        capsys, tmp_path, "1,0,0\n0,1,1\n3,3,2\n", "--multiclass=argmax", "--classes=0,1,22"
    )
