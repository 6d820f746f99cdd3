"""Writes that the system refuses, which Windows reports in its own way."""

import os
import subprocess
import sys

import pytest

from perceptron_engine.base.reasons import Refusal
from perceptron_engine.formats.homework_files import write_folder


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
