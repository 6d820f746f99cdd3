"""The command line, and where its results go."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from perceptron_engine.base.reasons import Refusal
from perceptron_engine.cli import main
from perceptron_engine.formats.homework_files import write_folder

MARK = "\N{ZERO WIDTH NO-BREAK SPACE}"
SET = "week/for the teacher/set.perceptron"
MOONS = "moons --training-points 20 --test-points 20 --epochs 2 --runs 2"
on_linux = pytest.mark.skipif(sys.platform != "linux", reason="It needs /dev/full, or a limit on file size.")


@pytest.fixture
def example(tmp_path):
    path = tmp_path / "example.csv"
    path.write_text("3,3,1\n4,3,1\n1,1,-1\n")
    return str(path)


@pytest.fixture
def ask(capsys):
    def run(*arguments):
        assert main([*arguments, "--json"]) == 0
        return json.loads(capsys.readouterr().out)

    return run


def test_exact_numbers_are_strings(ask, example):
    answer = ask("train", example, "--eta", "1/3", "--steps")
    assert (answer["stop"], answer["w"], answer["b"]) == ("converged", ["1/3", "1/3"], "-1")
    assert answer["steps"][1] == {"points": [3], "w": ["2/3", "2/3"], "b": "0"}


def test_negative_values_need_no_equals_sign(ask, example):
    assert ask("train", example, "--w0", "-1,2", "--b0", "-1.5")["updates"] == 0


def test_the_table_prints_on_a_console_that_is_not_utf_8(example):
    command = [sys.executable, "-m", "perceptron_engine", "train", example, "--steps"]
    done = subprocess.run(command, capture_output=True, env=os.environ | {"PYTHONIOENCODING": "cp1252"})
    assert "7 x₃ −2 (1, 1) −3" in " ".join(done.stdout.decode().split())


@pytest.mark.parametrize(
    ("options", "words"),
    [
        (["--eta=0"], "--eta: The rate"),
        (["--b0=x"], "--b0: “x” is not a number"),
        (["--order=1,9"], "--order: The order names point 9"),
        (["--order=sideways"], "“sideways” is no order"),
        (["--max-epochs=0"], "--max-epochs: Choose a value from 1"),
    ],
)
def test_bad_input_exits_with_one_message(example, capsys, options, words):
    assert main(["train", example, *options]) == 2
    assert words in capsys.readouterr().err


def test_csv_has_a_byte_order_mark_only_at_the_start_of_a_file(example, tmp_path):
    def run(kind, output):
        command = [sys.executable, "-m", "perceptron_engine", "train", example, "--format", kind]
        return subprocess.run(command, stdout=output, stderr=subprocess.DEVNULL, check=True).stdout

    piped = run("csv", subprocess.PIPE)
    assert piped.startswith(b"k,epoch,")
    for kind in ("csv", "csv", "markdown"):
        with (tmp_path / kind).open("ab") as file:
            run(kind, file)
    assert (tmp_path / "csv").read_bytes() == b"\xef\xbb\xbf" + piped + piped
    assert (tmp_path / "markdown").read_bytes().startswith(b"| ")


@pytest.fixture(autouse=True)
def _folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("points.csv").write_text("3,3,甲\n4,3,甲\n1,1,乙\n", "utf-8")
    Path("answers.csv").write_text("point,w1,w2,b\n1,3,3,1\n")
    Path("more.csv").write_text("5,5,甲\n", "utf-8")


def files():
    return {path: path.read_bytes() for path in Path().rglob("*") if path.is_file()}


def refusal(capsys, *arguments):
    before = files()
    assert main(arguments) == 2
    assert files() == before
    return capsys.readouterr().err


def engine(*arguments, **options):
    command = [sys.executable, "-m", "perceptron_engine", *arguments]
    return subprocess.run(command, stderr=subprocess.PIPE, encoding="utf-8", **options)


@pytest.mark.parametrize(
    ("command", "name", "form"),
    [
        ("train points.csv --steps", "out.txt", ""),
        ("train points.csv", "out.CSV", "--format csv"),
        ("train points.csv", "out.md", "--format markdown"),
        ("train points.csv", "out.tex", "--format latex"),
        ("train points.csv --format latex-fragment", "out.tex", ""),
        ("train points.csv", "out.json", "--json"),
        ("compare points.csv --with eta=2", "结果", ""),
        ("analyse points.csv", "out.txt", ""),
        ("mark points.csv answers.csv", "out.csv", "--format csv"),
        (MOONS, "out.csv", "--format csv"),
        ("bayes --mean1 1,1 --mean2 0,0", "out.txt", ""),
    ],
)
def test_the_file_holds_what_would_be_printed_in_the_form_of_its_suffix(capsys, command, name, form):
    assert main(f"{command} {form}".split()) == 0
    printed = capsys.readouterr().out
    Path(name).write_text("an earlier result")
    assert main([*command.split(), "--out", name]) == 0
    assert capsys.readouterr().out == ""
    assert Path(name).read_bytes().decode() == (MARK if "csv" in form else "") + printed


def test_json_has_no_byte_order_mark_whatever_the_format():
    assert main(["train", "points.csv", "--format", "csv", "--json", "--out", "out.csv"]) == 0
    assert json.loads(Path("out.csv").read_text("utf-8"))["updates"] > 0


@pytest.mark.parametrize("name", ["out.csv", "out.xlsx", "week3.perceptron"])
def test_text_is_not_written_under_the_suffix_of_another_form(capsys, name):
    assert "one of .txt, .json" in refusal(capsys, "analyse", "points.csv", "--out", name)


@pytest.mark.parametrize(
    "name", ["points.csv", "answers.csv", "more.csv", "folder/../points.csv", "link.csv"]
)
def test_no_input_is_replaced(capsys, name):
    Path("folder").mkdir()
    os.link("points.csv", "link.csv")
    told = refusal(capsys, "mark", "points.csv", "answers.csv", "--test", "more.csv", "--out", name)
    assert "is read by this command" in told


def test_results_stay_out_of_the_folder_that_is_marked(capsys):
    assert "among the files" in refusal(capsys, "mark", "points.csv", ".", "--out", "results.csv")


def test_no_file_of_a_set_is_replaced_but_results_may_join_it(capsys):
    assert main(["exercises", "--count", "2", "--out", "week"]) == 0
    tables = list(Path("week").rglob("*.csv"))
    assert len(tables) == 4
    for table in tables:
        assert "homework set" in refusal(capsys, "train", "points.csv", "--out", str(table))
    assert "writes no .perceptron" in refusal(capsys, "train", "points.csv", "--json", "--out", SET)
    for name in ("week/for the teacher/results.csv", *2 * ["week/results.csv", "results.csv"]):
        assert main(["mark", SET, "week/for students", "--out", name]) == 0


@pytest.mark.parametrize("name", ["absent/out.txt", "points.csv/out.txt", ".", "x" * 300])
def test_a_place_that_takes_no_file_is_refused(capsys, name):
    assert "could not be written" in refusal(capsys, "train", "points.csv", "--out", name)


@on_linux
def test_a_replaced_file_stays_private_and_linked():
    Path("private.txt").touch(0o600)
    Path("link.txt").symlink_to("private.txt")
    assert main(["train", "points.csv", "--out", "link.txt"]) == 0
    assert Path("link.txt").is_symlink() and Path("private.txt").read_bytes()
    assert Path("private.txt").stat().st_mode & 0o777 == 0o600


@on_linux
def test_a_disk_that_fills_leaves_the_earlier_file():
    import resource

    Path("out.txt").write_text("an earlier result")
    before = files()
    done = engine(
        *("train", "points.csv", "--steps", "--out", "out.txt"),
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100)),
        env=os.environ | {"PYTHONDONTWRITEBYTECODE": "1"},
    )
    assert (done.returncode, files()) == (2, before)
    assert done.stderr.startswith("perceptron-engine: --out: out.txt could not be written (File too large)")


@on_linux
@pytest.mark.parametrize("command", [MOONS, "train points.csv --json", "exercises --count 300", "--version"])
def test_a_full_disk_behind_standard_output_gives_one_message(command):
    with Path("/dev/full").open("w") as full:
        done = engine(*command.split(), stdout=full, env=os.environ | {"PYTHONUNBUFFERED": ""})
    assert done.returncode == 2
    assert "Traceback" not in done.stderr
    assert done.stderr.endswith("(No space left on device), so it is incomplete.\n")


@on_linux
def test_a_pipe_is_written_to_and_not_replaced():
    os.mkfifo("pipe")
    reader = os.open("pipe", os.O_RDONLY | os.O_NONBLOCK)
    assert main(["train", "points.csv", "--json", "--out", "pipe"]) == 0
    assert "updates" in json.loads(os.read(reader, 10_000))
    assert Path("pipe").is_fifo()
    os.close(reader)


def test_a_folder_that_may_not_be_written_is_refused_at_the_first_try(tmp_path, monkeypatch):
    tries = []

    def forbid(path, mode):  # Real permissions would not stop an administrator.
        assert not tries
        tries.append(path)
        raise PermissionError(13, "Access is denied")

    monkeypatch.setattr(os, "mkdir", forbid)
    with pytest.raises(Refusal, match="Access is denied"):
        write_folder(tmp_path / "set", [])


def test_a_reader_that_stops_early_causes_no_error(tmp_path):
    (table := tmp_path / "xor.csv").write_text("0,0,-1\n0,1,1\n1,0,1\n1,1,-1\n")
    command = [sys.executable, "-m", "perceptron_engine", "train", table, "--steps"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as program:
        program.stdout.close()
        complaint = program.stderr.read()
    assert (program.returncode, complaint) == (0, b"")
