"""The Linux download."""

import os
import subprocess
import tarfile
from pathlib import Path

from . import licences
from .folder import NAME, deliver, fill, smoke_test, write_starting_note
from .perceptron_download.x11 import SPARES
from .runtime import LINUX, PYTHON_VERSION, conda_packages, interpreter
from .tools import require_programs, run
from .trimming import keep_only, matching, reached

MOST_MEGABYTES = 130
_PYTHON = f"bin/python{PYTHON_VERSION}"
_X11_PACKAGES = ("xcb-util-cursor", "xcb-util-wm", "xcb-util-keysyms", "libxkbcommon")
# strip can break the others, whose headers were rewritten for their wheels.
_WITH_SYMBOLS = "llvmlite/**/*.so numba/**/*.so chardet/*.so python_calamine/*.so PIL/_imaging.*"
_ON_EVERY_DESKTOP = (
    r"(ld-linux-x86-64|lib(c|m|dl|rt|util|pthread|gcc_s|stdc\+\+|z|zstd|glib-2\.0|gthread-2\.0|dbus-1"
    r"|GL|EGL|fontconfig|freetype|X11|X11-xcb|xcb|wayland-client|wayland-cursor))\.so\.\d+"
)
LAUNCHER = f"""#!/bin/sh
here=$(dirname -- "$(readlink -f -- "$0")")
unset LD_LIBRARY_PATH # It could lead to another Qt.
exec "$here/runtime/{_PYTHON}" -I -B -X utf8 -m perceptron_download {{program}} "$@"
"""


def make_folder() -> Path:
    require_programs({"objdump": "binutils", "strip": "binutils"})
    folder = fill(LINUX)
    runtime = folder / "runtime"
    _keep_needed_libraries(runtime, folder / "licences")
    binaries = matching(runtime / LINUX.site_packages, _WITH_SYMBOLS)
    binaries += matching(runtime, f"{_PYTHON} {LINUX.standard_library}/lib-dynload/*.so")
    run("strip", "--strip-unneeded", *binaries)
    for program in ("lab", "engine"):
        launcher = folder / f"perceptron-{program}"
        launcher.write_text(LAUNCHER.format(program=program))
        launcher.chmod(0o755)
    write_starting_note(folder, "perceptron-lab", "./perceptron-engine")
    return folder


def _keep_needed_libraries(runtime: Path, texts: Path) -> None:
    standard = runtime / LINUX.standard_library
    python, x11 = interpreter(LINUX), conda_packages(LINUX, *_X11_PACKAGES)
    of_python, of_x11 = set(python.glob("lib/*.so.*")), set(x11.glob("lib/libx[ck]*.so.*"))
    of_wheels = set(matching(runtime / LINUX.site_packages, "*.libs/* PySide6/Qt/lib/*"))
    roots = [runtime / _PYTHON, *(set(standard.rglob("*.so")) - of_wheels)]
    roots += matching(runtime / LINUX.site_packages, "PySide6/lib*.so.* shiboken6/lib*.so.*")
    needed = reached(roots, [*of_python, *of_x11, *of_wheels, *roots], _ON_EVERY_DESKTOP)
    needed.add(python / "lib/libz.so.1")  # The engine also runs where there is no desktop.
    for library in of_wheels - needed:
        library.unlink()
    keep_only(runtime, [runtime / _PYTHON, standard, runtime / "build.txt"])
    for source, target in ((of_python, "lib"), (of_x11, SPARES)):
        for library in source & needed:
            licences.copy(library, runtime / target / library.name)
    names = {library.name for library in needed & (of_python | of_x11)}
    licences.add_conda_licences(python, {*names, Path(_PYTHON).name}, texts)
    licences.add_conda_licences(x11, {library.name for library in needed & of_x11}, texts)
    licences.borrow_conda_licence("icu", texts / "icu")


def _start(folder: Path, arguments: list[str]) -> int:
    environment = os.environ | {"XDG_CACHE_HOME": str(folder.parent / "cache")}
    command = [str(folder / "runtime" / _PYTHON), *arguments]
    return subprocess.run(command, cwd=folder.parent, env=environment).returncode


def _for_anyone(member: tarfile.TarInfo) -> tarfile.TarInfo:
    member.uid = member.gid = 0
    member.uname = member.gname = ""
    member.mode = 0o755 if member.mode & 0o100 else 0o644
    return member


def build() -> None:
    folder = make_folder()
    smoke_test(folder, _start)
    print("Compressing", flush=True)
    archive = folder.with_name(f"{NAME}-linux-x86_64.tar.xz")
    with tarfile.open(archive, "w:xz") as tar:
        tar.add(folder, NAME, filter=_for_anyone)
    deliver(archive, MOST_MEGABYTES)
