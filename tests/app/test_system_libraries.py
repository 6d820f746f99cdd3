"""Starting on a system that lacks one of Qt's libraries, or has another of the same name."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import PySide6
import pytest

from perceptron_app.system_libraries import ON_LINUX, missing_libraries

on_linux = pytest.mark.skipif(sys.platform != "linux", reason="The list is of Linux's libraries.")
START = "from perceptron_app.__main__ import main; main()"
LACKING = "from perceptron_app.system_libraries import ON_LINUX; ON_LINUX['libabsent.so.1'] = 'libabsent1'; "
NO_WIDGETS = "import sys; sys.modules['PySide6.QtWidgets'] = None; "


def started(program, **environment):
    command = [sys.executable, "-c", program]
    return subprocess.run(command, env=os.environ | environment, capture_output=True, text=True, timeout=120)


@on_linux
@pytest.mark.parametrize("fault", ["", NO_WIDGETS])
def test_a_start_that_fails_names_the_missing_libraries_and_no_other(fault):
    done = started(LACKING + fault + START, QT_QPA_PLATFORM="none")
    assert done.returncode == 1
    assert re.findall(r"lib[\w-]+\.so\.\d", done.stderr) == [*missing_libraries(), "libabsent.so.1"]
    assert done.stderr.strip().endswith("libabsent1")
    assert "Traceback" not in done.stderr


@on_linux
@pytest.mark.parametrize(("fault", "cause"), [("", 'plugin "none"'), (NO_WIDGETS, "PySide6.QtWidgets")])
def test_a_start_that_fails_for_another_cause_gives_that(fault, cause):
    whole = "from perceptron_app.system_libraries import ON_LINUX; ON_LINUX.clear(); "
    done = started(whole + fault + START, QT_QPA_PLATFORM="none")
    assert done.returncode == 1
    assert cause in done.stderr


@on_linux
def test_a_library_that_the_platform_does_not_need_stops_nothing():
    done = started(LACKING + "from perceptron_app.shell.runtime import start_qt; start_qt()")
    assert done.returncode == 0
    assert "libabsent" not in done.stderr


@on_linux
def test_every_listed_library_is_one_that_qt_asks_for():
    qt = Path(PySide6.__file__).with_name("Qt")
    parts = [qt / f"lib/libQt6{name}.so.6" for name in ("Core", "DBus", "Gui", "XcbQpa")]
    content = b"".join(part.read_bytes() for part in parts)
    assert [library for library in ON_LINUX if library.encode() not in content] == []


@pytest.mark.skipif(sys.platform != "win32", reason="Only on Windows does Qt use the system's ICU.")
def test_qt_loads_though_another_icu_is_found_first(tmp_path):
    shutil.copy(Path(sys.base_prefix, "python3.dll"), tmp_path / "icuuc.dll")
    as_conda_does = f"import os; os.add_dll_directory({str(tmp_path)!r}); "
    done = started(as_conda_does + "import perceptron_app.__main__")
    assert done.returncode == 0, done.stderr
