"""The exception that the site builder raises."""


class BuildError(Exception):
    """The site cannot be built. The message gives the cause and the remedy."""
