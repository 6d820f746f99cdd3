"""LaTeX's grammar: rows, groups, scripts and single signs. What it does not know, it refuses."""

import re
from collections.abc import Callable, Mapping
from difflib import get_close_matches
from functools import lru_cache
from typing import NamedTuple
from xml.etree.ElementTree import Element

from . import faults
from .faults import Fault, LatexError
from .mathml import fenced, leaf, node
from .vocabulary import FACE_SWITCHES, STYLES, UNITS, is_colour, symbol_of, usual_symbols

_TOKEN = re.compile(r"\\[A-Za-z]+|\\.|.|", re.DOTALL)
_BLANK = re.compile(r"(?:[\s\u200b]|(?<!\d)%[^\n]*\n)*")
_LENGTH = rf"\s*([-+]?(?:\d+\.?\d*|\.\d+))\s*({'|'.join(UNITS)})\s*"
_LONGEST = 50
ROW_ENDS = ("\\\\", r"\cr", r"\newline")
_ENDS = ("", "}", "&", "$", r"\)", r"\right", r"\end", *ROW_ENDS)
_INFIXES = (r"\over", r"\atop", r"\choose")
_LIMITS = {r"\limits": "always", r"\nolimits": ""}
_UNSEEN = (r"\nonumber", r"\notag", r"\allowbreak", r"\nobreak", r"\relax")
_GRAMMAR = (*_ENDS, *_INFIXES, *_LIMITS, *_UNSEEN, *FACE_SWITCHES, *STYLES)
_GRAMMAR += (r"\color", r"\tag", r"\label", r"\hline", r"\hdashline")
_TYPOGRAPHY = (("---", "—"), ("--", "–"), ("``", "“"), ("''", "”"), ("`", "‘"), ("'", "’"))
_INTEGRALS = "∫∬∭∮∯∰⨌"
_DEEPEST = 30


@lru_cache(maxsize=256)
def _nearest(name: str, known: tuple[str, ...]) -> str:
    """Comparing is slow, and a slip leaves the start or the end of a name as it was."""
    alike = [each for each in known if each[1:2].lower() == name[1:2] or each[-2:] == name[-2:]]
    by_lower_case = {each.lower(): each for each in sorted(alike or known[:30])}
    return by_lower_case[get_close_matches(name, by_lower_case, 1, 0)[0]]


class Tokens:
    """A cursor in a formula's text."""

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


class Face(NamedTuple):
    variant: str = ""
    """MathML's name for it. With none, letters slant."""
    is_bold: bool = False
    is_text: bool = False

    def variant_of(self, letters: str) -> str:
        is_small_greek = letters == "∂" or (letters.islower() and "α" <= letters <= "ϵ")
        variant = self.variant or ("italic" if is_small_greek or re.match("[A-Za-z]", letters) else "normal")
        if self.is_bold or variant == "bold":
            slants = variant == "italic" or (variant == "bold" and is_small_greek)
            return "bold-italic" if slants else "bold" if variant in ("normal", "bold") else f"bold-{variant}"
        return variant

    @property
    def in_scripts(self) -> "Face":
        """TeX has these faces only for capitals, so `\\mathbb{R^n}` means a plain n."""
        return self._replace(variant="") if self.variant in ("double-struck", "script", "roundhand") else self


Command = Callable[["Reader", str, Face], Element]
"""Reads what follows its own name."""


class Reader:
    def __init__(self, latex: str, commands: Mapping[str, Command]) -> None:
        self.tokens = Tokens(latex)
        self.tag: Element | None = None
        """An equation's number, until its row ends."""
        self._commands, self._depth = commands, 0

    def row(self, face: Face, until: str = "") -> list[Element]:
        """Up to whatever ends it, which is left unread."""
        self._descend()
        row: list[Element] = []
        while True:
            if face.is_text and (words := self._words(face)) is not None:
                row.append(words)
            elif self.tokens.peek() in (*_ENDS, until):
                break
            elif self.tokens.peek() in _INFIXES:
                row = [self._infix(row, face, until)]
            elif self.tokens.peek() in FACE_SWITCHES:
                face = face._replace(variant=FACE_SWITCHES[self.tokens.take()])
            elif (style := self._style()) is not None:
                row.append(node("mstyle", self.row(face, until), **style))
            elif not self._took_numbering():
                row.append(self._atom(face) if face.is_text else self._with_scripts(face))
        self._depth -= 1
        return row

    def close(self, closing: str) -> None:
        if (found := self.tokens.take()) == closing:
            return
        if found in ("&", "$", r"\)", *ROW_ENDS):
            raise self.tokens.error(faults.OUT_OF_PLACE, found)
        is_paired = {found, closing} & {r"\right", r"\end"}
        raise self.tokens.error(faults.NO_PARTNER if is_paired else faults.BRACES)

    def argument(self, command: str, face: Face) -> Element:
        """A group, or one sign."""
        if self.tokens.peek() in (*_GRAMMAR, "^", "_", r"\middle"):
            raise self.tokens.error(faults.NO_SCRIPT if command in "^_" else faults.INCOMPLETE, command)
        self._descend()
        argument = self._atom(face)
        self._depth -= 1
        return argument

    def option(self, face: Face) -> Element | None:
        """What stands in square brackets, if they come next."""
        if not self.tokens.skip("["):
            return None
        option = node("mrow", self.row(face, "]"))
        self.close("]")
        return option

    def colour(self, command: str) -> str:
        name = self.tokens.name_after(command)
        if not is_colour(name):
            raise self.tokens.error(faults.NO_COLOUR, name)
        return name

    def _descend(self) -> None:
        self._depth += 1
        if self._depth > _DEEPEST:
            raise self.tokens.error(faults.TOO_LARGE)

    def _words(self, face: Face) -> Element | None:
        if opening := self.tokens.match(r"\$|\\\("):
            mathematics = node("mrow", self.row(Face()))
            self.close("$" if opening[0] == "$" else r"\)")
            return mathematics
        found = self.tokens.match(r"[^\\{}$%~]+")
        if not found:
            return None
        words = re.sub(r"[ \t\n]+", " ", found[0])
        for typed, printed in _TYPOGRAPHY:
            words = words.replace(typed, printed)
        return leaf("mtext", words, mathvariant=face.variant_of(""))

    def _infix(self, before: list[Element], face: Face, until: str) -> Element:
        command = self.tokens.take()
        parts = node("mrow", before), node("mrow", self.row(face, until))
        if command == r"\over":
            return node("mfrac", parts)
        stack = node("mfrac", parts, linethickness="0")
        return stack if command == r"\atop" else fenced("(", [stack], ")")

    def _style(self) -> dict[str, str] | None:
        if self.tokens.skip(r"\color"):
            return {"mathcolor": self.colour(r"\color")}
        return STYLES[self.tokens.take()] if self.tokens.peek() in STYLES else None

    def _took_numbering(self) -> bool:
        if self.tokens.peek() not in (*_UNSEEN, r"\label", r"\tag"):
            return False
        command = self.tokens.take()
        if command == r"\label":
            self.tokens.name_after(command)
        elif command == r"\tag":
            if self.tag is not None:
                raise self.tokens.error(faults.OUT_OF_PLACE, command)
            is_bare = self.tokens.skip("*")
            number = self.argument(command, Face("normal", is_text=True))
            self.tag = number if is_bare else node("mrow", [leaf("mtext", "("), number, leaf("mtext", ")")])
        return True

    def _with_scripts(self, face: Face) -> Element:
        base = self._base(face)
        while self.tokens.peek() in _LIMITS:
            base.set("limits", _LIMITS[self.tokens.take()])
        scripts: dict[str, Element] = {}
        primes = []
        while (mark := self.tokens.peek()) in ("_", "^", "'", "’"):
            self.tokens.take()
            if (mark if mark == "_" else "^") in scripts:
                raise self.tokens.error(faults.TWO_SCRIPTS)
            if mark in "_^":
                scripts[mark] = self.argument(mark, face.in_scripts)
            else:
                primes.append(leaf("mo", "′"))
        if primes:
            scripts["^"] = node("mrow", [*primes, *([scripts["^"]] if "^" in scripts else [])])
        if not scripts:
            return base
        names = {"_": "under", "^": "over"} if base.get("limits") else {"_": "sub", "^": "sup"}
        marks = [mark for mark in "_^" if mark in scripts]
        tag = "m" + "".join(names[mark] for mark in marks)
        return node(tag, [base, *(scripts[mark] for mark in marks)], kind=base.get("kind", "ord"))

    def _base(self, face: Face) -> Element:
        """A number is one piece, and so is an upright word."""
        if self.tokens.peek() in ("_", "^", "'"):
            return node("mrow")
        if number := self.tokens.match(r"[0-9]+(?:\.[0-9]+)?"):
            return leaf("mn", number[0], mathvariant=face.variant_of(number[0]))
        if face.variant == "normal" and (word := self.tokens.match("[A-Za-z]+")):
            return leaf("mi", word[0], mathvariant=face.variant_of(word[0]))
        return self._atom(face)

    def _atom(self, face: Face) -> Element:
        token = self.tokens.take()
        if token == "{":
            group = node("mrow", self.row(face))
            self.close("}")
            return group
        if token in self._commands:
            return self._commands[token](self, token, face)
        if token == "%":
            raise self.tokens.error(faults.PERCENT)
        if token in (*_GRAMMAR, "#", "\\", r"\(", r"\[", r"\]"):
            raise self.tokens.error(faults.OUT_OF_PLACE, token)
        symbol = symbol_of("′" if token == "'" else token)
        if symbol is None and token.startswith("\\"):
            raise self.tokens.unknown(token, (*self._commands, *_GRAMMAR, *usual_symbols()))
        if symbol is None:
            raise self.tokens.error(faults.NO_GLYPH, token)
        character, kind = symbol
        if (character.isalnum() or character == "∂") and kind == "ord":
            return leaf(
                "mn" if character.isdigit() else "mi", character, mathvariant=face.variant_of(character)
            )
        sign = leaf("mo", character, kind="ord" if face.is_text else kind)
        if face.is_bold or face.variant == "bold":
            sign.set("mathvariant", "bold")
        if kind == "op":
            sign.attrib |= {"largeop": "true", "limits": "" if character in _INTEGRALS else "display"}
        return sign
