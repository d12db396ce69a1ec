"""Grouping the page's bytecode into bundles.

The entry bundle has the entry module and all that it imports. Each module that a `Later` names has a
lazily loaded bundle of what it adds to those. A game's rules and view are always loaded together, so they
share one. A bundle's filename ends in .txt, so that hosts compress it.

A bundle has a line for each module with its path and the sizes of its two parts, a blank line, all the first
parts, and all the second parts. The first part is mostly names and strings; keeping those together makes the
bundle 5% smaller after gzip.
"""

import re

from game.site_builder.compiler import CompiledModule, compile_module
from game.site_builder.errors import BuildError
from game.site_builder.manifest import Interpreter, list_modules
from game.site_builder.paths import get_relative_path
from game.site_builder.source_files import read_source

ENTRY_MODULE = "game.web.main"
ENTRY_BUNDLE_FILENAME = "start.txt"
STRING_TABLES_PATTERN = re.compile(rb".*[a-z]{3}.?\0", re.DOTALL)  # only the compression depends on it
# Mounts the bundles as a read-only file system, which is faster than extracting them to files.
# A "u" prefix imports the built-in module without a search of `sys.path`.
MOUNT_SCRIPT = f"""
import uio, uos, vfs
class Archive:
    files = {{}}
    mount = chdir = lambda *_: None
    def add(self, name):
        with open(name, "rb") as file:
            bundle = uio.BytesIO(file.read(uos.stat(name)[6]))
        entries = []
        while fields := bundle.readline().decode().split():
            entries.append(fields)
        first_parts = [bundle.read(int(size)) for _, size, _ in entries]
        for (path, _, size), first_part in zip(entries, first_parts):
            self.files[path] = first_part + bundle.read(int(size))
    def has(self, module):
        return "/" + module.replace(".", "/") + ".mpy" in self.files
    def stat(self, path):
        path = "/" + path.lstrip("/")
        if path not in self.files and path + "/__init__.mpy" not in self.files:
            raise OSError(2)
        return (0x8000 if path in self.files else 0x4000,) + (0,) * 9
    def open(self, path, mode):
        return uio.BytesIO(self.files["/" + path.lstrip("/")])
archive = Archive()
archive.add("{ENTRY_BUNDLE_FILENAME}")
vfs.mount(archive, "/arcade")
uos.chdir("/arcade")
"""


def find_import_closure(root_names: set[str], modules: dict[str, CompiledModule]) -> set[str]:
    """Return those of `root_names` that are in `modules`, and all that they import transitively."""
    closure: set[str] = set()
    pending_names = root_names & modules.keys()
    while pending_names:
        name = pending_names.pop()
        closure.add(name)
        parent_name = name.rpartition(".")[0]
        pending_names |= ((modules[name].imported_names | {parent_name}) & modules.keys()) - closure
    return closure


def get_bundle_roots(module_name: str) -> set[str]:
    """Return `module_name` and any module that is always loaded with it."""
    package_name = module_name.rpartition(".")[0]
    rules_and_view = {f"{package_name}.rules", f"{package_name}.view"}
    return rules_and_view if module_name in rules_and_view else {module_name}


def build_bundles() -> dict[str, bytes]:
    """Return each bundle by the name of the module that it provides."""
    paths = list_modules(Interpreter.PAGE)
    modules = {
        name: compile_module(get_relative_path(path), read_source(path)) for name, path in paths.items()
    }

    def serialize_bundle(module_names: set[str]) -> bytes:
        lines = []
        first_parts = []
        second_parts = []
        for name in sorted(module_names):
            bytecode = modules[name].bytecode
            first_part = match[0] if (match := STRING_TABLES_PATTERN.match(bytecode)) else b""
            second_part = bytecode.removeprefix(first_part)
            path = get_relative_path(paths[name].with_suffix(".mpy"))
            lines.append(f"/{path} {len(first_part)} {len(second_part)}\n".encode())
            first_parts.append(first_part)
            second_parts.append(second_part)
        return b"".join([*lines, b"\n", *first_parts, *second_parts])

    entry_names = find_import_closure({ENTRY_MODULE}, modules)
    lazy_names = {name for module in modules.values() for name in module.lazy_module_names} - entry_names
    if unknown_names := lazy_names - modules.keys():
        raise BuildError(f"Later names {min(unknown_names)}, which is not a module that the page runs.")
    bundles = {ENTRY_MODULE: serialize_bundle(entry_names)}
    for name in sorted(lazy_names):
        bundles[name] = serialize_bundle(find_import_closure(get_bundle_roots(name), modules) - entry_names)
    return bundles
