"""The folders and the programs that a build uses."""

import os
import shutil
import subprocess
from collections.abc import Mapping
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
BUILD = ROOT / "build"
CACHE = BUILD / "cache"


class BuildError(Exception):
    """Its text tells the person who builds what went wrong."""


def run(*command: str | Path, cwd: Path | None = None) -> str:
    """The program's output, which is shown only if it fails."""
    done = subprocess.run(command, cwd=cwd, capture_output=True, encoding="utf-8", errors="replace")
    if done.returncode:
        raise BuildError(f"{Path(command[0]).name} failed:\n{done.stdout}{done.stderr}")
    return done.stdout


def install_debian_packages(packages: list[str]) -> None:
    if not packages:
        return
    if not shutil.which("apt-get"):
        raise BuildError(f"Install your system's equivalents of these Debian packages: {' '.join(packages)}")
    print("Installing with apt-get:", *packages, flush=True)
    apt = ["apt-get"] if os.geteuid() == 0 else ["sudo", "apt-get"]
    subprocess.run([*apt, "update"], check=False)
    if subprocess.run([*apt, "install", "-y", "--no-install-recommends", *packages]).returncode:
        raise BuildError(f"apt-get could not install {' '.join(packages)}.")


def require_programs(packages: Mapping[str, str]) -> None:
    """`packages` gives the Debian package that holds each program."""
    install_debian_packages(sorted({package for name, package in packages.items() if not shutil.which(name)}))


def remove(path: Path) -> None:
    if path.is_dir() and not path.is_symlink():
        shutil.rmtree(path)
    else:
        path.unlink(missing_ok=True)
