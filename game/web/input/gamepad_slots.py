"""Assigns gamepads to seats. No browser is used."""

from __future__ import annotations


class GamepadSlots:
    """Gives each gamepad a slot, which stays reserved while the gamepad is disconnected."""

    def __init__(self) -> None:
        self.devices: list[tuple[int, str]] = []  # by slot: the last gamepad's browser index and model id
        self.slot_by_index: dict[int, int] = {}  # connected gamepads only

    def connect(self, index: int, model_id: str) -> int:
        """Assign and return a vacant slot, preferring one with the same `model_id`, then the same `index`."""
        vacant_slots = [
            (last_model_id != model_id, last_index != index, slot)
            for slot, (last_index, last_model_id) in enumerate(self.devices)
            if slot not in self.slot_by_index.values()
        ]
        if vacant_slots:
            _, _, slot = min(vacant_slots)
            self.devices[slot] = index, model_id
        else:
            slot = len(self.devices)
            self.devices.append((index, model_id))
        self.slot_by_index[index] = slot
        return slot

    def disconnect(self, index: int) -> None:
        del self.slot_by_index[index]

    def remove_vacant_slots(self) -> None:
        """Renumber the connected gamepads from 0, in their current order."""
        self.devices = [self.devices[slot] for slot in sorted(self.slot_by_index.values())]
        self.slot_by_index = {index: slot for slot, (index, _) in enumerate(self.devices)}

    def get_seat(self, index: int, bound_seat: int, player_count: int) -> int:
        """Return the seat of gamepad `index`. With one slot the players share it, so that is `bound_seat`."""
        return min(self.slot_by_index[index], player_count - 1) if len(self.devices) > 1 else bound_seat
