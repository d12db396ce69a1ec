"""A single-elimination bracket, whose whole state is derived from the list of its games' outcomes."""

from __future__ import annotations

BRACKET_SIZES = (2, 4, 8, 16)
BEST_OF_CHOICES = (1, 3, 5, 7)
MAX_DRAW_COUNT = 3  # in one match; the side with more wins then advances, or else the higher seed
# The outcomes of a game, as stored. The first side of a match is its upper one in the bracket.
FIRST_SIDE_WON = "1"
SECOND_SIDE_WON = "2"
DRAWN = "="
OUTCOMES = FIRST_SIDE_WON + SECOND_SIDE_WON + DRAWN
ROUND_TITLES = {1: "Final", 2: "Semi-final", 4: "Quarter-final", 8: "Round of 16"}  # by match count
THIRD_PLACE_TITLE = "Third place"


def list_seeds_by_slot(slot_count: int) -> list[int]:
    """Return the seed, from 0, of each first-round slot, so that the best two can meet only in the final."""
    seeds = [0]
    while len(seeds) < slot_count:
        seed_sum = 2 * len(seeds) - 1
        seeds = [paired_seed for seed in seeds for paired_seed in (seed, seed_sum - seed)]
    return seeds


class Match:
    """A series between two `seeds`. One is None until an earlier match decides it, or for a bye."""

    def __init__(self, title: str, seeds: list[int | None], required_win_count: int) -> None:
        self.title = title
        self.seeds = seeds
        self.required_win_count = required_win_count
        self.win_counts = [0, 0]
        self.draw_count = 0
        self.is_bye = False
        self.winner: int | None = None  # a seed, like `loser`
        self.loser: int | None = None

    @property
    def game_count(self) -> int:
        return sum(self.win_counts) + self.draw_count

    def list_seeds(self) -> list[int]:
        """Return the seeds that are known."""
        return [seed for seed in self.seeds if seed is not None]

    def is_playable(self) -> bool:
        return self.winner is None and len(self.list_seeds()) == 2

    def get_sides_by_seat(self) -> list[int]:
        """Return the side, 0 or 1, in each seat of the next game. The sides change seats after every game."""
        return [1, 0] if self.game_count % 2 else [0, 1]

    def add_outcome(self, outcome: str) -> None:
        if outcome == DRAWN:
            self.draw_count += 1
        else:
            self.win_counts[OUTCOMES.index(outcome)] += 1
        if max(self.win_counts) == self.required_win_count or self.draw_count == MAX_DRAW_COUNT:
            ranking = sorted([(-count, seed) for count, seed in zip(self.win_counts, self.list_seeds())])
            self.winner, self.loser = [seed for _, seed in ranking]


class Bracket:
    """`seed_count` entrants play matches that are the best of `best_of` games. The top seeds get any byes.

    `outcomes` has one character of `OUTCOMES` for each game played so far.
    """

    def __init__(self, seed_count: int, best_of: int, outcomes: str = "") -> None:
        self.seed_count = seed_count
        self.best_of = best_of
        self.outcomes = outcomes
        self.rounds: list[list[Match]] = []
        self.third_place_match: Match | None = None
        self.matches: list[Match] = []  # in the order of play, without byes
        self.applied_outcome_count = 0

        slot_count = min([size for size in BRACKET_SIZES if size >= seed_count])
        seeds = [seed if seed < seed_count else None for seed in list_seeds_by_slot(slot_count)]
        while len(seeds) > 1:
            if len(seeds) == 2 and seed_count >= 4:
                losers = [match.loser for match in self.rounds[-1]]
                self.third_place_match = self.create_match(THIRD_PLACE_TITLE, losers)
            title = ROUND_TITLES[len(seeds) // 2]
            matches = [
                self.create_match(title, seeds[index : index + 2]) for index in range(0, len(seeds), 2)
            ]
            self.rounds.append(matches)
            seeds = [match.winner for match in matches]

    def create_match(self, title: str, seeds: list[int | None]) -> Match:
        """Return the next match in the order of play, with as many of the outcomes as belong to it."""
        match = Match(title, seeds, self.best_of // 2 + 1)
        if not self.rounds and None in seeds:
            match.is_bye = True
            match.winner = match.list_seeds()[0]
            return match
        while match.is_playable() and self.applied_outcome_count < len(self.outcomes):
            match.add_outcome(self.outcomes[self.applied_outcome_count])
            self.applied_outcome_count += 1
        self.matches.append(match)
        return match

    def find_current_match(self) -> Match | None:
        """Return the match of the next game, or None once the final is decided."""
        for match in self.matches:
            if match.winner is None:
                return match
        return None

    def with_game_result(self, winning_seat: int | None) -> Bracket:
        """Return the bracket after the next game. `winning_seat` is None for a draw."""
        match = self.find_current_match()
        assert match
        outcome = DRAWN if winning_seat is None else OUTCOMES[match.get_sides_by_seat()[winning_seat]]
        return Bracket(self.seed_count, self.best_of, self.outcomes + outcome)

    def list_podium_seeds(self) -> list[int]:
        """Return the seeds in first, second and third position, once the final is decided."""
        final = self.rounds[-1][0]
        seeds = [final.winner, final.loser]
        if self.third_place_match:
            seeds.append(self.third_place_match.winner)
        elif len(self.rounds) > 1:
            seeds += [match.loser for match in self.rounds[-2]]
        return [seed for seed in seeds if seed is not None]
