"""The hooks of a game whose board size is an option that the menus fit to the viewport."""

from __future__ import annotations

from collections import namedtuple

from game.core.options import Option

TYPE_CHECKING = False
if TYPE_CHECKING:
    from game.core.options import OptionValue

Viewport = namedtuple("Viewport", ("width_px", "height_px", "rem_px"))
FIT_SCREEN = "fit"  # a value of the size setting. A link or a replay always has a concrete size.


def is_portrait(viewport: Viewport) -> bool:
    """Return whether `viewport` matches the media query `(orientation: portrait)`."""
    return bool(viewport.height_px >= viewport.width_px)


def create_size_setting(size_option: Option) -> Option:
    """Return the menus' version of `size_option`, which adds FIT_SCREEN as its default."""

    def parse_size_setting(text: str) -> OptionValue:
        return FIT_SCREEN if text.lower() == FIT_SCREEN else size_option.parse(text)

    choices = [(FIT_SCREEN, "Fit screen")] + list(size_option.choices)
    return Option(size_option.name, size_option.label, FIT_SCREEN, choices, parse_size_setting)


class BoardSizing:
    """The base class describes a game whose board has a fixed size."""

    option_name = ""  # of the size option

    def fit_size(self, viewport: Viewport) -> OptionValue:
        """Return the value of the size option that fills `viewport`."""
        return None

    def is_full_screen(self, size: OptionValue) -> bool:
        """Return whether `size` is one of those that share the default size's ranking."""
        return False

    def scale_medals(self, medals: tuple[int, ...], size: OptionValue, is_timed: bool) -> tuple[int, ...]:
        """Return the thresholds for a board of `size`, given `medals` for the default size; () for none."""
        return medals
