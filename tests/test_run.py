"""run.py, on a small project that has no requirements but pip, so that no network is needed."""

import ast
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

RUN = Path(__file__).parents[1] / "run.py"
SETTINGS = """
[project]
dependencies = ["pip"]
optional-dependencies = {}
[tool.hatch.build.targets.wheel]
packages = ["app/perceptron_app", "perceptron_engine"]
"""
INSTALLING = "Installing the libraries"

pytestmark = pytest.mark.skipif(os.name == "nt", reason="The environment's layout is that of Unix.")


def output(*command, cwd=None):
    environment = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
    environment["PIP_NO_INDEX"] = "1"
    done = subprocess.run(command, cwd=cwd, env=environment, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout.strip()


def set_up(folder):
    return output(sys.executable, "-c", "import run; run.set_up()", cwd=folder)


def assert_starts_without_installing(folder):
    assert INSTALLING not in set_up(folder)
    for command, package in (("lab", "app/perceptron_app"), ("engine", "perceptron_engine")):
        answer = output(folder / f".venv/bin/perceptron-{command}", "a b", cwd=folder.parent)
        assert answer == f"{folder / package} ['a b']"


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    folder = tmp_path_factory.mktemp("original")
    shutil.copy(RUN, folder)
    (folder / "pyproject.toml").write_text(SETTINGS)
    for package in ("app/perceptron_app", "perceptron_engine"):
        (folder / package).mkdir(parents=True)
        program = "import os, sys; print(os.path.dirname(__file__), sys.argv[1:])"
        (folder / package / "__main__.py").write_text(program)
    assert INSTALLING in set_up(folder)
    return folder


@pytest.fixture
def copy(original, tmp_path):
    return shutil.copytree(original, tmp_path / "感知机 lab", symlinks=True)


def test_a_copied_or_moved_folder_runs_its_own_code(copy):
    assert_starts_without_installing(copy)
    assert_starts_without_installing(copy.rename(copy.with_name("moved")))


def test_the_paths_read_the_same_in_every_code_page(copy):
    (site,) = copy.glob(".venv/lib/*/site-packages")
    (site / "_editable_impl_perceptron_lab.pth").write_bytes("/感知机".encode("gbk"))
    assert_starts_without_installing(copy)
    assert [paths.read_bytes().isascii() for paths in site.glob("*perceptron_lab.pth")] == [True]


@pytest.mark.skipif(sys.platform != "linux", reason="Elsewhere file names are always Unicode.")
def test_file_names_are_utf_8_in_a_locale_that_is_not(copy):
    (copy / "app/perceptron_app/__main__.py").write_text("print(ascii(__file__))")
    (copy / "start.py").write_text("import run; run.install_system_packages = lambda: None; run.main([])")
    legacy = ("env", "LC_ALL=C", "PYTHONCOERCECLOCALE=0", "PYTHONUTF8=0")
    expected = ascii(str(copy / "app/perceptron_app/__main__.py"))
    assert output(*legacy, sys.executable, copy / "start.py") == expected
    assert output(*legacy, copy / ".venv/bin/perceptron-lab") == expected

    in_gbk = copy.rename(copy.with_name(os.fsdecode("感知机".encode("gbk"))))
    done = subprocess.run([sys.executable, in_gbk / "start.py"], capture_output=True, text=True)
    assert "the path is not UTF-8" in done.stderr


def remove_python(folder):
    for link in folder.glob(".venv/bin/python*"):
        link.unlink()
        link.symlink_to(folder / "removed")


def test_a_removed_python_is_replaced_and_the_libraries_are_kept(copy):
    remove_python(copy)
    assert_starts_without_installing(copy)


def test_the_libraries_of_another_version_of_python_are_replaced(copy):
    remove_python(copy)
    (copy / ".venv/pyvenv.cfg").write_text("version = 3.1.0\n")
    assert INSTALLING in set_up(copy)
    assert_starts_without_installing(copy)


def test_an_old_python_is_told_the_version_it_needs():
    ast.parse(RUN.read_text("ascii"), feature_version=(3, 6))
    program = f"import sys; sys.version_info = (3, 8); del sys.path[:]; exec(open({str(RUN)!r}).read())"
    done = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True)
    assert done.stderr.startswith("Perceptron Lab needs Python 3.11 or later")
