import re
import tomllib
from importlib.metadata import version

import pytest

from game.runner.lint_server import MAX_DIAGNOSTIC_COUNT, find_diagnostics
from game.site_builder.licenses import format_licenses
from game.site_builder.paths import PROJECT_DIRECTORY, STATIC_DIRECTORY
from game.workshop.course_catalog import COURSES


def list_underlined_texts(code):
    lines = [line.encode("utf-16-le") for line in code.split("\n")]
    return [
        lines[item.line_number - 1][2 * item.start : 2 * item.end].decode("utf-16-le")
        for item in find_diagnostics(code)
    ]


@pytest.mark.parametrize(
    ("code", "expected_texts"),
    [
        ("def bot(board):\n    return bord.head, up", ["bord", "up"]),
        ("x = '🐍é', größe", ["größe"]),
        ("if True\n    pass", ["e"]),
        ("x = 1\nreturn x", ["return x"]),
        ("x = 'é' + (1,\n", ["("]),
        ("x = “up”", ["“"]),
        ("import os\ndef bot(board):\n    unused = 1", []),
        ("raise SystemExit", []),
        ("x = " + "1 + " * 10_000 + "1", []),
        ("", []),
    ],
    ids=lambda value: str(value)[:30],
)
def test_underlined_text(code, expected_texts):
    assert list_underlined_texts(code) == expected_texts


def test_diagnostic_count_is_limited():
    assert len(find_diagnostics("x\n" * 1000)) == MAX_DIAGNOSTIC_COUNT


def test_solutions_have_no_diagnostics():
    for course in COURSES:
        for lesson in course.lessons:
            assert find_diagnostics(lesson.solution_code) == [], lesson.title


def test_every_distribution_uses_the_pinned_pyflakes():
    project = tomllib.loads((PROJECT_DIRECTORY / "pyproject.toml").read_text("utf-8"))["project"]
    script = (STATIC_DIRECTORY / "workshop/linting.js").read_text("utf-8")
    assert re.findall(r"/pyflakes-([\d.]+)-", script) == [version("pyflakes")]
    assert "pyflakes==" + version("pyflakes") in project["dependencies"]
    assert re.search(r"==== pyflakes ====\s+Copyright", format_licenses())
