"""The Tetris rules engine for all modes: input handling, gravity, locking, scoring and spawning.

The events that it emits through `Game.tell`, with their details:

    drop      HardDrop
    hold      None
    lock      ClearResult of a lock with no line and no T-spin
    clear     ClearResult of one to three lines with no T-spin
    special   ClearResult of a tetris or a T-spin
    level     the new level
"""

from __future__ import annotations

from collections import namedtuple

from game.core.chance import Chance
from game.core.game import NEVER, Game, shallow_copy
from game.tetris import finesse
from game.tetris.active_piece import ActivePiece
from game.tetris.garbage import VISIBLE_GARBAGE_ROW_COUNT, count_garbage_rows, generate_hole_columns
from game.tetris.handling import AutoShift
from game.tetris.playfield import HEIGHT, Playfield
from game.tetris.rotation import QUARTER_TURNS_BY_ACTION
from game.tetris.rulesets import RULESETS
from game.tetris.scoring import (
    HARD_DROP_POINTS_PER_ROW,
    SOFT_DROP_POINTS_PER_ROW,
    TETRIS_LINE_COUNT,
    ClearResult,
)

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Self

    from game.core.setup import Setup
    from game.tetris.modes import Rules

SHIFT_DIRECTIONS = {"left": -1, "right": 1}
RELEASE_DIRECTIONS = {"-left": -1, "-right": 1}
SOFT_DROP_TAP_MS = 150  # with gravity disabled, a shorter soft drop moves exactly one row

HardDrop = namedtuple("HardDrop", ("shape", "x", "start_y", "end_y"))


class TetrisGame(Game):
    """One player's game. A negative `time` is the countdown."""

    is_versus = False

    def __init__(self, setup: Setup) -> None:
        self.rules: Rules = setup.mode.rules
        super().__init__(setup, self.rules.time_limit_ms)
        self.seat = 0
        self.ruleset = RULESETS[self.rules.ruleset_name]
        self.is_race = setup.mode.is_race
        self.is_gravity_disabled = not setup.get("gravity", True)
        self.goal_line_count: int = setup.get("lines", 0)  # 0 if the mode has no goal
        self.initial_level = int(setup.get("level", 1))
        self.level = self.initial_level

        self.chance = Chance(setup["seed"])
        self.playfield = Playfield()
        self.piece: ActivePiece  # set by `spawn_piece`, below
        self.queue = ""  # the next piece types, one letter each
        self.held_piece = ""
        self.can_hold = self.ruleset.has_hold
        self.pending_hole_columns: list[int] = []  # one for each Dig garbage row that is not yet inserted
        if self.rules.is_dig:
            self.pending_hole_columns = generate_hole_columns(setup["seed"], self.goal_line_count)

        self.auto_shift = AutoShift(setup["das"], setup["arr"])
        self.last_direction = 0  # of the last "left" or "right": -1 or 1
        self.dcd_ms: int = setup["dcd"]
        self.sdf: int = setup["sdf"]
        self.hard_drop_guard_ms: int = setup["guard"]
        self.soft_drop_start_time = NEVER  # NEVER unless soft drop is held
        self.hard_drop_guard_end_time = 0
        self.next_fall_time = NEVER  # of the next gravity step or lock

        self.line_count = 0
        self.progress = 0  # lines towards `goal_line_count`; in Dig, only garbage rows count
        self.piece_count = 0
        self.key_press_count = 0
        self.finesse_fault_count = 0
        self.t_spin_count = 0
        self.tetris_count = 0
        self.perfect_clear_count = 0
        self.last_clear: ClearResult | None = None  # of the last lock
        self.optimal_keys: finesse.KeySequence | None = None  # for the last piece, if it had a finesse fault

        self.initialize_playfield(setup)
        self.spawn_piece(self.take_next_piece())
        self.update_deadline()

    def initialize_playfield(self, setup: Setup) -> None:
        """Set the initial position. Subclasses override this hook, which runs before the first spawn."""
        self.insert_garbage()

    # Input

    def respond(self, seat: int, action: str) -> None:
        """Apply `action`: a key press, a key release with the prefix "-", or "charge"."""
        if action == "-soft":
            self.soft_drop_start_time = NEVER
        elif action in RELEASE_DIRECTIONS:
            self.auto_shift.release(RELEASE_DIRECTIONS[action], self.time)
        elif action == "charge":
            self.repeat_shift()
        else:
            if action in SHIFT_DIRECTIONS:
                self.last_direction = SHIFT_DIRECTIONS[action]
                self.auto_shift.press(self.last_direction, self.time)
            elif action == "soft":
                self.soft_drop_start_time = self.time
            if self.time >= 0:  # during the countdown, a key is only recorded as held
                self.key_press_count += 1
                self.handle_press(action)
        self.update_deadline()

    def handle_press(self, action: str) -> None:
        """Apply the immediate effect of a key press to the active piece."""
        piece = self.piece
        if action in SHIFT_DIRECTIONS:
            piece.key_press_count += 1
            self.shift_piece(SHIFT_DIRECTIONS[action])
        elif action in QUARTER_TURNS_BY_ACTION:
            quarter_turns = QUARTER_TURNS_BY_ACTION[action]
            if quarter_turns in piece.shape.transitions:  # Classic has no half turn
                piece.key_press_count += 1
                was_grounded = piece.y == piece.ghost_y
                if piece.rotate(quarter_turns, self.time):
                    if self.dcd_ms:
                        self.auto_shift.postpone_repeat(self.time + self.dcd_ms)
                    self.apply_instant_gravity(was_grounded)
        elif action == "soft":
            self.add_soft_drop_points(piece.move_down(1, self.time))
            self.apply_instant_gravity()
        elif action == "drop" and self.time >= self.hard_drop_guard_end_time:
            self.tell("drop", self.seat, HardDrop(piece.shape, piece.x, piece.y, piece.ghost_y))
            row_count = piece.move_down(HEIGHT, self.time)
            if self.ruleset.has_modern_scoring:
                self.score += HARD_DROP_POINTS_PER_ROW * row_count
            self.lock_piece()
        elif action == "hold" and self.can_hold:
            next_piece_type = self.held_piece or self.take_next_piece()
            self.held_piece = piece.shape.piece_type
            self.can_hold = False
            self.tell("hold", self.seat)
            self.spawn_piece(next_piece_type)

    def repeat_shift(self) -> None:
        """Auto-shift immediately, without counting a key press.

        A held direction skips the rest of its DAS. With none held, as in a touch drag, the piece moves
        one more column in `last_direction`.
        """
        if self.auto_shift.held_directions:
            self.auto_shift.skip_delay(self.time)
        elif self.last_direction:
            self.shift_piece(self.last_direction)

    def releases(self, seat: int) -> list[str]:
        """Return the release action of each held key."""
        actions = ["-left" if direction < 0 else "-right" for direction in self.auto_shift.held_directions]
        if self.soft_drop_start_time != NEVER:
            actions.append("-soft")
        return actions

    def get_resume_actions(self, held_inputs: list[tuple[str, int]]) -> list[str]:
        """Add "charge" if the most recent direction has been held for at least the DAS."""
        actions = super().get_resume_actions(held_inputs)
        durations_ms = [held_ms for action, held_ms in held_inputs if action in SHIFT_DIRECTIONS]
        if durations_ms and durations_ms[-1] >= self.auto_shift.das_ms:
            actions.append("charge")
        return actions

    def shift_piece(self, direction: int) -> bool:
        """Move the active piece one column in `direction`, and return whether it moved."""
        piece = self.piece
        was_grounded = piece.y == piece.ghost_y
        has_moved = self.time >= 0 and piece.shift(direction, self.time)
        if has_moved:
            self.apply_instant_gravity(was_grounded)
        return has_moved

    # Gravity and deadlines

    def get_fall_interval_us(self) -> int:
        """Return the current fall time per row, including soft drop. 0 is instant, and NEVER is no fall."""
        gravity_table = self.ruleset.gravity_us
        interval_us = gravity_table[min(self.level, len(gravity_table)) - 1]
        if self.soft_drop_start_time == NEVER or self.piece.y == self.piece.ghost_y:
            return NEVER if self.is_gravity_disabled else interval_us
        return interval_us // self.sdf if self.sdf else 0

    def apply_instant_gravity(self, was_grounded: bool = False) -> None:
        """Apply any fall that takes no time after a move or spawn, and retry a blocked auto shift."""
        piece = self.piece
        if piece.y < piece.ghost_y and self.time >= 0:
            # With no lock resets left the piece lands at once, or else kicks could keep it airborne forever.
            is_forced_down = (
                not piece.remaining_lock_resets and piece.lock_delay_ms and not self.is_gravity_disabled
            )
            if is_forced_down or not self.get_fall_interval_us():
                self.add_soft_drop_points(piece.move_down(HEIGHT, self.time))
            elif was_grounded and self.soft_drop_start_time != NEVER:
                # A soft-dropped piece enters a gap at once, so that no ARR is fast enough to skip the gap.
                self.add_soft_drop_points(piece.move_down(1, self.time))
        self.auto_shift.retry_blocked(self.time)

    def add_soft_drop_points(self, row_count: int) -> None:
        """Score a fall of `row_count` rows, if soft drop is held."""
        if self.soft_drop_start_time != NEVER and self.ruleset.has_modern_scoring:
            self.score += SOFT_DROP_POINTS_PER_ROW * row_count

    def update_deadline(self) -> None:
        """Set `due` to the time of the next gravity step, lock or auto-shift repeat."""
        piece = self.piece
        if self.time < 0:
            fall_time = 0
        elif piece.y == piece.ghost_y and piece.lock_delay_ms:
            fall_time = NEVER if self.is_gravity_disabled else piece.lock_time
        else:
            interval_us = self.get_fall_interval_us()
            fall_time = NEVER if interval_us == NEVER else piece.get_next_fall_time(interval_us)
            if self.is_gravity_disabled and fall_time != NEVER:
                fall_time = max(fall_time, self.soft_drop_start_time + SOFT_DROP_TAP_MS)
        self.next_fall_time = fall_time
        self.due = NEVER if self.outcome else max(self.time, min(fall_time, self.auto_shift.next_repeat_time))

    def tick(self) -> None:
        """Handle the current deadline. A gravity step or lock precedes a simultaneous auto-shift repeat."""
        piece = self.piece
        if self.next_fall_time > self.time:
            has_moved = self.shift_piece(self.auto_shift.held_directions[-1])
            self.auto_shift.schedule_repeat(has_moved, self.time)
        elif self.time == 0 and self.next_fall_time == 0:  # end of the countdown
            self.apply_instant_gravity()
        elif piece.y < piece.ghost_y:
            self.add_soft_drop_points(piece.apply_gravity_step(self.get_fall_interval_us(), self.time))
            self.apply_instant_gravity()
        else:
            self.hard_drop_guard_end_time = self.time + self.hard_drop_guard_ms
            self.lock_piece()
        self.update_deadline()

    # Locking and spawning

    def lock_piece(self) -> None:
        """Lock the active piece, clear and score lines, and then end the game or spawn the next piece."""
        piece = self.piece
        playfield = self.playfield
        ruleset = self.ruleset
        spin = piece.spin if ruleset.has_modern_scoring else ""
        self.check_finesse(spin)

        cells = piece.shape.get_cells(piece.x, piece.y)
        playfield.fill_cells(cells, piece.shape.piece_type)
        rows_before_clear = playfield.rows[:]
        row_indices = playfield.clear_lines()
        is_perfect_clear = playfield.top_row == HEIGHT and ruleset.has_modern_scoring
        clear = ClearResult(row_indices, spin, is_perfect_clear, self.last_clear)
        clear.cells = cells
        clear.row_contents = [rows_before_clear[y] for y in row_indices]
        self.record_clear(clear)
        self.progress += count_garbage_rows(clear.row_contents) if self.rules.is_dig else len(row_indices)
        self.note_progress(self.progress if self.is_race else self.score)

        if self.goal_line_count and self.progress >= self.goal_line_count:
            self.end("won")
        elif ruleset.is_lock_out(piece.shape, piece.y):
            self.end("lost")
        elif row_indices or self.insert_garbage():  # garbage rises only after a lock that clears no line
            self.can_hold = ruleset.has_hold
            self.spawn_piece(self.take_next_piece())
        else:
            self.end("lost")

    def check_finesse(self, spin: str) -> None:
        """Count the finesse faults of the piece that is about to lock.

        T-spins, tucks and pieces under instant gravity are exempt, because they are not straight drops.
        """
        piece = self.piece
        self.optimal_keys = None
        if piece.key_press_count and not spin and self.get_fall_interval_us():
            spawn_shape = self.ruleset.shapes[piece.shape.piece_type]
            optimal_keys = finesse.get_shortest_sequence(spawn_shape, piece.shape, piece.x)
            fault_count = piece.key_press_count - len(optimal_keys)
            if fault_count > 0 and not finesse.is_tucked(self.playfield, piece.shape, piece.x, piece.y):
                self.finesse_fault_count += fault_count
                self.optimal_keys = optimal_keys

    def record_clear(self, clear: ClearResult) -> None:
        """Update the score, statistics and level with `clear`, and emit its event."""
        self.last_clear = clear
        self.score += self.ruleset.compute_points(clear) * self.level
        self.piece_count += 1
        self.line_count += len(clear.row_indices)
        if clear.is_perfect_clear:
            self.perfect_clear_count += 1
        if clear.spin:
            self.t_spin_count += 1
            self.tell("special", self.seat, clear)
        elif clear.line_count == TETRIS_LINE_COUNT:
            self.tetris_count += 1
            self.tell("special", self.seat, clear)
        else:
            self.tell("clear" if clear.row_indices else "lock", self.seat, clear)
        if self.rules.lines_per_level:
            level = self.initial_level + self.line_count // self.rules.lines_per_level
            if level > self.level:
                self.level = level
                self.tell("level", self.seat, level)

    def insert_garbage(self) -> bool:
        """Refill the Dig garbage. Return False if that pushes blocks out of the top."""
        playfield = self.playfield
        while (
            self.pending_hole_columns
            and count_garbage_rows(playfield.get_stack()) < VISIBLE_GARBAGE_ROW_COUNT
        ):
            if not playfield.push_garbage_row(self.pending_hole_columns.pop(0)):
                return False
        return True

    def take_next_piece(self) -> str:
        """Remove and return the first piece type of the queue, refilling it to cover the previews."""
        while len(self.queue) <= self.ruleset.preview_count:
            self.queue += self.ruleset.randomizer(self.chance)
        piece_type = self.queue[0]
        self.queue = self.queue[1:]
        return piece_type

    def spawn_piece(self, piece_type: str) -> None:
        """Make a new `piece_type` the active piece. A block out ends the game."""
        self.piece = ActivePiece(piece_type, self.ruleset, self.playfield, max(self.time, 0))
        if self.piece.fits_at_spawn:
            if self.dcd_ms:
                self.auto_shift.postpone_repeat(self.time + self.dcd_ms)
            self.apply_instant_gravity()
        else:
            self.end("lost")

    def count_incoming_garbage(self) -> int:
        """Return the number of garbage rows that an opponent has sent and that are not yet inserted."""
        return 0

    def get_previews(self) -> str:
        """Return the visible part of the queue."""
        return self.queue[: self.ruleset.preview_count]

    def copy(self) -> Self:
        duplicate = super().copy()
        duplicate.chance = self.chance.copy()
        duplicate.playfield = self.playfield.copy()
        duplicate.auto_shift = shallow_copy(self.auto_shift)
        duplicate.pending_hole_columns = self.pending_hole_columns[:]
        duplicate.piece = shallow_copy(self.piece)
        duplicate.piece.playfield = duplicate.playfield
        return duplicate
