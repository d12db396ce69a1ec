"""The repository URL behind the menu's source link."""

import pytest

from game.web.browser.github_pages import get_repository_url


@pytest.mark.parametrize(
    ("hostname", "pathname", "expected"),
    [
        ("owner.github.io", "/arcade/", "https://github.com/owner/arcade"),
        ("owner.github.io", "/arcade/index.html", "https://github.com/owner/arcade"),
        ("owner.github.io", "/", "https://github.com/owner/owner.github.io"),
        ("localhost", "/arcade/", None),
    ],
)
def test_repository_url_is_derived_from_project_and_user_sites(hostname, pathname, expected):
    assert get_repository_url(hostname, pathname) == expected
