"""The engine's English texts, which the window translates, and refusals of input."""

from collections.abc import Callable
from enum import Enum

Translate = Callable[[str], str]


class Reason(Enum):
    """Base of the reason codes. A member's value is its English wording, with {named} gaps."""


class Refusal(ValueError):
    """Input that cannot be used. `field` names the setting at fault, if there is one."""

    def __init__(self, reason: Reason, field: str = "", **details: object) -> None:
        super().__init__(reason.value.format(**details))
        self.reason = reason
        self.field = field
        self.details = details


def translatable(text: str) -> str:
    """Marks English for the catalogue. It is translated when it is shown."""
    return text
