"""Fuzzing of players' names and of a series score: what is accepted, and what is not."""

import re
import unicodedata

from game.core.errors import BadInput
from game.core.player_names import normalize_player_name
from game.core.series_score import format_series_score, parse_series_score
from tools.fuzzing import generate_accepted, generate_mutations, scale_count

NAMES = ["Zoë & <b>", "李.a=1", "a\u202eb\u2028c\0d\x85e\ud800", "long name " * 5]


def test_normalized_name_is_one_printable_line_with_the_words_of_its_text():
    for text in generate_mutations(NAMES, scale_count(500)):
        name = normalize_player_name(text)
        assert name == normalize_player_name(name) and len(name) <= 40
        words = "".join(
            " " if unicodedata.category(character)[0] in "CZ" else character for character in text
        ).split()
        assert name == " ".join(words)[:40].strip()


def test_series_score_is_accepted_if_and_only_if_it_has_two_integers():
    texts = list(generate_mutations(["2,1", "0,10"], scale_count(1000)))
    win_counts_by_text = dict(generate_accepted(lambda text: parse_series_score(text, 2), texts, BadInput))
    assert win_counts_by_text.keys() == {
        text for text in texts if re.fullmatch("([0-9]{1,15},[0-9]{1,15})?", text)
    }
    for text, win_counts in win_counts_by_text.items():
        assert win_counts == [int(field) for field in (text or "0,0").split(",")]
        assert parse_series_score(format_series_score(win_counts), 2) == win_counts
