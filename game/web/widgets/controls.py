"""The key bindings and touch buttons of a game, and the help that lists them."""

from __future__ import annotations

from game.profile.settings import COMMAND_CONTROLS
from game.web.widgets.markup import create_element, render_icon

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Sequence

    from game.core.cabinet import Control
    from game.core.setup import Setup
    from game.profile.settings import Settings
    from game.web.widgets.markup import Content, Html

GESTURE_HELP = {
    "swipe": "Swipe anywhere to turn.",
    "drag": "Drag to move. Tap either side to turn that way. Flick down to drop.",
}
HOLD_GESTURE_HELP = " Flick up to hold."
TWO_PLAYER_TOUCH_HELP = "Player 1 plays on the right or lower half of the screen, player 2 on the other."
ACTIONS_OMITTED_FROM_LEGEND = ("mute", "undo", "redo")


def render_key_cap(code: str, get_key_label: Callable[[str], str]) -> Html:
    """Return a `<kbd>` for the key or gamepad button `code`."""
    selector = "kbd.on-pad" if code.startswith("Pad") else "kbd.on-keys"
    return create_element(selector, get_key_label(code), data_code=code)


def is_control_available(control: Control, setup: Setup, commands: Sequence[str]) -> bool:
    """Return whether `control` is one of `commands`, or a game action that the mode of `setup` has."""
    if control in COMMAND_CONTROLS:
        return control.action in commands
    return control.action not in setup.mode.lacks


class Controls:
    """The bindings in `settings` that apply to `setup` and to the screen's `commands`.

    A single local player also gets the second player's keys. If two controls share a key, the first wins.
    """

    def __init__(
        self, settings: Settings, setup: Setup, commands: Sequence[str], get_key_label: Callable[[str], str]
    ) -> None:
        self.gesture_type = setup.cabinet.gesture
        self.commands = commands
        self.get_key_label = get_key_label
        self.human_count = max(1, setup.mode.seats - setup["bot"])
        self.labels_by_action = {
            control.action: control.label for control in setup.cabinet.controls if control.seat == 0
        }
        self.controls: list[Control] = []
        self.key_codes: list[str] = []  # in display order, which a MicroPython dict does not keep
        self.key_bindings: dict[str, tuple[int, str]] = {}  # key code -> (seat, action)
        for control, codes in settings.get_bindings(setup.cabinet, setup.mode):
            if is_control_available(control, setup, commands):
                self.controls.append(control)
                self.key_codes.extend(codes)
                for code in codes:
                    self.key_bindings.setdefault(code, (control.seat % self.human_count, control.action))

    def render_legend_row(self, control: Control, label: str) -> Content:
        """Return `label` and the keys of `control`, or nothing if it has none or legends omit it."""
        binding = (control.seat, control.action)
        codes = [code for code in self.key_codes if self.key_bindings[code] == binding]
        if "ShiftLeft" in codes:  # both Shift keys have the same label
            codes = [code for code in codes if code != "ShiftRight"]
        if not codes or control.action in ACTIONS_OMITTED_FROM_LEGEND:
            return ()
        key_caps = [render_key_cap(code, self.get_key_label) for code in codes]
        return create_element("div", create_element("dt", label), create_element("dd", key_caps))

    def render_legend(self) -> Content:
        """Return a list of the keys of each action."""
        rows = [self.render_legend_row(control, control.label) for control in self.controls]
        return create_element("dl.legend", rows)

    def render_seat_legend(self, seat: int) -> Content:
        """Return a list of the keys that control `seat`, labelled without the player's number."""
        rows = [
            self.render_legend_row(control, self.labels_by_action.get(control.action, control.label))
            for control in self.controls
            if control.seat == seat and control not in COMMAND_CONTROLS
        ]
        return create_element("dl.legend", rows)

    def render_command_legend(self) -> Content:
        """Return a list of the keys that the players share, such as Pause."""
        commands = [control for control in self.controls if control in COMMAND_CONTROLS]
        return create_element(
            "dl.legend", [self.render_legend_row(control, control.label) for control in commands]
        )

    def render_touch_help(self) -> Html:
        """Return a description of the gestures, which only touch screens show."""
        help_text = GESTURE_HELP[self.gesture_type]
        if self.human_count > 1:
            help_text = TWO_PLAYER_TOUCH_HELP
        elif (0, "hold") in self.key_bindings.values():
            help_text += HOLD_GESTURE_HELP
        return create_element("p.by-touch", help_text)

    def render_touch_buttons(self) -> list[Html]:
        """Return a button for each control with an icon. They are for touch only, so Tab skips them."""
        return [
            create_element(
                "button.button.key-" + control.icon,
                render_icon(control.icon),
                data_hold=control.action,
                aria_label=control.label,
                tabindex="-1",
            )
            for control in self.controls
            if control.icon
        ]
