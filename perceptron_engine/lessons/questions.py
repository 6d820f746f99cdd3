"""What a `::: {.question}` block holds."""

import re
from typing import NamedTuple

from .outline import BEAT, CODE

CHOICE = re.compile(r" {0,3}(?:[-*+]|\d+[.)]) +\[([ xX])\](?: +(.*))?")
MOST_CHOICES = 6


class WrittenQuestion(NamedTuple):
    text: str
    choices: list[str]
    correct: tuple[int, ...]
    answer: str


def question_in(block: str) -> WrittenQuestion:
    """The answer is what follows the choices or a line of `. . .`, or else the last of several paragraphs."""
    asked: list[str] = []
    choices: list[str] = []
    correct: list[int] = []
    answer: list[str] | None = None
    follows_gap = is_code = False
    for line in block.strip("\n").split("\n"):
        is_code ^= bool(CODE.fullmatch(line))
        if answer is not None:
            answer.append(line)
        elif is_code and not choices:
            asked.append(line)
        elif BEAT.fullmatch(line):
            answer = []
        elif choice := CHOICE.fullmatch(line):
            correct += [len(choices)] * (choice[1] != " ")
            choices.append(choice[2] or "")
        elif not choices:
            asked.append(line)
        elif line.strip() and follows_gap:
            answer = [line]
        elif line.strip():
            choices[-1] += "\n" + line.strip()
        follows_gap = not line.strip()
    text = "\n".join(asked).strip()
    if answer is None and not choices and (gaps := list(re.finditer(r"\n\s*\n", text))):
        text, answer = text[: gaps[-1].start()], [text[gaps[-1].end() :]]
    return WrittenQuestion(
        text, [each.strip() for each in choices], tuple(correct), "\n".join(answer or []).strip()
    )
