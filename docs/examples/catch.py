"""Catch: move the basket under the falling apple. One miss ends the game."""

from __future__ import annotations

from game.core.cabinet import Cabinet, Control, Mode
from game.core.chance import Chance
from game.core.game import Game
from game.core.view import SCORE, TIME, View

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Self

    from game.core.setup import Setup

BOARD_SIZE = 9
BOTTOM_ROW_INDEX = BOARD_SIZE * (BOARD_SIZE - 1)  # of its first cell; cells are indexed row by row
COLUMN_OFFSETS = {"left": -1, "right": 1}
APPLE_CLASS = "food"
BASKET_CLASS = "o"
THUMBNAIL_CLASSES = {(3, 1): APPLE_CLASS, (5, 5): BASKET_CLASS}  # by (x, y)


class Catch(Game):
    """The rules. The apple falls one row at each deadline."""

    def __init__(self, setup: Setup) -> None:
        super().__init__(setup)
        self.rng = Chance(setup["seed"])
        self.basket_column = BOARD_SIZE // 2
        self.apple_index = self.rng.below(BOARD_SIZE)
        self.fall_interval_ms = int(setup.mode.rules)
        self.due = self.fall_interval_ms

    def respond(self, seat: int, action: str) -> None:
        if action in COLUMN_OFFSETS:
            self.basket_column = min(max(self.basket_column + COLUMN_OFFSETS[action], 0), BOARD_SIZE - 1)
        elif action == "finish" and self.time >= 0:
            self.end("finished")

    def tick(self) -> None:
        self.due += self.fall_interval_ms
        if self.apple_index < BOTTOM_ROW_INDEX:
            self.apple_index += BOARD_SIZE
        elif self.apple_index == BOTTOM_ROW_INDEX + self.basket_column:
            self.score += 1
            self.apple_index = self.rng.below(BOARD_SIZE)
            self.note_progress(self.score)
        else:
            self.end("lost")

    def copy(self) -> Self:
        duplicate = super().copy()
        duplicate.rng = self.rng.copy()
        return duplicate


class CatchView(View):
    """Shows the apple and the basket, and clears the cells that they occupied before."""

    columns = BOARD_SIZE
    rows = BOARD_SIZE
    figures = (SCORE, TIME)
    beat = "Apples"

    def __init__(self, game: Catch) -> None:
        self.occupied_cells: dict[int, str] = {}

    def changes(self, game: Catch) -> dict[int, str]:
        cleared_cells = {index: "" for index in self.occupied_cells}
        basket_index = BOTTOM_ROW_INDEX + game.basket_column
        self.occupied_cells = {game.apple_index: APPLE_CLASS, basket_index: BASKET_CLASS}
        return cleared_cells | self.occupied_cells


CATCH = Cabinet(
    name="catch",
    about="Don’t let an apple touch the ground.",
    modes=[Mode(name="classic", about="Catch every apple.", start=Catch, rules=200)],  # ms per row
    actions=("left", "right", "finish"),
    controls=[Control("left", "Left", "ArrowLeft Pad14"), Control("right", "Right", "ArrowRight Pad15")],
    gesture="swipe",
    daily=["classic"],
    poster=[[THUMBNAIL_CLASSES.get((x, y), "") for x in range(10)] for y in range(6)],
    view=CatchView,
)
