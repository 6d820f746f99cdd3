"""All that is wrong with a lesson: in its text and fences, and in its formulas."""

from collections.abc import Iterator, Mapping
from functools import lru_cache

from perceptron_app.i18n import explain, language, tr
from perceptron_app.text.typeset import MOST_LETTERS, located_problems
from perceptron_engine.base.reasons import Reason, Refusal
from perceptron_engine.lessons.macros import Macro, expanded, take_out_macros
from perceptron_engine.lessons.outline import Block, joined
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
    macros = {**shared, **take_out_macros(markdown)[1]}
    for scene in written_scenes(markdown)[:count]:
        texts = (lines for beat in scene.beats for lines in (beat.words, beat.question_lines) if lines)
        for lines in ([Block(scene.title or "", scene.line)], *texts):
            try:
                causes = _causes(expanded(joined(lines), macros), language())
            except Refusal:  # The script has this fault already.
                continue
            yield from ((lines[min(place, len(lines) - 1)].line, cause) for place, cause in causes)


@lru_cache(maxsize=4096)
def _causes(text: str, language_of_causes: str) -> list[tuple[int, Refusal]]:
    """Each with its line in the text, from 0."""
    return [
        *((line, Refusal(FaultReason.IN_WORDS, problem=problem)) for line, problem in located_problems(text)),
        *((line, nearest_refusal(name, FACTS)) for line, name in misspelt_facts(text[:MOST_LETTERS])),
    ]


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
