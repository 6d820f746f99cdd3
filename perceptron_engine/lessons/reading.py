"""Reads a lesson's text, and its translations, into scenes. A fault spoils only its own scene."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import NamedTuple

from perceptron_engine.base.reasons import Reason, Refusal
from perceptron_engine.document.board import Text
from perceptron_engine.document.document import LessonSource

from .fence import Fence, Setup, read_fence
from .macros import Macro, expanded, take_out_macros
from .outline import MOST_CHOICES, Block, WrittenBeat, WrittenScene, joined, outline_of, question_in
from .scenes import Beat, Fault, Picture, Question, Scene, Script, Shown
from .shelf import Shelf
from .values import Entries, entries_in

MOST_SCENES, MOST_BEATS = 500, 200


class ReadingReason(Reason):
    TOO_MANY = "A lesson holds up to 500 scenes, each of up to 200 beats."
    MANY_CHOICES = "A question has up to 6 choices."
    OTHER_SCENES = "The translation has {found:,} scenes, and the lesson has {expected:,}."
    OTHER_BEATS = "This scene has {found:,} beats in the translation, and {expected:,} in the lesson."
    OTHER_QUESTION = "The lesson has no question here with this many choices."
    FENCE_IN_TRANSLATION = "A translation takes its fences from the lesson. Remove this one."


class _Edition(NamedTuple):
    """The lesson in one language."""

    language: str
    title: str
    scenes: list[WrittenScene]
    macros: Mapping[str, Macro]


def front_matter(markdown: str, key: str) -> str:
    """Line by line, so that nothing in Quarto's other keys can spoil these."""
    line = re.search(rf"^{key}:.*", outline_of(markdown[:10_000]).front_matter.text, re.MULTILINE)
    entries = entries_in(line[0]) if line else {}
    if isinstance(entries, Fault):  # Such as a title with a colon in it.
        return line[0].partition(":")[2].strip() if line else ""
    value = entries[key].value if entries else ""
    return value if isinstance(value, str) else ""


def _editions(source: LessonSource) -> Iterator[_Edition]:
    shared: dict[str, Macro] = {}
    for language, markdown in source.texts.items():
        text, macros = take_out_macros(markdown)
        shared = shared or macros
        yield _Edition(language, front_matter(text, "title"), outline_of(text).scenes, shared | macros)


def titles_in(source: LessonSource) -> tuple[Text, list[Text]]:
    """Of the lesson and of each scene, which needs none of its fences."""
    editions = list(_editions(source))
    scenes: list[Text] = [{} for _ in editions[0].scenes]
    for edition in editions:
        for title, scene in zip(scenes, edition.scenes, strict=False):
            title |= {edition.language: scene.title} if scene.title else {}
    return {edition.language: edition.title for edition in editions if edition.title}, scenes


def read_lesson(source: LessonSource, shelf: Shelf) -> Script:
    editions = main, *translations = list(_editions(source))
    faults = []
    if len(main.scenes) > MOST_SCENES:
        faults.append(Fault(main.scenes[MOST_SCENES].line, Refusal(ReadingReason.TOO_MANY)))
    for each in translations:
        if (found := len(each.scenes)) != (expected := len(main.scenes)):
            line = each.scenes[min(expected, found - 1)].line if found else 1
            cause = Refusal(ReadingReason.OTHER_SCENES, found=found, expected=expected)
            faults.append(Fault(line, cause, each.language))
    scenes = tuple(
        _SceneReader(editions, place, shelf).scene() for place in range(min(len(main.scenes), MOST_SCENES))
    )
    title = {edition.language: edition.title for edition in editions if edition.title}
    return Script(title, scenes, (*(fault for scene in scenes for fault in scene.faults), *faults), source)


def _fence(block: Block, before: Setup | None, shelf: Shelf) -> Fence | Fault:
    found = entries_in(block.text)
    if isinstance(found, Fault):
        return found._replace(line=block.line + found.line)
    entries = Entries(found)
    try:
        return read_fence(entries, before, shelf)
    except Refusal as refusal:
        return Fault(block.line + entries.line_of(refusal), refusal)


class _SceneReader:
    def __init__(self, editions: list[_Edition], place: int, shelf: Shelf) -> None:
        self._editions = {each.language: each for each in editions}
        self._written = {each.language: each.scenes[place] for each in editions if place < len(each.scenes)}
        self._language, self._shelf = editions[0].language, shelf
        self._faults: list[Fault] = []
        self._setup: Setup | None = None
        self._shown = Shown()
        self._has_faulty_fence = False

    def _fault(self, line: int, cause: Refusal, language: str = "") -> None:
        self._faults.append(Fault(line, cause, "" if language == self._language else language))

    def _text(self, parts: Mapping[str, tuple[str, int]]) -> Text:
        """From each language's words and their line. A language with no words shows the first."""
        text = {}
        for language, (words, line) in parts.items():
            try:
                words = expanded(words, self._editions[language].macros)
            except Refusal as refusal:
                self._fault(line, refusal, language)
            if words.strip():
                text[language] = words.strip("\n").rstrip()
        return text

    def scene(self) -> Scene:
        written, main = self._written, self._written[self._language]
        for language, each in written.items():
            for fault in each.faults:
                self._fault(fault.line, fault.cause, language)
            has_words = not all(beat.is_empty for beat in each.beats)
            if has_words and len(each.beats) != len(main.beats):
                cause = Refusal(ReadingReason.OTHER_BEATS, found=len(each.beats), expected=len(main.beats))
                self._fault(each.line, cause, language)
        if len(main.beats) > MOST_BEATS:
            self._fault(main.beats[MOST_BEATS].line, Refusal(ReadingReason.TOO_MANY))
        beats = tuple(
            self._beat({code: each.beats[place] for code, each in written.items() if place < len(each.beats)})
            for place in range(min(len(main.beats), MOST_BEATS))
        )
        return Scene(
            title=self._text({code: (each.title or "", each.line) for code, each in written.items()}),
            part=self._text({code: (each.part, each.line) for code, each in written.items()}),
            notes=self._text({code: ("\n".join(each.notes), each.line) for code, each in written.items()}),
            beats=beats,
            line=main.line,
            faults=tuple(sorted(self._faults, key=lambda fault: (fault.translation, fault.line))),
        )

    def _beat(self, written: Mapping[str, WrittenBeat]) -> Beat:
        main = written[self._language]
        for language, each in written.items():
            for block in each.fences if each is not main else ():
                self._fault(block.line - 1, Refusal(ReadingReason.FENCE_IN_TRANSLATION), language)
        beat = self._with_fences(Beat(line=main.line), main.fences)
        if main.picture:
            self._show_picture(main.picture.path, main.picture.line, written)
        text = self._text({code: (joined(each.words), each.line) for code, each in written.items()})
        return replace(beat, text=text, question=self._question(written), shown=self._shown)

    def _with_fences(self, beat: Beat, blocks: list[Block]) -> Beat:
        """After a faulty fence the scene shows no picture, since any would be a wrong one."""
        before, keeps_place = self._setup, True
        for block in () if self._has_faulty_fence else blocks:
            fence = _fence(block, self._setup, self._shelf)
            if isinstance(fence, Fault):
                self._faults.append(fence)
                self._has_faulty_fence, self._shown = True, Shown()
                return replace(beat, steps=0, asks_for_a_line=False)
            setup = self._setup = fence.setup
            keeps_place &= fence.keeps_place
            self._shown = Shown(
                setup.plot, setup.card, setup.tab, None if setup.plot else self._shown.picture
            )
            is_unchanged = keeps_place and before is not None and setup.document == before.document
            beat = replace(
                beat,
                state=None if is_unchanged else setup.document,
                keeps_place=keeps_place,
                steps=fence.steps or beat.steps,
                asks_for_a_line=fence.asks_for_a_line or beat.asks_for_a_line,
            )
        return beat

    def _show_picture(self, path: str, line: int, written: Mapping[str, WrittenBeat]) -> None:
        links = {code: (each.picture.description, line) for code, each in written.items() if each.picture}
        try:
            picture = Picture(self._shelf.folder.picture(path), self._text(links))
        except Refusal as refusal:
            self._fault(line, refusal)
        else:
            self._shown = self._shown._replace(plot=False, picture=picture)

    def _question(self, written: Mapping[str, WrittenBeat]) -> Question | None:
        asked = {
            code: (question_in(each.question.text), each.question.line)
            for code, each in written.items()
            if each.question
        }
        main, main_line = asked.get(self._language, (None, 0))
        for language, (question, line) in asked.items():
            if main is None or len(question.choices) != len(main.choices):
                self._fault(line - 1, Refusal(ReadingReason.OTHER_QUESTION), language)
        if main is None:
            return None
        if len(main.choices) > MOST_CHOICES:
            self._fault(main_line - 1, Refusal(ReadingReason.MANY_CHOICES))

        def choice(place: int) -> Text:
            having = {code: each for code, each in asked.items() if place < len(each[0].choices)}
            return self._text({code: (each.choices[place], line) for code, (each, line) in having.items()})

        return Question(
            self._text({code: (question.text, line) for code, (question, line) in asked.items()}),
            tuple(map(choice, range(min(len(main.choices), MOST_CHOICES)))),
            main.correct,
            self._text({code: (question.answer, line) for code, (question, line) in asked.items()}),
        )
