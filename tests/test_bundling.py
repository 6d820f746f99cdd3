"""The logic of the downloads, with no network and no build."""

import subprocess
import sys
import tomllib
from pathlib import Path

import pytest
from PIL import Image

import run
from bundling import folder, licences, linux, runtime, trimming, windows
from bundling.perceptron_download.no_console import run_and_tell
from bundling.tools import ROOT, BuildError


def make(root, *names):
    for name in names:
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(name)


def files(root):
    return {path.relative_to(root).as_posix() for path in root.rglob("*") if path.is_file()}


@pytest.mark.parametrize("options", [[], ["-q", "tests/engine"], ["-k", "slow"], ["--no-header"]])
def test_the_tests_use_all_cores(options):
    assert run.on_all_cores(options) == ["-n", "auto", *options]


@pytest.mark.parametrize("options", [["-n", "1"], ["-n0"], ["-s"], ["-xs"], ["--pdb"], ["--capture=no"]])
def test_the_users_choice_of_workers_or_output_stands(options):
    assert run.on_all_cores(options) == options


def test_a_download_that_was_cut_short_is_fetched_again_and_a_whole_one_is_not(tmp_path, monkeypatch):
    monkeypatch.setattr(runtime, "CACHE", tmp_path)

    def cut_short(target):
        make(target, "half")
        raise BuildError

    with pytest.raises(BuildError):
        runtime._cached("wheels", ["a"], cut_short)
    assert files(runtime._cached("wheels", ["a"], lambda target: make(target, "whole"))) == {"whole"}
    assert files(runtime._cached("wheels", ["a"], cut_short)) == {"whole"}
    assert files(runtime._cached("wheels", ["b"], lambda target: make(target, "new"))) == {"new"}


def test_libraries_are_kept_if_loaded_through_others_and_a_missing_one_stops_the_build():
    needs = {"a.pyd": ["B.DLL", "kernel32.dll"], "b.dll": ["c.dll"], "c.dll": ["b.dll"]}
    roots, libraries = [Path("a.pyd")], [Path("b.dll"), Path("c.dll"), Path("unused.dll")]

    def reached(available):
        return trimming.reached(roots, available, r"kernel32\.dll", lambda binary: needs[binary.name])

    assert reached(libraries) == set(libraries[:2])
    with pytest.raises(BuildError, match=r"b\.dll needs c\.dll"):
        reached(libraries[:1])


def test_trimming_keeps_what_the_programs_load(tmp_path):
    site = "Lib/site-packages"
    kept = {"Lib/os.py", "DLLs/_ctypes.pyd", f"{site}/numpy/__init__.py", f"{site}/a-1.dist-info/METADATA"}
    kept |= {f"{site}/PIL/_webp.cp312-win_amd64.pyd"}  # A lesson's picture can be WebP.
    qt = ("QtCore.pyd", "plugins/platforms/qwindows.dll", "translations/qtbase_zh_CN.qm")
    kept |= {f"{site}/PySide6/{name}" for name in qt}
    unused = ["Lib/tkinter/ttk.py", "DLLs/_ssl.pyd", f"{site}/numpy/tests/a.py"]
    unused += [f"{site}/a-1.dist-info/direct_url.json"]
    qt = ("QtQml.pyd", "designer.exe", "plugins/sqldrivers/qsqlite.dll", "translations/qtbase_de.qm")
    make(tmp_path, *kept, *unused, *(f"{site}/PySide6/{name}" for name in qt))
    trimming.trim_packages(runtime.WINDOWS, tmp_path)
    assert files(tmp_path) == kept


def test_a_wheels_licences_are_found_in_its_record_and_in_its_code(tmp_path):
    site, names = tmp_path / "site", ["a-1.dist-info/licenses/MIT.txt", "a/random/LICENSE.md", "a/license.py"]
    make(site, *names)
    (site / "a-1.dist-info/RECORD").write_text("".join(f"{name},,\n" for name in names))
    licences.add_wheel_licences(site, tmp_path / "licences")
    assert files(tmp_path / "licences") == {"a-1/MIT.txt", "a-1/a-random-LICENSE.md"}


def test_compiled_code_goes_by_the_engines_code_and_not_by_its_place(tmp_path):
    for place in ("E", "F"):
        make(tmp_path / place, "perceptron_engine/loop.py", "numba-1.dist-info/METADATA")
    assert folder.build_name(tmp_path / "E") == folder.build_name(tmp_path / "F")
    (tmp_path / "F/perceptron_engine/loop.py").write_text("changed")
    assert folder.build_name(tmp_path / "E") != folder.build_name(tmp_path / "F")


def test_a_download_past_its_limit_does_not_reach_dist(tmp_path, monkeypatch):
    monkeypatch.setattr(folder, "DIST", tmp_path / "dist")
    (tmp_path / "setup.exe").write_bytes(bytes(1_000_001))
    with pytest.raises(BuildError, match="may have 1 MB"):
        folder.deliver(tmp_path / "setup.exe", 1)
    assert files(tmp_path) == {"setup.exe"}
    folder.deliver(tmp_path / "setup.exe", 2)
    assert files(tmp_path) == {"dist/setup.exe"}


def test_the_uninstaller_names_each_file_and_then_its_folder(tmp_path):
    make(tmp_path, "runtime/a$b.dll", "lab.exe")
    assert windows.removals(tmp_path).splitlines() == [
        r'Delete "$INSTDIR\runtime\a$$b.dll"',
        r'RMDir "$INSTDIR\runtime"',
        r'Delete "$INSTDIR\lab.exe"',
    ]


def test_the_icon_has_small_and_large_pictures(tmp_path):
    windows.write_icon(tmp_path / "icon.ico")
    with Image.open(tmp_path / "icon.ico") as icon:
        assert {(16, 16), (32, 32), (256, 256)} <= icon.info["sizes"]
        assert icon.getpixel((140, 60)) == (0x0B, 0x63, 0xB6, 255)


@pytest.mark.skipif(sys.platform != "linux", reason="It is a shell script for Linux.")
def test_the_linux_launcher_finds_its_python_through_a_link(tmp_path):
    home = tmp_path / "感知机 lab"
    python = home / f"runtime/bin/python{runtime.PYTHON_VERSION}"
    python.parent.mkdir(parents=True)
    for path, text in (
        (python, '#!/bin/sh\nprintf "%s\\n" "$@"; exit 3'),
        (home / "perceptron-lab", linux.LAUNCHER.format(program="lab")),
    ):
        path.write_text(text)
        path.chmod(0o755)
    (tmp_path / "link").symlink_to(home / "perceptron-lab")
    done = subprocess.run([tmp_path / "link", "a b"], capture_output=True, text=True)
    assert (done.returncode, done.stdout.splitlines()[-2:]) == (3, ["lab", "a b"])


def helping():
    print("usage")
    sys.exit(0)


def refusing():
    print("no such file", file=sys.stderr)
    return 2


def warning():
    print("a warning", file=sys.stderr)
    return 0


def crashing():
    raise ValueError("broken")


@pytest.mark.parametrize(
    ("program", "status", "last_lines"),
    [
        (helping, 0, [("usage", False)]),
        (refusing, 2, [("no such file", True)]),
        (warning, 0, []),
        (crashing, 1, [("ValueError: broken", True)]),
    ],
)
def test_without_a_console_help_and_failures_are_told(monkeypatch, program, status, last_lines):
    told = []
    with monkeypatch.context() as patch:
        patch.setattr(sys, "stdout", None)
        patch.setattr(sys, "stderr", None)
        assert (
            run_and_tell(program, lambda text, error: told.append((text.splitlines()[-1], error))) == status
        )
    assert told == last_lines


def test_the_starting_note_names_the_programs_in_both_languages(tmp_path):
    folder.write_starting_note(tmp_path, "lab.exe", "./engine")
    note = (tmp_path / "README.txt").read_text("utf-8")
    assert [note.count(words) for words in ("lab.exe", "./engine --help", "licences")] == [2, 2, 2]
    assert "Help > Manual" in note and "帮助 > 使用手册" in note


def test_a_build_finds_the_checkout_and_is_no_part_of_the_wheel():
    assert ROOT == run.ROOT
    settings = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))
    packages = [ROOT / each for each in settings["tool"]["hatch"]["build"]["targets"]["wheel"]["packages"]]
    here = Path(folder.__file__).resolve().parent
    assert not any(map(here.is_relative_to, packages))
    assert here.parent in [package.parent for package in packages]  # run.py links these folders.
