"""Nothing changes a written set, or adds to what its students get."""

import subprocess
import sys

import pytest

from perceptron_app.i18n import tr
from perceptron_app.shell.language import switch_to
from perceptron_engine.cli import main
from perceptron_engine.formats.homework_files import FOR_STUDENTS, FOR_THE_TEACHER
from perceptron_engine.formats.storage import HANDED_OUT, KEPT


@pytest.fixture
def folder(tmp_path):
    assert main(["exercises", "--count", "2", "--out", str(tmp_path / "set")]) == 0
    return tmp_path / "set"


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_no_marks_and_no_other_set_go_into_the_hand_out(folder, capsys):
    before, kept = contents(folder), folder / FOR_THE_TEACHER
    marking = ["mark", str(kept / "set.perceptron"), str(next((folder / FOR_STUDENTS).iterdir()))]
    assert main([*marking, "--out", str(folder / FOR_STUDENTS / "results.csv")]) == 2
    assert main(["exercises", "--count", "2", "--out", str(folder / FOR_STUDENTS / "week 2")]) == 2
    assert capsys.readouterr().err.count("would be handed out") == 2
    assert contents(folder) == before


@pytest.mark.parametrize("target", [f"{FOR_STUDENTS}/worksheets.pdf", f"{FOR_THE_TEACHER}/keys.pdf"])
def test_an_export_replaces_no_sheets(folder, target):
    (folder / target).write_bytes(b"printed")
    source = folder / FOR_THE_TEACHER / "set.perceptron"
    command = [
        sys.executable,
        "-m",
        "perceptron_app",
        source,
        "--sheets",
        "keys",
        "--export",
        folder / target,
    ]
    assert subprocess.run(command, capture_output=True).returncode == 2
    assert (folder / target).read_bytes() == b"printed"


def test_the_folders_are_known_in_every_language(qapp):
    for language in ("zh", "en"):
        switch_to(language)
        assert (tr(FOR_STUDENTS) in HANDED_OUT, tr(FOR_THE_TEACHER) in KEPT) == (True, True)
