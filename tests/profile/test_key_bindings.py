"""Editing key bindings, and detecting conflicts between them."""

import pytest

from game.catalogue import CABINETS
from game.core.errors import BadInput
from game.profile.key_bindings import (
    add_key,
    find_conflicts,
    is_cancel_key,
    list_binding_groups,
    remove_key,
    reset_keys,
)
from game.profile.profile import Profile
from game.profile.settings import COMMAND_CONTROLS, MAX_KEYS_PER_ACTION
from tools.memory_store import MemoryStore

HOLD_SETTING_NAME = "keys.tetris.hold"


@pytest.fixture
def settings():
    return Profile(MemoryStore(), CABINETS, lambda: 0, lambda limit: 0).settings


def test_default_keys_have_no_conflicts(settings):
    assert find_conflicts(settings, CABINETS) == {}


def test_conflict_is_reported_for_both_controls_until_the_key_is_removed(settings):
    add_key(settings, HOLD_SETTING_NAME, "KeyR")
    expected = {(HOLD_SETTING_NAME, "KeyR"): "Restart", ("keys.restart", "KeyR"): "Hold"}
    assert find_conflicts(settings, CABINETS) == expected
    remove_key(settings, "keys.restart", "KeyR")
    assert find_conflicts(settings, CABINETS) == {}


def test_same_key_in_different_games_is_no_conflict(settings):
    add_key(settings, HOLD_SETTING_NAME, "F7")
    add_key(settings, "keys.snake.up", "F7")
    assert find_conflicts(settings, CABINETS) == {}


def test_groups_list_every_key_setting_once_with_the_commands_last(settings):
    groups = list_binding_groups(settings, CABINETS)
    setting_names = [binding.setting_name for group in groups for binding in group.bindings]
    assert sorted(setting_names) == sorted(name for name in settings.options if name.startswith("keys."))
    assert tuple(binding.control for binding in groups[-1].bindings) == COMMAND_CONTROLS


def test_add_key_ignores_a_duplicate_and_rejects_a_key_beyond_the_limit(settings):
    codes = [f"F{number}" for number in range(1, MAX_KEYS_PER_ACTION + 1)]
    settings[HOLD_SETTING_NAME] = codes
    add_key(settings, HOLD_SETTING_NAME, "F1")
    with pytest.raises(BadInput, match=str(MAX_KEYS_PER_ACTION)):
        add_key(settings, HOLD_SETTING_NAME, "KeyJ")
    assert settings[HOLD_SETTING_NAME] == codes


def test_escape_cancels_capture_unless_it_is_a_removed_default(settings):
    assert is_cancel_key(settings, "keys.pause", "Escape")
    remove_key(settings, "keys.pause", "Escape")
    assert not is_cancel_key(settings, "keys.pause", "Escape")
    assert is_cancel_key(settings, HOLD_SETTING_NAME, "Escape")
    assert not is_cancel_key(settings, HOLD_SETTING_NAME, "KeyJ")


def test_reset_keys_restores_the_keys_and_no_other_setting(settings):
    default_codes = settings[HOLD_SETTING_NAME]
    add_key(settings, HOLD_SETTING_NAME, "KeyJ")
    settings["theme"] = "dark"
    reset_keys(settings)
    assert (settings[HOLD_SETTING_NAME], settings["theme"]) == (default_codes, "dark")
