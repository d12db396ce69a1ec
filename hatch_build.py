"""Selects the package's files, and adds the page and the runtimes to the wheel, so that it needs no Node."""

import sys
import tempfile
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class SiteBuildHook(BuildHookInterface[Any]):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        self.temporary_directory = tempfile.TemporaryDirectory()
        if version == "editable":  # an editable install runs from the checkout
            return
        sys.path.insert(0, self.root)
        from game.site_builder import paths, source_files, wheel

        destinations = {path: path for path in source_files.list_source_files()}
        if self.target_name == "wheel":
            destinations |= wheel.prepare_wheel_data(Path(self.temporary_directory.name))
        for path, destination in destinations.items():
            build_data["force_include"][str(path)] = paths.get_relative_path(destination)

    def finalize(self, version: str, build_data: dict[str, Any], artifact_path: str) -> None:
        self.temporary_directory.cleanup()
