"""The settings screen: general options, handling options and key bindings."""

from __future__ import annotations

from game.catalogue import CABINETS
from game.core.effects import TUNES
from game.core.errors import BadInput
from game.core.options import HANDLING, format_value
from game.profile.key_bindings import (
    add_key,
    find_conflicts,
    is_cancel_key,
    list_binding_groups,
    remove_key,
    reset_keys,
)
from game.profile.settings import GENERAL_OPTIONS
from game.web.browser.bundle_loader import load_cabinet_stylesheet
from game.web.browser.ffi import document, get_element
from game.web.browser.page import announce_to_screen_reader, apply_settings
from game.web.browser.sound import sound
from game.web.input.field_errors import clear_notice
from game.web.screens.screen import Screen
from game.web.widgets.appearance_picker import AppearancePicker
from game.web.widgets.controls import render_key_cap
from game.web.widgets.markup import (
    create_element,
    render_button,
    render_field,
    render_page,
    render_select,
    set_children,
)

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from game.core.options import Option
    from game.core.scheduler import Coroutine
    from game.profile.key_bindings import ControlBinding
    from game.web.browser.ffi import Element
    from game.web.screens.screen import AppContext
    from game.web.widgets.markup import Content, Handlers, Html

SLIDER_OPTION_NAMES = ("volume", "music")
SLIDER_STRIDE = 10  # steps for each arrow press
HANDLING_NOTE = "ARR 0 goes straight to the wall. A game keeps the handling that it began with."


def render_panel(title: str, *content: Content) -> Html:
    return create_element("section.panel", create_element("h2", title), content)


class SettingsScreen(Screen):
    """Stores every change immediately."""

    title = "Settings"

    def __init__(self, context: AppContext, route: str) -> None:
        super().__init__(context, route)
        self.capturing_setting_name = ""  # the key setting that receives the next key, if any
        self.binding_error = ""  # the message of the last rejected key binding

    def open(self) -> Coroutine[None]:
        for cabinet in CABINETS:
            yield from load_cabinet_stylesheet(cabinet)
        self.render()

    def render(self) -> None:
        general_panel = render_panel("Looks and sound", self.render_option_fields(GENERAL_OPTIONS))
        self.set_content(
            render_page(
                self.title,
                create_element("div.settings", general_panel, self.render_handling_panels()),
                create_element("div", self.render_appearance_pickers(), id="appearance"),
                create_element("div.settings", self.render_key_panels(), id="keys"),
            )
        )

    def render_appearance_pickers(self) -> Content:
        cabinets = [cabinet for cabinet in CABINETS if cabinet.appearance_options]
        return [AppearancePicker(cabinet, self.profile).render() for cabinet in cabinets]

    def update_appearance_pickers(self) -> None:
        """Render the pickers again, and keep the focus on the same choice."""
        focused_id = document.activeElement.id
        set_children(get_element("appearance"), self.render_appearance_pickers())
        if focused_id:
            get_element(focused_id).focus()

    def render_handling_panels(self) -> Content:
        """Return a panel for each mode that adds handling options. Those after the first are player 2's."""
        panels = []
        rendered_options: list[Option] = []
        for cabinet in CABINETS:
            for mode in cabinet.modes:
                options = [
                    option
                    for option in mode.options
                    if option.kind == HANDLING and option not in rendered_options
                ]
                if not options:
                    continue
                fields = self.render_option_fields(options)
                if rendered_options:
                    panels.append(render_panel(f"Player 2’s handling in a {mode.title}", fields))
                else:
                    note = create_element("p", HANDLING_NOTE)
                    panels.append(render_panel(cabinet.title + " handling", fields, note))
                rendered_options += options
        return panels

    def render_option_fields(self, options: Sequence[Option]) -> Content:
        return [render_field(option.label, self.render_option_control(option)) for option in options]

    def render_option_control(self, option: Option) -> Html:
        value = self.settings[option.name]
        if option.choices:
            return render_select(option.choices, value, "set_option", name=option.name)
        is_slider = option.name in SLIDER_OPTION_NAMES
        return create_element(
            "input",
            type="range" if is_slider else "number",
            min="0",
            name=option.name,
            value=format_value(value),
            data_stride=str(SLIDER_STRIDE) if is_slider else False,
            data_input="edit_option",
            data_change="set_option",
        )

    def render_key_panels(self) -> Content:
        conflicts = find_conflicts(self.settings, CABINETS)
        panels = []
        for cabinet, mode, bindings in list_binding_groups(self.settings, CABINETS):
            rows = [self.render_binding_row(binding, conflicts) for binding in bindings]
            if mode:
                panels.append(render_panel(f"{cabinet.title} {mode.title} keys", rows))
            elif cabinet:
                panels.append(render_panel(f"{cabinet.title} keys", rows))
            else:
                note = create_element("p", "Press a key’s button to remove it.")
                reset_button = render_button("Reset all keys", "reset_keys", id="reset")
                panels.append(render_panel("Keys for both games", rows, note, reset_button))
        return panels

    def render_binding_row(self, binding: ControlBinding, conflicts: dict[tuple[str, str], str]) -> Html:
        setting_name, control, codes = binding
        get_key_label = self.context.get_key_label
        remove_buttons = [
            render_button(
                render_key_cap(code, get_key_label),
                "remove_key",
                "bound.on-pad" if code.startswith("Pad") else "bound",
                name=setting_name,
                value=code,
                aria_label=f"Remove {get_key_label(code)} from {control.label}",
            )
            for code in codes
        ]
        add_button = render_button(
            "Press a key…" if setting_name == self.capturing_setting_name else "+",
            "add_key",
            name=setting_name,
            id=setting_name,
            aria_label=f"Add a key for {control.label}",
        )
        warnings = [
            create_element("p.clash", f"{get_key_label(code)} clashes with {conflicts[setting_name, code]}.")
            for code in codes
            if (setting_name, code) in conflicts
        ]
        return create_element(
            "div.binding",
            create_element("span", control.label),
            create_element("div.row", remove_buttons, add_button),
            warnings,
        )

    def update_key_panels(self, focused_id: str) -> None:
        set_children(get_element("keys"), self.render_key_panels())
        get_element(focused_id).focus()

    def capture_key(self, code: str) -> bool:
        setting_name = self.capturing_setting_name
        if not setting_name:
            return False
        self.capturing_setting_name = ""
        if is_cancel_key(self.settings, setting_name, code) or document.activeElement.id != setting_name:
            get_element(setting_name).textContent = "+"
            return code == "Escape"
        clear_notice(self.binding_error)
        try:
            add_key(self.settings, setting_name, code)
        except BadInput as error:
            self.binding_error = str(error)
            raise
        finally:
            self.update_key_panels(setting_name)
        return True

    def create_handlers(self) -> Handlers:
        return super().create_handlers() | {
            "add_key": self.handle_add_key_click,
            "remove_key": self.handle_remove_key_click,
            "reset_keys": self.handle_reset_keys_click,
            "edit_option": self.handle_option_input,
            "set_option": self.handle_option_change,
            "set_appearance": self.handle_appearance_click,
        }

    def handle_add_key_click(self, button: Element) -> None:
        """Start to capture a key for the setting that `button` names, or cancel its capture."""
        self.capturing_setting_name = "" if self.capturing_setting_name == button.name else button.name
        announce_to_screen_reader("Press a key" if self.capturing_setting_name else "")
        self.update_key_panels(button.name)

    def handle_remove_key_click(self, button: Element) -> None:
        clear_notice(self.binding_error)
        remove_key(self.settings, button.name, button.value)
        self.update_key_panels(button.name)

    def handle_reset_keys_click(self, _: Element) -> None:
        clear_notice(self.binding_error)
        reset_keys(self.settings)
        self.update_key_panels("reset")

    def handle_option_input(self, field: Element) -> None:
        """Store a value as soon as it is valid. An invalid one is reported only by the change event."""
        try:
            self.settings[field.name] = field.value
        except BadInput:
            self.settings[field.name] = field.defaultValue

    def handle_option_change(self, field: Element) -> None:
        try:
            self.settings[field.name] = field.value
        finally:
            stored_text = format_value(self.settings[field.name])
            field.value = stored_text
            field.defaultValue = stored_text
        apply_settings(self.settings)
        # A preview of the volume. The audio context is not created before the first game.
        if field.name == "volume" and sound.context and self.settings["sound"]:
            sound.play_tune(TUNES["won"], 0, self.settings["volume"])

    def handle_appearance_click(self, button: Element) -> None:
        self.settings[button.name] = button.value
        apply_settings(self.settings)
        self.update_appearance_pickers()

    def handle_profile_change(self) -> None:
        self.update_appearance_pickers()
        for option in GENERAL_OPTIONS:
            field = get_element("screen").querySelector(f"[name={option.name}]")
            field.value = format_value(self.settings[option.name])
