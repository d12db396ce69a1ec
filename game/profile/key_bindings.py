"""Editing key bindings, and detecting conflicts: a key that is bound to two controls of one game."""

from __future__ import annotations

from collections import namedtuple

from game.profile.settings import COMMAND_CONTROLS, get_key_setting_name

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from game.core.cabinet import Cabinet, Mode
    from game.profile.settings import Settings

KEY_SETTING_PREFIX = "keys."
CANCEL_CODES = ("Escape", "Tab")

# The key `codes` of `control`, which are stored as the setting `setting_name`.
ControlBinding = namedtuple("ControlBinding", ("setting_name", "control", "codes"))
# `mode` is None for the cabinet's own controls. `cabinet` is None too for COMMAND_CONTROLS.
BindingGroup = namedtuple("BindingGroup", ("cabinet", "mode", "bindings"))


def list_bindings(settings: Settings, cabinet: Cabinet, mode: Mode) -> list[ControlBinding]:
    """Return every binding that is active in `mode`, including those of COMMAND_CONTROLS."""
    return [
        ControlBinding(get_key_setting_name(cabinet, control), control, codes)
        for control, codes in settings.get_bindings(cabinet, mode)
    ]


def list_control_schemes(cabinets: Sequence[Cabinet]) -> list[tuple[Cabinet, Mode]]:
    """Return each cabinet's first mode, and every other mode that has controls of its own."""
    return [
        (cabinet, mode)
        for cabinet in cabinets
        for mode in cabinet.modes
        if mode.controls or mode is cabinet.modes[0]
    ]


def list_binding_groups(settings: Settings, cabinets: Sequence[Cabinet]) -> list[BindingGroup]:
    """Return one group for each control scheme, and then one for COMMAND_CONTROLS."""
    groups = []
    command_bindings = []
    for cabinet, mode in list_control_schemes(cabinets):
        bindings = list_bindings(settings, cabinet, mode)
        game_bindings = [binding for binding in bindings if binding.control not in COMMAND_CONTROLS]
        command_bindings = [binding for binding in bindings if binding.control in COMMAND_CONTROLS]
        groups.append(BindingGroup(cabinet, mode if mode.controls else None, game_bindings))
    return groups + [BindingGroup(None, None, command_bindings)]


def find_conflicts(settings: Settings, cabinets: Sequence[Cabinet]) -> dict[tuple[str, str], str]:
    """Return the label of a conflicting control for each (setting name, key code) that has one."""
    conflicts = {}
    for cabinet, mode in list_control_schemes(cabinets):
        first_bindings: dict[str, ControlBinding] = {}  # by key code
        for binding in list_bindings(settings, cabinet, mode):
            for code in binding.codes:
                first_binding = first_bindings.setdefault(code, binding)
                if first_binding is not binding:
                    conflicts[binding.setting_name, code] = first_binding.control.label
                    conflicts[first_binding.setting_name, code] = binding.control.label
    return conflicts


def is_cancel_key(settings: Settings, setting_name: str, code: str) -> bool:
    """Return whether `code` cancels key capture. A default key that was removed can always be rebound."""
    is_removed_default = code in settings.options[setting_name].default and code not in settings[setting_name]
    return code in CANCEL_CODES and not is_removed_default


def add_key(settings: Settings, setting_name: str, code: str) -> None:
    """Bind `code`, unless it is bound already. Raises BadInput beyond MAX_KEYS_PER_ACTION."""
    codes = settings[setting_name]
    if code not in codes:
        settings[setting_name] = codes + [code]


def remove_key(settings: Settings, setting_name: str, code: str) -> None:
    settings[setting_name] = [bound_code for bound_code in settings[setting_name] if bound_code != code]


def reset_keys(settings: Settings) -> None:
    """Restore the default keys of every control."""
    for name, option in settings.options.items():
        if name.startswith(KEY_SETTING_PREFIX):
            settings[name] = option.default
