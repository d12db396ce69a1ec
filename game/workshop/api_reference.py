"""The description of a bot API, for the Reference and for the editor's completion. See api_members.py."""

from __future__ import annotations

import json

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence


class ApiMember:
    """A member of the class `class_name`, or the function `bot` if that is "".

    `parameters` is None for a property. `type_text` is the annotation of its value.
    """

    def __init__(
        self, class_name: str, name: str, parameters: Sequence[str] | None, type_text: str, description: str
    ) -> None:
        self.class_name = class_name
        self.name = name
        self.parameters = parameters
        self.type_text = type_text
        self.description = description

    def format_usage(self) -> str:
        """Return an expression that uses the member, such as `board.is_free(cell)`."""
        variable_name = self.class_name.lower()
        if self.name == "__str__":
            return f"print({variable_name})"
        prefix = variable_name + "." if variable_name else ""
        suffix = "" if self.parameters is None else "(" + ", ".join(self.parameters) + ")"
        return prefix + self.name + suffix


def format_completion_data(members: Sequence[ApiMember]) -> str:
    """Return `members` as JSON, for static/workshop/completion.js."""
    return json.dumps([member.__dict__ for member in members if not member.name.startswith("_")])
