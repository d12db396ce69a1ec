"""The union of a stored roster and one from a backup."""

from __future__ import annotations

from game.core.errors import BadInput
from game.core.player_names import normalize_player_name
from game.tournament.roster import DAMAGED_MESSAGE, Roster, RosterEntrant, parse_roster


def remove_directory(path: str) -> str:
    """Return `path` without the numbered directory that `Roster.extend` gave it."""
    return path[path.find("/") + 1 :]


def describe_bot(roster: Roster, entrant: RosterEntrant) -> tuple[str, dict[str, str]]:
    """Return the entry point and the files of `entrant`, independent of their numbered directory."""
    files = {remove_directory(path): roster.files[path] for path in entrant.file_paths}
    return remove_directory(entrant.path), files


def list_missing_entrants(stored: Roster, imported: Roster) -> list[RosterEntrant]:
    """Return the entrants of `imported` that `stored` lacks. An earlier merge may have suffixed a name."""
    unmatched = {entrant.name: entrant for entrant in stored.entrants}
    missing_entrants = []
    for entrant in imported.entrants:
        bot = describe_bot(imported, entrant)
        base_name = normalize_player_name(entrant.name)
        suffixed_names = sorted([name for name in unmatched if name.startswith(base_name + " (")])
        for name in [entrant.name, base_name] + suffixed_names:
            if name in unmatched and describe_bot(stored, unmatched[name]) == bot:
                del unmatched[name]
                break
        else:
            missing_entrants.append(entrant)
    return missing_entrants


def merge_roster_texts(stored_text: str, imported_text: str) -> str:
    """Return the stored roster plus the imported entrants that it lacks. This is idempotent.

    Raise BadInput if either text is damaged, or if the union exceeds a limit.
    """
    stored = parse_roster(stored_text)
    imported = parse_roster(imported_text)
    additions: list[Roster] = []
    additions_by_directory: dict[str, Roster] = {}
    for entrant in list_missing_entrants(stored, imported):
        directory = entrant.path[: entrant.path.find("/") + 1]
        if not all([path.startswith(directory) for path in entrant.file_paths]):
            raise BadInput(DAMAGED_MESSAGE)
        if directory not in additions_by_directory:
            additions.append(Roster([], {}))
            additions_by_directory[directory] = additions[-1]
        addition = additions_by_directory[directory]
        addition.files.update({path[len(directory) :]: imported.files[path] for path in entrant.file_paths})
        entrant.path = entrant.path[len(directory) :]
        entrant.file_paths = [path[len(directory) :] for path in entrant.file_paths]
        addition.entrants.append(entrant)
    if not additions:
        return stored_text
    stored.extend(additions)
    return stored.serialize()
