"""The screen at `#puzzles`, which lists the built-in puzzles by chapter and marks the solved ones."""

from __future__ import annotations

from game.profile.puzzle_progress import PuzzleProgress
from game.tetris.playfield import EMPTY_ROW
from game.tetris.trainer.puzzle_catalog import PUZZLES, format_solved_count, list_unsolved_numbers
from game.tetris.trainer.puzzle_data import CHAPTERS
from game.tetris.trainer.puzzle_goals import GOAL_OPTION
from game.web.browser.bundle_loader import load_stylesheet
from game.web.screens.screen import Screen
from game.web.widgets.markup import create_element, render_cell_table, render_link, render_page

TYPE_CHECKING = False
if TYPE_CHECKING:
    from game.core.scheduler import Coroutine
    from game.tetris.trainer.puzzle_catalog import Puzzle
    from game.web.widgets.markup import Html

THUMBNAIL_ROW_COUNT = 6


def render_tile(puzzle: Puzzle, is_solved: bool) -> Html:
    rows = ([EMPTY_ROW] * THUMBNAIL_ROW_COUNT + puzzle.initial_rows)[-THUMBNAIL_ROW_COUNT:]
    return create_element(
        "a.tile.solved" if is_solved else "a.tile",
        create_element("div.poster", render_cell_table(rows, "")),
        create_element("h3", f"{puzzle.number}. {puzzle.name}"),
        create_element("small", GOAL_OPTION.format_label(puzzle.goal)),
        create_element("b", "✓ Solved") if is_solved else (),
        href=f"#tetris/puzzle?number={puzzle.number}",
    )


def render_chapter(chapter: str, unsolved_numbers: list[int]) -> Html:
    tiles = [
        render_tile(puzzle, puzzle.number not in unsolved_numbers)
        for puzzle in PUZZLES
        if puzzle.chapter == chapter
    ]
    return create_element("section", create_element("h2", chapter), create_element("div.puzzles", tiles))


class PuzzleListScreen(Screen):
    title = "Puzzles"
    parent_route = "tetris"

    def open(self) -> Coroutine[None]:
        yield from load_stylesheet("trainer.css")
        self.render()

    def render(self) -> None:
        solved_names = PuzzleProgress(self.profile.store).list_solved()
        unsolved_numbers = list_unsolved_numbers(solved_names)
        summary = [create_element("p.note", format_solved_count(solved_names), id="solved")]
        if unsolved_numbers:
            summary.append(render_link(f"Play puzzle {unsolved_numbers[0]}", "tetris/puzzle", "primary"))
        chapters = [render_chapter(chapter, unsolved_numbers) for chapter, _ in CHAPTERS]
        self.set_content(render_page(self.title, create_element("div.row.turner", summary), chapters))

    def handle_profile_change(self) -> None:
        self.render()
