"""Parsing of queue patterns in solution-finder's syntax."""

import pytest

from game.core.errors import BadInput
from game.tetris.trainer.queue_patterns import parse_queue_patterns
from tools.fuzzing import generate_mutations


@pytest.mark.parametrize(
    ("pattern", "expected_count", "expected_first_queue"),
    [
        ("*p4", 840, "ijlo"),
        ("T,[SZ]p2", 2, "tsz"),
        ("t[sz]!", 2, "tsz"),
        ("'I, *!'", 5040, "iijlostz"),
        ("[^TI]p2,*", 140, "jli"),
        ("TI;TI;*,O", 8, "io"),
    ],
)
def test_pattern_expands_to_the_expected_queues(pattern, expected_count, expected_first_queue):
    queues = parse_queue_patterns(pattern)
    assert (len(queues), queues[0]) == (expected_count, expected_first_queue)


@pytest.mark.parametrize(
    ("pattern", "expected_message"),
    [
        ("", "empty"),
        ("T,X", "from “x” on"),
        ("[SZ]p3", "no sense"),
        ("[SS]", "no sense"),
        ("[SZ", "no sense"),
        ("*p7,*p7", "1,000,000 queues"),
        ("T" * 23, "22 pieces"),
        ("T\n" * 50_001, "100,000 characters"),
        ("# only a comment", "empty"),
        ("T\n#Q=[](X)I", "Line 2"),
        ("#Q=[](T)*p4", "quiz"),
        ("#Q=[TI](O)", "quiz"),
        ("T\n\nT,X", "Line 3"),
    ],
    ids=lambda text: text[:12],
)
def test_invalid_pattern_error_names_the_cause(pattern, expected_message):
    with pytest.raises(BadInput, match=expected_message):
        parse_queue_patterns(pattern)


def test_mutated_patterns_are_rejected_or_give_valid_queues():
    rejected_count = 0
    for text in generate_mutations(["*p3", "T,[SZ]p2,[^IOT]!", "[LJ]!;IO,*"], 600):
        try:
            assert all(queue and not queue.strip("iotszjl") for queue in parse_queue_patterns(text))
        except BadInput:
            rejected_count += 1
    assert 200 < rejected_count < 600


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("T,I\nO,S", ["os", "ti"]),
        ("\ufeffT,I\r\n\r\nO,S\rZ,J\r\n", ["os", "ti", "zj"]),
        ("# L; J\nT, I  # then O; or S", ["ti"]),
        ("# Q=[](Z)I\nT", ["t"]),
        ("'T,I'\n'O,S';',Z,J,'", ["os", "ti", "zj"]),
        ("#Q=[](Z)ILJTOS", ["ziljtos"]),
        ("\ufeff #q=[s](z) i  # held S", ["szi"]),
        ("'#Q=[](Z)I';#Q=[T](O);LJ", ["lj", "to", "zi"]),
        ("#Q=[](*)T", [piece_type + "t" for piece_type in "ijlostz"]),
        ("T,I #Q=[](Z)I", ["ti"]),
    ],
)
def test_parser_accepts_lines_comments_and_quizzes(text, expected):
    assert parse_queue_patterns(text) == expected


def test_parser_accepts_a_list_of_every_bag_order():
    queues = parse_queue_patterns("*!")
    assert parse_queue_patterns("\n".join(queues).upper()) == queues
