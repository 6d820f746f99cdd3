"""The bar that moves through the run."""

from functools import partial

from PySide6.QtWidgets import QMenu

from perceptron_app.controls.basic import add_check, icon_button, label, lay_own_paper, put_icon, row
from perceptron_app.controls.panel import Panel
from perceptron_app.controls.timeline import Timeline
from perceptron_app.controls.transport import back_button, main_button, restart_button, speed_name
from perceptron_app.i18n import tr
from perceptron_app.learners.registry import presenter_of
from perceptron_app.state.playback import SPEEDS
from perceptron_app.state.results import RivalResults
from perceptron_app.state.workbench import Workbench
from perceptron_engine.base.reasons import translatable
from perceptron_engine.runs.timeline import Unit

_UPDATE_OF = translatable("update {place:,} of {last:,}")
_VISIT_OF = translatable("visit {visit:,} of {visits:,}")


def stride_names() -> dict[Unit, str]:
    return {
        Unit.VISIT: tr("Step by visit"),
        Unit.UPDATE: tr("Step by update"),
        Unit.EPOCH: tr("Step by epoch"),
    }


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
            # The number of updates would tell a class that is being asked how many mistakes are left.
            by_update = board.cursor.stride is Unit.UPDATE and not (rival or bench.playback.hides_future)
            if by_update:
                wording = partial(tr, _UPDATE_OF, last=frame.run.updates)
                self._show_place(wording(place=frame.updates), wording(place=frame.run.updates))
            else:
                wording = partial(tr, _VISIT_OF, visits=frame.run.visits)
                self._show_place(wording(visit=frame.visit), wording(visit=frame.run.visits))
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
        playback = bench.playback
        self.start, self.back = restart_button(playback.to_start), back_button(partial(playback.step, -1))
        self.step = main_button(tr("Step"), "step-forward", playback.step, tr("Step (→ or Page Down)"))
        self.play = icon_button("play", tr("Play"), playback.toggle, tr("Play or pause (Space)"))
        self.position = SlimTimeline(bench)
        lay_own_paper(self.position.timeline, self.position.place)
        self.pace = icon_button("gauge", tr("Speed and size of a step"))
        self.pace.setMenu(menu := QMenu(self))
        menu.aboutToShow.connect(self._fill_pace)
        self.setLayout(row(self.start, self.back, self.step, self.play, (self.position, 1), self.pace, gap=5))

    def _fill_pace(self) -> None:
        menu, playback, board = self.pace.menu(), self.bench.playback, self.bench.board
        menu.clear()
        for speed in SPEEDS:
            add_check(menu, speed_name(speed), speed == playback.speed, partial(playback.set_speed, speed))
        menu.addSeparator()
        if not board.is_asking:
            for unit, name in stride_names().items():
                add_check(menu, name, unit is board.cursor.stride, partial(playback.set_stride, unit))
            beats = presenter_of(board.settings).beats_name()
            add_check(menu, beats, board.cursor.in_two_beats, playback.toggle_beats)
            menu.addSeparator()
        menu.addAction(tr("Go to the end") + "\tEnd", playback.to_end).setEnabled(not playback.is_at_end)

    def inputs(self) -> object:
        bench, frame = self.bench, self.bench.frame
        return bench.setup_revision, bool(frame and frame.visit), bench.playback.is_at_end

    def refresh(self) -> None:
        bench, frame, is_playing = self.bench, self.bench.frame, self.bench.playback.is_playing
        for widget in (self.start, self.back):
            widget.setEnabled(bool(frame and frame.visit))
        self.step.setEnabled(not bench.playback.is_at_end or bool(frame and bench.board.is_at_question))
        attempt = bench.board.practice
        skips = bench.board.is_at_question and attempt is not None and not attempt.is_shown
        self.step.setText(tr("Skip step") if skips else tr("Step"))
        self.step.setToolTip(
            tr("Show this step worked (Page Down)") if skips else tr("Step (→ or Page Down)")
        )
        self.play.setEnabled(frame is not None or is_playing)
        if (name := tr("Pause") if is_playing else tr("Play")) != self.play.accessibleName():
            self.play.setAccessibleName(name)
            put_icon(self.play, "pause" if is_playing else "play")
