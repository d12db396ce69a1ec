"""Players' names in replay codes, titles and results."""

import json

import pytest

from game.catalogue import CABINETS
from game.cli.main import main
from game.core.errors import BadInput
from game.core.playback import Playback
from game.core.player_names import normalize_player_name
from game.core.replay import format_replay, parse_replay, set_player_names
from game.core.scheduler import run_to_completion
from game.core.setup import parse_link
from game.core.view import format_headline, get_seat_name
from game.profile.challenge import get_challenge_setup
from game.workshop.setups import name_opponent
from tools.fuzzing import STORED_DIRECTORY


def read_code(name):
    return (STORED_DIRECTORY / f"{name}.txt").read_text().strip()


@pytest.mark.parametrize("name", ["snake-duel", "tetris-versus", "tetris-sprint"])
def test_names_change_neither_the_game_nor_its_record_key(name):
    code = read_code(name)
    original = parse_replay(code, CABINETS)
    names = ["Zoë & <b>", "李.a=1"][: original.setup.mode.seats]
    named_code = set_player_names(code, names)
    replay = parse_replay(named_code, CABINETS)
    assert replay.setup.player_names == names
    assert (replay.setup.format_table_link(), replay.setup.format_link()) == (
        original.setup.format_table_link(),
        original.setup.format_link(),
    )
    recorder = run_to_completion(Playback(replay).resume_recording())
    assert parse_replay(format_replay(recorder), CABINETS).setup.player_names == names
    assert set_player_names(named_code, []) == code


def test_headline_and_title_name_the_players():
    replay = parse_replay(set_player_names(read_code("tetris-versus"), ["Ada", "Bo"]), CABINETS)
    game = run_to_completion(Playback(replay).verify_complete())
    assert format_headline(replay.setup, game) == ["Ada wins!", "Bo wins!"][game.winner]
    assert replay.setup.format_title().endswith(" · Ada against Bo")


def test_name_is_one_printable_line_of_limited_length():
    code = set_player_names(read_code("snake-duel"), [" A\nB\x1b\u202e\ud800 ", "x" * 1000])
    assert parse_replay(code, CABINETS).setup.player_names == ["A B", "x" * 40]


def test_wrong_name_count_is_refused():
    with pytest.raises(BadInput, match="one name for each player"):
        parse_replay(set_player_names(read_code("snake-duel"), ["A", "B", "C"]), CABINETS)


def test_duel_with_a_workshop_bot_names_that_bot():
    setup = name_opponent(parse_link("snake/duel?bot=1", CABINETS), "Viper")
    assert setup.format_title() == "Snake Duel · Against Viper"
    assert [get_seat_name(setup, seat) for seat in (0, 1)] == ["You", "Viper"]
    assert name_opponent(parse_link("snake/duel?bot=2", CABINETS), "Viper").player_names == ["", ""]


def test_challenge_does_not_inherit_the_name():
    replay = parse_replay(set_player_names(read_code("tetris-sprint"), ["Ada"]), CABINETS)
    assert get_challenge_setup(replay).player_names == [""]


def test_verify_prints_the_names(capsys):
    code = set_player_names(read_code("snake-duel"), ["Ada", "Bo"])
    main(["verify", code])
    assert "Ada against Bo" in capsys.readouterr().out
    main(["verify", code, "--json"])
    assert json.loads(capsys.readouterr().out)["names"] == ["Ada", "Bo"]


def test_ideographic_space_is_kept_as_on_micropython():
    assert normalize_player_name(" 山田\u3000太郎\t 2 ") == "山田\u3000太郎 2"
