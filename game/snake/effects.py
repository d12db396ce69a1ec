"""Snake's sprites, sounds and music. The Effects base class documents each hook."""

from __future__ import annotations

from game.core.effects import Effects, build_bass_line, create_confetti
from game.snake.grid import BONUS, EMPTY
from game.snake.rules import BONUS_POINTS
from game.snake.sprite_animation import CRASHED, EATING, NEAR_FOOD, NORMAL, SpriteAnimator

TYPE_CHECKING = False
if TYPE_CHECKING:
    from game.core.effects import Glide, Layers, Tune
    from game.core.game import Event
    from game.core.view import View
    from game.snake.rules import Snake, SnakeGame

HEAD_CLASSES = ("face", "face second")  # indexed by seat
TAIL_CLASSES = ("stub", "stub second")
FOOD_LOOKAHEAD_CELLS = 3  # the head opens its mouth for food this far ahead
CRASH_JOLT_PERCENT = 25  # of a cell

BONUS_TUNE = ("square", 0.05, "G5 B5 D6 G6 -")
FOOD_TUNE = ("triangle", 0.04, "G4 D5 -")
MAJOR_SCALE_SEMITONES = (0, 2, 4, 5, 7, 9, 11, 12)  # each food transposes FOOD_TUNE to the next of these
FOODS_PER_MUSIC_SEMITONE = 8
MAX_MUSIC_SEMITONES = 6
MELODY = """
G4 . B4 D5 . B4 D5 E5   D5 - B4 . G4 . A4 B4   C5 . E5 G5 . E5 C5 E5   D5 - - . A4 B4 C5 A4
G4 . B4 D5 . G5 E5 D5   E5 - C5 . A4 . C5 E5   D5 B4 G4 B4 A4 F#4 D4 F#4   G4 - - . . . B4 D5
E5 . E5 G5 . E5 B4 -   C5 . C5 E5 . G5 E5 -   D5 . B4 D5 . G5 D5 B4   A4 - - . D5 . F#5 .
G5 - E5 . B4 . E5 G5   E5 - C5 . G4 . C5 E5   F#5 D5 A4 D5 C5 A4 F#4 A4   G4 - - . . . . .
"""


def get_head_state(game: SnakeGame, snake: Snake) -> str:
    """Return CRASHED, NEAR_FOOD or NORMAL for the head of `snake`."""
    if snake.has_crashed:
        return CRASHED
    contents = game.grid.cells
    neighbor_table = game.grid.neighbors[snake.heading]
    cell = snake.head
    for _ in range(FOOD_LOOKAHEAD_CELLS):
        cell = neighbor_table[cell]
        if contents[cell] != EMPTY:
            return NEAR_FOOD if contents[cell] <= BONUS else NORMAL
    return NORMAL


class SnakeEffects(Effects):
    """The effects of one Snake board. Its only events are "eat" and "bonus", whose detail is a cell."""

    music = (
        ("triangle", 0.22, MELODY),
        ("sine", 0.22, build_bass_line("G G C D G A D G E C G D E C D G", "2.3.2.33")),
    )
    restless = True

    def __init__(self, view: View) -> None:
        super().__init__(view)
        self.sound_count = 0
        self.head_animators: list[SpriteAnimator] = []  # indexed by seat
        self.tail_animators: list[SpriteAnimator] = []
        self.exit_sprites: list[str] = []  # the classes of the sprites to hide at the next step
        # The state at the last call of `glides`.
        self.last_game: SnakeGame | None = None
        self.last_step_count = 0
        self.last_outcome = ""
        self.last_speed = 0.0

    def sprites(self, game: SnakeGame, events: list[Event], speed: float) -> Layers:
        if game.outcome == "won":
            return {"eat": create_confetti(self.columns, self.rows)}
        layers: Layers = {}
        for event_name, _, cell in events:
            y, x = divmod(cell, self.columns)
            layers["eat"] = [("eaten food " + event_name, x, y, ""), ("ripple " + event_name, x, y, "")]
        return layers

    def glides(self, game: SnakeGame, events: list[Event], speed: float) -> list[Glide]:
        step_duration_ms = 0  # unless exactly one step has passed, the sprites jump to their cells
        if game is not self.last_game:
            self._create_animators(game)
        elif game.step_count == self.last_step_count:
            if game.outcome == self.last_outcome and speed == self.last_speed:
                return []
        elif (
            game.step_count == self.last_step_count + 1 and game.outcome != "lost" and (speed or game.outcome)
        ):
            step_duration_ms = int(game.step_interval_ms / (speed or 1))
        self.last_game = game
        self.last_step_count = game.step_count
        self.last_outcome = game.outcome
        self.last_speed = speed

        exit_sprites = self.exit_sprites
        glides: list[Glide] = [(classes, "", [], 0) for classes in exit_sprites]
        exit_sprites.clear()
        eating_seats = [seat for _, seat, _ in events]
        for seat, snake in enumerate(game.snakes):
            state = EATING if seat in eating_seats else get_head_state(game, snake)
            head_duration_ms = step_duration_ms if snake.head == snake.target else 0
            head_glides = self.head_animators[seat].move_to(snake.head, state, head_duration_ms, exit_sprites)
            tail_animator = self.tail_animators[seat]
            # A tail animation that extends past the head assumed that the head would not change course.
            if head_glides and tail_animator.remaining_step_count > snake.length - 2:
                tail_animator.cancel_animation()
            tail_duration_ms = step_duration_ms if snake.tail != tail_animator.cell else 0
            glides += head_glides + tail_animator.move_to(snake.tail, NORMAL, tail_duration_ms, exit_sprites)
        return glides

    def _create_animators(self, game: SnakeGame) -> None:
        self.head_animators = []
        self.tail_animators = []
        for seat, snake in enumerate(game.snakes):
            self.head_animators.append(SpriteAnimator(game, snake, HEAD_CLASSES[seat], is_head=True))
            self.tail_animators.append(SpriteAnimator(game, snake, TAIL_CLASSES[seat], is_head=False))

    def forget(self) -> None:
        self.last_game = None

    def mood(self, game: SnakeGame) -> str:
        return "gliding"

    def jolt(self, events: list[Event], game: SnakeGame) -> int:
        return CRASH_JOLT_PERCENT if game.outcome == "lost" else 0

    def sound(self, event: Event) -> tuple[Tune, int]:
        event_name, _, _ = event
        semitones = MAJOR_SCALE_SEMITONES[self.sound_count % len(MAJOR_SCALE_SEMITONES)]
        self.sound_count += 1
        return (BONUS_TUNE, 0) if event_name == "bonus" else (FOOD_TUNE, semitones)

    def callout(self, event: Event) -> str:
        event_name, _, _ = event
        return f"Bonus +{BONUS_POINTS}" if event_name == "bonus" else ""

    def pace(self, game: SnakeGame) -> int:
        return min(game.eaten_count // FOODS_PER_MUSIC_SEMITONE, MAX_MUSIC_SEMITONES)
