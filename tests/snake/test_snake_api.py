"""The Python API of Snake: `play` and `Board`."""

import runpy
from pathlib import Path

import pytest

from game.snake.api import DIRECTIONS, BadInput, BotError, play, play_seats
from game.snake.modes import MODES
from tools.simulation import verify_replay

EXAMPLE_PATH = str(Path(__file__).parents[2] / "docs/examples/snake_bot.py")


@pytest.fixture(scope="module")
def example_bot():
    return runpy.run_path(EXAMPLE_PATH)["bot"]


def inspect_first_board(inspect_board, **options):
    """Return the result of `inspect_board` on the first board that a bot receives."""
    results = []

    def bot(board):
        if not results:
            results.append(inspect_board(board))
        return "up"

    play(bot, **{"mode": "walls", "size": "8x6"} | options)
    return results[0]


@pytest.mark.parametrize("mode", [mode.name for mode in MODES])
def test_builtin_bot_is_deterministic_and_its_replay_verifies(mode):
    result = play(mode=mode, size="10x10", seed=3)
    game = verify_replay(result.replay()).game
    assert (game.step_count, game.snakes[0].score) == (result.count, result.score)
    assert result.score > 0
    assert result == play(mode=mode, size="10x10", seed=3)


def test_example_bot_scores_and_its_replay_verifies(example_bot):
    result = play(example_bot, mode="walls", seed=1)
    assert verify_replay(result.replay()).game.score == result.score > 10
    assert not result.won


def test_example_script_prints_a_valid_replay(capsys):
    runpy.run_path(EXAMPLE_PATH, run_name="__main__")
    assert verify_replay(capsys.readouterr().out.split()[-1]).game.score > 10


def test_board_properties_describe_the_start_position():
    def read_properties(board):
        return board.width, board.height, board.head, board.heading, board.body, len(board.foods), board.bonus

    expected_body = [(4, 3), (3, 3), (2, 3)]
    assert inspect_first_board(read_properties, foods=3) == (8, 6, (4, 3), "right", expected_body, 3, None)


def test_is_free_rejects_occupied_and_off_board_cells():
    cells = [(0, 0), (4, 3), (8, 0), (-1, 0), None]
    results = inspect_first_board(lambda board: [board.is_free(cell) for cell in cells])
    assert results == [True, False, False, False, False]


def test_beyond_returns_none_at_a_solid_border():
    cells = inspect_first_board(lambda board: [board.beyond((0, 0), direction) for direction in DIRECTIONS])
    assert cells == [None, (1, 0), (0, 1), None]


def test_board_wraps_and_reports_the_bonus(example_bot):
    bonus_cells = set()

    def bot(board):
        assert board.beyond((0, 0), "left") == (19, 0)
        assert board.bonus is None or board.is_free(board.bonus)
        bonus_cells.add(board.bonus)
        return example_bot(board)

    play(bot, bonus=True)
    assert len(bonus_cells) > 2


def test_board_is_read_only():
    def mutate_board(board):
        board.foods.clear()
        board.body.clear()
        with pytest.raises(AttributeError):
            board.head = (0, 0)
        return len(board.foods), len(board.body)

    assert inspect_first_board(mutate_board) == (1, 3)


@pytest.mark.parametrize("mode", ["classic", "walls", "portals", "peaceful", "published"])
def test_after_predicts_the_next_board_except_for_new_food(mode, example_bot):
    predictions = []
    scores = []

    def bot(board):
        if predictions:
            predicted = predictions[-1]
            assert (predicted.body, predicted.score, predicted.crashed) == (board.body, board.score, False)
            assert predicted.foods == (board.foods if board.score == scores[-1] else [])
        direction = example_bot(board)
        scores.append(board.score)
        predictions.append(board.after(direction))
        return direction if len(predictions) < 300 else None

    (result,) = play_seats([bot], mode, seed=2, size="8x8")
    assert result.score > 3
    assert len(predictions) - result.count in (0, 1)
    assert predictions[-1].crashed == (not result.failure)


def test_str_uses_the_symbols_of_the_viewing_seat():
    own_text, rival_text = inspect_first_board(lambda board: (str(board), str(board.rival)), mode="duel")
    assert own_text.replace("*", ".").split()[1] == "xx&....."
    assert rival_text.replace("*", ".").split()[1] == "oo@....."
    assert "@oo" in own_text


def test_rival_is_the_other_snake_in_a_duel_and_none_otherwise():
    assert inspect_first_board(lambda board: board.rival.body, mode="duel") == [(2, 1), (1, 1), (0, 1)]
    assert inspect_first_board(lambda board: board.after("up", rival="down").rival.head, mode="duel") == (
        2,
        2,
    )
    assert inspect_first_board(lambda board: board.rival) is None


def test_after_does_not_reveal_the_rivals_queued_turn():
    predicted_headings = []

    def second_bot(board):
        predicted_headings.append(board.after("right").rival.heading)
        return "right"

    play_seats([lambda board: "up", second_bot], "duel")
    assert predicted_headings[0] == "left"


def test_reverse_direction_is_ignored():
    assert play(lambda board: "left", mode="walls") == play(lambda board: "right", mode="walls")


def test_crashed_bot_loses_the_duel():
    assert not play(lambda board: "down", mode="duel").won


@pytest.mark.parametrize(
    ("bot", "expected_pattern"),
    [
        (lambda board: 1 / 0, "at step 1, the bot raised ZeroDivisionError"),
        (lambda board: exit(), "raised SystemExit"),
        (lambda board: None, "returned None, not one of up, right, down, left"),
        (lambda board: "finish", "returned 'finish'"),
        (lambda board: ["up"] * 999, r"returned \['up', .*\.\.\.\]"),
        (lambda board: "right", "had not eaten for 10,000 steps"),
    ],
)
def test_faulty_bot_raises_bot_error_with_the_seed(bot, expected_pattern):
    with pytest.raises(BotError, match="With seed 42, .*" + expected_pattern):
        play(bot, size="10x10", seed=42)


@pytest.mark.parametrize(
    "options",
    [{"mode": "sprint"}, {"size": "4x4"}, {"size": "big"}, {"seed": -1}, {"foods": 2}, {"colour": "red"}],
)
def test_invalid_option_raises_bad_input(options):
    with pytest.raises(BadInput):
        play(**options)


@pytest.mark.parametrize("failing_seat", [0, 1])
def test_duel_replay_is_lost_by_the_bot_that_failed(failing_seat):
    """The other bot turns into the nearest wall, so it would crash first if the failed snake moved on."""
    bots = [lambda board: "up" if board.head[1] < board.height / 2 else "down"] * 2
    bots[failing_seat] = lambda board: None
    results = play_seats(bots, "duel", seed=1)
    assert results[1 - failing_seat].won
    assert verify_replay(results[0].replay()).game.winner == 1 - failing_seat
