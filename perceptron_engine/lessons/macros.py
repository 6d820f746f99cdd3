"""LaTeX macros. One that is defined anywhere in a lesson holds throughout it."""

import re
from collections.abc import Mapping
from typing import NamedTuple

from perceptron_engine.base.reasons import Reason, Refusal

_DEFINITION = (
    r"(?<!\\)\\(?:(?:(?:re)?new|provide)command\*?|(DeclareMathOperator)(\*?))\s*(?:\{\s*(\\[A-Za-z]+)\s*\}|(\\[A-Za-z]+))"
    r"\s*(?:\[(\d)\])?\s*(?:\[([^\]]*)\])?\s*(?=\{)|(?<!\\)\\def\s*(\\[A-Za-z]+)((?:#\d)*)\s*(?=\{)"
)
_TOKEN = re.compile(r"\\[A-Za-z]+|\\.|.", re.DOTALL)
_CODE = r"^[ \t]*(?P<mark>`{3,}|~{3,})(?![^\n]*`)(?s:.*?)^[ \t]*(?P=mark)|`[^`\n]+`"
"""It shows as typed, so the patterns that include it pass over it."""
_WORDS = r"[^\\`\n]+"
"""Passed over at once: one slow search of a long text would hold up the window."""
_DEFINITION_OR_OTHER = re.compile(f"{_DEFINITION}|(?P<other>{_CODE}|{_WORDS})", re.MULTILINE)
_COMMAND = re.compile(rf"\\[A-Za-z]+|\\(?s:.)|{_CODE}", re.MULTILINE)
_ENDS_IN_COMMAND = re.compile(r"\\[A-Za-z]+$")
_TAKEN_OUT = "\ufff9"
_NOTHING_LEFT = re.compile(rf"(\$\$?|\\\[|\\\()\s*{_TAKEN_OUT}[\s{_TAKEN_OUT}]*?(\$\$?|\\\]|\\\))")
_MOST_USES, _MOST_LETTERS = 2_000, 100_000


class MacroReason(Reason):
    ENDLESS = "The macro {name} never ends: it uses itself, or grows too large."
    NO_ARGUMENT = "The macro {name} needs {count} in braces after it."


class Macro(NamedTuple):
    body: str
    arguments: int
    default: str | None
    """For a first argument that is optional."""


def _group_end(text: str, start: int) -> int | None:
    """After the brace that closes the one at `start`."""
    depth = 0
    for token in _TOKEN.finditer(text, start):
        depth += (token[0] == "{") - (token[0] == "}")
        if not depth:
            return token.end()
    return None


def take_out_macros(text: str) -> tuple[str, dict[str, Macro]]:
    """The text without the definitions, in as many lines as before, and the macros by name."""
    macros, kept, done = {}, [], 0
    for found in _DEFINITION_OR_OTHER.finditer(text):
        if found["other"] or found.start() < done:
            continue
        if (end := _group_end(text, found.end())) is None:
            break
        is_operator, star, braced, bare, count, default, defined, numbers = found.groups()[:8]
        body = " ".join(text[found.end() + 1 : end - 1].split())
        body = rf"\operatorname{star}{{{body}}}" if is_operator else body
        macros[braced or bare or defined] = Macro(body, int(count or len(numbers or "") // 2), default)
        kept += [text[done : found.start()], _TAKEN_OUT, "\n" * text.count("\n", found.start(), end)]
        done = end
    if not macros:
        return text, macros
    rest = _NOTHING_LEFT.sub(lambda empty: "\n" * empty[0].count("\n"), "".join(kept) + text[done:])
    return re.sub(rf"{_TAKEN_OUT} *", "", rest), macros


def expanded(text: str, macros: Mapping[str, Macro]) -> str:
    place, uses, longest = 0, 0, len(text) + _MOST_LETTERS
    while macros and (found := _COMMAND.search(text, place)):
        name, place = found[0], found.end()
        if name not in macros:
            continue
        uses += 1
        if uses > _MOST_USES or len(text) > longest:
            raise Refusal(MacroReason.ENDLESS, name=name)
        body, end = _filled(name, macros[name], text, place)
        place = found.start()
        text = _joined(_joined(text[:place], body), text[end:])
    return text


def _joined(before: str, after: str) -> str:
    """A letter must not lengthen the name of a command."""
    return before + " " * bool(after[:1].isalpha() and _ENDS_IN_COMMAND.search(before[-40:])) + after


def _filled(name: str, macro: Macro, text: str, place: int) -> tuple[str, int]:
    """Its body with the arguments that follow `place`, and where those end."""
    arguments = []
    if macro.default is not None:
        given = re.compile(r"\[([^\]]*)\]").match(text, place)
        arguments, place = [given[1] if given else macro.default], given.end() if given else place
    while len(arguments) < macro.arguments:
        token = re.compile(r"\s*(\\[A-Za-z]+|[^\s$}])").match(text, place)
        end = token and (_group_end(text, token.start(1)) if token[1] == "{" else token.end())
        if not token or not end:
            count = "{…}" * macro.arguments
            raise Refusal(MacroReason.NO_ARGUMENT, name=name, count=count)
        arguments.append(text[token.end() : end - 1] if token[1] == "{" else token[1])
        place = end
    body = ""
    for piece in re.split(r"(#[1-9])", macro.body):
        is_argument = re.fullmatch(r"#[1-9]", piece) and int(piece[1]) <= len(arguments)
        body = _joined(body, arguments[int(piece[1]) - 1] if is_argument else piece)
    return body, place
