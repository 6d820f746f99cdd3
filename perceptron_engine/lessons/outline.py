"""Cuts a lesson's Markdown into scenes, beats, their blocks and the parts of a question."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from difflib import get_close_matches
from enum import Enum, auto
from typing import NamedTuple

from perceptron_engine.base.reasons import Reason, Refusal

from .scenes import Fault
from .values import nearest_refusal

FENCE = "perceptron"
BEAT = re.compile(r" {0,3}\. ?\. ?\.\s*")
RULE = re.compile(r" {0,3}-{3,}\s*")
HEADING = re.compile(r" {0,3}(#{1,2})(?:[ \t]+(.*?))?\s*")
DIV = re.compile(r"\s*[:：]{3,}\s*(.*?)[\s:：]*")
NEARLY_NOTES = re.compile(
    r"[\s>*-]*(?:[:：;]+\s*[{(\[]?|[{(\[]\s*\.)\s*\.?\s*notes?\b\s*[})\]]?.*", re.IGNORECASE
)
CODE = re.compile(r"(\s*)(`{3,}(?=[^`]*$)|~{3,})\s*(.*?)\s*")
PICTURE = re.compile(r"\s*!\[(.*)\]\(\s*(?:<([^>]*)>|(.*?))(?:\s+\"[^\"]*\")?\s*\)(?:\{[^}]*\})?\s*")
_ATTRIBUTES = re.compile(r"\s*\{(?:[.#]|[\w-]+=)[^{}]*(?<!\\)\}$|\s+#+$")
_FRONT_MATTER = re.compile(r"\s*---[ \t]*\n(?=[ \t]*[\w-]+:|#)(.*?\n)(?:---|\.\.\.)[ \t]*(?=\n|$)", re.DOTALL)
_COMMENT_OPEN = re.compile(r"(?<![\\`])<!--")
_PRIVATE = ("notes", "hidden", "content-hidden")
_LOOKS_PRIVATE = re.compile("note|speaker", re.IGNORECASE)
CHOICE = re.compile(r" {0,3}(?:[-*+]|\d+[.)]) +\[([ xX])\](?: +(.*))?")
MOST_CHOICES = 6


class OutlineReason(Reason):
    OPEN_BLOCK = "This block has no end. Close it with a line of {mark}."
    NEARLY_NOTES = "To begin speaker’s notes, write ::: {{.notes}} on a line of its own."
    STRAY_END = "This line of ::: closes nothing."
    INSIDE_QUESTION = "A question holds only words and choices. Close it with ::: before this line."


class Block(NamedTuple):
    text: str
    line: int
    """Of its first line of text, from 1."""


def joined(lines: list[Block]) -> str:
    return "\n".join(line.text for line in lines)


class Link(NamedTuple):
    path: str
    description: str
    line: int


@dataclass
class WrittenBeat:
    line: int
    words: list[Block] = field(default_factory=list)
    """A line each."""
    fences: list[Block] = field(default_factory=list)
    question: Block | None = None
    question_lines: list[Block] = field(default_factory=list)
    picture: Link | None = None

    @property
    def is_empty(self) -> bool:
        return not (self.fences or self.question or self.picture or joined(self.words).strip())


@dataclass
class WrittenScene:
    line: int
    title: str | None
    """None if it has no heading of its own."""
    part: str
    beats: list[WrittenBeat]
    notes: list[str] = field(default_factory=list)
    faults: list[Fault] = field(default_factory=list)


class Outline(NamedTuple):
    front_matter: Block
    scenes: list[WrittenScene]


class _Kind(Enum):
    TEXT = auto()
    CODE = auto()
    """A line that shows as typed."""
    FENCE = auto()
    OPEN_CODE = auto()


def _pieces(lines: list[str], first: int) -> Iterator[tuple[_Kind, Block]]:
    """Line by line without comments, but a fence in one piece."""
    place = first
    while place < len(lines):
        number, line = place + 1, lines[place]
        if opening := CODE.fullmatch(line):
            closing = re.compile(rf"\s*{opening[2]}{opening[2][0]}*\s*")
            is_fence = opening[3].strip("{.} ").lower() == FENCE
            end = _end_of_code(lines, place, closing, is_fence)
            if end is None:
                yield _Kind.OPEN_CODE, Block(opening[2], number)
            elif is_fence:
                yield _Kind.FENCE, Block("\n".join(lines[place + 1 : end]), number + 1)
            else:
                yield from ((_Kind.CODE, Block(lines[at], at + 1)) for at in range(place, end + 1))
            place = (place if end is None else end) + 1
            continue
        while (comment := _COMMENT_OPEN.search(line)) and (
            rest := _after_comment(lines, place, line, comment)
        ):
            place, line = rest[0], line[: comment.start()] + rest[1]
        yield _Kind.TEXT, Block(line, number)
        place += 1


def _end_of_code(lines: list[str], start: int, closing: re.Pattern[str], is_fence: bool) -> int | None:
    """A fence that was left open must not take the next fence's end for its own."""
    for place in range(start + 1, len(lines)):
        if closing.fullmatch(lines[place]):
            return place
        if is_fence and CODE.fullmatch(lines[place]):
            break
    return None


def _after_comment(lines: list[str], place: int, line: str, comment: re.Match[str]) -> tuple[int, str] | None:
    """The place of the line where it ends, and the rest of that line."""
    for end in range(place, len(lines)):
        _, mark, rest = (line[comment.end() :] if end == place else lines[end]).partition("-->")
        if mark:
            return end, rest
    return None


class _Div(NamedTuple):
    kind: str
    line: int


class _Reader:
    def __init__(self, first_line: int) -> None:
        self.scenes = [WrittenScene(first_line, None, "", [WrittenBeat(first_line)])]
        self._open: list[_Div] = []
        self._question: list[Block] = []

    def _fault(self, line: int, cause: Refusal) -> None:
        self.scenes[-1].faults.append(Fault(line, cause))

    def _is_inside(self, *kinds: str) -> bool:
        return any(div.kind in kinds for div in self._open)

    def _new_beat(self, line: int) -> WrittenBeat:
        self.scenes[-1].beats.append(WrittenBeat(line))
        return self._beat

    @property
    def _beat(self) -> WrittenBeat:
        return self.scenes[-1].beats[-1]

    def take(self, kind: _Kind, block: Block) -> None:
        text, line = block
        if kind is _Kind.OPEN_CODE:
            self._fault(line, Refusal(OutlineReason.OPEN_BLOCK, mark=text))
        elif kind is _Kind.FENCE:
            self._take_fence(block)
        elif kind is _Kind.CODE:
            self._take_words(text, line)
        elif div := DIV.fullmatch(text):
            self._open_div(div[1], line) if div[1] else self._close_div(line)
        elif NEARLY_NOTES.fullmatch(text):  # What follows must not reach the students.
            self._fault(line, Refusal(OutlineReason.NEARLY_NOTES))
            self._open.append(_Div("notes", line))
        else:
            self._take_line(text, line)

    def _take_fence(self, block: Block) -> None:
        if self._is_inside("question"):
            self._fault(block.line - 1, Refusal(OutlineReason.INSIDE_QUESTION))
        elif not self._is_inside(*_PRIVATE):
            self._beat.fences.append(block)

    def _take_line(self, text: str, line: int) -> None:
        heading, picture = HEADING.fullmatch(text), PICTURE.fullmatch(text)
        if heading:
            self._begin_scene(heading, line)
        elif self._is_inside("question", *_PRIVATE):
            self._take_words(text, line)
        elif RULE.fullmatch(text):
            self._begin_scene(None, line)
        elif BEAT.fullmatch(text):
            self._new_beat(line)
        elif picture:
            beat = self._new_beat(line) if self._beat.picture else self._beat
            beat.picture = Link(picture[2] or picture[3] or "", picture[1], line)
        else:
            self._take_words(text, line)

    def _take_words(self, text: str, line: int) -> None:
        if self._is_inside("notes"):
            self.scenes[-1].notes.append(text)
        elif not self._is_inside(*_PRIVATE):
            (self._question if self._is_inside("question") else self._beat.words).append(Block(text, line))

    def _begin_scene(self, heading: re.Match[str] | None, line: int) -> None:
        self.close_all()
        words = _ATTRIBUTES.sub("", heading[2] or "") if heading else ""
        is_part = heading is not None and heading[1] == "#"
        title = words if heading and not is_part else None
        self.scenes.append(WrittenScene(line, title, words if is_part else "", [WrittenBeat(line)]))

    def _open_div(self, attributes: str, line: int) -> None:
        """Quarto's other blocks are passed through. A misspelt “notes” must not reach the students."""
        names = re.findall(r"(?<![\w=#\"-])\.?([A-Za-z][\w-]*)(?![\w=-])", attributes.lower())
        kind = next((name for name in names if name in ("question", *_PRIVATE)), "")
        for name in () if kind else names:
            is_private = _LOOKS_PRIVATE.search(name) and not name.startswith("callout")
            if near := ["notes"] if is_private else get_close_matches(name, ("notes", "question"), 1, 0.7):
                self._fault(line, nearest_refusal(name, near))
                kind = near[0]
        if kind == "question" and self._is_inside("question", *_PRIVATE):
            kind = ""
        self._open.append(_Div(kind, line))

    def _close_div(self, line: int) -> None:
        if not self._open:
            self._fault(line, Refusal(OutlineReason.STRAY_END))
            return
        div = self._open.pop()
        if div.kind == "notes":
            self.scenes[-1].notes.append("")
        elif div.kind == "question":
            beat = self._new_beat(div.line) if self._beat.question else self._beat
            beat.question = Block(joined(self._question), div.line + 1)
            beat.question_lines, self._question = self._question, []
            beat.words.append(Block("", div.line))

    def close_all(self) -> None:
        while self._open:
            self._fault(self._open[-1].line, Refusal(OutlineReason.OPEN_BLOCK, mark=":::"))
            self._close_div(0)

    @property
    def is_in_block(self) -> bool:
        return bool(self._open)


def _closes_next(pieces: list[tuple[_Kind, Block]], place: int) -> bool:
    """Whether the next line of ::: is an end, so that the block which is open here was not left open."""
    divs = (
        DIV.fullmatch(pieces[at][1].text) for at in range(place, len(pieces)) if pieces[at][0] is _Kind.TEXT
    )
    following = next(filter(None, divs), None)
    return following is not None and not following[1]


def outline_of(markdown: str) -> Outline:
    front = _FRONT_MATTER.match(markdown)
    front_matter = Block(front[1], markdown.count("\n", 0, front.start(1)) + 1) if front else Block("", 1)
    first = markdown.count("\n", 0, front.end()) + 1 if front else 0
    reader, pieces = _Reader(first + 1), list(_pieces(markdown.split("\n"), first))
    for place, (kind, block) in enumerate(pieces):
        # A heading inside a block is the block's own. Otherwise the rest of some notes would become a scene.
        if kind is _Kind.TEXT and reader.is_in_block and HEADING.fullmatch(block.text):
            kind = _Kind.CODE if _closes_next(pieces, place) else kind
        reader.take(kind, block)
    reader.close_all()
    return Outline(front_matter, list(_without_empty_ones(reader.scenes)))


def _without_empty_ones(scenes: list[WrittenScene]) -> Iterator[WrittenScene]:
    """A part's heading passes its name on to the next scene, unless words follow it."""
    part = ""
    for scene in scenes:
        part = scene.part or part
        is_empty = all(beat.is_empty for beat in scene.beats) and not scene.notes and not scene.faults
        if scene.title is None and is_empty:
            continue
        scene.title = scene.part if scene.title is None else scene.title
        scene.part, part = part, ""
        yield scene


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


def as_typed(text: str) -> str:
    """Markdown that shows each line of this text as a paragraph, with no sign taken for markup."""
    signs = r"([\\`*$<&|~]|(?<![^\W_])_|_(?![^\W_]))"  # Within a word, as in a fact's name, _ is no markup.
    escaped = re.sub(signs, r"\\\1", text).replace("](", "]&#40;")
    lines = (line.strip() for line in escaped.splitlines() if line.strip())
    plain = (
        with_plain_start(line) if DIV.match(line) or NEARLY_NOTES.match(line) else line for line in lines
    )
    return "\n\n".join(re.sub(r"^(\d*)([-+#>:.!)=])", r"\1\\\2", line) for line in plain)


def with_plain_start(line: str) -> str:
    """Its first sign shows as typed, and begins nothing."""
    return f"&#{ord(line.lstrip()[0])};{line.lstrip()[1:]}"


def as_heading(markdown: str) -> str:
    """The line that begins a scene with this title."""
    title = " ".join(markdown.split())
    return f"## {title[:-1]}\\{title[-1]}" if _ATTRIBUTES.search(title) else f"## {title}".strip()
