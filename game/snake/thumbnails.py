"""The thumbnail of each mode's menu tile, in the symbols of modes.THUMBNAIL_CELL_CLASSES."""

from __future__ import annotations

from game.core.thumbnail_atlas import read_atlas_rows
from game.snake.modes import parse_thumbnail

TYPE_CHECKING = False
if TYPE_CHECKING:
    from game.core.cabinet import CellClassGrid

THUMBNAIL_ATLAS = """
walls      maze       portals    timed      peaceful   duel
########## ...#...... .......... .*......*. ┌───────┐. ..........
#......*.# .╶┐#..*... .╶──O..... .....+.... │.......│. .╶───@....
#.┌───@..# ..│#..#### .......... .╶─┐...... │..*..*.╵. .......*..
#.│......# ..└──@.... .....O─@.* ...└─@..*. │......... ..........
#.└──╴...# ####..#... .......... .......... └────@..*. ....&═══╡.
########## ......#... .......... ..*....*.. .......... ..........
"""


def get_thumbnail(mode_name: str) -> CellClassGrid | None:
    """Return the cell classes of the thumbnail for `mode_name`, or None if it has none."""
    rows = read_atlas_rows(THUMBNAIL_ATLAS, mode_name)
    return parse_thumbnail(rows) if rows else None
