"""The knockout bracket."""

import random

import pytest

from game.tournament.bracket import MAX_DRAW_COUNT, Bracket


def play_to_end(bracket, choose_winner):
    """`choose_winner(seeds by seat)` returns the winning seed, or None for a draw."""
    while match := bracket.find_current_match():
        seeds = [match.seeds[side] for side in match.get_sides_by_seat()]
        winner = choose_winner(seeds)
        bracket = bracket.with_game_result(None if winner is None else seeds.index(winner))
    return bracket


def test_first_round_pairs_the_best_with_the_worst():
    assert [match.seeds for match in Bracket(8, 3).rounds[0]] == [[0, 7], [3, 4], [1, 6], [2, 5]]


def test_top_seeds_get_the_byes():
    assert [match.winner for match in Bracket(6, 3).rounds[0] if match.is_bye] == [0, 1]


@pytest.mark.parametrize("seed_count", range(2, 17))
def test_podium_has_the_best_seeds_if_the_better_seed_always_wins(seed_count):
    assert play_to_end(Bracket(seed_count, 3), min).list_podium_seeds() == [0, 1, 2][:seed_count]


def test_match_ends_at_a_majority_and_alternates_seats():
    lineups = []
    bracket = play_to_end(Bracket(2, 5), lambda seeds: lineups.append(seeds) or 1)
    assert lineups == [[0, 1], [1, 0], [0, 1]]
    assert bracket.list_podium_seeds() == [1, 0]


def test_repeated_draws_advance_the_leader_or_else_the_higher_seed():
    assert Bracket(2, 3, "=" * (MAX_DRAW_COUNT - 1)).find_current_match()
    assert Bracket(2, 3, "=" * MAX_DRAW_COUNT).list_podium_seeds() == [0, 1]
    assert Bracket(2, 3, "2" + "=" * MAX_DRAW_COUNT).list_podium_seeds() == [1, 0]


@pytest.mark.parametrize("seed_count", [3, 5, 11, 16])
def test_every_seed_but_the_winner_is_eliminated_once(seed_count):
    rng = random.Random(seed_count)
    bracket = play_to_end(Bracket(seed_count, 3), lambda seeds: rng.choice([*seeds, None]))
    losers = [match.loser for matches in bracket.rounds for match in matches if not match.is_bye]
    assert sorted([bracket.list_podium_seeds()[0], *losers]) == list(range(seed_count))
