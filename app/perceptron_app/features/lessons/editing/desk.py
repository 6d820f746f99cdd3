"""Which lesson the Lessons page shows, and where its text cursor is."""

from typing import NamedTuple

from perceptron_app.i18n import language
from perceptron_app.state.workbench import FeatureState, Workbench
from perceptron_engine.document.document import LessonSource


class Caret(NamedTuple):
    """A place in one language's text."""

    language: str = ""
    line: int = 1
    column: int = 0
    selected: int = 0
    """How many letters after it are selected."""


class Desk(FeatureState):
    def __init__(self, bench: Workbench) -> None:
        super().__init__(bench)
        self.built_in: str | None = None
        """The name of the built-in lesson on show. None for the user's own."""
        self.carets: dict[str | None, Caret] = {}
        """Of each lesson that has been on show, by that name."""
        self.is_covered = False
        """From the start of presenting until the user asks for the text, which has the notes and answers."""

    def uncover(self) -> None:
        """Never before the class."""
        self.is_covered &= self._bench.mode.is_presenting or self._bench.mode.lesson is not None

    def caret_in(self, source: LessonSource, name: str | None = None) -> Caret:
        """It starts in the user's language, if the lesson has that."""
        caret = self.carets.get(name, Caret())
        if caret.language in source.texts:
            return caret
        return Caret(language() if language() in source.texts else next(iter(source.texts)))

    def show(self, name: str | None, caret: Caret | None = None) -> None:
        self.built_in = name
        self.uncover()
        if caret:
            self.carets[name] = caret
        self._bench.announce()

    def write(self, source: LessonSource, caret: Caret) -> None:
        """Change the user's own lesson, and move to the change."""
        self.built_in, self.carets[None] = None, caret
        self.uncover()
        self._bench.edit_own_lesson(source)

    def follow_change(self, before: LessonSource, after: LessonSource) -> None:
        """Show the text that changed, so that no Undo goes unseen."""
        changed = [code for code, text in after.texts.items() if text != before.texts.get(code)]
        if changed:
            self.built_in = None
            if self.caret_in(after).language not in changed:
                self.carets[None] = Caret(changed[0])
