"""The texts and the tune that report how the game of a session has ended."""

from __future__ import annotations

from game.core.view import format_headline, get_seat_name, is_user_seat

TYPE_CHECKING = False
if TYPE_CHECKING:
    from game.core.session import Session
    from game.profile.records import Record


def is_new_record(session: Session) -> bool:
    """Return whether a solo game has scored, and has been stored as the best of its record table."""
    ranking = session.record_ranking
    is_stored_first = ranking and ranking.is_stored and ranking.rank == 1
    return bool(is_stored_first and len(session.seats) == 1 and session.game.score)


def get_result_tune(session: Session) -> str:
    """Return the name of the tune for the result: "best", "won" or "over"."""
    game = session.game
    if is_new_record(session):
        return "best"
    if len(session.seats) == 1:
        is_win = session.verdict == "won" or game.outcome == "won"
    elif session.is_spectating:
        is_win = game.winner is not None
    else:
        is_win = game.winner in session.list_local_seats()
    return "won" if is_win else "over"


def format_series_leader(session: Session) -> str:
    """Return who leads the series or has won it, such as "Player 2 leads", or else "Tied"."""
    win_counts = session.win_counts
    if min(win_counts) == max(win_counts):
        return "Tied"
    setup = session.recorder.setup
    seat = win_counts.index(max(win_counts))
    is_user = is_user_seat(setup, seat, is_replay=False)
    if session.get_series_winner() is None:
        predicate = "lead" if is_user else "leads"
    else:
        predicate = "win the series" if is_user else "wins the series"
    return f"{get_seat_name(setup, seat)} {predicate}"


def format_win_counts(session: Session) -> str:
    """Return the series score with the leader's wins first, such as "2–1"."""
    return f"{max(session.win_counts)}–{min(session.win_counts)}"


def format_series_standing(session: Session) -> str:
    """Return the leader and the score, and the target of an undecided series."""
    standing = f"{format_series_leader(session)} {format_win_counts(session)}"
    if session.first_to and session.get_series_winner() is None:
        return f"{standing} · First to {session.first_to}"
    return standing


def format_session_headline(session: Session) -> str:
    """Return the headline of the finished game, or of the series if that game has decided it."""
    if session.first_to > 1 and session.get_series_winner() is not None:
        return format_series_leader(session) + "!"
    return format_headline(session.recorder.setup, session.game)


def get_restart_label(session: Session) -> str:
    """Return the label of the button that starts the game after a finished one."""
    if len(session.seats) == 1:
        return "Play again"
    return "Next game" if session.first_to and session.get_series_winner() is None else "Rematch"


def format_record_ranking(session: Session) -> str:
    """Return how the result ranks in the record table, or "" if there is nothing to report."""
    ranking = session.record_ranking
    if not ranking or (ranking.is_stored and len(session.seats) > 1):
        return ""
    if ranking.rank and not ranking.is_stored:
        return "This result could not be saved. A backup from Records will hold it."
    if ranking.rank == 1:
        return "New best!" if is_new_record(session) else ""
    best_text = f"Your best: {ranking.best.format_result(session.requested_setup)}"
    return f"Number {ranking.rank} of your top ten. {best_text}" if ranking.rank else best_text


def format_daily_standing(session: Session, daily_best: Record | None) -> str:
    """Return how the result compares with `daily_best`, the best result of this daily game so far."""
    if not daily_best:
        return ""
    if session.record_ranking and session.record_ranking.record_name == daily_best.name and daily_best.score:
        return "New best of the day!"
    return f"Your best of the day: {daily_best.format_result(session.requested_setup)}"
