"""The move generator, compared with a reference search that moves one piece by the rules' own functions."""

import doctest
import random

import pytest

from game.tetris import finesse
from game.tetris.active_piece import ActivePiece
from game.tetris.bots import reach as reach_module
from game.tetris.bots.board import board_of
from game.tetris.bots.placement import Placement
from game.tetris.bots.reach import FALL_20G, FALL_GRADUAL, FALL_INSTANT, Reach, is_same_placement, spawn
from game.tetris.playfield import GARBAGE, HEIGHT, WIDTH, Playfield
from game.tetris.rotation import FULL_SPIN, MINI_SPIN, QUARTER_TURNS_BY_ACTION, SRS
from game.tetris.rulesets import CLASSIC, MODERN
from game.tetris.tetromino import PIECE_TYPES
from tests.tetris.boards import parse_bitboard
from tests.tetris.bots.helpers import SHIFT_OFFSETS, apply_gravity, drop_piece, follow_route, tap_key

# The soft drop keys of each search, in the order in which routes prefer them.
SOFT_DROP_KEY_SETS = {FALL_GRADUAL: [[], ["SOFT"], ["soft"]], FALL_INSTANT: [[], ["SOFT"]], FALL_20G: [[]]}


def create_uneven_playfield(generator):
    """Return a playfield with random column heights, holes and overhangs."""
    max_height = generator.choice((3, 6, 10, 17, 19, 23))
    density = generator.choice((0.45, 0.6, 0.8))
    heights = [max_height - generator.randrange(6) for _ in range(WIDTH)]
    rows = [
        [GARBAGE if row_index < height and generator.random() < density else "" for height in heights]
        for row_index in range(max_height)
    ]
    return Playfield(rows[::-1])


def choose_random_start(generator, playfield, ruleset):
    """Return a piece at its spawn position or, about one time in three, anywhere that it fits."""
    spawned_piece = spawn(board_of(playfield), generator.choice(PIECE_TYPES + "ttt"), ruleset)
    shape = spawned_piece.shape
    for _ in range(generator.randrange(4)):
        shape = shape.transitions[1][0]
    x = generator.randrange(WIDTH)
    y = generator.randrange(HEIGHT)
    if generator.random() < 0.5 and playfield.can_place(shape, x, y):
        return Placement(shape, x, y, "")
    return spawned_piece


def get_key_results(playfield, piece, key, is_20g):
    """Return the states after one press of `key`. "soft" can stop at any row; upper case means held."""
    states = []
    while piece := tap_key(playfield, piece, key.lower(), is_20g):
        states.append(piece)
        if key in SHIFT_OFFSETS or key in QUARTER_TURNS_BY_ACTION:
            break
    return states if key == "soft" else states[-1:]


def get_lock_result(playfield, piece):
    """Return (cells, spin) after a hard drop of `piece`."""
    shape, x, y, spin = drop_piece(playfield, piece)
    return frozenset(shape.get_cells(x, y)), spin


def find_min_key_counts(playfield, start, keys, is_20g):
    """Return the minimum number of presses of `keys` for each lock result, by breadth-first search."""
    if not playfield.can_place(start.shape, start.x, start.y):
        return {}
    queue = [apply_gravity(playfield, start, is_20g)]
    key_counts = {queue[0]: 0}
    min_key_counts = {}
    for piece in queue:
        min_key_counts.setdefault(get_lock_result(playfield, piece), key_counts[piece])
        for key in keys:
            for next_piece in get_key_results(playfield, piece, key, is_20g):
                if next_piece not in key_counts:
                    key_counts[next_piece] = key_counts[piece] + 1
                    queue.append(next_piece)
    return min_key_counts


@pytest.mark.parametrize("fall_mode", [FALL_GRADUAL, FALL_INSTANT, FALL_20G])
@pytest.mark.parametrize(("ruleset", "has_half_turns"), [(MODERN, True), (MODERN, False), (CLASSIC, True)])
def test_placements_and_route_lengths_match_the_reference_search(ruleset, has_half_turns, fall_mode):
    generator = random.Random(f"{has_half_turns} {fall_mode}")
    is_20g = fall_mode == FALL_20G
    seen_spins = set()
    keys = ["left", "right", "LEFT", "RIGHT", "cw", "ccw"]
    if has_half_turns:
        keys.append("half")
    for _ in range(60):
        playfield = create_uneven_playfield(generator)
        start = choose_random_start(generator, playfield, ruleset)
        expected_key_counts = {}
        for soft_drop_keys in SOFT_DROP_KEY_SETS[fall_mode]:
            key_counts = find_min_key_counts(playfield, start, keys + soft_drop_keys, is_20g)
            expected_key_counts = key_counts | expected_key_counts
        reach = Reach(board_of(playfield), start, has_half_turns, fall_mode)
        placements = reach.placements()
        lock_results = {(frozenset(shape.get_cells(x, y)), spin) for shape, x, y, spin in placements}
        assert len(placements) == len(expected_key_counts)
        assert lock_results == set(expected_key_counts)
        for placement in placements:
            route = reach.route(placement)
            expected = get_lock_result(playfield, placement)
            assert get_lock_result(playfield, follow_route(playfield, start, route, is_20g)) == expected
            assert len(route) == expected_key_counts[expected]
            seen_spins.add(placement.spin)
    assert seen_spins == ({"", MINI_SPIN, FULL_SPIN} if ruleset is MODERN else {""})


@pytest.mark.parametrize("ruleset", [MODERN, CLASSIC])
def test_spawn_matches_the_rules_engine(ruleset):
    generator = random.Random(1)
    seen_fit_results = set()
    for piece_type in PIECE_TYPES * 30:
        playfield = create_uneven_playfield(generator)
        piece = ActivePiece(piece_type, ruleset, playfield, 0)
        start = spawn(board_of(playfield), piece_type, ruleset)
        assert start == (piece.shape, piece.x, piece.y, "")
        assert bool(Reach(board_of(playfield), start).placements()) == piece.fits_at_spawn
        seen_fit_results.add(piece.fits_at_spawn)
    assert seen_fit_results == {True, False}


@pytest.mark.parametrize("ruleset", [MODERN, CLASSIC])
def test_routes_to_straight_drops_have_no_finesse_faults(ruleset):
    board = parse_bitboard("#......... ##..#....# ###.##.###")
    for piece_type in PIECE_TYPES:
        reach = Reach(board, spawn(board, piece_type, ruleset))
        for placement in reach.placements():
            if not placement.spin:
                expected = finesse.get_shortest_sequence(
                    ruleset.shapes[piece_type], placement.shape, placement.x
                )
                assert len(reach.route(placement)) == len(expected)


def test_mid_air_tuck_needs_a_gradual_soft_drop():
    board = parse_bitboard("##........ .......... .......... " + "##........ " * 4)
    start = spawn(board, "o")
    tuck = Placement(SRS["o"], 0, HEIGHT - 5, "")
    assert [step.key for step in Reach(board, start).route(tuck)] == ["soft", "left"]
    assert Reach(board, start, fall=FALL_INSTANT).route(tuck) is None
    assert tuck not in Reach(board, start, fall=FALL_INSTANT).placements()


def test_last_kick_gives_a_full_spin_without_both_front_corners():
    board = parse_bitboard("##........ #......... #.######## #..####### #..#######")
    expected = Placement(SRS["t"].transitions[1][0], 1, HEIGHT - 2, FULL_SPIN)
    assert expected in Reach(board, spawn(board, "t"), half_turns=False).placements()


def test_route_is_empty_for_a_piece_that_has_just_spun_into_the_target():
    board = parse_bitboard("########## #...###### ##.#######")
    start = Placement(SRS["t"].transitions[2][0], 2, HEIGHT - 2, FULL_SPIN)
    assert Reach(board, start).route(start) == ()


def test_rotations_with_equal_cells_are_the_same_placement():
    unrotated = Placement(SRS["s"], 4, HEIGHT - 1, "")
    half_turned = Placement(SRS["s"].transitions[2][0], 4, HEIGHT - 2, "")
    assert is_same_placement(unrotated, half_turned)
    assert not is_same_placement(unrotated, Placement(SRS["z"], 4, HEIGHT - 1, ""))
    assert Reach(0, spawn(0, "s")).route(half_turned) == ()


def test_reach_accepts_plain_tuples_as_placements():
    reach = Reach(0, tuple(spawn(0, "o")))
    assert reach.route((SRS["o"], 0, HEIGHT - 1, "")) == (("left", 0, 20),)


def test_module_docstring_example_passes():
    assert doctest.testmod(reach_module) == (0, 2)
