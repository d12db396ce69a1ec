"""Settings that change only how a game is drawn. Medals unlock some of their choices."""

from __future__ import annotations

from collections import namedtuple

from game.core.options import EXTRA, Option

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

BRONZE = 1
SILVER = 2
GOLD = 3
# At least the medal `level` in each of `mode_count` modes of the game.
MedalRequirement = namedtuple("MedalRequirement", ("level", "mode_count"))


class AppearanceOption(Option):
    """A setting that the style sheets read from the root element's attribute `data-NAME`.

    The values are `choice_labels` in lowercase, and the first is the default. `requirements` has an entry
    for each value that starts locked. `preview` has the rows of cell classes that show a choice.
    """

    def __init__(
        self,
        name: str,
        label: str,
        choice_labels: Sequence[str],
        preview: Sequence[Sequence[str]],
        requirements: dict[str, MedalRequirement],
    ) -> None:
        choices = [(label.lower(), label) for label in choice_labels]
        super().__init__(name, label, choice_labels[0].lower(), choices, kind=EXTRA)
        self.preview = preview
        self.requirements = requirements
