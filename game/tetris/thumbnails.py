"""Thumbnails for the mode tiles of the menu."""

from __future__ import annotations

from game.core.thumbnail_atlas import read_atlas_rows
from game.tetris.modes import parse_thumbnail

TYPE_CHECKING = False
if TYPE_CHECKING:
    from game.core.cabinet import CellClassGrid

# One column for each mode: its name, then its rows.
THUMBNAIL_TABLE = """
marathon   sprint     ultra      dig        practice   versus     duel       puzzle
.......... .........i ....t..... .......... ...t...... .t.....#.. ..t.....s. .....t....
...ss..... .........i ....tt.... ....jjj... ..ttt..... ttt....#.. .ttt....ss ##..ttt...
..ss....oo jjjoollz.i ll..t..... ......j... .......... .......#.. .........s #.........
l.....t.oo ssjoolzz.i lz......oo ######.### jj......oo j..o..z#s. oo.....j.. #?########
l.zz.ttt.j isstllzj.. zzjj...soo ##.####### j..???..oo jjoo.zz### oo.l..ijjj #??#######
llizziijjj ittttjjj.. ziijj.ssii ####.##### jsss?zzlll #.##.z#### zlll..i.oo #?########
"""


def get_thumbnail(mode_name: str) -> CellClassGrid | None:
    """Return the thumbnail of `mode_name`, or None if the mode uses the game's default thumbnail."""
    rows = read_atlas_rows(THUMBNAIL_TABLE, mode_name)
    return parse_thumbnail(rows) if rows else None
