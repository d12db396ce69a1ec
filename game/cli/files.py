"""The `files` command: regenerate the API reference, and the plain checkout's file list and import map."""

import argparse

from game.site_builder.api_extractor import API_MEMBERS_PATH, format_api_members
from game.site_builder.import_map import format_index_page
from game.site_builder.paths import INDEX_PAGE_PATH, PYSCRIPT_CONFIG_PATH
from game.site_builder.pyscript_config import format_pyscript_config
from game.site_builder.script_bundler import find_esbuild


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.description = (
        "Regenerate the workshop's API reference, pyscript.toml and the import map in index.html."
    )


def run(arguments: argparse.Namespace) -> int:
    API_MEMBERS_PATH.write_text(format_api_members(), "utf-8", newline="\n")
    PYSCRIPT_CONFIG_PATH.write_text(format_pyscript_config(), "utf-8", newline="\n")
    if find_esbuild():  # otherwise npm has installed nothing, so no library was added
        INDEX_PAGE_PATH.write_text(format_index_page(), "utf-8", newline="\n")
    return 0
