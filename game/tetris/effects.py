"""Visual effects, sounds and music for Tetris. rules.py and versus.py list the events and their details."""

from __future__ import annotations

from game.core.effects import Effects, build_bass_line, create_confetti
from game.tetris.playfield import FIRST_VISIBLE_ROW, WIDTH
from game.tetris.scoring import TETRIS_LINE_COUNT

TYPE_CHECKING = False
if TYPE_CHECKING:
    from game.core.effects import Layers, Sprite, Tune
    from game.core.game import Event
    from game.tetris.rules import HardDrop, TetrisGame
    from game.tetris.scoring import ClearResult
    from game.tetris.view import TetrisView

CLEAR_EVENTS = ("clear", "special")
DANGER_ROW = FIRST_VISIBLE_ROW + 5  # a stack above this row triggers the warning
CENTER_X = (WIDTH - 1) / 2
LEVEL_THEME_COUNT = 7  # the CSS classes level-0 to level-6
JOLTS_BY_EVENT = {"drop": 14, "special": 34, "rise": 30}  # in hundredths of a cell

# Limits on the size of an effect.
MAX_BOLT_COUNT = 10
MAX_SPARK_ROW_COUNT = 4
MAX_BURST_COMBO = 4
BOLT_INTERVAL_MS = 40

# Transpositions.
SEMITONES_PER_COMBO = 2
MAX_COMBO_SEMITONES = 14
MAX_LEVEL_SEMITONES = 6
DANGER_SEMITONES = 2

MELODY = """
D5 - A4 D5 F5 - E5 D5   C5 - G4 C5 E5 - D5 C5   Bb4 - F4 Bb4 D5 - F5 D5   E5 - C#5 A4 E5 - - .
D5 - A4 D5 F5 - G5 A5   G5 - E5 C5 G5 - F5 E5   F5 D5 Bb4 D5 G5 E5 C#5 E5   D5 - - - . . A4 C5
F5 - F5 G5 A5 - F5 -   E5 - E5 F5 G5 - E5 -   D5 - D5 E5 F5 - A5 F5   E5 - A4 - C#5 - E5 -
G5 - Bb5 G5 D5 - G5 -   F5 - A5 F5 D5 - F5 -   E5 F5 G5 E5 C#5 D5 E5 C#5   D5 - - - . . . .
"""
SOUNDS = {
    "hold": ("sine", 0.04, "G4 C5"),
    "drop": ("triangle", 0.022, "D3 A2 D2 A1 -"),
    "lock": ("triangle", 0.04, "D4"),
    "clear": ("triangle", 0.055, "D5 F5 A5 -"),
    "special": ("square", 0.05, "D5 F5 A5 D6 F6 - -"),
    "rise": ("square", 0.04, "D2 F2 A2"),
    "level": ("square", 0.06, "A4 D5 A5 D6 -"),
}


class TetrisEffects(Effects):
    """Maps the events of one playfield to sprites, sounds and callouts."""

    music = (
        ("square", 0.23, MELODY),
        ("triangle", 0.23, build_bass_line("D C Bb A D C G D F C D A G D A D", "2.32.323")),
    )

    def __init__(self, view: TetrisView) -> None:
        super().__init__(view)
        self.first_visible_row = view.first_visible_row
        self.has_modern_scoring = view.ruleset.has_modern_scoring
        self.is_ending_shown = False

    def sprites(self, game: TetrisGame, events: list[Event], speed: float) -> Layers:
        layers: Layers = {}
        for name, _, detail in events:
            if name == "drop":
                layers["trail"] = [self.create_drop_trail(detail)]
            elif name == "lock":
                layers["lock"] = [("flash", x, y - self.first_visible_row, "") for x, y in detail.cells]
            elif name in CLEAR_EVENTS:
                layers["clear"] = self.create_clear_burst(detail, is_special=name == "special")
            elif name == "attack":
                layers["attack"] = self.create_attack_bolts(detail)
            elif name == "cancel":
                layers["cancel"] = self.create_cancel_sparks(detail)
            elif name == "level":
                layers["level"] = [("sweep", 0, 0, "")]
        has_ended = bool(game.outcome and game.timeline)
        if has_ended != self.is_ending_shown:
            self.is_ending_shown = has_ended
            if game.outcome in ("won", "time"):
                layers["end"] = create_confetti(WIDTH, self.rows)
            else:
                layers["end"] = [("curtain", 0, 0, "")] if has_ended else []
        return layers

    def create_drop_trail(self, drop: HardDrop) -> Sprite:
        """Return a streak over the rows that a hard drop passed."""
        shape = drop.shape
        style = f"--wide:{shape.right - shape.left + 1};--high:{drop.end_y - drop.start_y}"
        style += f";--colour:var(--{shape.piece_type})"
        return "trail", drop.x + shape.left, drop.start_y + shape.top - self.first_visible_row, style

    def create_clear_burst(self, clear: ClearResult, is_special: bool) -> list[Sprite]:
        """Return a flash and particles for the cleared rows. Special clears and combos throw them further."""
        first_row = self.first_visible_row
        force = (2 if is_special else 1) + min(max(clear.combo, 0), MAX_BURST_COMBO) / 3
        sprites: list[Sprite] = [("flash bar", 0, y - first_row, "") for y in clear.row_indices]
        for y, row in zip(clear.row_indices[:TETRIS_LINE_COUNT], clear.row_contents):
            for x in range(y % 2, WIDTH, 2):  # a checkerboard, which halves the sprite count
                dx = (x - CENTER_X) * force / 4
                dy = -force * (1 + (x * 7 + y) % 4) / 2  # four heights, scattered deterministically
                sprites.append(("shard " + row[x], x, y - first_row, f"--dx:{dx:.1f};--dy:{dy:.1f}"))
        if is_special or clear.combo > 1:
            _, piece_y = clear.cells[0]
            sprites.append(("ripple wide", CENTER_X, piece_y - first_row, ""))
        if clear.is_perfect_clear:
            sprites += create_confetti(WIDTH, self.rows)
        return sprites

    def create_attack_bolts(self, row_count: int) -> list[Sprite]:
        """Return one projectile for each of the `row_count` garbage rows sent."""
        return [
            ("bolt", CENTER_X, self.rows - 8, f"--late:{index * BOLT_INTERVAL_MS}ms")
            for index in range(min(row_count, MAX_BOLT_COUNT))
        ]

    def create_cancel_sparks(self, row_count: int) -> list[Sprite]:
        """Return particles at the garbage meter for `row_count` cancelled rows."""
        spark_count = 2 * min(row_count, MAX_SPARK_ROW_COUNT) + 2
        return [
            ("shard z", 0, self.rows - 2, f"--dx:{1 + index % 3};--dy:{-1 - index / 2}")
            for index in range(spark_count)
        ]

    def mood(self, game: TetrisGame) -> str:
        theme_class = f"level-{(game.level - 1) % LEVEL_THEME_COUNT}"
        is_in_danger = game.playfield.top_row < DANGER_ROW and not game.outcome
        return theme_class + " danger" if is_in_danger else theme_class

    def jolt(self, events: list[Event], game: TetrisGame) -> int:
        return max([JOLTS_BY_EVENT.get(name, 0) for name, _, _ in events] + [0])

    def sound(self, event: Event) -> tuple[Tune, int] | None:
        name, _, detail = event
        if name not in SOUNDS:
            return None
        if name in CLEAR_EVENTS and detail.row_indices:
            return SOUNDS[name], min(SEMITONES_PER_COMBO * detail.combo, MAX_COMBO_SEMITONES)
        return SOUNDS[name], 0

    def callout(self, event: Event) -> str:
        name, _, detail = event
        if name == "level":
            return f"Level {detail}"
        if name == "cancel":
            return f"Blocked {detail}"
        if name in CLEAR_EVENTS:
            return self.format_clear_callout(detail, is_special=name == "special")
        return ""

    def format_clear_callout(self, clear: ClearResult, is_special: bool) -> str:
        """Return one line for each bonus that `clear` earned."""
        lines = []
        if clear.is_back_to_back and self.has_modern_scoring:
            lines.append("Back-to-back")
        if is_special:
            lines.append(clear.name)
        if clear.combo > 0 and self.has_modern_scoring:
            lines.append(f"Combo {clear.combo}")
        if clear.is_perfect_clear:
            lines.append("Perfect clear")
        return "\n".join(lines)

    def pace(self, game: TetrisGame) -> int:
        semitones = min(game.level // 2, MAX_LEVEL_SEMITONES)
        return semitones + DANGER_SEMITONES if game.playfield.top_row < DANGER_ROW else semitones
