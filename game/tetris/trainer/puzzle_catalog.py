"""The built-in puzzles, parsed from the text diagrams in `puzzle_data`."""

from __future__ import annotations

from game.tetris.playfield import GARBAGE, WIDTH
from game.tetris.trainer.puzzle_data import CHAPTERS

TYPE_CHECKING = False
if TYPE_CHECKING:
    from game.tetris.playfield import Row

CELLS_BY_SYMBOL = {".": "", "#": GARBAGE}  # any other symbol is a piece type


class Puzzle:
    """A built-in puzzle with its 1-based `number`, its `text` from `puzzle_data` and its `chapter` title."""

    def __init__(self, number: int, text: str, chapter: str) -> None:
        lines = text.strip().split("\n")
        name, specification, *description_lines = [line[WIDTH:].strip() for line in lines]
        self.number = number
        self.name = name
        self.queue, self.goal = specification.lower().split()
        self.description = " ".join(description_lines).strip()
        self.chapter = chapter
        self.diagram = [line[:WIDTH] for line in lines]

    @property
    def solution_rows(self) -> list[Row]:
        """The playfield with the solution's pieces in color."""
        return [[CELLS_BY_SYMBOL.get(symbol, symbol) for symbol in line] for line in self.diagram]

    @property
    def initial_rows(self) -> list[Row]:
        """The playfield before the first piece."""
        return [[CELLS_BY_SYMBOL.get(symbol, "") for symbol in line] for line in self.diagram]


def parse_catalog() -> list[Puzzle]:
    entries = [(text, chapter) for chapter, chapter_text in CHAPTERS for text in chapter_text.split("\n\n")]
    return [Puzzle(number, text, chapter) for number, (text, chapter) in enumerate(entries, 1)]


PUZZLES = parse_catalog()


def get_puzzle(puzzle_number: int) -> Puzzle:
    """Return the puzzle with the 1-based `puzzle_number`."""
    return PUZZLES[puzzle_number - 1]


def list_unsolved_numbers(solved_names: list[str]) -> list[int]:
    """Return the numbers of the puzzles whose names aren't in `solved_names`, in order."""
    return [puzzle.number for puzzle in PUZZLES if puzzle.name not in solved_names]


def format_solved_count(solved_names: list[str]) -> str:
    """Return text such as "3 of 40 solved". Names that aren't in the catalog don't count."""
    return f"{len(PUZZLES) - len(list_unsolved_numbers(solved_names))} of {len(PUZZLES)} solved"
