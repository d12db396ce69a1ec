"""The registry of games. A new game needs one package under `game` and one entry in `CABINETS`."""

from game.snake.modes import SNAKE
from game.tetris.modes import TETRIS

CABINETS = [TETRIS, SNAKE]
