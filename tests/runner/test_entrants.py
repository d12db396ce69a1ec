"""Finding entrants among files, and their limits."""

import pytest

from game.core.errors import BadInput
from game.runner.entrant_listing import find_entrant_files, is_bot_source
from game.runner.entrants import MAX_ENTRANT_COUNT, make_names_unique

BOT_SOURCE = b"def bot(board):\n    return 'up'\n"


def test_find_entrant_files_enters_or_skips_each_subdirectory():
    files = {
        "zed.py": BOT_SOURCE,
        "broken.PY": b"def bot(:",
        "_shared.py": BOT_SOURCE,
        "__MACOSX/ada/bot.py": BOT_SOURCE,
        "ada/bot.py": b"from helper import bot",
        "ada/helper.py": BOT_SOURCE,
        "bo/project/snake.py": BOT_SOURCE,
        "bo/project/tools.py": b"",
        "bo/notes/": b"",
        "cy/one.py": BOT_SOURCE,
        "cy/two.py": BOT_SOURCE,
        "empty/": b"",
        "library/tools.py": b"robot = 1",
    }
    listing = find_entrant_files(files, files.__getitem__)
    assert [(file.name, file.path, file.directory) for file in listing.entrants] == [
        ("broken", "broken.PY", ""),
        ("zed", "zed.py", ""),
        ("ada", "ada/bot.py", "ada"),
        ("bo", "bo/project/snake.py", "bo"),
        ("cy/one", "cy/one.py", ""),
        ("cy/two", "cy/two.py", ""),
    ]
    assert [directory.path for directory in listing.skipped] == ["empty", "library"]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_is_bot_source_recognizes_each_way_to_bind_bot(encoding):
    for source in ("def bot (b):", "bot=Bot()", "bot: Bot = f", "from a import b, c as bot", "x\rdef bot("):
        assert is_bot_source(source.encode(encoding)), source
    for source in ("", "def robot(b):", "# def bot(b):", "bottom = 1", "from bot import f", "    bot = 1"):
        assert not is_bot_source(source.encode(encoding)), source


def test_too_many_entrants_are_refused():
    paths = [f"{index}/bot.py" for index in range(MAX_ENTRANT_COUNT + 1)]
    assert len(find_entrant_files(paths[1:], lambda path: BOT_SOURCE).entrants) == MAX_ENTRANT_COUNT
    with pytest.raises(BadInput, match="500 entrants at most"):
        find_entrant_files(paths, lambda path: BOT_SOURCE)


def test_make_names_unique_numbers_repeated_names():
    assert make_names_unique(["a", "a (2)", "a", "b", "a"]) == ["a", "a (2)", "a (3)", "b", "a (4)"]
