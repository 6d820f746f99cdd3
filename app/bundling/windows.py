"""The Windows downloads: a portable zip and an installer, with their launchers and icon."""

import os
import shutil
from pathlib import Path, PureWindowsPath
from string import Template
from tempfile import TemporaryDirectory

from PIL import Image
from PySide6.QtCore import QSize
from PySide6.QtGui import QImage, QImageReader

from bundling import licences
from perceptron_engine import __version__
from perceptron_resources import icon_path

from .folder import NAME, deliver, fill, smoke_test, write_starting_note
from .runtime import PYTHON_VERSION, WINDOWS, interpreter
from .tools import BUILD, require_programs, run
from .trimming import keep_only, matching, reached
from .wine import PREFIX

SOURCES = Path(__file__).with_name("windows_files")
PYTHON_DLL = f"python{PYTHON_VERSION.replace('.', '')}.dll"
COMPILER = "x86_64-w64-mingw32-gcc"
_ICON_SIDES = (256, 64, 48, 32, 24, 16)

MOST_MEGABYTES = 80
_ICON = BUILD / WINDOWS.name / "icon.ico"
_IN_WINDOWS_10 = (
    r"(api-ms-win-.*|advapi32|authz|bcrypt|bcryptprimitives|comctl32|comdlg32|crypt32|d2d1|d3d9|d3d11|d3d12"
    r"|dbghelp|dwmapi|dwrite|dxgi|gdi32|icuin|icuuc|imm32|iphlpapi|kernel32|mpr|mscms|netapi32|ntdll|ole32"
    r"|oleaut32|propsys|psapi|rpcrt4|setupapi|shell32|shlwapi|ucrtbase|uiautomationcore|user32|userenv"
    r"|uxtheme|version|winmm|ws2_32|wtsapi32)\.dll"
)


def write_icon(target: Path) -> None:
    def picture(side: int) -> Image.Image:
        reader = QImageReader(str(icon_path()))
        reader.setScaledSize(QSize(side, side))
        image = reader.read().convertToFormat(QImage.Format.Format_RGBA8888)
        return Image.frombytes("RGBA", (side, side), bytes(image.constBits()))

    largest, *others = [picture(side) for side in _ICON_SIDES]
    largest.save(target, sizes=[(side, side) for side in _ICON_SIDES], append_images=others)


def write_launchers(folder: Path, icon: Path) -> None:
    with TemporaryDirectory() as name:
        scratch = Path(shutil.copytree(SOURCES, name, dirs_exist_ok=True))
        shutil.copy(icon, scratch / "icon.ico")
        script = scratch / "launcher.rc"
        numbers = ",".join([*__version__.split(".")[:3], "0"])
        script.write_text(Template(script.read_text()).substitute(version=__version__, numbers=numbers))
        run("x86_64-w64-mingw32-windres", script.name, "resources.o", cwd=scratch)
        for program, subsystem in (("lab", "-mwindows"), ("engine", "-mconsole")):
            run(
                *(COMPILER, "-Os", "-s", "-Wall", "-municode", subsystem),
                *(f'-DPROGRAM=L"{program}"', f'-DPYTHON_DLL=L"{PYTHON_DLL}"'),
                "-Wl,--stack,4000000",  # Python's limits on recursion count on a large stack.
                *("launcher.c", "resources.o", "-o", folder / f"perceptron-{program}.exe"),
                cwd=scratch,
            )


def make_folder() -> Path:
    require_programs({"objdump": "binutils", COMPILER: "gcc-mingw-w64-x86-64-win32"})
    folder = fill(WINDOWS)
    runtime = folder / "runtime"
    _keep_needed_libraries(runtime, folder / "licences")
    # With this file, Python takes no path from the environment or the registry.
    (runtime / PYTHON_DLL).with_suffix("._pth").write_text("DLLs\nLib\nLib\\site-packages\n")
    write_icon(_ICON)
    write_launchers(folder, _ICON)
    write_starting_note(folder, "perceptron-lab.exe", r".\perceptron-engine.exe")
    for name, package in (("mingw-w64", "mingw-w64-common"), ("nsis", "nsis-common")):
        licences.copy(Path("/usr/share/doc", package, "copyright"), folder / f"licences/{name}/copyright.txt")
    return folder


def _keep_needed_libraries(runtime: Path, texts: Path) -> None:
    python = interpreter(WINDOWS)
    of_python = set(matching(python, "*.dll Library/bin/*.dll"))
    site = runtime / WINDOWS.site_packages
    of_wheels = set(matching(site, "*.libs/*.dll PySide6/*.dll shiboken6/*.dll"))
    roots = [
        runtime / "python.exe",
        *(set(matching(runtime, "DLLs/*.pyd Lib/**/*.pyd Lib/**/*.dll")) - of_wheels),
    ]
    needed = reached(roots, of_python | of_wheels, _IN_WINDOWS_10)
    for library in of_wheels - needed:
        library.unlink()
    keep_only(runtime, matching(runtime, "python.exe DLLs/*.pyd Lib build.txt"))
    for library in sorted(needed & of_python):
        licences.copy(library, runtime / library.name)
    licences.add_conda_licences(python, {file.name for file in runtime.iterdir()}, texts)


def _start(folder: Path, arguments: list[str]) -> int:
    PREFIX.prepare()
    for place in (folder, folder / "runtime"):  # Part of Windows, and incomplete in Wine.
        shutil.copy(interpreter(WINDOWS) / "ucrtbase.dll", place)
    return PREFIX.run(folder / "runtime/python.exe", *arguments, cwd=folder.parent)


def removals(folder: Path) -> str:
    """NSIS commands that delete the files of `folder` by name, and then its folders if they are empty."""
    commands = []
    for path in sorted(folder.rglob("*"), reverse=True):
        name = str(PureWindowsPath(path.relative_to(folder))).replace("$", "$$")
        commands.append(f'{"RMDir" if path.is_dir() else "Delete"} "$INSTDIR\\{name}"\n')
    return "".join(commands)


def write_installer(folder: Path, target: Path) -> None:
    listing = folder.with_name("removals.nsh")
    listing.write_text(removals(folder), "utf-8")
    kilobytes = sum(map(os.path.getsize, folder.rglob("*"))) // 1024
    values = {"VERSION": __version__, "FOLDER": folder, "KILOBYTES": kilobytes}
    values |= {"ICON": _ICON, "REMOVALS": listing, "OUTPUT": target}
    definitions = [f"-D{name}={value}" for name, value in values.items()]
    run("makensis", "-V2", "-WX", "-INPUTCHARSET", "UTF8", *definitions, SOURCES / "installer.nsi")


def build() -> None:
    require_programs({"makensis": "nsis"})
    folder = make_folder()
    smoke_test(folder, _start)
    print("Compressing", flush=True)
    installer = folder.with_name(f"{NAME}-windows-setup.exe")
    write_installer(folder, installer)
    deliver(installer, MOST_MEGABYTES)
    portable = folder.with_name(f"{NAME}-windows-portable")
    deliver(Path(shutil.make_archive(str(portable), "zip", folder.parent, NAME)))
