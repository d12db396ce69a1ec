"""The active piece: movement, gravity and lock delay. The effects of a lock are in rules.py."""

from __future__ import annotations

from game.core.game import NEVER
from game.tetris.rotation import HALF_TURN, LAST_KICK_INDEX, detect_t_spin, try_rotate
from game.tetris.rulesets import SPAWN_X

TYPE_CHECKING = False
if TYPE_CHECKING:
    from game.tetris.playfield import Playfield
    from game.tetris.rulesets import Ruleset

MAX_LOCK_RESETS = 15  # lock delay resets for each new lowest row


class ActivePiece:
    """The tetromino under the player's control. Every `time` parameter is the game time in ms."""

    def __init__(self, piece_type: str, ruleset: Ruleset, playfield: Playfield, time: int) -> None:
        self.playfield = playfield
        self.lock_delay_ms = ruleset.lock_delay_ms
        self.shape = ruleset.shapes[piece_type]
        self.x = SPAWN_X
        self.y = ruleset.get_spawn_y(self.shape)
        self.fits_at_spawn = playfield.can_place(self.shape, self.x, self.y)  # False is a block out
        # The y after a hard drop. The piece is grounded when it equals `y`.
        self.ghost_y = playfield.find_landing_y(self.shape, self.x, self.y) if self.fits_at_spawn else self.y
        # The last gravity step was due `fall_remainder_us` before `last_fall_time`, which is rounded up.
        self.last_fall_time = time
        self.fall_remainder_us = 0
        self.lowest_row = self.y + self.shape.bottom
        self.remaining_lock_resets = MAX_LOCK_RESETS
        self.lock_time = NEVER  # applies only while the piece is grounded
        self.spin = ""  # the T-spin type if the piece locked here
        self.key_press_count = 0  # shifts and rotations, for finesse
        if ruleset.visible_buffer_row_count:
            self.move_down(1, time)
        self.update_lock_timer(time)

    def shift(self, direction: int, time: int) -> bool:
        """Move one column in `direction`, -1 or 1, and return whether the piece moved."""
        if not self.playfield.can_place(self.shape, self.x + direction, self.y):
            return False
        self.x += direction
        self.spin = ""
        self.update_after_move(self.y, time)
        return True

    def rotate(self, quarter_turns: int, time: int) -> bool:
        """Rotate clockwise by `quarter_turns`, with wall kicks, and return whether the piece rotated."""
        result = try_rotate(self.playfield, self.shape, self.x, self.y, quarter_turns)
        if not result:
            return False
        previous_y = self.y
        self.shape, self.x, self.y, kick_index = result
        is_last_kick = kick_index == LAST_KICK_INDEX and quarter_turns != HALF_TURN
        self.spin = detect_t_spin(self.playfield, self.shape, self.x, self.y, is_last_kick)
        self.update_after_move(previous_y, time)
        return True

    def update_after_move(self, previous_y: int, time: int) -> None:
        """Update the ghost and the lock delay after a shift or rotation that started at `previous_y`."""
        was_grounded = previous_y == self.ghost_y
        self.ghost_y = self.playfield.find_landing_y(self.shape, self.x, self.y)
        if was_grounded and self.lock_delay_ms:
            self.last_fall_time = time
            self.fall_remainder_us = 0
        if (was_grounded or self.y < previous_y) and self.remaining_lock_resets:  # an upward kick counts too
            self.remaining_lock_resets -= 1
            self.lock_time = time + self.lock_delay_ms
        self.update_lock_timer(time)

    def move_down(self, max_row_count: int, time: int) -> int:
        """Move down by at most `max_row_count` rows, and return the number of rows moved."""
        row_count = min(max_row_count, self.ghost_y - self.y)
        if row_count:
            self.y += row_count
            self.spin = ""
            self.last_fall_time = time
            self.fall_remainder_us = 0
            self.update_lock_timer(time)
        return row_count

    def update_lock_timer(self, time: int) -> None:
        """Restore the lock resets at a new lowest row, and start the lock delay if the piece is grounded."""
        if self.y + self.shape.bottom > self.lowest_row:
            self.lowest_row = self.y + self.shape.bottom
            self.remaining_lock_resets = MAX_LOCK_RESETS
            self.lock_time = NEVER
        if self.y == self.ghost_y and (self.remaining_lock_resets or self.lock_time == NEVER):
            self.lock_time = time + self.lock_delay_ms

    def get_next_fall_time(self, interval_us: int) -> int:
        """Return the time of the next gravity step at `interval_us` per row, rounded up to a whole ms."""
        return self.last_fall_time + (interval_us - self.fall_remainder_us + 999) // 1000

    def apply_gravity_step(self, interval_us: int, time: int) -> int:
        """Fall one row, and return the number of rows moved.

        The next step is scheduled from this step's deadline and not from `time`, so gravity doesn't drift.
        """
        deadline = self.get_next_fall_time(interval_us)
        remainder_us = (self.fall_remainder_us - interval_us) % 1000
        row_count = self.move_down(1, time)
        self.last_fall_time = deadline
        self.fall_remainder_us = remainder_us
        return row_count
