"""The build hook that puts the compiled translation catalogues and the manual in the wheel."""

import runpy
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

PACKAGE = Path(__file__).parent / "perceptron_resources"


class ResourcesHook(BuildHookInterface):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        self._folder = TemporaryDirectory()
        if version == "editable":  # It runs from the checkout, which compiles its own.
            build_data["dependencies"].append("babel")
            return
        build_data["force_include"][str(Path(self.root, "docs"))] = f"{PACKAGE.name}/manual"
        compile_catalogue = runpy.run_path(str(PACKAGE / "compiling.py"))["compile_catalogue"]
        for source in PACKAGE.glob("translations/*.po"):
            compiled = Path(self._folder.name, f"{source.stem}.mo")
            compiled.write_bytes(compile_catalogue(source))
            build_data["force_include"][str(compiled)] = f"{PACKAGE.name}/translations/{compiled.name}"

    def finalize(self, version: str, build_data: dict[str, Any], artifact_path: str) -> None:
        self._folder.cleanup()
