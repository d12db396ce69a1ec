"""The duel's easiest and hardest opponents. FloodFillBot is the skill between them."""

from __future__ import annotations

from game.core.chance import Chance
from game.snake.bots.flood_fill_bot import CELLS_PER_YIELD, FloodFillBot
from game.snake.grid import BONUS, EMPTY, WALL

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Generator, Iterator

    from game.snake.rules import SnakeGame

MAX_GREEDY_SEARCH_CELLS = 6
# GreedyBot goes straight without searching with a probability of N / ERROR_SCALE. N is constant if the cell
# ahead is free. If it is blocked, N is the step count, so fatal errors become likelier as the game goes on.
ERROR_SCALE = 1000
HARMLESS_ERROR_RATE = 200

NEVER_FREE = 99_999  # the free time of a wall, or of a cell that a partition has already assigned
MAX_PARTITION_CELLS = 400  # bounds the time of one search on a large board
SUFFICIENT_SPACE = 150  # a territory of this many cells is as safe as a path back to the bot's own body
HEAD_ON_SPACE = -1  # ranks a possible head-on collision below any other step
FOOD_DISTANCE_WEIGHT = 40  # the territory, in cells, that equals being one step closer to food
UNREACHED_FOOD_DISTANCE = 40  # in steps, for food outside the bot's territory
# The confinement bonus is WEIGHT // (opponent's territory + OFFSET), so the opponent's last cells count most.
CONFINEMENT_WEIGHT = 20_000
CONFINEMENT_OFFSET = 10

# A cell's label in a partition is `arrival_time << 1 | owner`, where the owner bit is 1 for the bot.
OPPONENT_START_LABEL = 1 << 1
OWN_START_LABEL = 1 << 1 | 1
LABEL_STEP = 1 << 1


class GreedyBot(FloodFillBot):
    """Moves towards food with a very short search, and sometimes fails to turn."""

    def __init__(self, game: SnakeGame, seat: int) -> None:
        super().__init__(game, seat)
        self.max_search_cells = MAX_GREEDY_SEARCH_CELLS

    def choose_direction(self) -> Iterator[int | None]:
        game = self.game
        snake = self.snake
        grid = game.grid
        # Seeded from the position: drawing from the game's generator would change where food spawns.
        random_generator = Chance(game.step_count * grid.cell_count + snake.head + sum(game.foods))
        is_blocked = grid.cells[grid.neighbors[snake.heading][snake.head]] >= WALL
        error_rate = game.step_count if is_blocked else HARMLESS_ERROR_RATE
        if random_generator.below(ERROR_SCALE) < error_rate:
            yield snake.heading
        else:
            yield from super().choose_direction()


class VoronoiBot(FloodFillBot):
    """Maximizes its territory: the cells of the Voronoi partition that it reaches before the opponent.

    The opponent is assumed to move in all directions at once. Times are in steps from now, and a body cell
    counts as free from the time at which the tail leaves it. A step is safe if its territory is large or
    leads back to the bot's own body. Among the safe steps, the bot takes the best by territory and distance
    to food, so it competes for food and confines the opponent.
    """

    def __init__(self, game: SnakeGame, seat: int) -> None:
        super().__init__(game, seat)
        self.opponent_snake = game.snakes[1 - seat]  # `opponent`, which is never None in a duel
        # All four are indexed by cell, and include the grid's sentinel cell.
        self.empty_board_free_times = [0] * game.grid.cell_count + [NEVER_FREE]
        self.free_times = self.empty_board_free_times[:]
        self.unassigned_free_times = self.empty_board_free_times[:]
        self.labels = self.empty_board_free_times[:]

    def choose_direction(self) -> Iterator[int | None]:
        if self.is_stalled():
            yield from super().choose_direction()
            return
        snake = self.snake
        neighbors = self.game.grid.neighbors
        free_times = self.free_times
        yield from self._compute_free_times()
        opponent_head = self.opponent_snake.head
        opponent_cells = [
            table[opponent_head] for table in neighbors if free_times[table[opponent_head]] <= 1
        ]
        best_rank = None
        best_direction = snake.heading
        for direction in range(4):
            cell = neighbors[direction][snake.head]
            if free_times[cell] > 1:
                continue
            contested_space, score = yield from self._evaluate_partition(cell, opponent_cells)
            if cell in opponent_cells:
                contested_space = HEAD_ON_SPACE
            uncontested_space = contested_space
            if contested_space < SUFFICIENT_SPACE:  # a path that might be cut off is better than a dead end
                uncontested_space, _ = yield from self._evaluate_partition(cell, [])
            rank = (uncontested_space, contested_space, score, direction == snake.heading)
            if best_rank is None or rank > best_rank:
                best_rank = rank
                best_direction = direction
        yield best_direction

    def _compute_free_times(self) -> Iterator[None]:
        """Fill `free_times`. The opponent's are one step later, because eating would delay its tail."""
        game = self.game
        free_times = self.free_times
        neighbors = game.grid.neighbors
        start_step_count = game.step_count
        free_times[:] = self.empty_board_free_times
        for snake, tail_time in ((self.snake, 1), (self.opponent_snake, 2)):
            cell = snake.tail
            for time in range(tail_time, tail_time + snake.length):
                if time % CELLS_PER_YIELD == 0:
                    yield
                if game.step_count != start_step_count:  # `exit_directions` no longer matches `cell`
                    return
                free_times[cell] = time
                cell = neighbors[game.exit_directions[cell]][cell]

    def _evaluate_partition(
        self, start_cell: int, opponent_cells: list[int]
    ) -> Generator[None, None, tuple[int, int]]:
        """Partition the board by multi-source breadth-first search, and return (space, score).

        The bot starts at `start_cell`, and the opponent, which wins ties, at all of `opponent_cells`. `space`
        is the size of the bot's territory, or SUFFICIENT_SPACE if that is safe.
        """
        contents = self.game.grid.cells
        neighbors = self.game.grid.neighbors
        own_cell_value = self.snake.cell_value
        queue = self.queue
        labels = self.labels
        free_times = self.unassigned_free_times
        free_times[:] = self.free_times

        found_count = 0
        for cell in [cell for cell in opponent_cells if cell != start_cell] + [start_cell]:
            labels[cell] = OWN_START_LABEL if cell == start_cell else OPPONENT_START_LABEL
            free_times[cell] = NEVER_FREE
            queue[found_count] = cell
            found_count += 1

        expanded_count = 0
        territory_size = 0
        space = 0
        food_distance = 0  # until food is found
        while (
            expanded_count < found_count
            and expanded_count < MAX_PARTITION_CELLS
            and (opponent_cells or space < SUFFICIENT_SPACE)
        ):
            if expanded_count % CELLS_PER_YIELD == 0:
                yield
            cell = queue[expanded_count]
            expanded_count += 1
            neighbor_label = labels[cell] + LABEL_STEP
            arrival_time = neighbor_label >> 1
            if neighbor_label & 1:
                territory_size += 1
                content = contents[cell]
                space = SUFFICIENT_SPACE if content == own_cell_value else space + 1
                if not food_distance and EMPTY < content <= BONUS:
                    food_distance = arrival_time - 1
                if food_distance:  # eating delays the bot's own tail by one step
                    arrival_time -= 1
            for neighbor_table in neighbors:
                neighbor = neighbor_table[cell]
                if free_times[neighbor] <= arrival_time:
                    labels[neighbor] = neighbor_label
                    free_times[neighbor] = NEVER_FREE
                    queue[found_count] = neighbor
                    found_count += 1

        if not food_distance:
            food_distance = UNREACHED_FOOD_DISTANCE
            if expanded_count < found_count:  # the search was cut short, so food may be just outside it
                food_distance += self.estimate_food_distance(start_cell)
        opponent_territory_size = expanded_count - territory_size
        confinement_bonus = CONFINEMENT_WEIGHT // (opponent_territory_size + CONFINEMENT_OFFSET)
        territory_lead = territory_size - opponent_territory_size
        score = territory_lead + confinement_bonus - FOOD_DISTANCE_WEIGHT * food_distance
        return min(space, SUFFICIENT_SPACE), score
