"""A heuristic bot for positions without a cell tree: duels, terrain, hazards, and a human player's body.

It runs a flood fill from each cell that it can step to. It ranks the steps by reachable space, then by
territory (the cells that are closer to it than to the opponent), then by distance to food.
"""

from __future__ import annotations

from game.snake.grid import BONUS, EMPTY, OPPOSITE_DIRECTIONS, WALL

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Generator, Iterator

    from game.snake.rules import Snake, SnakeGame

MAX_DUEL_SEARCH_CELLS = 100  # in a duel, the search must finish before the next step
MAX_TERRITORY_SIZE = 16  # more territory than this does not improve a step's rank
SUFFICIENT_SPACE_PER_BODY_CELL = 2
STALL_STEPS_PER_CELL = 4  # the game is stalled after this many steps per board cell without any food eaten
CELLS_PER_YIELD = 24


class FloodFillBot:
    """Plays the snake of `seat`, one step at a time."""

    def __init__(self, game: SnakeGame, seat: int) -> None:
        cell_count = game.grid.cell_count
        self.game = game
        self.snake = game.snakes[seat]
        self.opponent: Snake | None = game.snakes[1 - seat] if len(game.snakes) > 1 else None
        self.max_search_cells = MAX_DUEL_SEARCH_CELLS if self.opponent else cell_count
        self.queue = [0] * cell_count
        self.distances = [0] * cell_count  # in steps from the head; 0 for a cell that is not visited
        self.last_eaten_count = 0
        self.last_eaten_step = 0

    def choose_direction(self) -> Iterator[int | None]:
        """Yield None while searching, and finally the direction of the next step."""
        game = self.game
        snake = self.snake
        grid = game.grid
        is_stalled = self.is_stalled()
        best_rank = None
        best_direction = snake.heading
        for direction in range(4):
            cell = grid.neighbors[direction][snake.head]
            is_free = grid.cells[cell] < WALL or (cell == snake.tail and game.rules.can_follow_tail)
            if is_free and direction != OPPOSITE_DIRECTIONS[snake.heading]:
                space, territory_size, food_distance = yield from self._flood_fill(cell)
                safety = (0, 0) if is_stalled else (space, territory_size)
                rank = (safety, -food_distance, direction == snake.heading)
                if best_rank is None or rank > best_rank:
                    best_rank = rank
                    best_direction = direction
        yield best_direction

    def is_stalled(self) -> bool:
        """Return whether no food was eaten for so long that a risky step is better than an endless loop."""
        game = self.game
        if game.eaten_count != self.last_eaten_count:
            self.last_eaten_count = game.eaten_count
            self.last_eaten_step = game.step_count
        return game.step_count - self.last_eaten_step > STALL_STEPS_PER_CELL * game.grid.cell_count

    def _flood_fill(self, start_cell: int) -> Generator[None, None, tuple[int, int, int]]:
        """Search breadth-first from `start_cell`, and return (space, territory_size, food_distance).

        `space` is the number of reachable cells, up to a sufficient number. Food that the search does not
        reach gets a distance greater than that of any reachable food.
        """
        grid = self.game.grid
        contents = grid.cells
        snake = self.snake
        opponent = self.opponent
        queue = self.queue
        distances = self.distances
        max_search_cells = self.max_search_cells
        sufficient_space = min(max_search_cells, SUFFICIENT_SPACE_PER_BODY_CELL * snake.length)

        queue[0] = start_cell
        distances[start_cell] = 1
        expanded_count = 0
        found_count = 1
        territory_size = 0
        food_distance = 0  # until food is found
        has_sufficient_space = start_cell == snake.tail
        while expanded_count < found_count and expanded_count < max_search_cells:
            if food_distance and has_sufficient_space and territory_size == MAX_TERRITORY_SIZE:
                break
            cell = queue[expanded_count]
            distance = distances[cell]
            expanded_count += 1
            if not food_distance and EMPTY < contents[cell] <= BONUS:
                food_distance = distance
            if territory_size < MAX_TERRITORY_SIZE and (
                not opponent or distance < grid.get_manhattan_distance(cell, opponent.head)
            ):
                territory_size += 1
            for neighbor_table in grid.neighbors:
                neighbor = neighbor_table[cell]
                if contents[neighbor] < WALL and not distances[neighbor]:
                    distances[neighbor] = distance + 1
                    queue[found_count] = neighbor
                    found_count += 1
                # A snake that can reach its tail can follow it indefinitely.
                if not has_sufficient_space and (neighbor == snake.tail or found_count >= sufficient_space):
                    has_sufficient_space = True
            if expanded_count % CELLS_PER_YIELD == 0:
                yield

        for index in range(found_count):
            distances[queue[index]] = 0
        space = sufficient_space if has_sufficient_space else found_count
        if not food_distance:
            food_distance = grid.cell_count + self.estimate_food_distance(start_cell)
        yield
        return space, territory_size if opponent else 0, food_distance

    def estimate_food_distance(self, cell: int) -> int:
        """Return the Manhattan distance from `cell` to the nearest food, or 0 if there is none."""
        grid = self.game.grid
        return min([grid.get_manhattan_distance(cell, food) for food in self.game.foods] or [0])
