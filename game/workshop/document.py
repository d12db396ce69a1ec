"""The document that is open in the workshop: a bot's code, with its name, lesson and game setup.

Code from a lesson or a link is stored as a draft only when it is edited, and under a new id, so opening one
never overwrites anything. Other tabs share the store, so every write first reloads the draft.
"""

from __future__ import annotations

from game.core.errors import BadInput
from game.profile.drafts import Draft, Drafts, create_unique_name
from game.profile.lesson_progress import LessonProgress
from game.workshop.source_text import DEFAULT_NAME, UNNAMED_LINK_NAME, sanitize_name
from game.workshop.url import (
    ROUTE_PREFIX,
    WorkshopRoute,
    format_code_route,
    format_draft_route,
    format_workshop_route,
)

TYPE_CHECKING = False
if TYPE_CHECKING:
    from game.core.setup import Setup
    from game.profile.profile import Profile
    from game.workshop.course import Lesson
    from game.workshop.evaluation import Evaluation

TRUNCATED_LINK_WARNING = (
    "The code in this link ends in the middle of a line, so the link may have been cut short."
)
DRAFT_ID_SUFFIX_COUNT = 1_000_000  # a random suffix distinguishes drafts that two tabs create at once


class Document:
    """Opens what `route` names. If it names nothing, the latest draft opens, or else the first lesson."""

    def __init__(self, profile: Profile, route: WorkshopRoute) -> None:
        self.profile = profile
        self.drafts = Drafts(profile.store)
        self.lesson_progress = LessonProgress(profile.store)
        self.course = route.course
        self.default_setup = route.course.create_default_setup()
        self.name = DEFAULT_NAME
        self.code = ""
        self.setup = self.default_setup
        self.lesson: Lesson | None = None
        self.draft: Draft | None = None  # as this tab last read or wrote it
        self.is_copy = False  # a copy has its lesson's goal, but the lesson never opens it
        self.superseded_draft_id = ""  # the lesson's draft at the time that its starter code was opened
        self.latest_edit_time_ms = 0  # of any draft that has been seen
        self.link_warning = ""
        self.open_route(route)

    # Opening

    def open_route(self, route: WorkshopRoute) -> None:
        lesson = route.find_lesson()
        drafts = self.list_drafts()
        for draft in drafts:
            self.drafts.migrate_progress(draft)
        query = route.get_draft_query()
        matching_drafts = [draft for draft in drafts if draft.id == query]
        matching_drafts += [draft for draft in drafts if draft.name == query]
        code = route.decode_code()
        if code is not None:
            self.open_code(route.get_bot_name() or UNNAMED_LINK_NAME, code, self.default_setup, lesson)
            if route.may_be_truncated(code):
                self.link_warning = TRUNCATED_LINK_WARNING
        elif matching_drafts:
            self.open_draft(matching_drafts[0])
        elif drafts and lesson is None:
            self.open_draft(drafts[0])
        else:
            self.open_lesson(lesson or self.course.lessons[0])
        self.setup = route.setup or self.setup

    def open_code(self, name: str, code: str, setup: Setup, lesson: Lesson | None = None) -> None:
        """Open `code`, which is not a draft yet, with the goal of `lesson`."""
        self.name = name
        self.code = code
        self.setup = setup
        self.lesson = lesson
        self.draft = None
        self.is_copy = lesson is not None

    def open_new_bot(self) -> None:
        self.open_code(DEFAULT_NAME, self.course.new_bot_code, self.default_setup)

    def open_file(self, file_name: str, code: str) -> None:
        """Store `code` as a new draft that is named after `file_name`, and keep the current setup."""
        self.open_code(sanitize_name(file_name.rsplit(".", 1)[0]), code, self.setup)
        self.save_draft()

    def open_draft(self, draft: Draft) -> None:
        """Open `draft`, with the default setup if its own is invalid."""
        try:
            setup = WorkshopRoute(draft.address).setup
        except BadInput:
            setup = None
        if setup is None or setup.cabinet is not self.default_setup.cabinet:
            setup = self.default_setup
        self.open_code(draft.name, draft.code, setup, self.course.find_lesson(draft.lesson_id))
        self.draft = draft
        self.is_copy = draft.is_copy

    def open_lesson(self, lesson: Lesson, use_starter_code: bool = False) -> None:
        """Open the draft of `lesson`, or its starter code if it has no draft or if `use_starter_code`."""
        draft = self.find_lesson_draft(lesson)
        if draft and not use_starter_code:
            self.open_draft(draft)
        else:
            self.open_code(lesson.format_name(), lesson.starter_code, lesson.create_setup(), lesson)
            self.is_copy = False
            self.superseded_draft_id = draft.id if draft else ""

    def open_solution(self, lesson: Lesson) -> None:
        """Open the solution of `lesson` as a copy, so that the lesson still opens the user's own draft."""
        self.open_code(
            lesson.format_name() + " solution", lesson.solution_code, lesson.create_setup(), lesson
        )

    # Reading drafts

    def list_drafts(self) -> list[Draft]:
        """Return the drafts of this game, most recently edited first."""
        drafts = self.drafts.list_drafts(self.course.name)
        if drafts:
            self.latest_edit_time_ms = max(self.latest_edit_time_ms, drafts[0].edit_time_ms)
        return drafts

    def find_lesson_draft(self, lesson: Lesson | None) -> Draft | None:
        """Return the draft that `lesson` opens: the latest that was begun from its starter code."""
        if lesson:
            for draft in self.list_drafts():
                if draft.lesson_id == lesson.id and not draft.is_copy:
                    return draft
        return None

    def load_draft(self, draft_id: str) -> Draft | None:
        return self.drafts.load_draft(self.course.name, draft_id)

    def reload_draft(self) -> Draft | None:
        """Return the open draft as it is stored now, or None if it is not stored."""
        return self.load_draft(self.draft.id) if self.draft else None

    def get_draft_id(self) -> str:
        """Return the id of the open draft, or "" if the code is not a draft."""
        return self.draft.id if self.draft else ""

    def has_starter_code(self) -> bool:
        return self.lesson is not None and self.code == self.lesson.starter_code

    # Lesson progress

    def list_passed_ids(self) -> list[str]:
        return self.lesson_progress.list_passed_ids(self.course.name)

    def is_lesson_passed(self) -> bool:
        return self.lesson is not None and self.lesson.id in self.list_passed_ids()

    def record_evaluation(self, evaluation: Evaluation) -> None:
        """Mark the lesson of a finished `evaluation` as passed if it met the goal. Select its worst seed."""
        if evaluation.lesson and evaluation.is_passed():
            self.lesson_progress.mark_passed(self.course.name, evaluation.lesson.id)
        self.set_setup(evaluation.setup.replace_values(seed=evaluation.get_worst_seed()))

    # Writing drafts

    def set_code(self, code: str) -> None:
        self.code = code
        self.save_draft()

    def set_setup(self, setup: Setup) -> None:
        """Change the setup. Unlike an edit, this never creates a draft."""
        self.setup = setup
        if self.draft:
            self.save_draft()

    def allocate_edit_time_ms(self) -> int:
        """Return the time in ms, later than that of every other draft even if the clock has gone back."""
        self.latest_edit_time_ms = max(int(self.profile.get_timestamp() * 1000), self.latest_edit_time_ms + 1)
        return self.latest_edit_time_ms

    def save_draft(self) -> None:
        """Store the code and the setup. If another tab has changed or deleted the draft, an edit forks it."""
        stored_draft = self.reload_draft()
        if self.draft is None:
            self.create_draft()
        elif stored_draft and stored_draft.code == self.draft.code:
            if self.code != stored_draft.code:
                stored_draft.edit_time_ms = self.allocate_edit_time_ms()
            self.write_draft(stored_draft)
        elif self.code != self.draft.code:
            self.duplicate_draft()

    def write_draft(self, draft: Draft) -> None:
        draft.code = self.code
        draft.address = format_workshop_route(self.setup, self.lesson)
        self.drafts.save_draft(draft)
        self.draft = draft
        self.name = draft.name

    def create_draft(self) -> None:
        lesson_draft = self.find_lesson_draft(self.lesson)
        if lesson_draft and lesson_draft.id != self.superseded_draft_id:  # another tab began the lesson
            self.is_copy = True
        used_names = {draft.name for draft in self.list_drafts()}
        edit_time_ms = self.allocate_edit_time_ms()
        draft = Draft(self.course.name, f"{edit_time_ms}-{self.profile.random_below(DRAFT_ID_SUFFIX_COUNT)}")
        draft.edit_time_ms = edit_time_ms
        draft.name = create_unique_name(self.name, used_names)
        draft.is_copy = self.is_copy
        self.write_draft(draft)

    def duplicate_draft(self) -> None:
        """Store the code as a new draft, and continue in that one."""
        self.is_copy = True
        self.create_draft()

    def delete_draft(self) -> bool:
        """Delete the draft, and return whether it is gone. Its code stays open, so an edit restores it.

        If another tab has changed the code, that code is opened and nothing is deleted.
        """
        stored_draft = self.reload_draft()
        if stored_draft and self.draft and stored_draft.code != self.draft.code:
            self.open_draft(stored_draft)
            return False
        if stored_draft:
            self.drafts.delete_draft(stored_draft)
        self.draft = None
        lesson_draft = self.find_lesson_draft(self.lesson)
        self.superseded_draft_id = lesson_draft.id if lesson_draft else ""
        return True

    def rename_draft(self, name: str) -> None:
        """Change only the stored name, so another tab's newer code survives. Create the draft if needed."""
        stored_draft = self.reload_draft()
        self.name = sanitize_name(name)
        if stored_draft is None:
            self.create_draft()
            return
        used_names = {draft.name for draft in self.list_drafts() if draft.id != stored_draft.id}
        self.name = create_unique_name(self.name, used_names)
        stored_draft.name = self.name
        self.drafts.save_draft(stored_draft)

    # Exporting

    def format_file_name(self) -> str:
        return sanitize_name(self.name).replace(" ", "_") + ".py"

    def format_share_route(self) -> str:
        """Return a route that opens this code in any browser, under its name unless that is a placeholder."""
        is_placeholder = self.name in (DEFAULT_NAME, UNNAMED_LINK_NAME) or (
            self.has_starter_code() and not self.draft
        )
        return format_code_route(self.setup, self.lesson, self.code, "" if is_placeholder else self.name)

    def format_local_route(self) -> str:
        """Return the shortest route that reopens this document in this browser."""
        if self.draft:
            return format_draft_route(self.setup, self.lesson, self.draft.id)
        if self.has_starter_code():
            return ROUTE_PREFIX + format_workshop_route(self.setup, self.lesson)
        return self.format_share_route()
