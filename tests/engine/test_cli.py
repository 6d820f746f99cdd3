import json
import os
import subprocess
import sys

import pytest

from perceptron_engine.cli import main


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
