"""Smooth movement of the sprites for each snake's head and tail.

The table changes by a whole cell at each step. At that moment a sprite starts from the previous cell, and it
arrives when the next step is due, so the animation adds no latency to a turn. One animation covers a whole
straight segment, and is replaced only when the snake deviates from it.
"""

from __future__ import annotations

from collections import namedtuple

from game.snake.grid import DIRECTION_VECTORS, OPPOSITE_DIRECTIONS, RIGHT

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from game.core.effects import Glide
    from game.snake.rules import Snake, SnakeGame

# A pose relative to the sprite's first cell and heading. `time` is in steps, `offset` is in cells along the
# heading, and `rotation` is in clockwise quarter turns.
Keyframe = namedtuple("Keyframe", ("time", "offset", "rotation", "length_scale", "width_scale"))

# The states of a head, as suffixes for its CSS classes. A tail is always NORMAL.
NORMAL = ""
CRASHED = " crashed"
NEAR_FOOD = " hungry"
EATING = " gulp"

EXIT_CLASS = " leaving"  # of the second sprite that is shown at the near side of a border or portal
STATIC_DURATION_MS = 150  # the unit of keyframe time when the snake is not moving

CRASH_KEYFRAMES = (
    Keyframe(0, 0, 0, 1, 1),
    Keyframe(0.4, 0.22, 0, 0.8, 1.15),
    Keyframe(1.3, -0.12, 0, 1, 1),
    Keyframe(3, 0, 0, 1, 1),
)
# A turn starts ahead of its cell's center, where the head covers the end of the neck at every rotation.
TURN_START_OFFSET = -0.82
TURN_MIDDLE_TIME = 0.22
TURN_MIDDLE_OFFSET = -0.75
TURN_END_KEYFRAME = Keyframe(0.45, -0.55, 0, 1, 1)
EATING_KEYFRAMES = (Keyframe(0.7, -0.3, 0, 1, 1.25), Keyframe(1, 0, 0, 1, 1))
EXIT_KEYFRAMES = (Keyframe(0, -1, 0, 1, 1), Keyframe(0.7, -0.3, 0, 1, 1), Keyframe(1, 0, 0, 0, 0))
# A sprite grows from nothing to its full size in the first half step out of a portal.
PORTAL_KEYFRAMES = [Keyframe(0, -1, 0, 0, 0), Keyframe(0.5, -0.5, 0, 1, 1)]
START_KEYFRAME = Keyframe(0, -1, 0, 1, 1)


def build_head_keyframes(step_count: int, turn: int, state: str) -> list[Keyframe]:
    """Return the keyframes of a head that makes `turn` (-1, 0 or 1) and moves `step_count` cells."""
    if state == CRASHED:
        return list(CRASH_KEYFRAMES)
    if turn == 0:
        keyframes = [START_KEYFRAME]
    else:
        keyframes = [
            Keyframe(0, TURN_START_OFFSET, -turn, 1, 1),
            Keyframe(TURN_MIDDLE_TIME, TURN_MIDDLE_OFFSET, -turn / 2, 1, 1),
            TURN_END_KEYFRAME,
        ]
    if state == EATING:
        keyframes.extend(EATING_KEYFRAMES)
    keyframes.append(Keyframe(step_count, step_count - 1, 0, 1, 1))
    return keyframes


def build_tail_keyframes(step_count: int) -> list[Keyframe]:
    """Return the keyframes of a tail. It shrinks in its last step, so as not to protrude from a bend."""
    return [
        START_KEYFRAME,
        Keyframe(step_count - 1, step_count - 2, 0, 1, 1),
        Keyframe(step_count, step_count - 1, 0, 0, 1),
    ]


def format_transforms(x: int, y: int, heading: int, keyframes: Sequence[Keyframe]) -> list[tuple[float, str]]:
    """Return the (time, CSS transform) of each of `keyframes`, for a sprite at (x, y) facing `heading`."""
    origin = f"translate({x * 100}%,{y * 100}%) rotate({(heading - RIGHT) * 90}deg) "
    return [
        (
            time,
            origin + f"translateX({int(offset * 100)}%) rotate({rotation * 90}deg) scale({length},{width})",
        )
        for time, offset, rotation, length, width in keyframes
    ]


def get_last_turn(game: SnakeGame, snake: Snake) -> int:
    """Return the clockwise quarter turns in the last step of `snake`: -1, 0 or 1."""
    previous_cell = game.grid.neighbors[OPPOSITE_DIRECTIONS[snake.heading]][snake.head]
    return (snake.heading - game.entry_directions[previous_cell] + 1) % 4 - 1


class SpriteAnimator:
    """Tracks the current animation of the head or tail sprite of `snake`."""

    def __init__(self, game: SnakeGame, snake: Snake, classes: str, is_head: bool) -> None:
        self.game = game
        self.snake = snake
        self.classes = classes
        self.is_head = is_head
        self.cell = snake.head if is_head else snake.tail
        # The current animation, which stays valid while the next update matches all of these.
        self.state = NORMAL
        self.heading = 0
        self.step_duration_ms = 0
        self.expected_cell = -1
        self.remaining_step_count = 0

    def cancel_animation(self) -> None:
        """Make the next `move_to` start a new animation."""
        self.remaining_step_count = 0

    def move_to(self, cell: int, state: str, step_duration_ms: int, exit_sprites: list[str]) -> list[Glide]:
        """Return the animations that move the sprite into `cell`; none if the current one already does.

        A `step_duration_ms` of 0 positions it without movement. If it crosses a border or portal, the classes
        of its exit sprite are appended to `exit_sprites`.
        """
        game = self.game
        heading = (
            self.snake.heading if self.is_head and self.snake.has_crashed else game.entry_directions[cell]
        )
        glides: list[Glide] = []
        if (
            self.remaining_step_count == 0
            or cell != self.expected_cell
            or heading != self.heading
            or state != self.state
            or step_duration_ms != self.step_duration_ms
        ):
            self.state = state
            self.heading = heading
            self.step_duration_ms = step_duration_ms
            is_moving = step_duration_ms > 0 and not game.outcome
            self.remaining_step_count = self._count_straight_steps(cell) if is_moving else 1
            glides = self._create_glides(cell, exit_sprites)
        self.cell = cell
        self.expected_cell = game.grid.neighbors[heading][cell]
        self.remaining_step_count -= 1
        return glides

    def _create_glides(self, cell: int, exit_sprites: list[str]) -> list[Glide]:
        """Return the sprite's animation from `cell` onwards, and that of its exit sprite if it needs one."""
        grid = self.game.grid
        heading = self.heading
        state = self.state
        duration_ms = self.step_duration_ms
        y, x = divmod(cell, grid.width)
        if self.is_head:
            turn = get_last_turn(self.game, self.snake) if duration_ms else 0
            keyframes = build_head_keyframes(self.remaining_step_count, turn, state)
        else:
            keyframes = build_tail_keyframes(self.remaining_step_count)
        if not duration_ms:
            keyframes = keyframes if state == CRASHED else keyframes[-1:]
            return [(self.classes, state, format_transforms(x, y, heading, keyframes), STATIC_DURATION_MS)]

        delta_x, delta_y = DIRECTION_VECTORS[heading]
        if cell - delta_x - delta_y * grid.width in grid.portals:
            growth_time = PORTAL_KEYFRAMES[-1].time
            keyframes = PORTAL_KEYFRAMES + [keyframe for keyframe in keyframes if keyframe.time > growth_time]
        glides: list[Glide] = [
            (self.classes, state, format_transforms(x, y, heading, keyframes), duration_ms)
        ]
        previous_y, previous_x = divmod(grid.neighbors[OPPOSITE_DIRECTIONS[heading]][cell], grid.width)
        exit_x = previous_x + delta_x
        exit_y = previous_y + delta_y
        if exit_x != x or exit_y != y:  # the step crossed a border or a portal
            exit_classes = self.classes + EXIT_CLASS
            transforms = format_transforms(exit_x, exit_y, heading, EXIT_KEYFRAMES)
            glides.append((exit_classes, state, transforms, duration_ms))
            exit_sprites.append(exit_classes)
        return glides

    def _count_straight_steps(self, cell: int) -> int:
        """Return the number of cells from `cell` up to a border, a portal or, for a tail, the next bend."""
        game = self.game
        heading = self.heading
        cell_count = game.grid.cell_count
        neighbor_table = game.grid.neighbors[heading]
        delta_x, delta_y = DIRECTION_VECTORS[heading]
        offset = delta_y * game.grid.width + delta_x
        is_on_body = not self.is_head
        step_count = 1
        while neighbor_table[cell] == cell + offset and neighbor_table[cell] < cell_count:
            if is_on_body:
                if cell == self.snake.head:
                    is_on_body = False
                elif game.exit_directions[cell] != heading:
                    break
            cell += offset
            step_count += 1
        return step_count
