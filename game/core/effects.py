"""The base class of a game's optional animations and sounds, which are described as plain values.

- A sprite is a box over the board, animated by its CSS classes. If those start with "flash", the renderer
  may skip the sprite to limit the flash rate.
- A layer is a named list of sprites, and is replaced as a whole.
- A glide is a keyframe animation of an existing sprite.
- A tune has one token per beat: a note such as "C#5", "-" to sustain the previous note, or "." for a rest.
"""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from game.core.game import Event

    # These are plain tuples because `Effects` subclasses in users' games return them.
    Sprite = tuple[str, float, float, str]  # (CSS classes, column, row, CSS properties)
    Layers = dict[str, list[Sprite]]
    # (CSS classes that select the sprite, extra classes, (time, transform) keyframes, ms per time unit)
    Glide = tuple[str, str, list[tuple[float, str]], int]
    Tune = tuple[str, float, str]  # (waveform, seconds per beat, tokens separated by spaces)

SEMITONES_FROM_A = {"C": -9, "D": -7, "E": -5, "F": -4, "G": -2, "A": 0, "B": 2}
ACCIDENTAL_SEMITONES = {"#": 1, "b": -1}
SEMITONES_PER_OCTAVE = 12
CONCERT_A_OCTAVE = 4
CONFETTI_COLOR_CLASSES = "iotszjl"
INVERSE_GOLDEN_RATIO = 0.618
TUNES = {
    "count": ("triangle", 0.09, "C5"),
    "go": ("triangle", 0.1, "C6 -"),
    "best": ("square", 0.09, "C5 E5 G5 C6 G5 C6 E6 - -"),
    "won": ("square", 0.1, "C5 E5 G5 C6 - -"),
    "over": ("triangle", 0.14, "G4 E4 C4 G3 - -"),
}


def parse_pitch(note: str) -> int:
    """Return the pitch of `note`, such as "C#5", in semitones from A4."""
    octave_offset = SEMITONES_PER_OCTAVE * (int(note[-1]) - CONCERT_A_OCTAVE)
    return SEMITONES_FROM_A[note[0]] + ACCIDENTAL_SEMITONES.get(note[1], 0) + octave_offset


def build_bass_line(roots: str, pattern: str) -> str:
    """Return one bar of `pattern` for each note name in `roots`. A digit plays the root in that octave."""
    return " ".join([root + beat if beat.isdigit() else beat for root in roots.split() for beat in pattern])


def create_confetti(column_count: int, row_count: int, sprite_count: int = 21) -> list[Sprite]:
    """Return sprites that fly out from the board's center, spread evenly by a golden ratio sequence."""
    sprites = []
    for index in range(sprite_count):
        offset_x = (index * INVERSE_GOLDEN_RATIO % 1 - 0.5) * column_count
        offset_y = -row_count * (2 + index % 5) / 14  # five heights, from 2/14 to 6/14 of the board
        css_classes = "shard slow " + CONFETTI_COLOR_CLASSES[index % len(CONFETTI_COLOR_CLASSES)]
        css_properties = f"--dx:{offset_x:.1f};--dy:{offset_y:.1f}"
        sprites.append((css_classes, column_count / 2, row_count / 2, css_properties))
    return sprites


class Effects:
    """Maps game events to sprites and sounds. It caches its last output, so boards can't share one.

    `speed` is the playback rate, which is 0 while the game is stopped.
    """

    music: tuple[Tune, ...] = ()  # one tune per voice
    restless = False  # True if `sprites` can change without any event

    def __init__(self, view: Any) -> None:
        self.columns = view.columns
        self.rows = view.rows

    def sprites(self, game: Any, events: list[Event], speed: float) -> Layers:
        """Return the layers that have changed, given the `events` since the last call."""
        return {}

    def glides(self, game: Any, events: list[Event], speed: float) -> list[Glide]:
        """Return new animations for existing sprites, which is cheaper than replacing their layer."""
        return []

    def forget(self) -> None:
        """Discard the cached output, because the game continues without sprites."""

    def mood(self, game: Any) -> str:
        """Return the CSS classes of the board's frame."""
        return ""

    def jolt(self, events: list[Event], game: Any) -> int:
        """Return the downward shake of the board for `events`, in hundredths of a cell."""
        return 0

    def sound(self, event: Event) -> tuple[Tune, int] | None:
        """Return the tune for `event` and its transposition in semitones, or None for silence."""
        return None

    def callout(self, event: Event) -> str:
        """Return the text to display for `event`, or ""."""
        return ""

    def pace(self, game: Any) -> int:
        """Return the transposition of the music in semitones, which also raises its tempo."""
        return 0
