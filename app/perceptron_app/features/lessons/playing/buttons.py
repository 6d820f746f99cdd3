"""The buttons of a lesson on the stage."""

from functools import partial

from PySide6.QtCore import QSize
from PySide6.QtWidgets import QSizePolicy

from perceptron_app.controls.basic import button, icon, icon_button, label, row
from perceptron_app.controls.panel import Panel
from perceptron_app.features.lessons.scenes.presses import LETTERS, Cell
from perceptron_app.i18n import tr
from perceptron_app.state.workbench import Workbench
from perceptron_app.theme import Style

from .counting import can_count, count_hands
from .guessing import can_guess, hold_next_handle
from .jumping import toggle_overview
from .lesson import Browsing, Holding, Lesson


def key_hint(lesson: Lesson) -> str:
    """What the keys do now, where that is not the usual."""
    task = lesson.task
    if isinstance(task, Cell):
        return tr("Type the hands for {letter}, then Enter. H: the other count.", letter=LETTERS[task.choice])
    if isinstance(task, Holding):
        return tr("The arrows move the line. L: the next handle. Enter: done.")
    if lesson.typed:
        return tr("Enter goes to scene {number}.", number=lesson.typed)
    return tr("Enter, or the clicker’s blank button, opens the scene.") if isinstance(task, Browsing) else ""


class KeyHint(Panel):
    def __init__(self, bench: Workbench, scale: float) -> None:
        super().__init__(bench)
        self.words = label(kind="quiet")
        self.words.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.setLayout(row((self.words, 1)))
        self.scale_to(scale)

    def scale_to(self, scale: float) -> None:
        self.setStyleSheet(f"* {{ font-size: {max(11, round(15 * scale))}px; }}")

    def refresh(self) -> None:
        self.words.setText(key_hint(Lesson.of(self.bench)))


class LessonControls(Panel):
    """Back, the place in the lesson, on, the ways to predict and to jump, and the two ways out."""

    def __init__(self, bench: Workbench, scale: float, is_on_right: bool = False) -> None:
        super().__init__(bench)
        lesson = Lesson.of(bench)
        self.back = icon_button("chevron-left", tr("Back"), lesson.back, tr("Back (Page Up)"))
        self.on = icon_button("chevron-right", tr("Step"), lesson.forward, tr("On (Page Down)"))
        self.place = label(kind="quiet")
        tip = tr("Leave the script to answer a question, and come back later (E)")
        self.explore = button(tr("Explore"), bench.toggle_exploring, tip, "plain")
        self.end = button(tr("End lesson"), bench.end_lesson, kind="plain")
        self.hands = button(tr("Count hands (H)"), partial(count_hands, bench), kind="plain")
        tip = tr("Move the line with the arrow keys, or drag it")
        self.line = button(tr("Place the line (L)"), partial(hold_next_handle, bench), tip, "plain")
        tip = tr("Show all scenes (O), or type a scene’s number and Enter")
        self.scenes = button(tr("Scenes"), partial(toggle_overview, bench), tip, "plain")
        lasting = (self.back, self.place, self.on, self.scenes, self.explore, self.end)
        passing = (self.hands, self.line)  # On the free side, so that the others hold still.
        self.setLayout(row(*(passing + lasting if is_on_right else lasting + passing), gap=2))
        self.scale_to(scale)

    def scale_to(self, scale: float) -> None:
        """They follow the size of a slide or a screen, where other controls follow the window's style."""
        style = Style(self.look.colours, scale)
        self.setStyleSheet(
            f"* {{ font-size: {max(11, style.px(15))}px; }} QPushButton#icon {{ min-height: 0; }} "
            f"QPushButton#plain {{ min-height: {style.px(24)}px; padding: 0 {style.px(8)}px; }}"
        )
        for arrow, name in ((self.back, "chevron-left"), (self.on, "chevron-right")):
            arrow.setIcon(icon(name, style, "ink", 24))
            arrow.setIconSize(QSize(style.px(24), style.px(24)))
            arrow.setFixedSize(style.px(36), style.px(30))

    def refresh(self) -> None:
        if lesson := self.bench.mode.lesson:
            self.place.setText(lesson.place_text)
            self.on.setEnabled(not Lesson.of(self.bench).is_at_end)
            is_free = Lesson.of(self.bench).task is None  # Otherwise the hint needs the room.
            self.hands.setVisible(is_free and can_count(self.bench))
            self.line.setVisible(is_free and can_guess(self.bench))
