"""The debugger's state that isn't tied to one step: the user's choices, and the bot's earlier output."""

from __future__ import annotations

from game.workshop.debug_protocol import MAX_SHOWN_VARIABLE_COUNT

MAX_HISTORY_LENGTH = 12_000  # characters, which is as much as the console shows
MAX_HISTORY_ENTRY_COUNT = 500


class ShownVariables:
    """The names of the variables that are drawn on the board. Each has a slot, which selects its color."""

    def __init__(self) -> None:
        self.names: list[str] = []  # oldest first
        self.slots: dict[str, int] = {}

    def toggle_name(self, name: str) -> None:
        """Show or hide `name`. If every slot is taken, it replaces the oldest name."""
        if name in self.slots:
            self.remove_name(name)
            return
        if len(self.names) == MAX_SHOWN_VARIABLE_COUNT:
            self.remove_name(self.names[0])
        used_slots = list(self.slots.values())
        self.slots[name] = min([slot for slot in range(MAX_SHOWN_VARIABLE_COUNT) if slot not in used_slots])
        self.names.append(name)

    def remove_name(self, name: str) -> None:
        self.names.remove(name)
        del self.slots[name]


class OutputHistory:
    """The end of what a bot has printed, by decision, from which the console is restored."""

    def __init__(self) -> None:
        self.decision_indexes: list[int] = []  # ascending
        self.texts: list[str] = []
        self.total_length = 0

    def append_text(self, decision_index: int, text: str) -> None:
        self.decision_indexes.append(decision_index)
        self.texts.append(text)
        self.total_length += len(text)
        while (
            len(self.texts) > MAX_HISTORY_ENTRY_COUNT
            or self.total_length - len(self.texts[0]) >= MAX_HISTORY_LENGTH
        ):
            self.remove_entry(0)

    def remove_entry(self, index: int) -> None:
        self.decision_indexes.pop(index)
        self.total_length -= len(self.texts.pop(index))

    def has_output_from(self, decision_index: int) -> bool:
        return bool(self.texts) and self.decision_indexes[-1] >= decision_index

    def truncate(self, decision_index: int) -> str:
        """Discard the output from `decision_index` on, and return the rest."""
        while self.texts and self.decision_indexes[-1] >= decision_index:
            self.remove_entry(-1)
        return "".join(self.texts)
