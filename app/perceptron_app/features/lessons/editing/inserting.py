"""Puts new scenes, beats and blocks into a lesson's text, and keeps its translations in step."""

import re
from collections.abc import Callable
from typing import NamedTuple
from urllib.parse import quote

from perceptron_app.features.lessons.scenes.scripts import place_of_line, written_scenes
from perceptron_app.i18n import LANGUAGES, language, speaking, tr
from perceptron_engine.document.document import LessonSource
from perceptron_engine.lessons.outline import BEAT, CODE, DIV, HEADING, RULE, WrittenScene

from .desk import Caret


class Piece(NamedTuple):
    text: str
    placeholder: str = ""
    """The words in it that are to be typed over."""


def scene(number: int) -> Piece:
    title = tr("Scene {number}", number=number)
    return Piece(f"## {title}", title)


def beat() -> Piece:
    words = tr("This comes on the next press.")
    return Piece(f". . .\n\n{words}", words)


def open_question() -> Piece:
    asked = tr("Your question?")
    return Piece(f"::: {{.question}}\n{asked}\n\n{tr('Its answer.')}\n:::", asked)


def question_with_choices() -> Piece:
    asked, right, wrong = tr("Your question?"), tr("The right choice"), tr("A wrong choice")
    return Piece(f"::: {{.question}}\n{asked}\n\n- [ ] {wrong}\n- [x] {right}\n:::", asked)


def note() -> Piece:
    words = tr("Only you see this.")
    return Piece(f"::: {{.notes}}\n{words}\n:::", words)


def picture(name: str) -> Piece:
    words = tr("What the picture shows")
    return Piece(f"![{words}]({name})", words)


def escaped(path: str) -> str:
    return re.sub(r"[\s%()<>\"#?]", lambda sign: quote(sign[0]), path)


def picture_name(stem: str, suffix: str, is_taken: Callable[[str], bool]) -> str:
    """A name like the file's that needs no escaping, in Markdown or on any disk."""
    stem = re.sub(r"\W+", "-", stem).strip("-")[:60] or "picture"
    name, number = stem + suffix, 1
    while is_taken(name):
        number += 1
        name = f"{stem}-{number}{suffix}"
    return name


def empty_lesson() -> LessonSource:
    spoken = "" if language() == "en" else f"lang: {language()}\n"
    return LessonSource(texts={language(): f"---\ntitle: {tr('My lesson')}\n{spoken}---\n"})


def first_lesson() -> LessonSource:
    """A few lines that already play."""
    parts = (
        f"## {tr('Find a line')}",
        "```{perceptron}\npreset: example-2-1\n```",
        tr("How many updates will it take?"),
        "\n. . .",
        "```{perceptron}\nat: end\n```",
        tr("It took {updates} updates.", updates="{updates}"),
    )
    return LessonSource(texts={language(): "\n".join((empty_lesson().texts[language()], *parts, ""))})


class _Edition:
    """One language's text. A gap is a place between lines, named by the number of lines before it."""

    def __init__(self, code: str, text: str) -> None:
        self.code, self.lines, self.scenes = code, text.split("\n"), written_scenes(text)

    def end_of_scene(self, place: int) -> int:
        """Before the name of a part, which belongs to the scene that follows."""
        if place + 1 >= len(self.scenes):
            return self._before_blanks(len(self.lines))
        gap = self.scenes[place + 1].line - 1
        while gap > self.scenes[place].line and _only_divides(self.lines[gap - 1]):
            gap -= 1
        return gap

    def end_of_beat(self, place: int, beat: int) -> int:
        later = self.scenes[place].beats[beat + 1 :] if place < len(self.scenes) else []
        return self._before_blanks(later[0].line - 1) if later else self.end_of_scene(place)

    def end_of_block(self, line: int) -> int:
        """After the paragraph, fence or block that holds this line."""
        place, beat = place_of_line(self.scenes, line)
        end, depth, is_in_code, is_in_formula = self.end_of_beat(place, beat), 0, False, False
        for gap in range(self.scenes[place].beats[beat].line - 1 if self.scenes else end, end):
            text = self.lines[gap]
            is_between_blocks = not (text.strip() or depth or is_in_code or is_in_formula)
            if gap >= line - 1 and is_between_blocks and not self._is_before_opening_fence(gap):
                return gap
            is_in_code ^= bool(CODE.fullmatch(text))
            is_in_formula ^= text.count("$$") % 2 == 1
            if not is_in_code and (div := DIV.fullmatch(text)):
                depth = depth + 1 if div[1] else max(0, depth - 1)
        return end

    def _is_before_opening_fence(self, gap: int) -> bool:
        """Whether the gap parts a title, or a beat's mark, from its fence."""
        above = self.lines[max(0, self._before_blanks(gap) - 1)]
        below = next((line for line in self.lines[gap:] if line.strip()), "")
        return _begins_a_beat(above) and bool(CODE.fullmatch(below))

    def start_of_beat(self, place: int, beat: int) -> int:
        line = self.scenes[place].beats[beat].line
        return line if _begins_a_beat(self.lines[line - 1]) else line - 1

    def _before_blanks(self, gap: int) -> int:
        while gap and not self.lines[gap - 1].strip():
            gap -= 1
        return gap

    def with_piece(self, gap: int, make: Callable[[], Piece]) -> tuple[str, Caret]:
        """The text with the piece and any blank line that it needs, and the place of its placeholder."""
        with speaking(self.code if self.code in LANGUAGES else language()):
            text, placeholder = make()
        before, after = self.lines[:gap], self.lines[gap:]
        written = text.split("\n")
        before += [""] if before and _needs_blank(before[-1], written[0]) else []
        after = after if after and not _needs_blank(written[-1], after[0]) else ["", *after]
        ahead = text[: text.index(placeholder) if placeholder else len(text)].split("\n")
        caret = Caret(self.code, len(before) + len(ahead), len(ahead[-1]), len(placeholder))
        return "\n".join([*before, text, *after]), caret


def _begins_a_beat(line: str) -> bool:
    return any(mark.fullmatch(line) for mark in (HEADING, RULE, BEAT))


def _needs_blank(above: str, below: str) -> bool:
    """Before a new scene, and where Markdown would run the two lines together."""
    if not (above.strip() and below.strip()):
        return False
    if HEADING.fullmatch(below) or RULE.fullmatch(below):
        return True
    return not (any(mark.fullmatch(above) for mark in (HEADING, CODE, DIV)) or CODE.fullmatch(below))


def _only_divides(line: str) -> bool:
    heading = HEADING.fullmatch(line)
    return not line.strip() or bool(RULE.fullmatch(line)) or (heading is not None and heading[1] == "#")


def _editions(source: LessonSource) -> dict[str, _Edition]:
    return {code: _Edition(code, text) for code, text in source.texts.items()}


def _with_pieces(
    source: LessonSource, pieces: dict[str, tuple[str, Caret]], shown: str
) -> tuple[LessonSource, Caret]:
    texts = source.texts | {code: text for code, (text, _) in pieces.items()}
    return source.but(texts=texts), pieces[shown][1]


def with_scene(source: LessonSource, caret: Caret, fence: str = "") -> tuple[LessonSource, Caret]:
    """After the scene at the caret. With a fence, the caret goes to the text that has the fences."""
    editions, main = _editions(source), next(iter(source.texts))
    scenes = editions[caret.language].scenes
    place = place_of_line(scenes, caret.line)[0]

    def piece(code: str) -> Callable[[], Piece]:
        def make() -> Piece:
            text, title = scene(min(place + 1, len(scenes)) + 1)
            return Piece(f"{text}\n{fence}" if fence and code == main else text, title)

        return make

    pieces = {code: each.with_piece(each.end_of_scene(place), piece(code)) for code, each in editions.items()}
    return _with_pieces(source, pieces, main if fence else caret.language)


def with_block(source: LessonSource, caret: Caret, make: Callable[[], Piece]) -> tuple[LessonSource, Caret]:
    """After the block at the caret. With translations it ends that beat in each, where they surely agree."""
    editions = _editions(source)
    shown = editions[caret.language]
    place, beat = place_of_line(shown.scenes, caret.line)
    if len(editions) == 1 or make is note:
        pieces = {shown.code: shown.with_piece(shown.end_of_block(caret.line), make)}
    else:
        pieces = {
            code: each.with_piece(each.end_of_beat(place, beat), make)
            for code, each in editions.items()
            if each is shown or _has_beat(each.scenes, place, beat)
        }
    return _with_pieces(source, pieces, shown.code)


def _has_beat(scenes: list[WrittenScene], place: int, beat: int) -> bool:
    return place < len(scenes) and beat < len(scenes[place].beats)


def with_fence(source: LessonSource, caret: Caret, fence: str) -> tuple[LessonSource, Caret, int]:
    """In the scene at the caret if that has nothing to show yet, or else in a new one. Also its number."""
    editions = _editions(source)
    main = next(iter(editions.values()))
    place, beat = place_of_line(editions[caret.language].scenes, caret.line)
    beats = main.scenes[place].beats if _has_beat(main.scenes, place, beat) else []
    if beats and not any(each.fences for each in beats) and not beats[beat].picture:
        piece = main.with_piece(main.start_of_beat(place, beat), lambda: Piece(fence))
        return *_with_pieces(source, {main.code: piece}, main.code), place + 1
    return *with_scene(source, caret, fence), min(place + 1, len(main.scenes)) + 1


def number(name: str, before: str) -> str:
    """The fact as it is written after this text. In a formula, braces are LaTeX's own."""
    paragraph = before.rpartition("\n\n")[2]
    is_in_formula = len(re.findall(r"(?<!\\)\$\$?|\\[][()]|\\(?:begin|end)\{", paragraph)) % 2
    return f"\\fact{{{name}}}" if is_in_formula else f"{{{name}}}"
