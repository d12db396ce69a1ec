"""Split times: a game's rate of progress, and its lead over a reference run."""

from __future__ import annotations

from game.core.formatting import format_ratio
from game.core.metrics import get_rank_key

TYPE_CHECKING = False
if TYPE_CHECKING:
    from game.core.game import Game, Milestone
    from game.core.metrics import RankKey
    from game.core.setup import Setup

# Indexes into a milestone
TIME_INDEX = 0
PROGRESS_INDEX = 1

MIN_INTERVAL_COUNT = 2
MAX_INTERVAL_COUNT = 24
MIN_MILESTONES_PER_INTERVAL = 3  # on average


def compute_pace(game: Game) -> list[float]:
    """Return the milestones per second in equal intervals of `game`, or [] if it has too few milestones."""
    milestones = game.list_milestones()
    interval_count = min(MAX_INTERVAL_COUNT, len(milestones) // MIN_MILESTONES_PER_INTERVAL)
    if interval_count < MIN_INTERVAL_COUNT or game.time <= 0:
        return []
    milestone_counts = [0] * interval_count
    for time, _ in milestones:
        milestone_counts[min(time * interval_count // game.time, interval_count - 1)] += 1
    return [count * interval_count * 1000 / game.time for count in milestone_counts]


def bisect_milestones(milestones: list[Milestone], field_index: int, value: int) -> int:
    """Return the number of `milestones` whose field, `TIME_INDEX` or `PROGRESS_INDEX`, is below `value`."""
    low = 0
    high = len(milestones)
    while low < high:
        middle = (low + high) // 2
        if milestones[middle][field_index] < value:
            low = middle + 1
        else:
            high = middle
    return low


def get_progress(game: Game) -> int:
    """Return the progress at the latest milestone of `game`, or 0."""
    if not game.timeline:
        return 0
    _, progress, _ = game.timeline
    return progress


def get_split_time(game: Game) -> int:
    """Return the time at which `game` first reached its current progress."""
    current_progress = get_progress(game)
    split_time = 0
    node = game.timeline
    while node:
        time, progress, node = node
        if progress != current_progress:
            break
        split_time = time
    return split_time


def format_difference(lead: int, magnitude: str) -> str:
    """Return `magnitude` followed by "ahead" or "behind" for the sign of `lead`, or "level" for 0."""
    if lead == 0:
        return "level"
    return magnitude + (" ahead" if lead > 0 else " behind")


def format_time_difference(lead_ms: int) -> str:
    return format_difference(lead_ms, format_ratio(abs(lead_ms), 1000) + " s")


class ReferenceRun:
    """A finished game that another is compared with: by time in a race, and otherwise by score."""

    def __init__(self, game: Game, setup: Setup, label: str = "", is_personal_best: bool = False) -> None:
        self.game = game
        self.is_personal_best = is_personal_best
        self.milestones = game.list_milestones()
        self.is_race = setup.mode.is_ranked_by_time
        self.label = label or ("The bot" if setup["bot"] else "The replay")

    def get_game_rank_key(self, game: Game) -> RankKey:
        if not self.is_race:
            return get_rank_key(game.score, is_race=False)
        finish_time = game.time if game.outcome == "won" else None
        return get_rank_key(finish_time, is_race=True, progress=get_progress(game))

    def get_verdict(self, game: Game) -> str:
        """Return "won", "lost" or "draw" for the finished `game` against the reference."""
        rank_key = self.get_game_rank_key(game)
        reference_rank_key = self.get_game_rank_key(self.game)
        if rank_key == reference_rank_key:
            return "draw"
        return "won" if rank_key < reference_rank_key else "lost"

    def format_lead(self, game: Game) -> str:
        """Return the lead of `game` over the reference, such as "1.20 s ahead" or "300 behind"."""
        return self.format_time_lead(game) if self.is_race else self.format_score_lead(game)

    def format_score_lead(self, game: Game) -> str:
        if game.outcome:
            lead = game.score - self.game.score
        else:
            passed_count = bisect_milestones(self.milestones, TIME_INDEX, game.time + 1)
            reference_progress = self.milestones[passed_count - 1][PROGRESS_INDEX] if passed_count else 0
            lead = get_progress(game) - reference_progress
        return format_difference(lead, str(abs(lead)))

    def format_time_lead(self, game: Game) -> str:
        if game.outcome == "won" and self.game.outcome == "won":
            return format_time_difference(self.game.time - game.time)
        if game.outcome:
            return self.get_verdict(game)
        progress = get_progress(game)
        if not progress:
            return "level"
        index = bisect_milestones(self.milestones, PROGRESS_INDEX, progress)
        if index == len(self.milestones):  # the reference never reached this progress
            return "ahead"
        return format_time_difference(self.milestones[index][TIME_INDEX] - get_split_time(game))
