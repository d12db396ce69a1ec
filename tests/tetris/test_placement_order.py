"""The order of `turn.placements` breaks a bot's ties, so it is part of the API and must never change."""

import hashlib
import random

import pytest

from game.tetris.api import play

SPIN_ORDER = ["", "mini", "full"]


def collect_turns(game_count=4, candidate_count=4, **options):
    """Return the turns of a seeded bot that leaves overhangs, so that tucks and spins occur."""
    generator = random.Random(1)
    turns = []

    def choose_placement(turn):
        turns.append(turn)
        placements_by_height = sorted(
            turn.placements,
            key=lambda candidate: (
                sum(y for _, y in candidate.cells),
                candidate.cells,
                candidate.piece,
                candidate.spin,
            ),
        )
        return placements_by_height[int(generator.random() * min(len(placements_by_height), candidate_count))]

    for seed in range(game_count):
        play(choose_placement, seed=seed, max_lines=20, **options)
    return turns


def get_corner(placement):
    """Return (y, x) of the bottom left corner of the placement's bounding box."""
    return min(y for _, y in placement.cells), min(x for x, _ in placement.cells)


def get_normalized_cells(placement):
    bottom, left = get_corner(placement)
    return frozenset((x - left, y - bottom) for x, y in placement.cells)


@pytest.mark.parametrize(
    ("options", "expected_hash"),
    [
        ({"mode": "marathon"}, "4324255a4c8a23b0"),
        ({"mode": "marathon", "level": 20}, "881db9fae4f316a4"),
        ({"mode": "classic"}, "18ba82a18cf8fb24"),
        ({"mode": "dig"}, "bc732717c42c88af"),
        ({"mode": "published"}, "30f815969c0d5fc4"),
    ],
)
def test_placement_order_matches_the_recorded_order(options, expected_hash):
    turns = collect_turns(**options)
    placements = [
        [(candidate.piece, candidate.cells, candidate.hold, candidate.spin) for candidate in turn.placements]
        for turn in turns
    ]
    assert hashlib.sha256(repr(placements).encode()).hexdigest()[:16] == expected_hash


def test_placements_are_ordered_by_hold_spin_rotation_row_and_column():
    t_rotations = [  # the spawn rotation, then clockwise
        {(0, 0), (1, 0), (2, 0), (1, 1)},
        {(0, 0), (0, 1), (0, 2), (1, 1)},
        {(0, 1), (1, 1), (2, 1), (1, 0)},
        {(1, 0), (1, 1), (1, 2), (0, 1)},
    ]
    spins = set()
    for turn in collect_turns(game_count=12, candidate_count=12, mode="marathon"):
        holds = [placement.hold for placement in turn.placements]
        assert holds == sorted(holds)
        sort_keys = [
            (
                SPIN_ORDER.index(candidate.spin),
                t_rotations.index(get_normalized_cells(candidate)),
                get_corner(candidate),
            )
            for candidate in turn.placements
            if candidate.piece == "t"
        ]
        assert sort_keys == sorted(sort_keys)
        spins.update(placement.spin for placement in turn.placements)
    assert spins == set(SPIN_ORDER)
