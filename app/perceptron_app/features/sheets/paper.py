"""What one printed exercise is made from."""

from typing import NamedTuple

from perceptron_engine.runs.run import AnyRun


class Paper(NamedTuple):
    run: AnyRun
    """It holds the points and the settings."""
    exercise: str = ""
    """Its id or title, as plain text."""
    student: str = ""
    """A name or number, as plain text. If empty, the student writes it."""
    is_order_fixed: bool = True
    """Otherwise any mistake may be corrected next."""
