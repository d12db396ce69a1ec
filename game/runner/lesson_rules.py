"""The rules that the workshop's Snake lessons check at every step, and the syntax that they require.

A rule accepts every move that its lesson's task allows, so it doesn't depend on how a bot breaks ties.
"""

import ast
from collections import deque
from collections.abc import Callable, Collection
from typing import NamedTuple

from game.snake.api import DIRECTIONS, Board, Cell


class Expectation(NamedTuple):
    """The directions that a rule accepts at one step. `reason` is a clause that says why."""

    directions: Collection[str]
    reason: str


# Takes the board, and the cells that the head has been on.
MoveRule = Callable[[Board, Collection[Cell]], Expectation]


def get_free_neighbors(board: Board, cell: Cell) -> dict[str, Cell]:
    """Return the free cells next to `cell`, by direction."""
    neighbors = {direction: board.beyond(cell, direction) for direction in DIRECTIONS}
    return {
        direction: neighbor
        for direction, neighbor in neighbors.items()
        if neighbor and board.is_free(neighbor)
    }


def list_safe_directions(board: Board) -> list[str]:
    """Return the directions to a free cell, or to the cell that the tail is leaving."""
    tail = board.body[-1]
    targets = {direction: board.beyond(board.head, direction) for direction in DIRECTIONS}
    return [direction for direction, cell in targets.items() if cell == tail or board.is_free(cell)]


def get_food_gaps(board: Board) -> dict[str, int]:
    """Return the offset from the head to the first food, for each direction in which it is positive."""
    x, y = board.head
    food_x, food_y = board.foods[0]
    gaps = {"up": y - food_y, "right": food_x - x, "down": food_y - y, "left": x - food_x}
    return {direction: gap for direction, gap in gaps.items() if gap > 0}


def list_maximal_directions(values: dict[str, int]) -> list[str]:
    return [direction for direction, value in values.items() if value == max(values.values())]


def describe_food(board: Board) -> str:
    return f"the head is at {board.head} and the food at {board.foods[0]}"


def expect_up(board: Board, visited: Collection[Cell]) -> Expectation:
    return Expectation(["up"], "the snake must go to the top")


def expect_down(board: Board, visited: Collection[Cell]) -> Expectation:
    return Expectation(["down"], "the snake must go to the bottom")


def expect_right_until_blocked(board: Board, visited: Collection[Cell]) -> Expectation:
    if board.is_free(board.beyond(board.head, "right")):
        return Expectation(["right"], "the cell to the right is free")
    return Expectation(["up"], "the way to the right is blocked")


def expect_staircase(board: Board, visited: Collection[Cell]) -> Expectation:
    return Expectation(["up" if board.heading == "right" else "right"], f"the heading is {board.heading}")


def expect_down_in_column_7(board: Board, visited: Collection[Cell]) -> Expectation:
    x, _ = board.head
    return Expectation(["right" if x < 7 else "down"], f"the head’s x is {x}")


def expect_food_row(board: Board, visited: Collection[Cell]) -> Expectation:
    vertical_directions = [direction for direction in get_food_gaps(board) if direction in ("up", "down")]
    reason = f"the head’s y is {board.head[1]} and the first food’s is {board.foods[0][1]}"
    return Expectation(vertical_directions or ["right"], reason)


def expect_larger_gap(board: Board, visited: Collection[Cell]) -> Expectation:
    return Expectation(list_maximal_directions(get_food_gaps(board)), describe_food(board))


def expect_safe_move(board: Board, visited: Collection[Cell]) -> Expectation:
    has_free_neighbor = bool(get_free_neighbors(board, board.head))
    return Expectation(list_safe_directions(board) if has_free_neighbor else [], "that way is not free")


def expect_safe_approach(board: Board, visited: Collection[Cell]) -> Expectation:
    """Accept a safe move towards the food if a free cell lies that way, and otherwise any safe move."""
    gaps = get_food_gaps(board)
    if gaps.keys().isdisjoint(get_free_neighbors(board, board.head)):
        return expect_safe_move(board, visited)
    directions = [direction for direction in list_safe_directions(board) if direction in gaps]
    return Expectation(directions, describe_food(board))


def expect_left_turn(board: Board, visited: Collection[Cell]) -> Expectation:
    return Expectation([DIRECTIONS[DIRECTIONS.index(board.heading) - 1]], f"the heading is {board.heading}")


def expect_unvisited_cell(board: Board, visited: Collection[Cell]) -> Expectation:
    neighbors = get_free_neighbors(board, board.head)
    directions = [direction for direction, cell in neighbors.items() if cell not in visited]
    return Expectation(directions, "that is not a new, free cell")


def count_free_cells(board: Board, direction: str) -> int:
    """Return the number of consecutive free cells from the head in `direction`."""
    cell_count = 0
    cell = board.beyond(board.head, direction)
    while cell and board.is_free(cell):
        cell_count += 1
        cell = board.beyond(cell, direction)
    return cell_count


def expect_longest_line(board: Board, visited: Collection[Cell]) -> Expectation:
    counts = {direction: count_free_cells(board, direction) for direction in DIRECTIONS}
    longest_count = max(counts.values())
    directions = list_maximal_directions(counts) if longest_count else []
    return Expectation(directions, f"the longest free line has length {longest_count}")


def expect_shortest_path(board: Board, visited: Collection[Cell]) -> Expectation:
    """Accept the first move of any shortest path of free cells to the food."""
    first_cells = get_free_neighbors(board, board.head)
    distances = {board.foods[0]: 0}
    queue = deque(distances)
    while queue:
        cell = queue.popleft()
        if cell in first_cells.values():  # every cell at this distance has been discovered by now
            distance = distances[cell]
            directions = [
                name for name, neighbor in first_cells.items() if distances.get(neighbor) == distance
            ]
            return Expectation(directions, f"the shortest path to the food has length {distance + 1}")
        for neighbor in get_free_neighbors(board, cell).values():
            if neighbor not in distances:
                distances[neighbor] = distances[cell] + 1
                queue.append(neighbor)
    return Expectation([], "")


def expect_approach(board: Board, visited: Collection[Cell]) -> Expectation:
    return Expectation(list(get_food_gaps(board)), describe_food(board))


MOVE_RULES: dict[str, MoveRule] = {
    "up": expect_up,
    "down": expect_down,
    "right_until_blocked": expect_right_until_blocked,
    "staircase": expect_staircase,
    "down_in_column_7": expect_down_in_column_7,
    "food_row": expect_food_row,
    "larger_gap": expect_larger_gap,
    "safe_move": expect_safe_move,
    "safe_approach": expect_safe_approach,
    "left_turn": expect_left_turn,
    "unvisited_cell": expect_unvisited_cell,
    "longest_line": expect_longest_line,
    "shortest_path": expect_shortest_path,
    "approach": expect_approach,
}


class SyntaxRequirement(NamedTuple):
    """Met by `min_count` nodes that have one of `node_types` or that refer to the built-in `type_name`."""

    description: str
    node_types: tuple[type[ast.AST], ...]
    type_name: str = ""
    min_count: int = 1

    def is_met_by(self, code: str) -> bool:
        nodes = [
            node
            for node in ast.walk(ast.parse(code))
            if isinstance(node, self.node_types) or (isinstance(node, ast.Name) and node.id == self.type_name)
        ]
        return len(nodes) >= self.min_count


SYNTAX_REQUIREMENTS = {
    "variable": SyntaxRequirement("a variable", (ast.Store,)),
    "for": SyntaxRequirement("a for loop", (ast.For, ast.comprehension)),
    "function": SyntaxRequirement("a second function", (ast.FunctionDef, ast.Lambda), min_count=2),
    "dictionary": SyntaxRequirement("a dictionary", (ast.Dict, ast.DictComp), "dict"),
    "set": SyntaxRequirement("a set", (ast.Set, ast.SetComp), "set"),
    "while": SyntaxRequirement("a while loop", (ast.While,)),
}
