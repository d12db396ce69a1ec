"""The Classic ruleset: rotation, randomizer, gravity, scoring and top-out."""

import random
from collections import Counter

import pytest

from game.core.chance import Chance
from game.tetris.playfield import FIRST_VISIBLE_ROW, HEIGHT, Playfield
from game.tetris.rotation import CLASSIC_ROTATION_SYSTEM, try_rotate
from game.tetris.rulesets import CLASSIC
from game.tetris.tetromino import PIECE_TYPES, rotate_clockwise
from tests.tetris.boards import assert_board, create_game, get_piece_cells, run_script
from tools.simulation import start_game


def create_classic_game(diagram="", **keywords):
    return create_game(diagram, "classic", **keywords)


def test_rotate_clockwise_transposes_and_reverses_one_axis():
    offsets = [(x, y) for y in range(2) for x in range(4)]

    def format_matrix(rotated_offsets):
        rows = sorted({y for _, y in rotated_offsets})
        return "/".join(
            "".join(label for (_, y), label in sorted(zip(rotated_offsets, "12345678")) if y == row)
            for row in rows
        )

    assert format_matrix(offsets) == "1234/5678"
    assert format_matrix(rotate_clockwise(offsets)) == "51/62/73/84"
    assert format_matrix(rotate_clockwise(rotate_clockwise(rotate_clockwise(offsets)))) == "48/37/26/15"


@pytest.mark.parametrize(("piece_type", "rotation_count"), zip("tjliszo", (4, 4, 4, 2, 2, 2, 1)))
def test_rotations_cycle_back_to_the_spawn_cells(piece_type, rotation_count):
    game = create_classic_game(piece=piece_type)
    spawn_cells = get_piece_cells(game)
    assert min(y for _, y in spawn_cells) == FIRST_VISIBLE_ROW
    assert {x for x, _ in spawn_cells} in ({3, 4, 5}, {3, 4, 5, 6}, {4, 5})
    cells_by_turn = [get_piece_cells(run_script(game, "cw")) for _ in range(4)]
    assert len({tuple(cells) for cells in cells_by_turn}) == rotation_count
    assert cells_by_turn[-1] == spawn_cells
    assert get_piece_cells(run_script(game, "cw ccw")) == spawn_cells
    assert get_piece_cells(run_script(game, "ccw cw")) == spawn_cells


def test_cw_and_ccw_rotate_in_opposite_directions():
    diagram = "...L...... .LLL...... .........."
    assert_board(run_script(create_classic_game(diagram), "cw"), "..L....... ..L....... ..LL......")
    assert_board(run_script(create_classic_game(diagram), "ccw"), ".LL....... ..L....... ..L.......")


def test_rotation_kicks_off_walls_and_blocks():
    assert_board(
        run_script(create_classic_game("T......... TT........ T.........", rotation=1), "cw"),
        ".......... TTT....... .T........",
    )
    assert_board(
        run_script(create_classic_game(".........I " * 4, rotation=1), "cw"),
        "......IIII .......... ..........",
    )
    assert_board(
        run_script(create_classic_game("...#T..... ...#TT.... ...#T.....", rotation=1), "cw"),
        "...#...... ...#TTT... ...#.T....",
    )


def test_blocked_rotation_leaves_the_piece_unchanged():
    diagram = "....#I#... " * 4
    assert_board(run_script(create_classic_game(diagram, rotation=1), "cw"), diagram)


def test_kick_never_passes_through_a_block():
    generator = random.Random(1)
    kick_count = 0
    for _ in range(4000):
        playfield = Playfield(
            [["z" if generator.random() < 0.25 else "" for _ in range(10)] for _ in range(8)]
        )
        shape = CLASSIC_ROTATION_SYSTEM[generator.choice(PIECE_TYPES)]
        x = generator.randrange(10)
        y = generator.randrange(32, 40)
        for _ in range(generator.randrange(4)):
            shape, _ = shape.transitions[1]
        if playfield.can_place(shape, x, y) and (
            result := try_rotate(playfield, shape, x, y, generator.choice((1, 3)))
        ):
            _, kicked_x, kicked_y, _ = result
            if kicked_x != x:
                kick_count += 1
            assert kicked_y == y
            assert not any(
                playfield.is_filled(column, y) for column in range(min(x, kicked_x), max(x, kicked_x) + 1)
            )
    assert kick_count > 50


def test_hold_and_half_turn_are_ignored():
    game = create_classic_game(piece="t")
    assert get_piece_cells(create_classic_game(piece="t")) == get_piece_cells(run_script(game, "hold half"))
    assert (game.held_piece, len(game.get_previews())) == ("", 1)


def test_randomizer_is_uniform_and_allows_repeats():
    generator = Chance(3)
    piece_types = [CLASSIC.randomizer(generator) for _ in range(7000)]
    assert all(900 < count < 1100 for count in Counter(piece_types).values())
    assert "ttt" in "".join(piece_types)


@pytest.mark.parametrize(("level", "interval_ms"), [(1, 800), (2, 680), (3, 578), (19, 50), (20, 50)])
def test_gravity_interval_depends_on_the_level(level, interval_ms):
    game = start_game(f"tetris/classic?level={level}").game
    spawn_y = game.piece.y
    assert run_script(game, str(interval_ms - 1)).piece.y == spawn_y
    assert run_script(game, "1").piece.y == spawn_y + 1


def test_piece_locks_at_the_next_gravity_step_and_not_by_soft_drop():
    game = run_script(
        create_classic_game("....OO.... ....OO.... .........."),
        "100 +soft 400 soft soft +soft left right 399",
    )
    assert game.piece_count == 0
    assert run_script(game, "1").piece_count == 1


@pytest.mark.parametrize(("line_count", "expected_points"), [(0, 0), (1, 100), (2, 300), (3, 700), (4, 1500)])
def test_score_is_line_points_times_level(line_count, expected_points):
    game = create_game(
        "I......... " * 4 + ".#........ " * (4 - line_count) + ".######### " * line_count,
        "classic?level=3",
        1,
    )
    assert (run_script(game, "drop").score, game.line_count) == (3 * expected_points, line_count)


def test_rows_above_a_clear_shift_down_unchanged():
    game = create_classic_game("I..#...... I######### I#.#...... I#########", rotation=1)
    assert_board(run_script(game, "drop"), ".......... #..#...... ##.#......")


def test_level_rises_every_five_lines_after_the_clear_is_scored():
    game = create_classic_game("I######### " * 4, rotation=1)
    game.line_count = 4
    assert (run_script(game, "drop").level, game.score) == (2, 1500)


def test_block_out_and_partial_lock_out_end_the_game():
    assert create_classic_game("....#..... " * 20, piece="t").outcome == "lost"
    game = create_classic_game("I......... " * 4 + "#......... " * 17, rotation=1)
    assert not game.outcome
    assert run_script(game, "drop").outcome == "lost"
    assert game.playfield.top_row == HEIGHT - 21
