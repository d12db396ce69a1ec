"""The entrants of a tournament, with their files."""

from __future__ import annotations

import json

from game.core.encoding import encode_base64
from game.core.errors import BadInput
from game.core.player_names import normalize_player_name
from game.runner.entrants import check_entrant_count, make_names_unique
from game.tournament.limits import check_total_file_size

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

BUILTIN_NAME = "ours"  # as in `match --ours`
FALLBACK_NAME = "Bot"
SINGLE_FILE_PATH = "bot.py"
DAMAGED_MESSAGE = "The stored entrants are damaged."


class RosterEntrant:
    """A bot whose code is at `path`, or the built-in bot if that is "". `origin` tells the user its source.

    `file_paths` are all that its sandbox gets. `is_directory_shared` is passed to the runner's `Entrant`.
    """

    def __init__(
        self, name: str, origin: str, path: str, file_paths: list[str], is_directory_shared: bool = False
    ) -> None:
        self.name = name
        self.origin = origin
        self.path = path
        self.file_paths = file_paths
        self.is_directory_shared = is_directory_shared


class Roster:
    """`files` has the content of each path, in URL-safe base64 without padding.

    `extend` puts each addition in a numbered directory, so files with the same name stay apart.
    """

    def __init__(self, entrants: list[RosterEntrant], files: dict[str, str]) -> None:
        self.entrants = entrants
        self.files = files

    def list_names(self) -> list[str]:
        return [entrant.name for entrant in self.entrants]

    def extend(self, additions: list[Roster]) -> None:
        """Add the entrants of `additions` under unique names. Past a limit, raise BadInput and add none."""
        rosters = [self] + additions
        check_entrant_count(sum([len(roster.entrants) for roster in rosters]))
        check_total_file_size(
            sum([len(text) * 3 // 4 for roster in rosters for text in roster.files.values()])
        )
        used_directories = {path.partition("/")[0] for path in self.files}
        directory_number = 0
        for addition in additions:
            directory_number += 1
            while str(directory_number) in used_directories:
                directory_number += 1
            prefix = f"{directory_number}/"
            self.files.update({prefix + path: text for path, text in addition.files.items()})
            for entrant in addition.entrants:
                name = normalize_player_name(entrant.name) or FALLBACK_NAME
                path = prefix + entrant.path if entrant.path else ""
                file_paths = [prefix + file_path for file_path in entrant.file_paths]
                self.entrants.append(
                    RosterEntrant(name, entrant.origin, path, file_paths, entrant.is_directory_shared)
                )
        for entrant, name in zip(self.entrants, make_names_unique(self.list_names())):
            entrant.name = name

    def rename_entrant(self, index: int, text: str) -> None:
        """Name an entrant `text`, with a suffix if another has that name. Blank text changes nothing."""
        names = self.list_names()
        old_name = names.pop(index)
        self.entrants[index].name = make_names_unique(names + [normalize_player_name(text) or old_name])[-1]

    def remove_entrant(self, index: int) -> None:
        del self.entrants[index]
        self.files = {path: self.files[path] for entrant in self.entrants for path in entrant.file_paths}

    def serialize(self, **json_options: Any) -> str:
        entrants = [
            {
                "name": entrant.name,
                "origin": entrant.origin,
                "path": entrant.path,
                "files": entrant.file_paths,
                "shared": entrant.is_directory_shared,
            }
            for entrant in self.entrants
        ]
        return json.dumps({"entrants": entrants, "files": self.files}, **json_options)


def create_code_roster(name: str, origin: str, code: str) -> Roster:
    """Return a roster of one bot that has a single file."""
    entrant = RosterEntrant(name, origin, SINGLE_FILE_PATH, [SINGLE_FILE_PATH])
    return Roster([entrant], {SINGLE_FILE_PATH: encode_base64(code)})


def create_builtin_roster() -> Roster:
    return Roster([RosterEntrant(BUILTIN_NAME, "built in", "", [])], {})


def is_relative_path(path: object) -> bool:
    """Return whether `path` is a normalized path that stays inside its root."""
    return isinstance(path, str) and not any([name in ("", ".", "..") for name in path.split("/")])


def parse_entrant(fields: dict[str, Any]) -> RosterEntrant:
    values = [fields[name] for name in ("name", "origin", "path", "files", "shared")]
    if [type(value) for value in values] != [str, str, str, list, bool]:
        raise BadInput(DAMAGED_MESSAGE)
    entrant = RosterEntrant(*values)
    has_code = not entrant.path or entrant.path in entrant.file_paths
    if not (has_code and all([is_relative_path(path) for path in entrant.file_paths])):
        raise BadInput(DAMAGED_MESSAGE)
    return entrant


def parse_roster(text: str) -> Roster:
    """Invert `Roster.serialize`, or raise BadInput. A backup may hold any text."""
    try:
        fields = json.loads(text)
        entrant_list = fields["entrants"]
        entrants = [parse_entrant(entrant_fields) for entrant_fields in entrant_list]
        files = {path: fields["files"][path] for entrant in entrants for path in entrant.file_paths}
    except (ValueError, LookupError, TypeError, RuntimeError):  # the last is for JSON nested too deeply
        raise BadInput(DAMAGED_MESSAGE)
    if type(entrant_list) is not list or not all([type(content) is str for content in files.values()]):
        raise BadInput(DAMAGED_MESSAGE)
    check_entrant_count(len(entrants))
    return Roster(entrants, files)
