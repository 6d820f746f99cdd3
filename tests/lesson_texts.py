"""Lessons for tests, from their Markdown."""

from perceptron_app.features.lessons.scenes.scripts import script_of
from perceptron_engine.document.document import LessonSource


def source_of(markdown, files=None, **translations):
    return LessonSource(texts={"en": markdown, **translations}, files=files or {})


def script_in(source, folder=None):
    """Of a lesson that must have no faults."""
    script = script_of(source_of(source) if isinstance(source, str) else source, folder)
    assert [(fault.line, str(fault.cause)) for fault in script.faults] == []
    return script


def fence(*lines):
    return "```{perceptron}\n" + "".join(f"{line}\n" for line in lines) + "```\n"
