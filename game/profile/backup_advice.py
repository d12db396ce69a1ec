"""Decides when a profile holds enough to advise a backup."""

from __future__ import annotations

from game.profile.drafts import Drafts
from game.profile.lesson_progress import LessonProgress
from game.profile.medals import count_highest_medals
from game.profile.puzzle_progress import PuzzleProgress

TYPE_CHECKING = False
if TYPE_CHECKING:
    from game.profile.profile import Profile
    from game.profile.records import RecordIndex

MIN_VALUABLE_RECORD_COUNT = 10


def has_valuable_data(profile: Profile, record_index: RecordIndex) -> bool:
    """Return whether `profile` has a medal, many records, a draft, a solved puzzle or a passed lesson."""
    tables = profile.records.list_tables(record_index)
    return bool(
        sum([len(names) for _, names in tables]) >= MIN_VALUABLE_RECORD_COUNT
        or count_highest_medals([setup for setup, _ in tables], profile.records, record_index)
        or PuzzleProgress(profile.store).export_entries()
        or LessonProgress(profile.store).export_entries()
        or Drafts(profile.store).export_entries()
    )
