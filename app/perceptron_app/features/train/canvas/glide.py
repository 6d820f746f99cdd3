"""Numbers on their way from one value to another."""

from collections.abc import Callable

from PySide6.QtCore import QEasingCurve, QObject, QVariantAnimation

from perceptron_engine.data.dataset import Floats


class Glide(QVariantAnimation):
    def __init__(self, parent: QObject, easing: QEasingCurve.Type, show: Callable[[], None]) -> None:
        super().__init__(parent, startValue=0.0, endValue=1.0)
        self.setEasingCurve(easing)
        self.valueChanged.connect(show)
        self.finished.connect(show)

    @property
    def now(self) -> Floats | None:
        """None at rest."""
        if self.state() is not QVariantAnimation.State.Running:
            return None
        done = float(self.currentValue())
        return (1 - done) * self._from + done * self._to

    def go(self, start: Floats, end: Floats, milliseconds: int) -> None:
        """One that is under way goes on from where it has got to."""
        now = self.now
        self.stop()
        self._from, self._to = start if now is None else now, end
        self.setDuration(milliseconds)
        self.start()
