"""The bar that moves through the run."""

from functools import partial

from perceptron_app.controls.basic import FoldingRow, button, label, lay_own_paper, row
from perceptron_app.controls.chooser import Chooser
from perceptron_app.controls.panel import Panel
from perceptron_app.controls.timeline import Timeline
from perceptron_app.features.train.words.card import place_in_run
from perceptron_app.i18n import tr, tr_count
from perceptron_app.state.playback import SPEEDS
from perceptron_app.state.results import RivalResults
from perceptron_app.state.workbench import Workbench
from perceptron_engine.runs.timeline import Unit


def _speed_name(speed: float) -> str:
    count = int(speed)  # Half a step counts as 0, which takes the plural.
    return tr_count("{speed:,} step/s", "{speed:,} steps/s", count, speed=speed)


class SlimTimeline(Panel):
    """Its knob follows every step. Its count, and the ticks of a dragged point's run, follow the words."""

    def __init__(self, bench: Workbench) -> None:
        super().__init__(bench)
        self.timeline = Timeline(self.look, bench.playback.to_visit)
        self.place = label(kind="quiet")
        self._longest: str | None = None
        self.setLayout(row((self.timeline, 1), self.place))

    def refresh(self) -> None:
        bench, board, frame = self.bench, self.bench.board, self.bench.frame
        rival = RivalResults(bench).frame if frame and board.shown_rival else None
        if frame and rival and rival.run.visits > frame.run.visits:
            frame = rival
        asked = board.practice.visit if board.practice and board.is_asking else None
        is_due = bench.tempo.words_are_due
        if is_due or (frame and frame.run is self.timeline.run):
            self.timeline.show_frame(frame, bench.playback.hides_future, length=asked)
        if not is_due:
            return
        if frame is None:
            self._show_place("", "")
        elif asked is None:
            visits = frame.run.visits
            self._show_place(place_in_run(frame.visit, visits), place_in_run(visits, visits))
        else:
            self._show_place(tr("visit {visit:,}", visit=frame.visit), tr("visit {visit:,}", visit=asked))

    def _show_place(self, text: str, longest: str) -> None:
        """With room for the longest text of this run, so that no step needs a layout."""
        self.place.setText(text)
        if longest != self._longest:
            self._longest, metrics = longest, self.place.fontMetrics()
            height = max(metrics.height(), self.timeline.minimumSizeHint().height())
            self.place.setFixedSize(metrics.horizontalAdvance(longest) + self.look.px(4), height)


class Transport(Panel):
    is_words = True

    def __init__(self, bench: Workbench) -> None:
        super().__init__(bench)
        self.setObjectName("box")
        playback = bench.playback
        self.start = button(tr("Start"), playback.to_start, tr("Go to the start (Home)"))
        self.back = button("◀ " + tr("Back"), partial(playback.step, -1), tr("Step back (← or Page Up)"))
        self.step = button(tr("Step") + " ▶", playback.step, tr("Step (→ or Page Down)"), "primary")
        self.play = button(tr("Play"), playback.toggle, tr("Play or pause (Space)"))
        self.play.setMinimumWidth(self.look.px(70))
        self.end = button(tr("End"), playback.to_end, tr("Go to the end (End)"))
        strides = {Unit.VISIT: tr("by visit"), Unit.UPDATE: tr("by update"), Unit.EPOCH: tr("by epoch")}
        self.stride = Chooser(tr("Size of a step"), strides, playback.set_stride)
        self.position = SlimTimeline(bench)
        lay_own_paper(self.position.timeline, self.position.place)
        speeds = {speed: _speed_name(speed) for speed in SPEEDS}
        self.speed = Chooser(tr("Speed"), speeds, playback.set_speed)
        buttons = row(self.start, self.back, self.step, self.play, self.end, self.stride)
        position = row((self.position, 1), self.speed)
        self.setLayout(row(FoldingRow(buttons, position, (0, 1)), margin=8))

    def inputs(self) -> object:
        bench, frame = self.bench, self.bench.frame
        return bench.setup_revision, bool(frame and frame.visit), bench.playback.is_at_end

    def refresh(self) -> None:
        bench, frame = self.bench, self.bench.frame
        for widget in (self.start, self.back):
            widget.setEnabled(bool(frame and frame.visit))
        self.step.setEnabled(not bench.playback.is_at_end or bool(frame and bench.board.is_at_question))
        attempt = bench.board.practice
        skips = bench.board.is_at_question and attempt is not None and not attempt.is_shown
        self.step.setText((tr("Skip step") if skips else tr("Step")) + " ▶")
        self.step.setToolTip(
            tr("Show this step worked (Page Down)") if skips else tr("Step (→ or Page Down)")
        )
        self.end.setEnabled(not bench.playback.is_at_end)
        self.stride.setVisible(not bench.board.is_asking)
        self.play.setEnabled(frame is not None or bench.playback.is_playing)
        self.play.setText(tr("Pause") if bench.playback.is_playing else tr("Play"))
        self.stride.show_value(bench.board.cursor.stride)
        self.speed.show_value(bench.playback.speed)
