"""Which appearance choices the player's medals have unlocked. Like medals, this is never stored."""

from __future__ import annotations

from game.core.setup import Setup
from game.profile.medals import MEDAL_NAMES, count_highest_medals, get_medal_setup

TYPE_CHECKING = False
if TYPE_CHECKING:
    from game.core.appearance import AppearanceOption, MedalRequirement
    from game.core.cabinet import Cabinet
    from game.profile.records import Records


class Unlocks:
    """The medals in each mode of `cabinet`, on any board, when this was constructed."""

    def __init__(self, cabinet: Cabinet, records: Records) -> None:
        index = records.build_index()
        self.medal_counts = []
        for mode in cabinet.modes:
            setup = get_medal_setup(Setup(cabinet, mode))
            table_setups = [setup]
            if mode.seats == 1:
                table_setups = [table_setup for table_setup, _ in records.list_mode_tables(setup, index)]
            self.medal_counts.append(count_highest_medals(table_setups, records, index))

    def count_qualifying_modes(self, requirement: MedalRequirement) -> int:
        return len([medal_count for medal_count in self.medal_counts if medal_count >= requirement.level])

    def is_locked(self, option: AppearanceOption, value: str) -> bool:
        requirement = option.requirements.get(value)
        return requirement is not None and self.count_qualifying_modes(requirement) < requirement.mode_count

    def format_requirement(self, requirement: MedalRequirement) -> str:
        """Return how to meet `requirement`, such as "Earn Bronze in 3 modes (1 so far)"."""
        medal_name = MEDAL_NAMES[requirement.level - 1]
        if requirement.mode_count == 1:
            return f"Earn {medal_name} in any mode"
        qualifying_count = self.count_qualifying_modes(requirement)
        progress = f" ({qualifying_count} so far)" if qualifying_count else ""
        return f"Earn {medal_name} in {requirement.mode_count} modes{progress}"
