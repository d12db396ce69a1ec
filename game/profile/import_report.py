"""The counts that a backup import collects, and their summary for the player."""

from __future__ import annotations

from game.core.formatting import format_count

# The outcomes of importing an entry
CONFLICTING = "conflicting"
IMPORTED = "imported"
NOT_PERSISTED = "not persisted"
REFUSED = "refused"
SKIPPED = "skipped"

OUTCOME_TEMPLATES = (
    (IMPORTED, "Imported {}."),
    (NOT_PERSISTED, "Could not save {}: storage is full or blocked."),
    (REFUSED, "Refused {}: a result must agree with its replay."),
    (SKIPPED, "Skipped {}: finished since the backup was made."),
    (CONFLICTING, "Did not import {}: this browser keeps its own version, as the two can’t be merged."),
)


class ImportReport:
    """Counts the outcomes of a backup's `record_count` records, and of its other entries by label."""

    def __init__(self, record_count: int) -> None:
        self.record_count = record_count
        self.persisted_record_count = 0
        self.unpersisted_record_count = 0
        self.refused_record_count = 0
        self.labels: list[str] = []  # in the order of first use
        self.entry_counts: dict[tuple[str, str], int] = {}  # by outcome and label

    def count_entry(self, outcome: str, label: str) -> None:
        """Count one entry. `label` is its singular noun, or "" to omit it from the summary."""
        if label and label not in self.labels:
            self.labels.append(label)
        self.entry_counts[outcome, label] = self.entry_counts.get((outcome, label), 0) + 1

    def count_write(self, is_persisted: bool, label: str) -> None:
        self.count_entry(IMPORTED if is_persisted else NOT_PERSISTED, label)

    def has_unpersisted_write(self) -> bool:
        has_unpersisted_entry = any([outcome == NOT_PERSISTED for outcome, _ in self.entry_counts])
        return has_unpersisted_entry or self.unpersisted_record_count > 0

    def format_text(self) -> str:
        written_count = self.persisted_record_count + self.unpersisted_record_count
        omitted_count = self.record_count - written_count - self.refused_record_count
        sentences = [f"Kept {format_count(self.persisted_record_count, 'record')}."]
        for count, reason in (
            (self.unpersisted_record_count, "could not be saved: storage is full or blocked"),
            (self.refused_record_count, "refused: a record must agree with its replay"),
            (omitted_count, "left out: a table keeps its best ten and latest hundred"),
        ):
            if count:
                sentences.append(f"{count:,} {reason}.")
        for outcome, template in OUTCOME_TEMPLATES:
            quantities = [
                format_count(self.entry_counts[outcome, label], label)
                for label in self.labels
                if (outcome, label) in self.entry_counts
            ]
            if quantities:
                sentences.append(template.format(", ".join(quantities)))
        return " ".join(sentences)
