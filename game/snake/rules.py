"""The rules of Snake, for every mode."""

from __future__ import annotations

from game.core.chance import Chance
from game.core.game import Game, shallow_copy
from game.snake.board_sizes import INITIAL_LENGTH
from game.snake.grid import BODY, BONUS, DIRECTIONS, EMPTY, FOOD, LEFT, OPPOSITE_DIRECTIONS, RIGHT, WALL, Grid
from game.snake.hazards import HazardSpawner
from game.snake.mazes import get_wall_cells

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Self

    from game.core.setup import Setup
    from game.snake.modes import Rules

MAX_QUEUED_TURNS = 3
INITIAL_STEP_INTERVAL_MS = 150
MIN_STEP_INTERVAL_MS = 60
STEP_INTERVAL_DECREMENT_MS = 2  # for each food eaten
STEP_INTERVAL_PERCENT_BY_SPEED = {"slow": 140, "normal": 100, "fast": 65}
FOODS_PER_BONUS = 5
BONUS_POINTS = 5
NO_CELL = -1
EDIBLE_CONTENTS = (FOOD, BONUS)


class Snake:
    """The state of one snake. `SnakeGame.exit_directions` links its cells from `tail` to `head`."""

    def __init__(self, cell_value: int, cell: int, heading: int) -> None:
        self.cell_value = cell_value  # the content of its cells in the grid
        self.head = cell
        self.tail = cell
        self.target = cell  # the cell that the latest step tried to enter
        self.target_content = EMPTY  # the content of `target` before that step
        self.heading = heading
        self.queued_turns: list[int] = []
        self.length = 1
        self.pending_growth = 0  # cells lost while blocked in a non-fatal mode, regained one per step
        self.score = 0
        self.has_crashed = False

    def queue_turn(self, direction: int) -> None:
        """Queue `direction`, unless it repeats or reverses the previous direction or the queue is full."""
        previous_direction = self.queued_turns[-1] if self.queued_turns else self.heading
        is_reversal = direction == OPPOSITE_DIRECTIONS[previous_direction] and self.length > 1
        if direction != previous_direction and not is_reversal and len(self.queued_turns) < MAX_QUEUED_TURNS:
            self.queued_turns.append(direction)


class SnakeGame(Game):
    """A game of one or two snakes. An action queues a turn, and each tick moves every snake one cell."""

    has_input_queue = True

    def __init__(self, setup: Setup) -> None:
        self.rules: Rules = setup.mode.rules
        super().__init__(setup, self.rules.time_limit_ms)
        width, height = setup["size"]
        self.grid = Grid(width, height, self.rules.is_wrapping)
        self.chance = Chance(setup["seed"])
        self.exit_directions = bytearray(width * height)  # the direction in which a head last left each cell
        self.entry_directions = bytearray(width * height)  # the direction in which one last entered it
        self.snakes: list[Snake] = []
        self.foods: list[int] = []  # cells, oldest first
        self.max_food_count: int = setup.get("foods", 1)
        self.is_bonus_enabled: bool = setup.get("bonus", False)
        self.bonus_cell = NO_CELL
        self.bonus_expiry_step = 0
        self.has_obstacles: bool = setup.get("obstacles", False)
        self.has_poison: bool = setup.get("poison", False)
        self.has_fog: bool = setup.get("fog", False)
        self.obstacles: list[int] = []  # cells, oldest first; excludes the walls of a maze
        self.poisons: list[int] = []  # cells, oldest first
        self.has_duel_tiebreaks: bool = setup.get("edition", 1) >= 2
        self.step_interval_percent = STEP_INTERVAL_PERCENT_BY_SPEED[setup.get("speed", "normal")]
        self.step_count = 0
        self.eaten_count = 0  # foods eaten by all snakes, excluding bonuses
        self.step_interval_ms = self._compute_step_interval_ms()
        self.due = self.step_interval_ms
        self._add_terrain(setup.get("maze", ""))
        self._spawn_initial_snakes(setup.mode.seats, setup["seed"])
        self._spawn_food()

    def _add_terrain(self, maze_name: str) -> None:
        """Add the walls of `maze_name`, unless it is empty, and the mode's portals."""
        grid = self.grid
        if maze_name:
            for cell in get_wall_cells(maze_name, grid.width, grid.height):
                grid.add_terrain_cell(cell, WALL)
        if self.rules.has_portals:
            for x in (grid.width // 4, grid.width - 1 - grid.width // 4):
                cell = grid.height // 4 * grid.width + x
                grid.add_portal_pair(cell, self._reflect_cell(cell))

    def _spawn_initial_snakes(self, seat_count: int, seed: int) -> None:
        width = self.grid.width
        height = self.grid.height
        if self.rules.has_single_cell_start:
            self.spawn_snake(self.grid.pick_empty_cell(self.chance), RIGHT, 1)
        elif seat_count == 1:
            center_cell = height // 2 * width + width // 2
            self.spawn_snake(center_cell - (INITIAL_LENGTH - 1), RIGHT, INITIAL_LENGTH)
        else:
            self._spawn_duel_snakes(seed)

    def _spawn_duel_snakes(self, seed: int) -> None:
        """Add two snakes in opposite corners.

        Both heads change checkerboard color at every step. With `has_duel_tiebreaks` they start on different
        colors, so they never enter the same cell, and every race for food has a winner. If the symmetric
        start has equal colors, one snake is moved by one row; `seed` selects which.
        """
        grid = self.grid
        top_left_tail = grid.height // 3 * grid.width + grid.width // 10
        bottom_right_tail = self._reflect_cell(top_left_tail)
        has_equal_colors = grid.get_manhattan_distance(top_left_tail, bottom_right_tail) % 2 == 0
        if self.has_duel_tiebreaks and has_equal_colors:
            are_rows_adjacent = top_left_tail // grid.width + 1 == bottom_right_tail // grid.width
            row_offset = -grid.width if are_rows_adjacent else grid.width
            if seed % 2 == 0:
                top_left_tail += row_offset
            else:
                bottom_right_tail -= row_offset
        self.spawn_snake(bottom_right_tail, LEFT, INITIAL_LENGTH)
        self.spawn_snake(top_left_tail, RIGHT, INITIAL_LENGTH)

    def _reflect_cell(self, cell: int) -> int:
        """Return the reflection of `cell` through the center of the board."""
        return self.grid.cell_count - 1 - cell

    def spawn_snake(self, tail: int, heading: int, length: int) -> None:
        """Add a straight snake of `length` cells for the next seat, extending from `tail` along `heading`."""
        snake = Snake(BODY + len(self.snakes), tail, heading)
        self.snakes.append(snake)
        self.grid.set_cell(tail, snake.cell_value)
        self.entry_directions[tail] = heading
        for _ in range(length - 1):
            self.add_head(snake, self.grid.neighbors[heading][snake.head])

    def _compute_step_interval_ms(self) -> int:
        interval_ms = INITIAL_STEP_INTERVAL_MS - STEP_INTERVAL_DECREMENT_MS * self.eaten_count
        return max(MIN_STEP_INTERVAL_MS, interval_ms) * self.step_interval_percent // 100

    def respond(self, seat: int, action: str) -> None:
        """Queue a turn for `seat`, or end the game if `action` is "finish"."""
        if action != "finish":
            if seat < len(self.snakes):
                self.snakes[seat].queue_turn(DIRECTIONS.index(action))
        elif self.time >= 0:  # a game cannot end during its countdown
            self.end("finished")
            if len(self.snakes) > 1:  # resigning loses a duel, regardless of the scores
                self.winner = 1 - seat

    def tick(self) -> None:
        """Move every snake one step, and expire the bonus."""
        self.step_count += 1
        self.due += self.step_interval_ms
        grid = self.grid
        snakes = self.snakes
        for snake in snakes:
            if snake.queued_turns:
                snake.heading = snake.queued_turns.pop(0)
            snake.target = grid.neighbors[snake.heading][snake.head]
            snake.target_content = grid.cells[snake.target]

        snake = snakes[0]
        if snake.target_content == EMPTY and len(snakes) == 1:  # the common case: no collision and no food
            self.add_head(snake, snake.target)
            if snake.pending_growth:
                snake.pending_growth -= 1
            else:
                self._remove_tail(snake)
        else:
            self._resolve_step()

        if self.step_count == self.bonus_expiry_step and self.bonus_cell != NO_CELL and not self.outcome:
            grid.clear_cell(self.bonus_cell)
            self.bonus_cell = NO_CELL
            self._spawn_food()

    def _resolve_step(self) -> None:
        """Move the snakes to their targets. Collisions are detected first, so seat order has no effect."""
        snakes = self.snakes
        blocked_snakes = [snake for snake in snakes if self._is_blocked(snake)]
        if blocked_snakes and self.rules.is_collision_fatal:
            for snake in blocked_snakes:
                snake.has_crashed = True
            self.end("lost")
            return
        for snake in snakes:  # tails move first, because a head may enter a tail's cell
            if snake in blocked_snakes:
                self._retract_tail(snake)
            elif snake.target_content not in EDIBLE_CONTENTS:
                self._remove_tail(snake)
        for snake in snakes:
            if snake not in blocked_snakes:
                self.add_head(snake, snake.target)
        for snake in snakes:
            if snake.target_content in EDIBLE_CONTENTS:
                self._consume_target(snake)
        self._spawn_food()

    def _retract_tail(self, snake: Snake) -> None:
        """Advance only the tail of the blocked `snake`, so that a cell next to its head becomes free."""
        if snake.target_content >= BODY or snake.length > INITIAL_LENGTH:  # a wall never becomes free
            self._remove_tail(snake)
            snake.pending_growth += 1

    def _is_blocked(self, snake: Snake) -> bool:
        """Return whether `snake.target` is another snake's target, or is occupied and not being vacated."""
        is_occupied = snake.target_content >= WALL
        for other_snake in self.snakes:
            if other_snake is not snake and other_snake.target == snake.target:
                return True
            is_tail_moving = other_snake.target_content not in EDIBLE_CONTENTS
            if other_snake.tail == snake.target and is_tail_moving and self.rules.can_follow_tail:
                is_occupied = False
        return is_occupied

    def end(self, outcome: str) -> None:
        """End the game with `outcome`, and set the winner of a duel."""
        if len(self.snakes) > 1 and not self.outcome:
            self.winner = self._find_winner(outcome)
        super().end(outcome)

    def _find_winner(self, outcome: str) -> int | None:
        """Return the winning seat or None: after a crash by survival and then length, else by score."""
        first_snake, second_snake = self.snakes
        if outcome == "lost":
            if first_snake.has_crashed != second_snake.has_crashed:
                return 1 if first_snake.has_crashed else 0
            if not self.has_duel_tiebreaks or first_snake.length == second_snake.length:
                return None
            return 0 if first_snake.length > second_snake.length else 1
        if first_snake.score == second_snake.score:
            return None
        return 0 if first_snake.score > second_snake.score else 1

    def add_head(self, snake: Snake, cell: int) -> None:
        """Extend `snake` into `cell`, the neighbor of its head along its heading."""
        self.exit_directions[snake.head] = snake.heading
        self.entry_directions[cell] = snake.heading
        self.grid.set_cell(cell, snake.cell_value)
        snake.head = cell
        snake.length += 1

    def _remove_tail(self, snake: Snake) -> None:
        cell = snake.tail
        self.grid.clear_cell(cell)
        snake.tail = self.grid.neighbors[self.exit_directions[cell]][cell]
        snake.length -= 1

    def _consume_target(self, snake: Snake) -> None:
        """Score the food or bonus that the head of `snake` has just entered."""
        if snake.target_content == BONUS:
            event_name = "bonus"
            snake.score += BONUS_POINTS
            self.bonus_cell = NO_CELL
        else:
            event_name = "eat"
            snake.score += 1
            self.foods.remove(snake.head)
            self.eaten_count += 1
            self.step_interval_ms = self._compute_step_interval_ms()
            self.due = self.time + self.step_interval_ms
            if self.is_bonus_enabled and self.eaten_count % FOODS_PER_BONUS == 0:
                self._spawn_bonus()
            if self.has_obstacles:
                self._create_hazard_spawner().update_obstacles(self.obstacles)
        self.score = max(self.score, snake.score)
        self.tell(event_name, self.snakes.index(snake), snake.head)
        self.note_progress(self.score)

    def _spawn_bonus(self) -> None:
        """Add a bonus, unless there already is one or it would take the last empty cell."""
        grid = self.grid
        if self.bonus_cell == NO_CELL and grid.empty_count > 1:
            self.bonus_cell = grid.pick_empty_cell(self.chance)
            self.bonus_expiry_step = self.step_count + grid.width + grid.height
            grid.set_cell(self.bonus_cell, BONUS)

    def _spawn_food(self) -> None:
        """Add food up to `max_food_count`. If the snakes fill every playable cell, the game is won."""
        grid = self.grid
        if self._get_total_length() == grid.playable_cell_count:
            self.end("won")
        while len(self.foods) < self.max_food_count and grid.empty_count and not self.outcome:
            cell = grid.pick_empty_cell(self.chance)
            self.foods.append(cell)
            grid.set_cell(cell, FOOD)
            if self.has_poison:
                self._create_hazard_spawner().update_poisons(self.poisons, cell, self.max_food_count)

    def _create_hazard_spawner(self) -> HazardSpawner:
        snake = self.snakes[0]
        return HazardSpawner(self.grid, self.chance, snake.head, snake.heading, self._get_total_length())

    def _get_total_length(self) -> int:
        """Return the sum of the snakes' lengths, including pending growth."""
        return sum([snake.length + snake.pending_growth for snake in self.snakes])

    def get_body_cells(self, snake: Snake) -> list[int]:
        """Return the cells of `snake`, from tail to head."""
        cell = snake.tail
        cells = [cell]
        for _ in range(snake.length - 1):
            cell = self.grid.neighbors[self.exit_directions[cell]][cell]
            cells.append(cell)
        return cells

    def serialize_state(self) -> bytes:
        snake_states = [(snake.head, snake.tail, snake.heading, snake.score) for snake in self.snakes]
        return super().serialize_state() + f" {self.chance.state} {snake_states}".encode() + self.grid.cells

    def copy(self) -> Self:
        """Return an independent game in the same state."""
        game = super().copy()
        game.grid = self.grid.copy()
        game.chance = self.chance.copy()
        game.exit_directions = self.exit_directions[:]
        game.entry_directions = self.entry_directions[:]
        game.foods = self.foods[:]
        game.obstacles = self.obstacles[:]
        game.poisons = self.poisons[:]
        game.snakes = [shallow_copy(snake) for snake in self.snakes]
        for snake in game.snakes:
            snake.queued_turns = snake.queued_turns[:]
        return game
