"""The workshop's lesson text and goal."""

from __future__ import annotations

from game.web.browser.ffi import get_element, show_notice
from game.web.browser.page import announce_to_screen_reader
from game.web.widgets.markup import create_element, render_button
from game.web.widgets.workshop_layout import replace_content, scroll_into_view
from game.workshop.evaluation import TEST_SEED_COUNT

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from game.web.browser.ffi import Element
    from game.web.widgets.markup import Content, Handlers, Html
    from game.workshop.course import Lesson
    from game.workshop.document import Document

EXAMPLE_INDENT = "    "
NO_LESSON_INSTRUCTIONS = (
    f"Write a function named `bot`, and press Run. Test plays it on {TEST_SEED_COUNT} seeds."
)


def render_spans(text: str) -> Content:
    """Return `text`, in which the spans between backticks are code."""
    return [
        create_element("code", span) if index % 2 == 1 else span for index, span in enumerate(text.split("`"))
    ]


def render_paragraph(text: str) -> Html:
    """Return `text` as a paragraph or, if it is indented, as an example."""
    if text.startswith(EXAMPLE_INDENT):
        return create_element("pre", "\n".join([line[len(EXAMPLE_INDENT) :] for line in text.split("\n")]))
    return create_element("p", render_spans(text))


def render_instructions(text: str) -> Content:
    return [render_paragraph(paragraph) for paragraph in text.strip().split("\n\n")]


class LessonPanel:
    """Shows the lesson of `document`, and calls `on_open` after one of its buttons opens other code."""

    def __init__(self, document: Document, on_open: Callable[[], object]) -> None:
        self.document = document
        self.on_open = on_open
        self.rendered_lesson = document.lesson
        self.hint_counts: dict[str, int] = {}  # revealed, by lesson id; the solution counts as the last

    def render(self) -> Html:
        return create_element("div", id="lesson")

    def render_hints(self, lesson: Lesson) -> Html:
        hint_count = self.hint_counts.get(lesson.id, 0)
        items = [
            create_element("div", create_element("b", f"Hint {number}: "), render_spans(hint))
            for number, hint in enumerate(lesson.hints[:hint_count], 1)
        ]
        if hint_count > len(lesson.hints):
            excerpt = create_element("pre", lesson.format_solution_excerpt(), tabindex="-1")
            items.append(create_element("div", create_element("b", "The new lines:"), excerpt, id="solution"))
        return create_element("div", items, id="hints")

    def render_hint_button(self, lesson: Lesson) -> Html:
        hint_count = self.hint_counts.get(lesson.id, 0)
        if hint_count > len(lesson.hints):
            return render_button("Open the whole solution", "open_solution", id="open-solution")
        label = f"Hint {hint_count + 1} of {len(lesson.hints)}"
        return render_button(label if hint_count < len(lesson.hints) else "Solution", "hint", id="hint")

    def render_lesson(self, lesson: Lesson) -> Content:
        buttons = [self.render_hint_button(lesson)]
        if self.document.is_lesson_passed():
            goal: Content = [create_element("b", "✓ Passed: "), lesson.goal.text]
            if self.document.course.get_next_lesson(lesson):
                buttons.insert(0, render_button("Next lesson", "next_lesson", "primary"))
        else:
            goal = [create_element("b", "Goal: "), lesson.goal.text, " Press Test to check."]
        if self.document.draft:
            buttons.append(render_button("Start again", "reset_lesson"))
        return [
            create_element("h2", lesson.format_title(), id="lesson-title"),
            render_instructions(lesson.instructions),
            create_element("p.task", create_element("b", "Your turn: "), render_spans(lesson.task)),
            create_element("p.goal", goal, id="goal"),
            self.render_hints(lesson),
            create_element("div.row", buttons, id="lesson-buttons"),
        ]

    def update(self) -> None:
        lesson = self.document.lesson
        replace_content(
            "lesson", self.render_lesson(lesson) if lesson else render_instructions(NO_LESSON_INSTRUCTIONS)
        )
        if lesson is not self.rendered_lesson:
            self.rendered_lesson = lesson
            scroll_into_view("lesson-title" if lesson else "lesson")

    def create_handlers(self) -> Handlers:
        return {
            "hint": self.handle_hint_click,
            "open_solution": self.handle_open_solution_click,
            "next_lesson": self.handle_next_lesson_click,
            "reset_lesson": self.handle_reset_click,
        }

    def handle_hint_click(self, _: Element) -> None:
        if lesson := self.document.lesson:
            self.hint_counts[lesson.id] = self.hint_counts.get(lesson.id, 0) + 1
            self.update()
            announce_to_screen_reader(get_element("hints").lastElementChild.textContent)
            # Not the button that replaces the code, which one press too many would then activate.
            (get_element("hint") or get_element("solution").querySelector("pre")).focus()
            scroll_into_view("lesson-buttons")

    def handle_open_solution_click(self, _: Element) -> None:
        document = self.document
        if document.lesson:
            self.show_draft_notice()
            document.open_solution(document.lesson)
            self.on_open()

    def show_draft_notice(self) -> None:
        if self.document.reload_draft():
            show_notice(f"Your code is kept as “{self.document.name}”.")

    def handle_next_lesson_click(self, _: Element) -> None:
        document = self.document
        if document.lesson and (next_lesson := document.course.get_next_lesson(document.lesson)):
            document.open_lesson(next_lesson)
            self.on_open()

    def handle_reset_click(self, _: Element) -> None:
        document = self.document
        if document.lesson:
            self.show_draft_notice()
            document.open_lesson(document.lesson, use_starter_code=True)
            self.on_open()
