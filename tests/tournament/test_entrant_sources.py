"""Entrants from files, directories, zip archives and links, and their limits."""

import tracemalloc
from zipfile import ZIP_BZIP2

import pytest

from game.core.encoding import decode_base64
from game.core.errors import BadInput
from game.core.scheduler import run_to_completion
from game.tournament.limits import select_uploads
from game.tournament.links import parse_links
from game.tournament.roster import Roster, create_builtin_roster, create_code_roster, parse_roster
from game.tournament.uploads import Upload, find_entrants
from tests.tournament.archives import create_zip
from tests.workshop.document_helpers import open_document
from tools.memory_store import MemoryStore

BOT = b"def bot(board):\n    return 'up'\n"


def get_files_by_name(*uploads):
    roster = find_entrants([Upload(*upload) for upload in uploads]).roster
    return {entrant.name: sorted(entrant.file_paths) for entrant in roster.entrants}


def create_share_link(name, code, game_name="snake"):
    document = open_document(MemoryStore(), game_name)
    document.set_code(code)
    document.rename_draft(name)
    return "https://example.org/arcade/#" + document.format_share_route()


def test_an_entrant_gets_its_own_files_and_no_rivals():
    archive = {
        "class/ada/bot.py": BOT,
        "class/ada/helper.py": b"",
        "class/ada/notes.docx": b"",
        "class\\bo\\mine.py": BOT,
        "class/cy.py": BOT,
        "class/di.py": BOT,
        "class/_shared.py": b"",
        "__MACOSX/class/._cy.py": b"\0",
    }
    assert get_files_by_name(("Class.ZIP", create_zip(archive))) == {
        "ada": ["ada/bot.py", "ada/helper.py"],
        "bo": ["bo/mine.py"],
        "cy": ["_shared.py", "cy.py"],
        "di": ["_shared.py", "di.py"],
    }


def test_one_pupils_zip_is_named_after_it():
    assert list(get_files_by_name(("ada.zip", create_zip({"bot.py": BOT})))) == ["ada"]


def test_skipped_directories_and_nested_zips_are_named():
    archive = create_zip({"a.py": BOT, "essay/x.py": b"", "late.zip": b""})
    notes = " ".join(find_entrants([Upload("class.zip", archive)]).notes)
    assert "essay" in notes and "late.zip" in notes


def test_files_with_the_same_name_stay_apart():
    roster = Roster([], {})
    roster.extend([find_entrants([Upload("bot.py", BOT + b"#1"), Upload("bot.py", BOT + b"#2")]).roster])
    roster.extend([find_entrants([Upload("bot.py", BOT + b"#3")]).roster])
    roster = parse_roster(roster.serialize())
    endings = {entrant.name: decode_base64(roster.files[entrant.path])[-1] for entrant in roster.entrants}
    assert endings == {"bot": "1", "bot (2)": "2", "bot (3)": "3"}


def test_rename_keeps_names_unique_and_remove_frees_files():
    roster = Roster([], {})
    roster.extend([create_code_roster("Ada", "link", "a"), create_code_roster("Bo", "link", "b")])
    roster.rename_entrant(0, " Bo\n")
    roster.rename_entrant(1, "  ")
    assert roster.list_names() == ["Bo (2)", "Bo"]
    roster.remove_entrant(0)
    assert [decode_base64(text) for text in roster.files.values()] == ["b"]


@pytest.mark.parametrize(
    ("sizes_by_path", "message"),
    [
        ([("a.py", 1_000_001)], "1,000,000 bytes"),
        ([("a.zip", 20_000_001)], "20 MB"),
        ([("a.py", 1_000_000)] * 4, "3 MB"),
        ([("a.png", 0)] * 5001, "5,000"),
    ],
)
def test_sizes_past_a_limit_are_refused_before_reading(sizes_by_path, message):
    with pytest.raises(BadInput, match=message):
        select_uploads(sizes_by_path)


def test_pictures_are_not_read_whatever_their_size():
    assert select_uploads([("film.mp4", 10**10), ("a.PY", 1_000_000)]) == [1]


def test_too_many_entrants_add_none():
    roster = Roster([], {})
    with pytest.raises(BadInput, match="500 entrants"):
        roster.extend([create_builtin_roster() for _ in range(501)])
    assert roster.entrants == []


def test_zip_bombs_are_refused_without_being_expanded():
    size = 20_000_000
    bomb = create_zip({"a.py": bytes(size)})
    disguised_bomb = bomb.replace(size.to_bytes(4, "little"), (10).to_bytes(4, "little"))
    cases = [
        (bomb, "1,000,000 bytes"),
        (disguised_bomb, "damaged"),
        (create_zip({"a.py": BOT}, ZIP_BZIP2), "Deflate"),
    ]
    tracemalloc.start()
    for archive, message in cases:
        with pytest.raises(BadInput, match=message):
            find_entrants([Upload("bomb.zip", archive)])
    _, peak_bytes = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak_bytes < size / 10


def test_pasted_links_give_their_names_and_code():
    links = [create_share_link("Zoë & Co.", "a = 1\n"), create_share_link("Bo", "b = 2\n")]
    rosters = run_to_completion(parse_links(f'Mine: <{links[0]}>,\r\n"{links[1]}".\nThanks', "snake"))
    assert [roster.list_names() for roster in rosters] == [["Zoë & Co."], ["Bo"]]
    assert [decode_base64(roster.files["bot.py"]) for roster in rosters] == ["a = 1\n", "b = 2\n"]
    assert open_document(MemoryStore(), links[0].partition("#")[2]).name == "Zoë & Co."


@pytest.mark.parametrize("template", ["Ada,{},7", '"Ada";"{}";"7"', '<a href="{}">Ada</a>', "|[Ada]({})|7|"])
def test_pasted_link_ends_at_the_next_field(template):
    text = template.format(create_share_link("Ada", "a = 1\n"))
    (roster,) = run_to_completion(parse_links(text, "snake"))
    assert decode_base64(roster.files["bot.py"]) == "a = 1\n"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("hello", "no workshop link"),
        ("#workshop/snake?draft=1", "no code"),
        (create_share_link("A", "a = 1\n", "tetris"), "for Tetris"),
        (create_share_link("A", "a = 1\n") + " " + create_share_link("B", "b = 22222\n")[:-4], "Link 2 of 2"),
    ],
)
def test_a_bad_link_is_named(text, message):
    with pytest.raises(BadInput, match=message):
        run_to_completion(parse_links(text, "snake"))
