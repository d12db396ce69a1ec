"""The `verify` command."""

import io
import json
import textwrap

import pytest

from game.catalogue import CABINETS
from game.cli.main import main
from game.cli.verify import MAX_FILE_SIZE_BYTES
from game.core.recorder import GameRecorder
from game.core.replay import format_replay
from game.core.setup import parse_link


def record_long_game():
    """Return the recorder of a lost game whose replay code exceeds the maximum length of a file name."""
    recorder = GameRecorder(parse_link("tetris/classic?seed=7", CABINETS))
    for time_ms in range(0, 10**6, 20):
        if not recorder.game.outcome:
            recorder.apply_input(time_ms, 0, "cw")
    return recorder


RECORDER = record_long_game()
REPLAY_CODE = format_replay(RECORDER)
REPLAY_LINK = "https://example.org/arcade/#replay/" + REPLAY_CODE


@pytest.fixture(autouse=True)
def working_directory(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return tmp_path


@pytest.fixture
def get_error_line(capsys):
    def get_error_line(argument):
        assert main(["verify", "--json", argument]) == 1
        output = capsys.readouterr()
        (line,) = output.err.splitlines()
        assert not output.out
        return line

    return get_error_line


@pytest.mark.parametrize(
    "argument", [REPLAY_CODE, REPLAY_LINK, "game.txt", "-"], ids=["code", "link", "file", "input"]
)
def test_json_output_has_the_result(working_directory, capsys, monkeypatch, argument):
    file_content = "\r\n".join(textwrap.wrap(REPLAY_LINK)).encode("utf-8-sig")
    (working_directory / "game.txt").write_bytes(file_content)
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(file_content)))
    assert len(REPLAY_CODE) > 4096
    assert main(["verify", argument, "--json"]) == 0
    assert json.loads(capsys.readouterr().out) == {
        "game": "tetris",
        "mode": "classic",
        "score": RECORDER.game.score,
        "time_ms": RECORDER.game.time,
        "outcome": "lost",
        "winner": None,
    }


def test_text_output_has_the_result(capsys):
    assert main(["verify", REPLAY_CODE]) == 0
    assert capsys.readouterr().out.startswith(f"Verified: Tetris Classic, score {RECORDER.game.score} in ")


def test_false_score_is_rejected(get_error_line, monkeypatch):
    monkeypatch.setattr(RECORDER.game, "score", 999_999)
    assert "claims a score of 999999" in get_error_line(format_replay(RECORDER))


@pytest.mark.parametrize(
    ("argument", "expected_message"),
    [
        pytest.param(REPLAY_CODE[:-20] + "AAAA" + REPLAY_CODE[-16:], "checksum", id="damaged"),
        pytest.param(REPLAY_CODE[:-3], "cut short", id="cut"),
        pytest.param("1." + REPLAY_CODE.split(".")[1][:22], "cut short", id="cut early"),
        ("", "empty"),
        (".", "is a directory"),
        ("tetris-2024-07-01.txt", "There is no file"),
        ("2027.01-05-run.txt", "There is no file"),
        ("2.best-sprint-ever.txt", "There is no file"),
        ("replays/best", "There is no file"),
        ("best", "There is no file"),
        ("https://example.org/#tetris/classic", "not a replay"),
        ("#replay/\x1b[2J", "not a replay"),
        ("#replay/1.a.1.1.\udcff.00000000", "not UTF-8"),
    ],
)
def test_invalid_argument_prints_one_error_line(get_error_line, argument, expected_message):
    line = get_error_line(argument)
    assert expected_message in line
    assert line.isprintable()


@pytest.mark.parametrize(
    ("content", "expected_message"),
    [(b"", "empty"), (b"\x89PNG", "not UTF-8"), (b"A" * (MAX_FILE_SIZE_BYTES + 1), "too large")],
    ids=["empty", "binary", "huge"],
)
def test_invalid_file_prints_one_error_line(working_directory, get_error_line, content, expected_message):
    (working_directory / "game.txt").write_bytes(content)
    assert expected_message in get_error_line("game.txt")
