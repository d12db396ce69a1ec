"""Tests of the fumen codec, against npm's tetris-fumen in both directions."""

import random

import pytest

from game.core.encoding import percent_encode
from game.core.errors import BadInput
from game.tetris.playfield import HEIGHT
from game.tetris.trainer.fumen import (
    FumenPage,
    format_fumen,
    format_pages,
    parse_first_field,
    parse_fumen,
    parse_quiz,
)
from tests.tetris.trainer.fumen_oracle import create_random_page_spec, format_cells, format_field, run_oracle
from tools.fuzzing import generate_mutations

SAMPLE_FUMEN = "v115@9gilGeglRpGeg0RpGei0GeI8AeAgH"


def convert_to_oracle_pages(pages):
    """Return `pages` in the format of `run_oracle`, whose y axis points up."""

    def list_cells(placement):
        if not placement:
            return []
        return sorted([x, HEIGHT - 1 - y] for x, y in placement.shape.get_cells(placement.x, placement.y))

    return [[format_field(page.rows), list_cells(page.piece), page.comment] for page in pages]


def test_random_fumens_match_oracle_in_both_directions():
    random_generator = random.Random(2)
    inputs = []
    for _ in range(150):
        pieces = "".join(random_generator.choices("IOTSZJL", k=4))
        page_count = random_generator.randint(1, 9)
        page_specs = [create_random_page_spec(random_generator, pieces) for _ in range(page_count)]
        inputs.append(page_specs + [{}] * random_generator.choice((0, 0, 70)))
    expected = run_oracle(inputs)
    decoded = [parse_fumen(code) for code, _ in expected]
    assert [convert_to_oracle_pages(pages) for pages in decoded] == [pages for _, pages in expected]
    reencoded = run_oracle([format_pages(pages) for pages in decoded])
    for pages, (_, oracle_pages) in zip(decoded, reencoded, strict=True):
        assert [page[:2] for page in oracle_pages] == [page[:2] for page in convert_to_oracle_pages(pages)]


def test_version_110_matches_oracle():
    for code, pages in run_oracle(["v110@7eAA4G", "v110@neF3tbSoB7eBTaBAAA"]):
        assert convert_to_oracle_pages(parse_fumen(code)) == pages


def test_format_fumen_reproduces_standard_codes():
    codes = ["v115@vhAAgH", "v115@9gE8DeG8CeH8BeG8CeA8JeAgH"]
    assert [format_fumen(parse_first_field(code)) for code in codes] == codes


@pytest.mark.parametrize(
    ("comment", "expected"),
    [
        ("#Q=[](Z)ILJTOS", ("", "ziljtos", "")),
        ("#Q=[t](o)sz;spin it", ("t", "osz", "spin it")),
        ("#Q=[T]()", ("", "t", "")),
        ("#Q=[X](Z)", ("", "", "#Q=[X](Z)")),
        ("Opening", ("", "", "Opening")),
    ],
)
def test_parse_quiz_splits_hold_queue_and_text(comment, expected):
    assert parse_quiz(comment) == expected


def test_corrupted_fumen_is_rejected_or_round_trips():
    random_generator = random.Random(3)
    rejected_count = 0
    codes = [
        code
        for code, _ in run_oracle(
            [[create_random_page_spec(random_generator, "TSZO") for _ in range(4)] for _ in range(20)]
        )
    ]
    corrupted_codes = [
        code[:index] + random_generator.choice("Ag/8vh") + code[index + 1 :]
        for code in codes
        for index in range(5, 35)
    ]
    for text in [*generate_mutations(codes, 400), *corrupted_codes]:
        try:
            pages = parse_fumen(text)
        except BadInput:
            rejected_count += 1
            continue
        "".join(page.comment for page in pages).encode()
        assert [page.rows for page in parse_fumen(format_pages(pages))] == [page.rows for page in pages]
    assert 300 < rejected_count < 900


@pytest.mark.parametrize(
    "text",
    [
        f"https://fumen.zui.jp/?{SAMPLE_FUMEN}",
        f"https://harddrop.com/fumen/?{SAMPLE_FUMEN.replace('v', 'm', 1)}#english.js",
        f"https://knewjade.github.io/fumen-for-mobile/#?d={SAMPLE_FUMEN}&lng=en",
        f"\ufeff {SAMPLE_FUMEN[:12]}?{SAMPLE_FUMEN[12:20]}\r\n {SAMPLE_FUMEN[20:]} \n",
        percent_encode(SAMPLE_FUMEN),
        "V" + SAMPLE_FUMEN[1:],
        f"Try this one: “{SAMPLE_FUMEN}”!",
    ],
)
def test_parse_fumen_accepts_urls_and_pasted_text(text):
    assert convert_to_oracle_pages(parse_fumen(text)) == convert_to_oracle_pages(parse_fumen(SAMPLE_FUMEN))
    assert format_cells(parse_first_field(text)[-1:]) == "JJJ_______"


@pytest.mark.parametrize(
    ("text", "expected_message"),
    [
        ("v105@7eAA4G", "version 105"),
        (format_pages([FumenPage([])] * 2001), "2,000 pages"),
        ("7eAA4G", "starts with v115@"),
        ("v115@", "cut short"),
        (SAMPLE_FUMEN[:-2], "cut short"),
        ("v115@vhBAgH", "cut short"),
        ("v115@vh<b>AgH", "character"),
        ("v115@AevhAgH", "add up"),
        ("v115@AAuhAgH", "unknown colour"),
        ("v115@" + "A" * 60_000, "at most"),
    ],
    ids=lambda text: text[:20],
)
def test_invalid_fumen_error_names_cause(text, expected_message):
    with pytest.raises(BadInput, match=expected_message):
        parse_fumen(text)
