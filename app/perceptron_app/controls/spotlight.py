"""What is being pointed at. It is no part of the document, and its changes are not announced as changes."""

from PySide6.QtCore import QObject, Signal

from perceptron_app.state.tempo import Haste
from perceptron_app.state.workbench import FeatureState, Workbench
from perceptron_app.text.targets import Target
from perceptron_engine.document.point_edits import Which


def target_of(which: Which | None) -> Target | None:
    return None if which is None else Target((which.place,), which.is_test)


class Spotlight(FeatureState, QObject):
    moved = Signal()

    def __init__(self, bench: Workbench) -> None:
        QObject.__init__(self, bench)
        self._bench = bench
        self.target = target_of(bench.selection)
        """What is under the mouse, or else the selected point."""
        self.is_on_words = True
        """False in a fast drag, which rewrites them too often for a highlight to be read."""
        bench.setup_changed.connect(self._let_go)
        bench.changed.connect(self._follow_tempo)

    def _follow_tempo(self) -> None:
        if self.is_on_words == (self._bench.tempo.haste is Haste.DRAG):
            self.is_on_words = not self.is_on_words
            self.moved.emit()

    def point_at(self, pointed: Target | None) -> None:
        if (target := pointed or target_of(self._bench.selection)) != self.target:
            self.target = target
            self.moved.emit()

    def _let_go(self) -> None:
        """A change of the set-up may have given the points other numbers."""
        self.point_at(None)
