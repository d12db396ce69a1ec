"""Substitution and minification for the project's own HTML, CSS and JavaScript."""

import re

from game.site_builder.errors import BuildError

CSS_STRING_OR_COMMENT_PATTERN = r"""("(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*')|/\*.*?\*/"""


def replace_first(pattern: str, replacement: str, text: str, filename: str = "index.html") -> str:
    """Replace the first match of `pattern` in `text`, the content of `filename`. There must be one."""
    text, match_count = re.subn(pattern, lambda _: replacement, text, count=1)
    if not match_count:
        raise BuildError(f"{filename} can't be built: nothing in it matches {pattern}")
    return text


def minify_css(css: str) -> str:
    """Remove comments, indentation and blank lines."""
    css = re.sub(CSS_STRING_OR_COMMENT_PATTERN, lambda match: match[1] or " ", css, flags=re.DOTALL)
    return "\n".join(filter(None, map(str.strip, css.split("\n"))))


def minify_script(script: str) -> str:
    """Remove indentation and whole-line comments."""
    return re.sub(r"^ *(//.*\n)?", "", script, flags=re.MULTILINE)
