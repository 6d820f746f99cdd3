"""Takes out of a download what it does not need, and finds the shared libraries that it does."""

import re
from collections.abc import Callable, Iterable
from pathlib import Path

from .runtime import LINUX, PYTHON_VERSION, System, interpreter
from .tools import BuildError, remove, run

_UNUSED_STANDARD = """
    test idlelib tkinter turtledemo turtle.py lib2to3 ensurepip venv pydoc_data sqlite3 curses dbm msilib
    wsgiref xmlrpc ssl.py config-* __phello__ *.orig
"""
# hashlib and uuid work without their extensions, and so without OpenSSL and libuuid.
_UNUSED_EXTENSIONS = """
    _ssl _hashlib _uuid _sqlite3 _tkinter _curses* readline nis _crypt _dbm _msi _test* _ctypes_test xx* _xx*
"""
_UNUSED_IN_LIBRARIES = """
    bin **/tests **/*.pyi **/*.pxd **/*.h **/*.c **/*.cpp **/*.lib **/*.a **/py.typed
    numpy/f2py numpy/_pyinstaller numpy/_core/include numpy/_core/lib numpy/random/_examples
    numba/np/ufunc/omppool.* numba/np/ufunc/tbbpool.* numba/pycc pyqtgraph/examples pyqtgraph/opengl
    PIL/_avif.* PIL/_imagingcms.* PIL/_imagingft.* PIL/_imagingtk.*
    numpy/_core/_simd.* pyqtgraph/icons/peegee shiboken6/include shiboken6/lib ziafont/fonts
    _yaml yaml/_yaml.* pypdfium2_cli
"""
_QT_MODULES = "Core Gui Widgets Svg OpenGL OpenGLWidgets Test"
_QT_PLUGINS = """
    platforms/qwindows.* platforms/*qoffscreen.* platforms/libqxcb.* platforms/libqwayland.*
    imageformats/*qsvg.* imageformats/*qjpeg.* imageformats/*qgif.* imageformats/*qwebp.*
    imageformats/*qtiff.* iconengines/* platforminputcontexts/libcompose* platforminputcontexts/libibus*
    platformthemes/libqxdgdesktopportal.* wayland-decoration-client/* wayland-shell-integration/libxdg-shell.*
"""


def matching(folder: Path, patterns: str) -> list[Path]:
    return [path for pattern in patterns.split() for path in folder.glob(pattern)]


def keep_only(folder: Path, kept: Iterable[Path]) -> None:
    """A folder among `kept` stays whole."""
    kept = set(kept)
    above = {parent for path in kept for parent in path.parents}
    for path in folder.iterdir():
        if path in above and path not in kept:
            keep_only(path, kept)
        elif path not in kept:
            remove(path)


def trim_packages(system: System, runtime: Path) -> None:
    """Leaves the shared libraries, of which `reached` finds the needed ones."""
    standard, site = runtime / system.standard_library, runtime / system.site_packages
    extensions = standard / "lib-dynload" if system is LINUX else runtime / "DLLs"
    unused = matching(standard, _UNUSED_STANDARD + " **/__pycache__") + matching(site, _UNUSED_IN_LIBRARIES)
    unused += [path for name in _UNUSED_EXTENSIONS.split() for path in extensions.glob(f"{name}.*")]
    for path in unused:
        remove(path)
    for record in site.glob("*.dist-info"):  # Some libraries read their own version.
        keep_only(record, [record / "METADATA"])

    pyside = site / "PySide6"
    qt = pyside / "Qt" if system is LINUX else pyside
    modules = _QT_MODULES.split() + (["DBus"] if system is LINUX else [])
    kept = matching(pyside, "*.py support *.dll libpyside6.* Qt/lib")
    kept += [path for module in modules for path in matching(pyside, f"Qt{module}.pyd Qt{module}.*.so")]
    kept += [*matching(qt / "plugins", _QT_PLUGINS), qt / "translations/qtbase_zh_CN.qm"]
    keep_only(pyside, kept)


def compile_sources(system: System, runtime: Path) -> None:
    """Only the project keeps its sources, which numba needs. Half as many files copy faster to a stick."""
    standard = runtime / system.standard_library
    python = interpreter(LINUX) / f"bin/python{PYTHON_VERSION}"  # Byte-code is the same on every system.
    # A zip or a stick changes the files' times, which would make ordinary byte-code stale.
    command = ("-I", "-m", "compileall", "-q", "--invalidation-mode", "unchecked-hash", "-s", str(runtime))
    project = [path for path in (runtime / system.site_packages).glob("perceptron_*") if not path.suffix]
    run(python, *command, *project)
    run(python, *command, "-b", "-x", "site-packages/perceptron_", standard)
    for compiled in standard.rglob("*.pyc"):
        compiled.with_suffix(".py").unlink(missing_ok=True)


def needed_by(binary: Path) -> list[str]:
    """The names in the headers of a Linux or a Windows binary."""
    return re.findall(r"^\s*(?:NEEDED|DLL Name:)\s+(\S+)$", run("objdump", "-p", binary), re.MULTILINE)


def reached(
    roots: Iterable[Path],
    libraries: Iterable[Path],
    on_every_system: str,
    needs: Callable[[Path], list[str]] = needed_by,
) -> set[Path]:
    """Those of `libraries` that `roots` load. Any other need must match the pattern `on_every_system`."""
    by_name: dict[str, list[Path]] = {}
    for library in libraries:
        by_name.setdefault(library.name.lower(), []).append(library)
    found: set[Path] = set()
    waiting = list(roots)
    lacking = []
    while waiting:
        binary = waiting.pop()
        for name in needs(binary):
            if re.fullmatch(on_every_system, name, re.IGNORECASE):
                continue
            if name.lower() not in by_name:
                lacking.append(f"{binary.name} needs {name}, which the download would lack.")
            new = set(by_name.get(name.lower(), [])) - found
            found |= new
            waiting += new
    if lacking:
        raise BuildError("\n".join(lacking))
    return found
