"""Boards that fit the viewport: their sizes, their common ranking, their medals and what those unlock."""

import json

import pytest

from game.catalogue import CABINETS
from game.core.board_sizing import Viewport
from game.core.daily import get_daily_epoch_day, get_daily_setup
from game.core.errors import BadInput
from game.core.scheduler import run_to_completion
from game.profile.backup import BackupImporter, serialize_backup
from game.profile.medals import count_earned_medals, get_medal_thresholds
from game.profile.menu_choices import get_selected_setup, refit_setup
from game.profile.next_game import PersonalBest
from game.profile.profile import Profile
from game.profile.records import Record
from game.profile.session_store import ProfileSessionStore
from game.profile.unlocks import Unlocks
from game.snake.appearance import APPEARANCE_OPTIONS
from game.snake.board_sizes import FITTED_SIZES
from game.snake.modes import SNAKE
from game.tournament.roster_merge import merge_roster_texts
from tools.memory_store import MemoryStore
from tools.simulation import parse_setup, start_game

SOLO_MODES = [mode for mode in SNAKE.modes if mode.listed and mode.seats == 1]
PORTRAIT = Viewport(390, 844, 16)


def create_profile():
    return Profile(MemoryStore(), CABINETS, lambda: 1_700_000_000, lambda limit: 0)


@pytest.fixture
def profile():
    return create_profile()


def add_record(profile, link, score):
    record = Record(score, score, 1000, f"{score:08x}", "")
    profile.records.add(parse_setup(link), {record.name: record}, {})


def count_link_medals(profile, link):
    return count_earned_medals(parse_setup(link), profile.records, profile.records.build_index())


@pytest.mark.parametrize(
    ("width_px", "height_px", "expected_size"),
    [
        (390, 844, (14, 29)),
        (390, 664, (17, 24)),
        (844, 390, (25, 16)),
        (1366, 650, (25, 16)),
        (1, 1, (20, 20)),
    ],
)
def test_every_solo_mode_fits_the_viewport_and_has_medals(profile, width_px, height_px, expected_size):
    for mode in SOLO_MODES:
        setup = get_selected_setup(profile.settings, SNAKE, mode, Viewport(width_px, height_px, 16))
        assert setup["size"] == expected_size
        assert len(get_medal_thresholds(setup)) == 3


def test_fitted_sizes_have_the_default_area_and_start_in_every_mode():
    for width, height in FITTED_SIZES:
        assert width * height == pytest.approx(400, rel=0.02)
        for mode in SOLO_MODES:
            assert start_game(f"snake/{mode.name}?size={width}x{height}").game.snakes[0].length == 3


def test_chosen_size_replaces_fitting_until_fit_is_chosen_again(profile):
    sizes = []
    for value in ("20x20", "10x10", " Fit "):
        profile.settings["snake.size"] = value
        sizes.append(get_selected_setup(profile.settings, SNAKE, SOLO_MODES[0], PORTRAIT)["size"])
    assert sizes == [(20, 20), (10, 10), (14, 29)]


@pytest.mark.parametrize(
    ("link", "viewport", "expected_link"),
    [
        ("snake/walls?size=14x29&foods=3", Viewport(844, 390, 16), "snake/walls?size=25x16&foods=3"),
        ("snake/walls?size=14x29", Viewport(390, 664, 16), None),
        ("snake/walls?size=14x29&seed=1", Viewport(844, 390, 16), None),
        ("snake/walls?size=12x12", Viewport(844, 390, 16), None),
        ("snake/walls", Viewport(844, 390, 16), None),
        ("tetris/sprint", Viewport(844, 390, 16), None),
    ],
)
def test_only_a_fitted_board_is_refitted_and_only_by_rotation(profile, link, viewport, expected_link):
    setup = refit_setup(profile.settings, parse_setup(link), PORTRAIT, viewport)
    assert (setup and setup.format_link()) == expected_link


def test_link_has_a_concrete_size():
    assert parse_setup("snake/classic")["size"] == (20, 20)
    with pytest.raises(BadInput):
        parse_setup("snake/classic?size=fit")


def test_daily_game_is_not_matched_on_another_full_screen_size():
    setup = get_daily_setup(SNAKE, 20_000)
    assert get_daily_epoch_day(setup) == 20_000
    assert get_daily_epoch_day(setup.replace_values(size=(15, 27))) is None


@pytest.mark.parametrize("stored_link", ["snake/walls", "snake/walls?size=15x23", "snake/walls?size=25x16"])
def test_one_best_holds_on_every_full_screen_size(profile, stored_link):
    add_record(profile, stored_link, 50)
    add_record(profile, "snake/walls?size=14x29", 20)
    for unrelated_link in ("snake/walls?size=30x30", "snake/walls?speed=slow", "snake/classic"):
        add_record(profile, unrelated_link, 300)
    for width, height in FITTED_SIZES:
        link = f"snake/walls?size={width}x{height}"
        assert PersonalBest(profile, parse_setup(link)).formatted_result == "50"
        assert [record.score for record in profile.records.get_ranking_history(parse_setup(link))] == [20, 50]
        assert count_link_medals(profile, link) == 2


def test_result_is_ranked_against_the_other_orientation(profile):
    add_record(profile, "snake/walls?size=15x27", 50)
    recorder = start_game("snake/walls?size=27x15")
    recorder.game.advance(60_000)
    store = ProfileSessionStore(profile, "snake/walls?size=27x15", recorder.setup)
    ranking = store.record_result(recorder, "abcdef01", was_paused=False)
    assert (ranking.rank, ranking.best.score) == (2, 50)


@pytest.mark.parametrize(
    ("link", "expected_thresholds"),
    [
        ("snake/classic", (15, 50, 120)),
        ("snake/classic?size=15x23", (13, 43, 103)),
        ("snake/classic?size=10x10", (4, 12, 29)),
        ("snake/peaceful?size=14x29", (30, 152, 403)),
        ("snake/peaceful?size=18x22", (30, 148, 393)),
        ("snake/timed?size=13x31", (11, 20, 29)),
        ("snake/classic?size=9x9", ()),
        ("snake/classic?size=15x27&foods=3", ()),
        ("snake/classic?size=15x27&bot=1", ()),
    ],
)
def test_medal_thresholds_are_scaled_to_the_board(link, expected_thresholds):
    assert get_medal_thresholds(parse_setup(link)) == expected_thresholds


def test_record_earns_the_medal_of_its_own_board(profile):
    add_record(profile, "snake/classic?size=15x23", 103)
    add_record(profile, "snake/classic", 110)
    assert count_link_medals(profile, "snake/classic?size=25x16") == 3
    assert count_link_medals(profile, "snake/classic?size=30x30") == 0


def list_locked_values(profile):
    unlocks = Unlocks(SNAKE, profile.records)
    return [
        value
        for option in APPEARANCE_OPTIONS
        for value, _ in option.choices
        if unlocks.is_locked(option, value)
    ]


def test_medals_unlock_appearance_choices(profile):
    assert list_locked_values(profile) == ["pearl", "gold", "strawberry", "doughnut", "blossom", "glacier"]
    add_record(profile, "snake/classic?speed=slow", 200)
    add_record(profile, "snake/walls?size=15x27", 12)
    assert list_locked_values(profile) == ["pearl", "gold", "doughnut", "blossom", "glacier"]
    requirement = APPEARANCE_OPTIONS[2].requirements["blossom"]
    assert (
        Unlocks(SNAKE, profile.records).format_requirement(requirement) == "Earn Bronze in 3 modes (1 so far)"
    )
    add_record(profile, "snake/classic", 50)
    add_record(profile, "snake/duel?bot=1&skill=3", 1)
    assert list_locked_values(profile) == ["glacier"]


def test_backup_restores_appearance_and_fitted_size(profile):
    values = {"snake-color": "coral", "snake-food": "carrot", "snake-board": "dunes", "snake.size": "fit"}
    for name, value in values.items():
        profile.settings[name] = value
    backup = json.loads(run_to_completion(serialize_backup(profile)))
    restored_profile = create_profile()
    run_to_completion(
        BackupImporter(restored_profile, backup["records"].__getitem__, 0, merge_roster_texts).import_backup(
            backup
        )
    )
    assert {name: restored_profile.settings.get_stored_value(name) for name in values} == values


def test_for_phones_sets_default_options_on_an_upright_phone_only(profile, monkeypatch):
    monkeypatch.setattr(SNAKE, "for_phones", lambda width_px, height_px: {"foods": 3})
    viewports = (PORTRAIT, Viewport(844, 390, 16), Viewport(800, 1200, 16))
    setups = [get_selected_setup(profile.settings, SNAKE, SOLO_MODES[0], viewport) for viewport in viewports]
    assert [setup["foods"] for setup in setups] == [3, 1, 1]
