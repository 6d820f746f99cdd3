"""Where numba keeps a download's compiled loops."""

from pathlib import Path

from numba.core.caching import UserWideCacheLocator

from . import RUNTIME

_BUILD = (RUNTIME / "build.txt").read_text("ascii")


class Locator(UserWideCacheLocator):  # type: ignore[misc]
    """The user's cache, by build. numba's own goes by path, which changes with a stick's drive letter."""

    @classmethod
    def get_suitable_cache_subpath(cls, py_file: str) -> str:
        return str(Path(f"perceptron-lab-{_BUILD}", Path(py_file).parent.name))

    def get_source_stamp(self) -> str:
        return _BUILD
