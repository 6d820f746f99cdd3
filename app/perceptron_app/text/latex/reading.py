"""LaTeX's grammar: rows, groups, scripts and single signs. What it does not know, it refuses."""

import re
from collections.abc import Callable, Mapping
from typing import NamedTuple
from xml.etree.ElementTree import Element

from . import faults
from .colours import is_colour
from .mathml import fenced, leaf, node
from .symbols import symbol_of, usual_symbols
from .tokens import Tokens
from .vocabulary import FACE_SWITCHES, STYLES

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
