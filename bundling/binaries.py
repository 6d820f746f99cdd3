"""Finds which shared libraries a folder's programs need."""

import re
from collections.abc import Callable, Iterable
from pathlib import Path

from .tools import BuildError, run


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
