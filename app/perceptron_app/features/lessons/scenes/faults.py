"""All that is wrong with a lesson: in its text and fences, and in its formulas."""

import re
from collections.abc import Iterator, Mapping
from functools import lru_cache

from perceptron_app.i18n import explain, language, tr
from perceptron_app.text.typeset import MOST_LETTERS, located_problems
from perceptron_engine.base.reasons import Reason, Refusal
from perceptron_engine.lessons.macros import Macro, expanded, take_out_macros
from perceptron_engine.lessons.outline import WrittenScene
from perceptron_engine.lessons.scenes import Fault, Script
from perceptron_engine.lessons.values import nearest_refusal

from .facts import FACTS, misspelt_facts
from .scripts import written_scenes


class FaultReason(Reason):
    IN_WORDS = "{problem}"


def faults_in(script: Script) -> list[Fault]:
    """A translation counts while its language is shown. It typesets, so it is for the window's thread."""
    faults = list(script.faults)
    if script.source:
        main = next(iter(script.source.texts))
        _, shared = take_out_macros(script.source.texts[main])
        for code in {main, language()} & script.source.texts.keys():
            found = _faults_in_words(script.source.texts[code], shared, len(script.scenes))
            faults += [Fault(line, cause, "" if code == main else code) for line, cause in found]
    return sorted(faults, key=lambda fault: (fault.translation, fault.line))


def _faults_in_words(markdown: str, shared: Mapping[str, Macro], count: int) -> Iterator[tuple[int, Refusal]]:
    """In the first `count` scenes."""
    without_macros, own = take_out_macros(markdown)
    lines, macros = without_macros.split("\n"), {**shared, **own}
    for scene in written_scenes(markdown)[:count]:
        for start, words in _shown_words(scene):
            try:
                causes = _causes(expanded("\n".join(words), macros), language())
            except Refusal:  # The script has this fault already.
                continue
            reach = max((place + 1 for place, _ in causes), default=0)
            numbers = _line_numbers(words[:reach], lines, start)
            yield from ((numbers[min(place, len(words) - 1)], cause) for place, cause in causes)


def _shown_words(scene: WrittenScene) -> Iterator[tuple[int, list[str]]]:
    """The lines of each text, after the number of a line at or before its first."""
    yield scene.line, [scene.title or ""]
    for beat in scene.beats:
        yield beat.line, beat.words
        if beat.question:
            yield beat.question.line, beat.question.text.split("\n")


@lru_cache(maxsize=4096)
def _causes(text: str, language_of_causes: str) -> list[tuple[int, Refusal]]:
    """Each with its line in the text, from 0."""
    return [
        *((line, Refusal(FaultReason.IN_WORDS, problem=problem)) for line, problem in located_problems(text)),
        *((line, nearest_refusal(name, FACTS)) for line, name in misspelt_facts(text[:MOST_LETTERS])),
    ]


def _line_numbers(words: list[str], lines: list[str], start: int) -> list[int]:
    """Where each of these lines stands in the lesson, in which fences, notes and comments lie between."""
    numbers, place = [], start - 1
    for line in words:
        typed = (at for at in range(place, len(lines)) if _is_from(line, lines[at]))
        found = next(typed, None) if line.strip() else None
        numbers.append((place if found is None else found) + 1)
        place = place if found is None else found + 1
    return numbers


def _is_from(words: str, line: str) -> bool:
    """Whether these words are what is left of a line without its comments, or its heading's marks."""
    if line.lstrip().startswith("#"):
        return words in line
    return words == re.sub(r"<!--.*?-->", "", line) or (
        "<!--" in line and words.startswith(line.split("<!--")[0])
    )


def fault_text(fault: Fault) -> str:
    cause = explain(fault.cause)
    if fault.translation:
        return tr(
            "Line {line} of the translation ({language}): {cause}",
            line=fault.line,
            language=fault.translation,
            cause=cause,
        )
    return tr("Line {line}: {cause}", line=fault.line, cause=cause)
