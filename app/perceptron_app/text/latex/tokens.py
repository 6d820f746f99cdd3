"""A cursor in a formula's text."""

import re
from difflib import get_close_matches
from functools import lru_cache

from . import faults
from .faults import Fault, LatexError
from .vocabulary import UNITS

_TOKEN = re.compile(r"\\[A-Za-z]+|\\.|.|", re.DOTALL)
_BLANK = re.compile(r"(?:[\s\u200b]|(?<!\d)%[^\n]*\n)*")
_LENGTH = rf"\s*([-+]?(?:\d+\.?\d*|\.\d+))\s*({'|'.join(UNITS)})\s*"
_LONGEST = 50


@lru_cache(maxsize=256)
def _nearest(name: str, known: tuple[str, ...]) -> str:
    """Comparing is slow, and a slip leaves the start or the end of a name as it was."""
    alike = [each for each in known if each[1:2].lower() == name[1:2] or each[-2:] == name[-2:]]
    by_lower_case = {each.lower(): each for each in sorted(alike or known[:30])}
    return by_lower_case[get_close_matches(name, by_lower_case, 1, 0)[0]]


class Tokens:
    def __init__(self, latex: str) -> None:
        self._latex, self._place = latex, 0

    def error(self, template: str, name: str = "", nearest: str = "") -> LatexError:
        return LatexError(Fault(template, name[:60], nearest, self._latex.count("\n", 0, self._place)))

    def unknown(self, name: str, known: tuple[str, ...]) -> LatexError:
        return self.error(faults.UNKNOWN, name, _nearest(name[:60].lower(), known))

    def match(self, pattern: str | re.Pattern[str]) -> re.Match[str] | None:
        """Passes what matches right at the cursor."""
        found = re.compile(pattern).match(self._latex, self._place)
        if found:
            self._place = found.end()
        return found

    def peek(self) -> str:
        """The next command or character after blanks and comments. It is empty at the end."""
        self.match(_BLANK)
        found = _TOKEN.match(self._latex, self._place)
        assert found
        return "\\ " if found[0][1:].isspace() else found[0]

    def take(self) -> str:
        token = self.peek()
        self._place += len(token)
        return token

    def skip(self, token: str) -> bool:
        return self.peek() == token and bool(self.take())

    def name_after(self, command: str) -> str:
        """What stands in braces and is no mathematics, such as a colour."""
        found = self.match(r"\s*\{((?:[^{}]|\{[^{}]*\})*)\}")
        if not found:
            raise self.error(faults.INCOMPLETE, command)
        return found[1].strip()

    def length(self, before: str = "", after: str = "") -> float | None:
        """In ems, if one comes next between these patterns."""
        found = self.match(before + _LENGTH + after)
        if not found:
            return None
        ems = float(found[1]) * UNITS[found[2]]
        if abs(ems) > _LONGEST:
            raise self.error(faults.TOO_LARGE)
        return ems
