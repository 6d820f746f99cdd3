"""Sets up Perceptron Lab in .venv and starts it, or runs `test`, `test-windows` or `bundle`."""

import sys

if sys.version_info < (3, 11):  # noqa: UP036
    # Python 2 cannot parse this line, and so prints it.
    sys.exit(f"Perceptron Lab needs Python 3.11 or later, not {sys.version.split()[0]}.")

import os
import re
import runpy
import shutil
import subprocess
import tomllib
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
ENVIRONMENT = ROOT / ".venv"
PYTHON = ENVIRONMENT / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
COMMANDS = {"perceptron-lab": "-X utf8 -m perceptron_app", "perceptron-engine": "-m perceptron_engine"}
TASKS = {"test": "pytest", "test-windows": "bundling.wine", "bundle": "bundling"}


def install_system_packages() -> None:
    libraries = runpy.run_path(str(ROOT / "app/perceptron_app/system_libraries.py"))
    missing = list(libraries["missing_libraries"]().values())
    if not shutil.which("apt-get"):
        if missing:
            print("Install your system's equivalents of these Debian packages:", *missing, flush=True)
        return
    if subprocess.run([sys.executable, "-c", "import ensurepip"], capture_output=True).returncode:
        missing.append(f"python3.{sys.version_info.minor}-venv")
    if missing:
        print("Installing with apt-get:", *missing, flush=True)
        apt = ["apt-get"] if os.geteuid() == 0 else ["sudo", "apt-get"]
        subprocess.run([*apt, "update"], check=False)
        subprocess.run([*apt, "install", "-y", "--no-install-recommends", *missing], check=True)


def site_packages() -> Path:
    """Asks the environment's own Python, and so fails if that is missing or broken."""
    program = "import os, sys, sysconfig; print(os.path.relpath(sysconfig.get_path('purelib'), sys.prefix))"
    done = subprocess.run([PYTHON, "-P", "-c", program], capture_output=True, check=True)
    return ENVIRONMENT / done.stdout.decode().strip()


def create_environment() -> None:
    """Keeps the packages of an environment whose Python is gone, if they suit this one."""
    record = ENVIRONMENT / "pyvenv.cfg"
    version = f"version = 3.{sys.version_info.minor}."
    suits = record.exists() and version.encode() in record.read_bytes()
    for link in PYTHON.parent.glob("python*"):
        link.unlink()
    venv.create(ENVIRONMENT, clear=not suits, symlinks=os.name != "nt")


def write_if_changed(path: Path, text: str, mode: int = 0o644) -> None:
    if not path.exists() or path.read_bytes() != text.encode():
        path.write_bytes(text.encode())
        path.chmod(mode)


def link_project(site: Path, packages: list[str]) -> None:
    """Relative paths survive a move, and are ASCII in a folder of any name. An editable install's are not."""
    folders = [os.path.relpath((ROOT / package).parent, site.resolve()) for package in packages]
    write_if_changed(site / "perceptron_lab.pth", "\n".join(folders))
    for name, options in COMMANDS.items():
        if os.name == "nt":
            PYTHON.with_name(f"{name}.exe").unlink(missing_ok=True)
            write_if_changed(PYTHON.with_name(f"{name}.cmd"), f'@"%~dp0python.exe" -P {options} %*\r\n')
        else:
            script = f'#!/bin/sh\nexec "$(dirname "$(readlink -f "$0")")/python" -P {options} "$@"\n'
            write_if_changed(PYTHON.with_name(name), script, 0o755)


def set_up(extra: str = "") -> None:
    """Needs a network only when the requirements or the version of Python have changed."""
    for folder in ("lib/*", "Lib"):  # An editable install's paths can stop Python, or lead to another copy.
        for paths in ENVIRONMENT.glob(f"{folder}/site-packages/_*perceptron_lab.pth"):
            paths.unlink()
    try:
        site = site_packages()
    except (OSError, subprocess.CalledProcessError):
        create_environment()
        site = site_packages()
    settings = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))
    wanted = settings["project"]["dependencies"] + settings["project"]["optional-dependencies"].get(extra, [])
    wanted += settings.get("dependency-groups", {}).get("dev", [])
    stamp = site / f"perceptron_lab-{extra or 'app'}.txt"
    if not stamp.exists() or stamp.read_bytes() != "\n".join(wanted).encode():
        print("Installing the libraries of Perceptron Lab into .venv", flush=True)
        subprocess.run([PYTHON, "-P", "-m", "ensurepip"], stdout=subprocess.DEVNULL, check=True)
        subprocess.run([PYTHON, "-P", "-m", "pip", "install", "-q", *wanted], check=True)
        write_if_changed(stamp, "\n".join(wanted))
    link_project(site, settings["tool"]["hatch"]["build"]["targets"]["wheel"]["packages"])


def use_utf_8() -> None:
    """Qt reads file names as UTF-8 in every locale, and finds its plugins only if Python does too."""
    if sys.getfilesystemencoding() != "utf-8":
        os.environ["PYTHONUTF8"] = "1"
        os.execv(sys.executable, [sys.executable, "-X", "utf8", *sys.argv])
    try:
        str(ROOT).encode()
    except UnicodeEncodeError:
        sys.exit("Qt cannot start here: the path is not UTF-8. Move this folder to a path in Latin letters.")


def on_all_cores(options: list[str]) -> list[str]:
    """pytest's options. Its workers show no output and take no input, so -s and the debugger get none."""
    if any(re.match(r"-[qvxl]*[ns]|--(numprocesses|capture|pdb|trace)", option) for option in options):
        return options
    return ["-n", "auto", *options]


def main(arguments: list[str]) -> int:
    use_utf_8()
    task = arguments[0] if arguments else ""
    try:
        if sys.platform == "linux":
            install_system_packages()
        set_up("test" if task == "test" else "")
    except (OSError, subprocess.CalledProcessError) as error:
        sys.exit(f"Set-up failed: {error}")
    if task in TASKS:
        options = on_all_cores(arguments[1:]) if task == "test" else arguments[1:]
        return subprocess.run([PYTHON, "-m", TASKS[task], *options], cwd=ROOT).returncode
    return subprocess.run([PYTHON, "-P", "-m", "perceptron_app", *arguments]).returncode


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
