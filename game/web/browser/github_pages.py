"""Derives a repository's URL from the location of its GitHub Pages site. No browser is used."""

from __future__ import annotations

PAGES_DOMAIN = "github.io"


def get_repository_url(hostname: str, pathname: str) -> str | None:
    """Return the repository that serves `hostname` and `pathname`, or None if that is not GitHub Pages."""
    owner, _, domain = hostname.partition(".")
    if domain != PAGES_DOMAIN:
        return None
    directory, _, _ = pathname.rpartition("/")
    return f"https://github.com/{owner}" + (directory or "/" + hostname)
