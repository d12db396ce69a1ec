"""Stored replays, and parsing and verification of replay codes."""

import random
import textwrap

import pytest

from game.catalogue import CABINETS
from game.core.encoding import percent_encode
from game.core.errors import BadInput
from game.core.playback import Playback
from game.core.replay import MAX_REPLAY_LENGTH, compute_checksum, format_replay, parse_replay
from game.core.scheduler import run_to_completion
from tools.fuzzing import STORED_DIRECTORY
from tools.simulation import MODE_LINKS, snapshot_state, start_game, verify_replay

# The outcome, score and time of each stored replay, which no release may change.
RESULTS = {
    "tetris/classic": ("lost", 10700, 29984),
    "tetris/marathon": ("lost", 40468, 31127),
    "tetris/sprint": ("won", 4280, 21552),
    "tetris/ultra": ("lost", 8418, 58676),
    "tetris/dig": ("won", 4940, 17700),
    "tetris/practice": ("lost", 4256, 68310),
    "tetris/puzzle": ("won", 3679, 9866),
    "tetris/versus": ("lost", 49, 28461),
    "tetris/duel": ("lost", 35, 53851),
    "snake/classic": ("lost", 44, 20386),
    "snake/walls": ("won", 33, 27710),
    "snake/maze": ("lost", 3, 12520),
    "snake/portals": ("lost", 2, 1192),
    "snake/timed": ("time", 139, 60000),
    "snake/peaceful": ("won", 22, 101340),
    "snake/duel": ("lost", 3, 884),
    "snake/published": ("lost", 23, 17308),
}


def load_stored_replay(mode_link):
    return (STORED_DIRECTORY / (mode_link.replace("/", "-") + ".txt")).read_text().strip()


def forge_replay(field_index, transform):
    """Return the stored sprint with `transform` applied to one field, and a matching checksum."""
    fields = load_stored_replay("tetris/sprint").split(".")[:-1]
    fields[field_index] = transform(fields[field_index])
    body = ".".join(fields)
    return body + "." + compute_checksum(body)


CODE = load_stored_replay("tetris/sprint")
LINK = "https://someone.github.io/arcade/#replay/" + CODE


@pytest.mark.parametrize("mode_link", MODE_LINKS)
def test_stored_replay_plays_to_its_recorded_result(mode_link):
    game = verify_replay(load_stored_replay(mode_link)).game
    assert (game.outcome, game.score, game.time) == RESULTS[mode_link]


@pytest.mark.parametrize("duration_seconds", [30, 120, 360])
def test_link_of_700_key_events_is_under_2000_characters(duration_seconds):
    recorder = start_game("tetris/sprint?seed=999999999")
    random_generator = random.Random(1)
    time = 0
    recorder.log.last_entry_time = 0
    for _ in range(700):
        time += int(random_generator.expovariate(0.7 / duration_seconds))
        recorder.log.append(time, 0, random_generator.choice(recorder.setup.cabinet.actions))
    recorder.game.time = time
    recorder.game.score = 99_999
    link = "https://a-long-user-name.github.io/one-night-arcade/#replay/" + format_replay(recorder)
    assert len(link) < 2000


@pytest.mark.parametrize(
    "text",
    [
        LINK,
        f"\ufeff{CODE}\r\n",
        f"<{LINK}>",
        f"({LINK}).",
        "\r\n".join(textwrap.wrap(LINK, 72)),
        "\n> ".join(textwrap.wrap(LINK, 60)),
        "%0A".join(textwrap.wrap(LINK, 72)),
        "\u200b".join(textwrap.wrap(LINK, 30)),
        percent_encode(percent_encode(LINK)),
        LINK.replace(".", "%2E").replace("_", "%5f"),
        LINK.replace("_", "\\_"),
        CODE[:-8] + CODE[-8:].upper(),
    ],
    ids=range(12),
)
def test_replay_link_parses_after_chat_or_mail_reformatting(text):
    assert verify_replay(text).game.score == 4280


@pytest.mark.parametrize(
    ("text", "expected_message"),
    [
        ("", "empty"),
        ("hello", "not a replay"),
        (CODE[:200], "cut short"),
        (CODE[:-1], "cut short"),
        (CODE + " see you", "other text"),
        (CODE[:150] + CODE[152:], "checksum"),
        (CODE.lower(), "checksum"),
        ("A" * (MAX_REPLAY_LENGTH + 1), "at most"),
        (forge_replay(0, lambda _: "3"), "newer version"),
        (forge_replay(1, lambda _: "A"), "can’t be read"),
        (forge_replay(2, lambda _: "86400001"), "24 hours"),
        (forge_replay(2, lambda time: str(int(time) + 1)), "claims"),
        (
            forge_replay(3, lambda _: "99999"),
            "claims a score of 99999 in 0:21.552, but its actions give 4280",
        ),
        (forge_replay(4, lambda log: log + "AA"), "after its end"),
        (forge_replay(4, lambda log: "!" + log), "damaged"),
        (forge_replay(4, lambda log: "AL" + log), "an action that this game doesn’t"),
        (format_replay(start_game("snake/walls")), "stops before its game ends"),
    ],
    ids=lambda text: text[:20],
)
def test_invalid_replay_error_names_the_cause(text, expected_message):
    with pytest.raises(BadInput, match=expected_message):
        verify_replay(text)


def test_parse_replay_rejects_every_truncation():
    for length in range(len(CODE)):
        with pytest.raises(BadInput):
            parse_replay(CODE[:length], CABINETS)


def test_game_ends_after_24_hours():
    recorder = start_game("tetris/practice")
    recorder.apply_input(10**8, 0, "drop")
    assert verify_replay(format_replay(recorder)).game.time == 86_400_000


@pytest.mark.parametrize("mode_link", MODE_LINKS)
def test_resume_recording_converts_to_the_current_format(mode_link):
    recorder = run_to_completion(
        Playback(parse_replay(load_stored_replay(mode_link), CABINETS)).resume_recording()
    )
    assert format_replay(recorder).startswith("2.")
    assert snapshot_state(verify_replay(format_replay(recorder)).game) == snapshot_state(
        verify_replay(load_stored_replay(mode_link)).game
    )
