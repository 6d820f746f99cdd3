"""Runs Windows programs under Wine. As a script it runs the checkout's tests, with pytest's arguments."""

import os
import re
import shutil
import subprocess
import sys
import tempfile
import tomllib
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from .runtime import WINDOWS, assemble, conda_packages, libraries
from .tools import BUILD, ROOT, BuildError, install_debian_packages, require_programs, run

_MINGW = "x86_64-w64-mingw32"
_ICU = 78
# It stands in for the Chinese fonts of Windows.
_CHINESE_FONT = Path("/usr/share/fonts/opentype/noto/NotoSansCJK-Regular.ttc")
_PROGRAMS = {
    "wine": "wine",
    f"{_MINGW}-ld": "binutils-mingw-w64-x86-64",
    "xvfb-run": "xvfb",
    "xauth": "xauth",
}
_LIBRARIES = {
    # Off: .NET, the browser, the desktop's menus, WMI, and a debugger that would wait for ever.
    "mscoree,mshtml,winemenubuilder.exe,wbemprox,winedbg.exe": "",
    # With the mount manager, each look at a file takes several times as long.
    "mountmgr.sys": "",
    # NumPy needs functions that only Microsoft's C runtime has. It lies beside python.exe.
    "ucrtbase": "native,builtin",
    "mscms": "native,builtin",
}
_MISSING_MOUNT_MANAGER = re.compile(rb"wine: Read access denied for device .* are not available\.\r?\n")
_COLOUR_FUNCTIONS = (
    "OpenColorProfileW",
    "CloseColorProfile",
    "GetColorProfileFromHandle",
    "WcsCreateIccProfile",
)
# The display must outlast Wine's own programs, which a next command would otherwise find without one.
_ON_A_NEW_DISPLAY = ("xvfb-run", "-a", "sh", "-c", '"$@"; status=$?; wineserver --wait; exit $status', "sh")

PYTHON = BUILD / "wine-python"
# Wine 8 aborts in CopyFile2. Without it, shutil copies files by itself.
_WITHOUT_COPY_FILE_2 = 'import _winapi; vars(_winapi).pop("CopyFile2", None)'


@dataclass(frozen=True)
class Prefix:
    folder: Path

    @property
    def _windows(self) -> Path:
        return self.folder / "drive_c/windows"

    def prepare(self) -> None:
        """Installs what Wine needs, and makes the prefix unless a finished one is there."""
        require_programs(_PROGRAMS)
        finished = self.folder / "finished"
        if finished.exists():
            return
        install_debian_packages([] if _CHINESE_FONT.exists() else ["fonts-noto-cjk"])
        print("Making a Wine prefix in", self.folder, flush=True)
        self.folder.mkdir(parents=True, exist_ok=True)
        if self.run("winecfg", "-v", "win10"):
            raise BuildError("Wine could not make its prefix.")
        # Offscreen Qt reads a collection, but only under the suffix of a single font.
        shutil.copy(_CHINESE_FONT, self._windows / f"Fonts/{_CHINESE_FONT.stem}.otf")
        self._add_icu()
        self._add_stand_in("mscms", dict.fromkeys(_COLOUR_FUNCTIONS, "refuse"))
        self._add_stand_in("bcryptprimitives", {"ProcessPrng": "advapi32.SystemFunction036"})
        finished.touch()

    def run(self, *command: str | Path, cwd: Path | None = None) -> int:
        """Runs a Windows program, on a display of its own if there is none. Returns its exit status."""
        display = () if os.environ.get("DISPLAY") else _ON_A_NEW_DISPLAY
        # Under Wine, Python cannot start if its output is a file, so the output comes through a pipe.
        with subprocess.Popen(
            [*display, "wine", *command],
            cwd=cwd,
            env=self._environment(),
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            bufsize=0,
        ) as program:
            assert program.stdout
            while output := program.stdout.read(1 << 16):
                sys.stdout.buffer.write(_MISSING_MOUNT_MANAGER.sub(b"", output))
                sys.stdout.buffer.flush()
        return program.returncode

    def _environment(self) -> dict[str, str]:
        inherited = {name: value for name, value in os.environ.items() if not name.startswith("PYTHON")}
        return inherited | {
            "LC_ALL": "C.UTF-8",
            "WINEPREFIX": str(self.folder.absolute()),
            "WINEDEBUG": "-all,err+module",
            "WINEDLLOVERRIDES": ";".join(f"{names}={order}" for names, order in _LIBRARIES.items()),
            # Wine hands this on as QT_QPA_FONTDIR, without which offscreen Qt finds no Chinese font.
            "WINEQT_QPA_FONTDIR": r"C:\windows\Fonts",
        }

    def _add_icu(self) -> None:
        """Qt calls the ICU of Windows, whose functions are those of any ICU without the version."""
        icu = conda_packages(WINDOWS, f"icu={_ICU}", dependencies=False)
        for part in ("uc", "dt"):
            shutil.copy(icu / f"Library/bin/icu{part}{_ICU}.dll", self._windows / "system32")
        library = self._windows / f"system32/icuuc{_ICU}.dll"
        headers = run(f"{_MINGW}-objdump", "--private-headers", library)
        converters = re.findall(rf"\b(ucnv_\w+)_{_ICU}$", headers, re.MULTILINE)
        self._add_stand_in("icuuc", {name: f"{library.stem}.{name}_{_ICU}" for name in converters})

    def _add_stand_in(self, name: str, functions: Mapping[str, str]) -> None:
        """Links a DLL that Windows has and Wine 8 lacks. A function is another DLL's, or `refuse`."""
        library = self._windows.absolute() / f"system32/{name}.dll"
        library.unlink(missing_ok=True)
        exports = "".join(f"{function} = {target}\n" for function, target in functions.items())
        with tempfile.TemporaryDirectory() as scratch:
            Path(scratch, "exports.def").write_text(f"LIBRARY {library.name}\nEXPORTS\n{exports}")
            Path(scratch, "refuse.s").write_text(".globl refuse\nrefuse: movl $0, %eax\nret\n")
            run(f"{_MINGW}-as", "refuse.s", "-o", "refuse.o", cwd=Path(scratch))
            link = [f"{_MINGW}-ld", "--shared", "--entry=0", "refuse.o", "exports.def"]
            run(*link, "-o", library, cwd=Path(scratch))


PREFIX = Prefix(BUILD / "wine-prefix")


def prepare_python(folder: Path) -> None:
    """Assembles it again only when the requirements have changed."""
    stamp = folder / libraries(WINDOWS, tests=True).name
    if not stamp.exists():
        assemble(WINDOWS, folder, tests=True)
        (folder / WINDOWS.site_packages / "wine.pth").write_text(_WITHOUT_COPY_FILE_2)
        stamp.touch()


def link_checkout(site: Path) -> None:
    settings = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))
    packages = settings["tool"]["hatch"]["build"]["targets"]["wheel"]["packages"]
    folders = [os.path.relpath((ROOT / package).parent, site) for package in packages]
    (site / "perceptron_lab.pth").write_text("\n".join(folders), "utf-8")


def main(arguments: list[str]) -> int:
    try:
        if sys.platform != "linux":
            raise BuildError("test-windows needs Linux. On Windows, use `python run.py test`.")
        PREFIX.prepare()
        prepare_python(PYTHON)
    except BuildError as error:
        sys.exit(str(error))
    link_checkout(PYTHON / WINDOWS.site_packages)
    return PREFIX.run(PYTHON / "python.exe", "-m", "pytest", *arguments, cwd=ROOT)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
