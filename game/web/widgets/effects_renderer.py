"""Renders a board's `Effects`: sprites, animations, callouts, sounds and music.

This module is downloaded after the game is playable, and runs after the cells are drawn.
"""

from __future__ import annotations

import json

from game.core.effects import TUNES, Effects
from game.web.browser.ffi import call_js, get_time_ms, window
from game.web.browser.page import announce_to_screen_reader
from game.web.browser.sound import sound
from game.web.widgets.markup import create_element, escape_html, set_children

TYPE_CHECKING = False
if TYPE_CHECKING:
    from game.core.cabinet import Cabinet
    from game.core.effects import Sprite
    from game.core.game import Event, Game
    from game.profile.settings import Settings
    from game.web.browser.ffi import Element
    from game.web.widgets.board import BoardWidget
    from game.web.widgets.markup import Content

MIN_FLASH_INTERVAL_MS = 340  # keeps flashes under three a second
PATH_HOLD_DURATION = 60  # how long a sprite stays at the end of its path, in the path's time units
MAX_ANIMATED_SPEED = 4  # nothing is animated in a session that runs faster
SHAKE_DURATION_MS = 200
SHAKE_KEYFRAME_OFFSETS = [0, 0.2, 1]
MAX_CALLOUT_EVENT_COUNT = 4  # of each batch of events, only the latest are shown or heard
MAX_SOUND_EVENT_COUNT = 3
# Carries a moving sprite's art. Pseudo-elements of the sprite itself would be restyled in every frame.
SPRITE_CONTENT = create_element("span")
parse_json_in_js = window.JSON.parse  # faster than converting a list to JavaScript item by item


def render_sprite(sprite: Sprite) -> str:
    class_names, x, y, style = sprite
    return f'<i class="{escape_html(class_names)}" style="--x:{x};--y:{y};{escape_html(style)}"></i>'


def is_flash(sprite: Sprite) -> bool:
    class_names, _, _, _ = sprite
    return class_names.startswith("flash")


class EffectsRenderer:
    """The effects of `board`. In its methods, `speed` is the session's speed, or 0 if it is stopped."""

    def __init__(self, board: BoardWidget, cabinet: Cabinet, settings: Settings) -> None:
        self.board = board
        self.settings = settings
        self.effects: Effects = (cabinet.effects or Effects)(board.view)
        self.frame = board.get_part("effects").parentNode
        self.base_frame_classes = self.frame.className
        self.extra_frame_classes = ""
        self.layers: dict[str, Element] = {}
        self.path_animations: dict[str, tuple[Element, str]] = {}  # sprite name -> (Animation, extra classes)
        self.last_flash_timestamp = 0.0
        self.is_motion_enabled = False
        self.sound_volume = 0
        self.music_volume = 0
        self.read_settings()

    def read_settings(self) -> None:
        """Read the motion and volume settings, and the system's reduced-motion preference."""
        settings = self.settings
        self.is_motion_enabled = (
            settings["effects"] and not window.matchMedia("(prefers-reduced-motion: reduce)").matches
        )
        self.sound_volume = settings["volume"] if settings["sound"] else 0
        self.music_volume = settings["music"] if settings["sound"] else 0

    def render_events(self, game: Game, events: list[Event], speed: float) -> None:
        """Show the callouts, frame classes, sprites and shake for `events`."""
        effects = self.effects
        is_animated = self.is_motion_enabled and speed <= MAX_ANIMATED_SPEED
        if events:
            self.show_callout([effects.callout(event) for event in events[-MAX_CALLOUT_EVENT_COUNT:]])
        frame_classes = effects.mood(game) + ("" if is_animated else " still")
        if frame_classes != self.extra_frame_classes:
            self.extra_frame_classes = frame_classes
            self.frame.className = self.base_frame_classes + " " + frame_classes
        sprites_by_layer = effects.sprites(game, events, speed) if is_animated else {}
        for layer_name in sorted(sprites_by_layer):
            self.replace_sprites(layer_name, sprites_by_layer[layer_name])
        has_new_path = self.update_animations(game, events, speed)
        if has_new_path or sprites_by_layer:
            shake_distance = effects.jolt(events, game)
            if shake_distance:
                self.shake_frame(shake_distance)

    def shake_frame(self, distance: int) -> None:
        """Move the board down and back by `distance` hundredths of a cell."""
        translations = ["0 0", f"0 {distance / self.effects.rows}%", "0 0"]
        keyframes = {"translate": translations, "offset": SHAKE_KEYFRAME_OFFSETS}
        call_js(self.frame, "animate", keyframes, SHAKE_DURATION_MS)

    def update_animations(self, game: Game, events: list[Event], speed: float) -> bool:
        """Update the sprites that follow paths, and return whether any has a new path."""
        if not self.is_motion_enabled or speed > MAX_ANIMATED_SPEED:
            self.effects.forget()
            return False
        glides = self.effects.glides(game, events, speed)
        for name, extra_classes, path, unit_ms in glides:
            self.animate_along_path(name, extra_classes, path, unit_ms)
        return bool(glides)

    def get_layer(self, name: str, tag: str, class_names: str = "", content: Content = ()) -> Element:
        """Return the layer `name`, which is created with `tag`, `class_names` and `content` on first use."""
        if name not in self.layers:
            container = self.board.get_part("effects")
            markup = create_element(tag + "." + class_names.replace(" ", "."), content)
            container.insertAdjacentHTML("beforeend", markup.text)
            self.layers[name] = container.lastElementChild
        return self.layers[name]

    def animate_along_path(
        self, name: str, extra_classes: str, path: list[tuple[float, str]], unit_ms: int
    ) -> None:
        """Move the sprite `name` through the (time, CSS transform) points of `path`, or hide it if empty.

        The animation holds the last point for `PATH_HOLD_DURATION`, because finishing one costs a frame.
        """
        previous_animation, previous_classes = self.path_animations.get(name, (None, ""))
        if previous_animation is not None:
            previous_animation.cancel()
        if not path:
            return
        sprite = self.get_layer(name, "b", name, SPRITE_CONTENT)
        if extra_classes != previous_classes:
            sprite.className = name + extra_classes
        start_time, start_transform = path[0]
        end_time, end_transform = path[-1]
        duration = end_time + PATH_HOLD_DURATION
        initial_points = [(0.0, start_transform)] if start_time > 0 else []
        points = initial_points + path + [(duration, end_transform)]
        keyframes = {
            "transform": [transform for _, transform in points],
            "offset": [time / duration for time, _ in points],
        }
        timing = {"duration": duration * unit_ms, "fill": "both"}
        animation = call_js(
            sprite, "animate", parse_json_in_js(json.dumps(keyframes)), parse_json_in_js(json.dumps(timing))
        )
        animation.startTime = get_time_ms()  # otherwise it starts a frame or more after the cells change
        self.path_animations[name] = animation, extra_classes

    def show_callout(self, lines: list[str]) -> None:
        """Show and announce the non-empty `lines`."""
        text = "\n".join([line for line in lines if line])
        if text:
            set_children(self.board.get_part("callout"), create_element("span", text))
            announce_to_screen_reader(text)

    def replace_sprites(self, layer_name: str, sprites: list[Sprite]) -> None:
        """Replace the content of a layer. Flashes within `MIN_FLASH_INTERVAL_MS` of the last are dropped."""
        if sprites and is_flash(sprites[0]):
            if get_time_ms() - self.last_flash_timestamp < MIN_FLASH_INTERVAL_MS:
                sprites = [sprite for sprite in sprites if not is_flash(sprite)]
            else:
                self.last_flash_timestamp = get_time_ms()
        self.get_layer(layer_name, "div").innerHTML = "".join([render_sprite(sprite) for sprite in sprites])

    def play_event_sounds(self, events: list[Event]) -> None:
        for event in events[-MAX_SOUND_EVENT_COUNT:]:
            event_sound = self.effects.sound(event)
            if event_sound:
                tune, semitones = event_sound
                sound.play_tune(tune, semitones, self.sound_volume)

    def play_tune(self, name: str) -> None:
        sound.play_tune(TUNES[name], 0, self.sound_volume)

    def update_music(self, game: Game | None) -> None:
        """Play the music at the tempo of `game`, or stop it if `game` is None."""
        if game:
            sound.set_music(self.effects.music, self.effects.pace(game), self.music_volume)
        else:
            sound.set_music(self.effects.music, 0, 0)
