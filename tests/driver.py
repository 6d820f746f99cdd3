"""Works the real window as a user does: with the mouse, the keys and the menus."""

from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QApplication,
    QCheckBox,
    QFileDialog,
    QLabel,
    QLineEdit,
    QPushButton,
)

from perceptron_app.controls.chooser import Choices, Chooser
from perceptron_app.controls.tabs import Tabs
from perceptron_app.controls.text_view import FittedText
from perceptron_app.features.bayes.state import BayesBench
from perceptron_app.features.lessons.playing.lesson import Lesson
from perceptron_app.features.lessons.playing.slide_view import SlideView
from perceptron_app.features.moons.state import MoonBench
from perceptron_app.features.practice.state import Practice
from perceptron_app.features.train.canvas import Canvas
from perceptron_app.features.train.canvas_area import VerdictButton
from perceptron_app.features.train.panels.feature_chooser import FeatureChooser
from perceptron_app.features.train.panels.preset_gallery import Gallery, PresetButton
from perceptron_app.features.train.panels.weight_log import WeightLogPanel
from perceptron_app.features.train.rule_sheet import RuleSheet
from perceptron_app.features.train.setup_line import SetupLine
from perceptron_app.features.train.view_chooser import ViewChooser
from perceptron_app.views.panel import ViewPanel

LEFT, RIGHT = Qt.MouseButton.LeftButton, Qt.MouseButton.RightButton


def field_is_refused(form, key):
    return key in form.fields and form.fields[key].property("wrong")


class Lab:
    def __init__(self, window, qtbot):
        self.window, self.bench, self.qtbot = window, window.bench, qtbot
        self.moons, self.bayes = MoonBench.of(self.bench), BayesBench.of(self.bench)
        self.lesson, self.practice = Lesson.of(self.bench), Practice.of(self.bench)

    def settle(self):
        """Let the words catch up, and wait for the worker and whatever its results set going."""
        for _ in range(2):
            self.bench.tempo.come_to_rest()
            QApplication.processEvents()
            self.qtbot.waitUntil(lambda: all(map(self.is_stalled, self.bench.worker.jobs)), timeout=120_000)

    def is_stalled(self, topic):
        """Whether a test is holding this job up on purpose."""
        return False

    def visible(self, kind):
        return [widget for widget in self.window.findChildren(kind) if widget.isVisible()]

    def find(self, kind):
        (widget,) = self.visible(kind)
        return widget

    def panel(self, view):
        """The visible panel of the view with this id."""
        (panel,) = [panel for panel in self.visible(ViewPanel) if panel.view.id == view]
        return panel

    def button(self, name):
        """By its text, or for an icon by its name."""
        (found,) = [
            b for b in self.visible(QPushButton) if name in (b.text().strip("◀▶ "), b.accessibleName())
        ]
        return found

    def click(self, target):
        """A widget, or the name of a button."""
        if isinstance(target, str):
            target = self.button(target)
        assert target.isEnabled()
        QTest.mouseClick(target, LEFT, pos=QPoint(10, target.height() // 2))
        self.settle()

    def tab(self, title):
        """In its row, or under More."""
        ((tabs, index),) = [
            (tabs, index)
            for tabs in self.visible(Tabs)
            for index in range(tabs.bar.count())
            if tabs.bar.tabText(index) == title
        ]
        if tabs.bar.isTabVisible(index):
            QTest.mouseClick(tabs.bar, LEFT, pos=tabs.bar.tabRect(index).center())
            self.settle()
        else:
            self.choose(tabs.more, title)

    def rule_form(self):
        """Opens the rule's sheet."""
        if not self.bench.is_sheet_open:
            self.click(self.find(SetupLine).rule)
        return self.find(RuleSheet).form

    def close_sheet(self):
        if self.bench.is_sheet_open:
            self.click(self.find(SetupLine).rule)

    def set_rule(self, key, value):
        """Types or chooses one setting, and closes the sheet again unless it is refused."""
        if key == "eta":
            self.type_into(self.rate_field, value)
            return
        form = self.rule_form()
        if key == "learner":
            self.choose(next(c for c in form.findChildren(Chooser) if c.name == "Learner"), value)
        elif key == "features":
            self.choose(form.findChild(FeatureChooser), value)
        elif isinstance(field := form.fields[key], QLineEdit):
            self.type_into(field, value)
        elif isinstance(field, QCheckBox):
            if field.isChecked() != value:
                self.click(field)
        else:
            self.choose(field, value)
        if not field_is_refused(form, key):
            self.close_sheet()

    @property
    def rate_field(self):
        return self.find(SetupLine).rate.field

    @property
    def view_button(self):
        return self.find(ViewChooser).button

    @property
    def verdict(self):
        return self.find(VerdictButton).button

    def view(self, text):
        """An entry under the view's name."""
        self.choose(self.view_button, text)

    def tool(self, text):
        """An entry under More tools."""
        self.choose(self.button("More tools"), text)

    def pace(self, text):
        self.choose(self.button("Speed and size of a step"), text)

    def keys(self, *keys):
        for key in keys:
            self.activate()
            QTest.keySequence(QApplication.focusWidget() or self.window, key)
            self.settle()

    def activate(self):
        """With no window manager, nothing else gives the window back its focus after a popup."""
        front = QApplication.activeModalWidget() or self.window
        if QApplication.activeWindow() is not front:
            front.activateWindow()
            self.qtbot.waitUntil(lambda: QApplication.activeWindow() is front)

    def type_into(self, field, text):
        self.activate()
        field.setFocus()
        field.selectAll()
        field.insert(text)
        QTest.keyClick(field, Qt.Key.Key_Return)
        self.settle()

    def menu_entry(self, button, text):
        """In the button's menu, or in one of its submenus."""
        menu = button.menu()
        menu.popup(QPoint())
        inner = [action.menu() for action in menu.actions() if action.menu()]
        (menu, action), *_ = [
            (each, action)
            for each in (menu, *inner)
            for action in each.actions()
            if action.text().split("   (")[0].split("\t")[0] == text.split("\t")[0]
        ]
        return menu, action

    def choose(self, button, text):
        if isinstance(button, Choices):
            (choice,) = [each for each in button.buttons.values() if each.text() == text]
            self.click(choice)
            return
        menu, action = self.menu_entry(button, text)
        if not menu.isVisible():
            button.menu().close()
            menu.popup(QPoint())
        assert action.isEnabled()
        menu.setActiveAction(action)
        QTest.keyClick(menu, Qt.Key.Key_Return)
        self.settle()

    def command(self, text):
        """An entry of the menus."""
        (action,) = [action for action in self.window.menus.commands if action.text() == text]
        assert action.isEnabled()
        action.trigger()
        self.settle()

    def answer_file_dialog(self, path):
        dialog = self.find(QFileDialog)
        self.type_into(dialog.findChild(QLineEdit, "fileNameEdit"), str(path))

    def preset(self, title):
        self.click(self.find(PresetButton).button)
        popup = QApplication.activePopupWidget().findChild(Gallery)
        popup.query.setText(title)
        gallery = popup.list
        (item,) = gallery.findItems(title, Qt.MatchFlag.MatchExactly)
        gallery.scrollToItem(item)
        QTest.mouseClick(gallery.viewport(), LEFT, pos=gallery.visualItemRect(item).center())
        self.settle()

    @property
    def canvas(self):
        return self.find(Canvas).surface

    def pixel(self, u, v):
        return self.canvas.viewport.pixel(u, v).toPoint()

    def click_at(self, u, v, button=LEFT):
        QTest.mouseClick(self.canvas, button, pos=self.pixel(u, v))
        self.settle()

    def drag(self, *places, view=None):
        view = view or self.canvas
        pixels = [view.viewport.pixel(*place).toPoint() for place in places]
        QTest.mousePress(view, LEFT, pos=pixels[0])
        for pixel in pixels[1:]:
            QTest.mouseMove(view, pixel)
            self.settle()
        QTest.mouseRelease(view, LEFT, pos=pixels[-1])
        self.settle()

    @property
    def points(self):
        dataset = self.bench.board.dataset
        return [
            (*point, y) for point, y in zip(dataset.points.tolist(), dataset.labels.tolist(), strict=True)
        ]

    @property
    def words(self):
        """All the text in cards and labels that can be seen."""
        parts = [widget.text() for widget in (*self.visible(FittedText), *self.visible(QLabel))]
        parts += [slide.accessibleDescription() for slide in self.visible(SlideView)]
        return " ".join(" ".join(parts).split())

    @property
    def log(self):
        model = self.find(WeightLogPanel).table.model()
        columns = range(model.columnCount())
        return [[model.index(row, column).data() for column in columns] for row in range(model.rowCount())]
