"""The workshop's menu for the mode, its options and the seed."""

from __future__ import annotations

from game.core.options import RULE, format_value
from game.core.setup import find_by_name
from game.web.widgets.markup import create_element, render_field, render_select
from game.web.widgets.workshop_layout import replace_content
from game.workshop.setups import change_mode

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from game.core.setup import Setup
    from game.web.browser.ffi import Element
    from game.web.widgets.markup import Handlers, Html
    from game.workshop.document import Document


def render_setup_fields(setup: Setup) -> list[Html]:
    mode_choices = [
        (mode.name, mode.title)
        for mode in setup.cabinet.modes
        if mode.listed and mode.rank and mode.screen == "play"
    ]
    fields = [render_field("Mode", render_select(mode_choices, setup.mode.name, "mode", id="mode"))]
    for option in setup.mode.options:
        if option.kind == RULE and option.choices:
            select = render_select(
                option.choices, setup[option.name], "option", id="option-" + option.name, name=option.name
            )
            fields.append(render_field(option.label, select))
    seed_input = create_element(
        "input",
        value=format_value(setup["seed"] or 0),
        name="seed",
        id="option-seed",
        inputmode="numeric",
        data_change="option",
    )
    return fields + [render_field("Seed", seed_input)]


class SetupMenu:
    """Edits the setup of `document`, and then calls `on_change`."""

    def __init__(self, document: Document, on_change: Callable[[], object]) -> None:
        self.document = document
        self.on_change = on_change

    def render(self) -> Html:
        return create_element("div", id="choices")

    def update(self) -> None:
        setup = self.document.setup
        summary = create_element("summary.button", f"{setup.mode.title}, seed {setup['seed'] or 0}")
        panel = create_element("div.panel", render_setup_fields(setup))
        replace_content("choices", create_element("details", summary, panel, id="options"))

    def create_handlers(self) -> Handlers:
        return {"mode": self.handle_mode_change, "option": self.handle_option_change}

    def handle_mode_change(self, select: Element) -> None:
        setup = self.document.setup
        self.document.set_setup(change_mode(setup, find_by_name("mode", select.value, setup.cabinet.modes)))
        self.on_change()

    def handle_option_change(self, field: Element) -> None:
        setup = self.document.setup
        option = find_by_name("option", field.name, setup.mode.options)
        self.document.set_setup(setup.replace_values(**{option.name: option.parse_input(field.value, True)}))
        self.on_change()
