"""The settings screen's choices of a game's appearance, each with a preview."""

from __future__ import annotations

from game.profile.unlocks import Unlocks
from game.web.widgets.markup import create_element, render_cell_table

TYPE_CHECKING = False
if TYPE_CHECKING:
    from game.core.appearance import AppearanceOption
    from game.core.cabinet import Cabinet
    from game.profile.profile import Profile
    from game.web.widgets.markup import Content, Html


class AppearancePicker:
    """A group of buttons for each appearance option of `cabinet`. Each runs the command "set_appearance"."""

    def __init__(self, cabinet: Cabinet, profile: Profile) -> None:
        self.cabinet = cabinet
        self.settings = profile.settings
        self.unlocks = Unlocks(cabinet, profile.records)

    def render(self) -> Html:
        groups = [
            create_element(
                "fieldset",
                create_element("legend", option.label),
                create_element(
                    "div.choices", [self.render_choice(option, *choice) for choice in option.choices]
                ),
            )
            for option in self.cabinet.appearance_options
        ]
        return create_element(
            "section.panel.appearance",
            create_element("h2", f"{self.cabinet.title}’s looks"),
            groups,
            create_element("p.for-contrast", "High contrast has its own board."),
            create_element("p.for-lcd", "Handheld has its own board and colours."),
        )

    def render_choice(self, option: AppearanceOption, value: str, label: str) -> Html:
        is_locked = self.unlocks.is_locked(option, value)
        requirement: Content = ()
        if is_locked:
            requirement = create_element("small", self.unlocks.format_requirement(option.requirements[value]))
        preview = create_element(
            "div.game-" + self.cabinet.name,
            create_element("div.poster", render_cell_table(option.preview, "")),
            **{"data-" + option.name: value},
        )
        return create_element(
            "button.choice",
            preview,
            create_element("span", label),
            requirement,
            type="button",
            name=option.name,
            value=value,
            id=f"{option.name}-{value}",
            aria_pressed="true" if self.settings[option.name] == value else "false",
            disabled=is_locked,
            data_do="set_appearance",
        )
