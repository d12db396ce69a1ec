"""The base class of views, which map a game's state to plain values for rendering, and result texts."""

from __future__ import annotations

from game.core.formatting import format_duration
from game.core.game import ABANDONED, MAX_GAME_DURATION_MS
from game.core.splits import get_progress

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Sequence
    from typing import Any

    from game.core.cabinet import CellClassGrid
    from game.core.game import Game
    from game.core.setup import Setup

SEAT_NAMES_BY_BOT_COUNT = {0: ("Player 1", "Player 2"), 1: ("The player", "The bot"), 2: ("Bot 1", "Bot 2")}
HEADLINES_BY_OUTCOME = {"won": "Complete!", "lost": "Game over", "time": "Time’s up"}
USER_WIN_HEADLINE = "You win!"


class Figure:
    """A statistic beside the board. `name` identifies it in `Mode.figures`, and `label` is its caption.

    `read(game)` returns its value, or None if it doesn't apply. If it is the score of one `seat` of a shared
    board, that player's name replaces `label`.
    """

    def __init__(self, name: str, label: str, read: Callable[[Any], object], seat: int | None = None) -> None:
        self.name = name
        self.label = label
        self.read = read
        self.seat = seat


class View:
    """Describes one board, and never modifies the game. It caches its last output, so boards can't share one.

    Each `game` parameter is an instance of the game's own `Game` subclass.
    """

    columns = 0
    rows = 0
    edge = "solid"  # the border style; "open" for edges that wrap
    figures: Sequence[Figure] = ()
    summary = "time"  # the names of the figures in the result dialog, separated by spaces
    beat = ""  # the plural noun for a milestone, which captions the pace chart

    def __init__(self, game: Any) -> None:
        """A subclass sets `columns` and `rows` here if they depend on `game`."""

    def list_summary_figures(self) -> list[Figure]:
        """Return the figures that `summary` names, in its order."""
        figures_by_name = {figure.name: figure for figure in self.figures}
        return [figures_by_name[name] for name in self.summary.split()]

    def changes(self, game: Any) -> dict[int, str]:
        """Return the CSS classes by row-major index of each cell that may differ from the last call."""
        raise NotImplementedError

    def trays(self, game: Any) -> list[tuple[str, str, str]]:
        """Return the (name, CSS class, letters) of each preview box beside the board."""
        return []

    def picture(self, letter: str) -> CellClassGrid:
        """Return the cells that show `letter` in a preview box."""
        raise NotImplementedError

    def gauge(self, game: Any) -> int:
        """Return the height in rows of the meter beside the board."""
        return 0

    def side_of(self, game: Any, seat: int) -> tuple[str, object]:
        """Return the word for the appearance of `seat` in a match, or "" if it has none, and its score."""
        return "", game.side(seat).score

    def get_seat_picture(self, seat: int) -> CellClassGrid:
        """Return the cells that identify `seat` on a shared board. Without any, its board identifies it."""
        return ()

    def read_seat_figure(self, figure: Figure, game: Any, seat: int) -> object:
        """Return the value of `figure` for `seat`."""
        return figure.read(game.side(seat))

    def format_progress(self, game: Any) -> str:
        """Return the progress of an unfinished race."""
        return str(get_progress(game))


def format_game_time(game: Game, decimal_count: int = 0) -> str:
    """Return the remaining time if `game` has a time limit and was not lost, or else the elapsed time."""
    if game.limit == MAX_GAME_DURATION_MS or game.outcome == "lost" or game.is_abandoned:
        return format_duration(game.time, decimal_count)
    return format_duration(game.limit - max(game.time, 0), 1)


def format_ranked_value(setup: Setup, game: Game) -> str:
    """Return the time or score by which the finished `game` is ranked."""
    if setup.mode.is_race:
        return format_duration(game.time) if game.outcome == "won" else "Not finished"
    return str(game.score)


def format_race_progress(setup: Setup, game: Game) -> str:
    """Return the progress of an unfinished race, such as "12 of 40 lines", and "" for any other game."""
    if not setup.mode.is_race or game.outcome == "won":
        return ""
    view: View = setup.cabinet.view(game)
    return view.format_progress(game)


def is_user_seat(setup: Setup, seat: int, is_replay: bool) -> bool:
    """Return whether `seat` of a match is addressed as "You". A replay's viewer may not be its player."""
    return seat == 0 and setup["bot"] == 1 and not is_replay and not setup.player_names[seat]


def get_seat_name(setup: Setup, seat: int, is_replay: bool = False) -> str:
    """Return the display name of `seat` in a match."""
    if is_user_seat(setup, seat, is_replay):
        return "You"
    return setup.player_names[seat] or SEAT_NAMES_BY_BOT_COUNT[int(setup["bot"])][seat]


def get_seat_results(setup: Setup, game: Game, is_replay: bool = False) -> list[tuple[str, str]]:
    """Return the (label, score) of each seat of a match, with the winner first."""
    view: View = setup.cabinet.view(game.side(0))
    results = []
    for seat in (1, 0) if game.winner == 1 else (0, 1):
        marking, score = view.side_of(game, seat)
        label = ", ".join([get_seat_name(setup, seat, is_replay)] + marking.split())
        results.append((label, str(score)))
    return results


def format_result(setup: Setup, game: Game) -> str:
    """Return the figures that decide the result of a finished game, as one line."""
    if setup.mode.seats > 1:
        return ". ".join([label + ": " + score for label, score in get_seat_results(setup, game)])
    return format_race_progress(setup, game) or format_ranked_value(setup, game)


def format_headline(setup: Setup, game: Game, is_replay: bool = False) -> str:
    """Return the outcome of `game` as a headline. With `is_replay`, it never addresses the reader."""
    if setup.mode.seats > 1:
        if game.outcome == ABANDONED:
            return "Abandoned: nobody wins"
        if game.winner is None:
            return "A draw"
        if is_user_seat(setup, game.winner, is_replay):
            return USER_WIN_HEADLINE
        return get_seat_name(setup, game.winner, is_replay) + " wins!"
    if game.outcome == "won" and not (is_replay or setup.mode.is_race or setup.is_bot_only()):
        return USER_WIN_HEADLINE
    return HEADLINES_BY_OUTCOME.get(game.outcome, "Finished")


SCORE = Figure("score", "Score", lambda game: game.score)
TIME = Figure("time", "Time", format_game_time)
