"""The mazes, as text templates that are scaled to the size of the board.

Each maze has an 11 × 11 template and, for boards with a side under 11 cells, a 5 × 5 one. "#" is a wall. The
borders wrap wherever they have no wall. The snake starts in the middle row, heading right, so that row must
have no walls.
"""

from __future__ import annotations

ATLAS = """
box                cross              rails              corners
########### #####  ........... ..#..  ........... .....  ####...#### ##.##
#.........# .....  .....#..... ..#..  ........... .###.  #.........# #...#
#.........# .....  .....#..... .....  ..#######.. .....  #.........# .....
#.........# .....  .....#..... ..#..  ........... .###.  #..##.##..# #...#
........... #####  ........... ..#..  ........... .....  ........... ##.##
...........        ...........        ...........        ...........
...........        ...........        ...........        ...........
#.........#        .....#.....        ...........        #..##.##..#
#.........#        .....#.....        ..#######..        #.........#
#.........#        .....#.....        ...........        #.........#
###########        ...........        ...........        ####...####

mill               rooms              pillars            slalom
...#....... .#...  .....#..... #...#  ........... .....  ########### #....
...#....... ...##  .....#..... .....  .##.....##. .#.#.  ..#.....#.. #..#.
...#....... .....  ........... .....  .##..#..##. .....  ..#.....#.. .....
...#..##### ##...  ##..###..## .....  .....#..... .#.#.  ..#..#..#.. .#..#
........... ...#.  ........... #.#.#  ........... .....  .....#..... ....#
...........        ...........        ...........        ...........
...........        ...........        ...........        .....#.....
#####..#...        ##..###..##        .....#.....        ..#..#..#..
.......#...        ...........        .##..#..##.        ..#.....#..
.......#...        .....#.....        .##.....##.        ..#.....#..
.......#...        .....#.....        ...........        ###########
"""
LARGE_TEMPLATE_SIZE = 11
SMALL_TEMPLATE_SIZE = 5
ATLAS_COLUMN_WIDTH = 19  # in characters: both templates of one maze, and the spaces after them
WALL_SYMBOL = "#"


class Maze:
    """One entry of an atlas. Its template is parsed on demand, to keep this module's import fast."""

    def __init__(self, name: str, atlas_section: str, column_offset: int) -> None:
        self.name = name
        self.atlas_section = atlas_section
        self.column_offset = column_offset

    def parse_template(self, is_large: bool) -> list[str]:
        """Return the rows of the large or the small template."""
        start = self.column_offset
        rows = [line[start : start + ATLAS_COLUMN_WIDTH].split() for line in self.atlas_section.split("\n")]
        if is_large:
            return [row[0] for row in rows]
        return [row[1] for row in rows[:SMALL_TEMPLATE_SIZE]]


def read_atlas(atlas: str) -> list[Maze]:
    """Return the mazes of `atlas`, which has the format of ATLAS.

    Blank lines separate its sections. Each section is a line of names, and below each name that maze's large
    and small template.
    """
    mazes = []
    for section in atlas.strip().split("\n\n"):
        header, _, templates = section.partition("\n")
        for index, name in enumerate(header.split()):
            mazes.append(Maze(name, templates, index * ATLAS_COLUMN_WIDTH))
    return mazes


MAZES = read_atlas(ATLAS)


def scale_coordinates(template_size: int, side_length: int) -> list[int]:
    """Return the nearest board coordinate for each template coordinate, along a side of `side_length`."""
    last_index = template_size - 1
    return [(index * (side_length - 1) + last_index // 2) // last_index for index in range(template_size)]


def get_wall_cells(maze_name: str, width: int, height: int) -> list[int]:
    """Return the sorted wall cells of a maze. Walls that are adjacent in the template stay connected."""
    maze = [maze for maze in MAZES if maze.name == maze_name][0]
    template = maze.parse_template(min(width, height) >= LARGE_TEMPLATE_SIZE)
    last_index = len(template) - 1
    board_xs = scale_coordinates(len(template), width)
    board_ys = scale_coordinates(len(template), height)
    cells = set()
    for row_index, row in enumerate(template):
        for column_index, symbol in enumerate(row):
            if symbol != WALL_SYMBOL:
                continue
            has_wall_right = column_index < last_index and row[column_index + 1] == WALL_SYMBOL
            has_wall_below = row_index < last_index and template[row_index + 1][column_index] == WALL_SYMBOL
            is_filled = (
                has_wall_right and has_wall_below and template[row_index + 1][column_index + 1] == WALL_SYMBOL
            )
            left = board_xs[column_index]
            top = board_ys[row_index]
            end_y = board_ys[row_index + 1] if has_wall_below else top + 1
            for y in range(top, end_y):
                is_extended = is_filled or (has_wall_right and y == top)
                end_x = board_xs[column_index + 1] if is_extended else left + 1
                for x in range(left, end_x):
                    cells.add(y * width + x)
    return sorted(cells)
