"""Every parser returns a value or raises BadInput, never another exception."""

import json

import pytest

from game.core.errors import BadInput
from game.core.replay import compute_checksum
from game.tetris.trainer.fumen import parse_fumen
from tools.fuzzing import CORPUS, generate_mutations
from tools.memory_store import MemoryStore
from tools.simulation import start_game, verify_replay

MUTATION_COUNT = 1500


def verify_with_valid_checksum(text):
    """Recompute the checksum of the replay `text`, so that the mutation reaches the rules."""
    body = text.strip().rpartition(".")[0]
    return verify_replay(body + "." + compute_checksum(body))


def import_backup(text):
    try:
        json.loads(text)
    except ValueError:
        raise BadInput("In the page, JSON.parse rejects this text.")
    return MemoryStore().import_backup(text)


@pytest.mark.parametrize(
    ("corpus_name", "parse"),
    [
        ("link", start_game),
        ("replay", verify_replay),
        ("replay", verify_with_valid_checksum),
        ("fumen", parse_fumen),
        ("backup", import_backup),
    ],
)
def test_parser_raises_only_bad_input_for_mutated_text(corpus_name, parse):
    rejected_count = 0
    for text in generate_mutations(CORPUS[corpus_name], MUTATION_COUNT):
        try:
            parse(text)
        except BadInput as error:
            assert 10 < len(str(error)) < 300
            rejected_count += 1
    assert 500 < rejected_count < MUTATION_COUNT
