"""What can be wrong with a formula."""

from typing import NamedTuple

from perceptron_app.i18n import tr
from perceptron_engine.base.reasons import translatable

TOO_LARGE = translatable("This formula is too large. Split it into several.")
BRACES = translatable("The braces do not match.")
UNKNOWN = translatable("Unknown command {name}. The nearest is {nearest}.")
NO_SCRIPT = translatable("Something must follow ^ or _.")
TWO_SCRIPTS = translatable("Two of ^ or _ in a row need braces.")
NO_PARTNER = translatable("Each \\left needs a \\right, and each \\begin an \\end.")
INCOMPLETE = translatable("Something is missing or wrong after {name}.")
OUT_OF_PLACE = translatable("{name} is out of place here.")
PERCENT = translatable("Write \\% for a percent sign. A comment must end its line.")
NO_GLYPH = translatable("A formula cannot show “{name}”.")
NO_COLOUR = translatable("Unknown colour “{name}”.")
NO_NUMBERS = translatable("Equations are not numbered by themselves. Use \\tag, and write the number here.")


class Fault(NamedTuple):
    template: str
    name: str = ""
    nearest: str = ""
    line: int = 0
    """Within the formula, from 0."""

    @property
    def message(self) -> str:
        return tr(self.template, name=self.name, nearest=self.nearest)


class LatexError(Exception):
    def __init__(self, fault: Fault) -> None:
        self.fault = fault
