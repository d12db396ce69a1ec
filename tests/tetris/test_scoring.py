"""Modern scoring: T-spins, perfect clears, back-to-back, combos and drop points."""

import pytest

from game.tetris.effects import TetrisEffects
from game.tetris.playfield import Playfield
from game.tetris.view import TetrisView
from tests.tetris.boards import create_game, run_script

EXTRA_ROW = " #........."  # prevents a perfect clear
TETRIS_DIAGRAM = "I######### " * 4
T_SPIN_DIAGRAM = "..#T...... ...TT..... ###T#....."
T_SPIN_DOUBLE_DIAGRAM = "..#T...... ##.TT##### ###T######"
T_SPIN_CASES = [
    ("T-spin", 400, 1, "cw", T_SPIN_DIAGRAM),
    ("T-spin Single", 800, 1, "cw", "..#T...... ...TT..... ###T######"),
    ("T-spin Double", 1200, 1, "cw", T_SPIN_DOUBLE_DIAGRAM),
    ("T-spin Triple", 1600, 0, "cw", "##T....... #TTT...... #.######## #..####### #.########"),
    ("Mini T-spin", 100, 0, "cw", ".T........ TTT....... .####....."),
    ("Mini T-spin Single", 200, 0, "cw", ".T........ TTT....... .#########"),
    ("Mini T-spin Double", 400, 2, "ccw", "##........ TTT....... #T........ #..####### #.########"),
]


def replace_position(game, diagram, rotation=1):
    """Give `game` the position in `diagram`, keeping its score, combo and back-to-back chain."""
    source_game = create_game(diagram, rotation=rotation)
    game.playfield = source_game.playfield
    game.piece = source_game.piece
    game.update_deadline()
    return game


def measure_points(game, script):
    previous_score = game.score
    return run_script(game, script).score - previous_score


def get_last_callout(game):
    return TetrisEffects(TetrisView(game)).callout(game.events[-1])


@pytest.mark.parametrize(("name", "points", "rotation", "action", "diagram"), T_SPIN_CASES)
def test_t_spin_has_its_name_and_points(name, points, rotation, action, diagram):
    game = create_game(diagram + EXTRA_ROW if points > 800 else diagram, "marathon?level=2", rotation)
    run_script(game, action + " drop")  # a drop of no rows is not a move
    assert (game.last_clear.name, game.score) == (name, 2 * points)
    assert get_last_callout(game) == name


def test_last_kick_upgrades_a_mini_t_spin():
    game = run_script(create_game("##T....... #TTT...... #.######## #..####### #..#######"), "cw drop")
    assert game.last_clear.name == "T-spin Double"


def test_shift_or_fall_after_the_rotation_cancels_the_t_spin():
    game = run_script(
        create_game("...T...... ...TT..... ...T...... ..#....... .......... ###.######", rotation=1), "drop"
    )
    assert game.last_clear.spin == ""
    game = run_script(create_game(".T........ TTT....... .####....."), "cw right left drop")
    assert game.last_clear.spin == "mini"  # both shifts were blocked, so the rotation is still the last move
    game = run_script(
        create_game("..T....... .TT....... ..T....... .......... #.#.......", rotation=3), "cw cw left drop"
    )
    assert game.last_clear.spin == ""


@pytest.mark.parametrize(("line_count", "base_points"), [(0, 0), (1, 100), (2, 300), (3, 500), (4, 800)])
def test_clear_scores_base_points_times_level(line_count, base_points):
    game = create_game(
        "I......... " * (4 - line_count) + "I######### " * line_count + "#.........", "marathon?level=3", 1
    )
    assert measure_points(game, "drop") == 3 * base_points


@pytest.mark.parametrize(
    ("diagram", "rotation", "points"),
    [
        ("IIII######", 0, 100 + 800),
        ("OO######## OO########", 0, 300 + 1200),
        ("L######### L######### LL########", 1, 500 + 1800),
        (TETRIS_DIAGRAM, 1, 800 + 2000),
    ],
)
def test_perfect_clear_adds_its_bonus(diagram, rotation, points):
    game = create_game(diagram, rotation=rotation)
    assert measure_points(game, "drop") == points
    assert "Perfect clear" in get_last_callout(game)


def test_back_to_back_perfect_tetris_adds_3200():
    game = run_script(create_game(TETRIS_DIAGRAM, rotation=1), "drop")
    run_script(replace_position(game, "IIII......", 0), "drop")
    assert measure_points(replace_position(game, TETRIS_DIAGRAM), "drop") == 1200 + 3200


def test_back_to_back_chain_ends_only_at_an_ordinary_clear():
    game = run_script(create_game(TETRIS_DIAGRAM + EXTRA_ROW, rotation=1), "drop")
    assert measure_points(replace_position(game, T_SPIN_DIAGRAM), "cw drop") == 400
    assert measure_points(replace_position(game, T_SPIN_DOUBLE_DIAGRAM + EXTRA_ROW), "cw drop") == 1800
    assert get_last_callout(game) == "Back-to-back\nT-spin Double"
    assert measure_points(replace_position(game, "IIII###### #.........", 0), "drop") == 100 + 50
    assert measure_points(replace_position(game, TETRIS_DIAGRAM + EXTRA_ROW), "drop") == 800 + 100


def test_combo_scores_from_the_second_clear_until_a_lock_without_a_clear():
    game = create_game(mode="marathon?level=2")
    single_diagram = "IIII###### #........."
    points_by_piece = [
        measure_points(replace_position(game, diagram, 0), "drop")
        for diagram in (single_diagram, single_diagram, single_diagram, "IIII......", single_diagram)
    ]
    assert points_by_piece == [200, 300, 400, 0, 200]


def test_drop_points_do_not_depend_on_the_level():
    game = create_game(mode="marathon?level=5", piece="o")
    assert measure_points(game, "soft soft") == 2
    assert measure_points(game, "drop") == 2 * 17


def test_clearing_more_than_four_rows_counts_as_a_tetris():
    game = create_game(mode="practice", piece="o")
    game.playfield = game.piece.playfield = Playfield([["z"] * 10] * 6)
    game.spawn_piece("o")
    assert (run_script(game, "drop").line_count, game.last_clear.name) == (6, "Tetris")


def test_figures_count_tetrises_and_perfect_clears():
    figures = {figure.name: figure for figure in TetrisView.figures}

    def read_counts(game):
        return figures["tetris"].read(game), figures["perfect-clear"].read(game)

    game = create_game(TETRIS_DIAGRAM + EXTRA_ROW, rotation=1)
    assert read_counts(game) == (None, None)
    assert read_counts(run_script(game, "drop")) == (1, None)
    assert read_counts(run_script(replace_position(game, "IIII######", 0), "drop")) == (1, 1)
    assert read_counts(run_script(replace_position(game, TETRIS_DIAGRAM), "drop")) == (2, 2)
