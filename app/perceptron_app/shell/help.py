"""What the Help menu opens: the manual, the sheet of shortcuts and About."""

from html import escape

from PySide6.QtWidgets import QWidget

from perceptron_app import theme
from perceptron_app.controls.basic import button, column, label, row, scrolling
from perceptron_app.controls.dialogs import Dialog
from perceptron_app.controls.text_view import FlowingText
from perceptron_app.i18n import tr
from perceptron_app.state.workbench import Workbench
from perceptron_app.text.markup import table
from perceptron_engine import __version__

_LIBRARIES = (
    "Python, Qt, PySide6, pyqtgraph, NumPy, Numba, ContourPy, Pillow, msgspec, chardet, python-calamine, "
    "xlrd, pypdfium2, ziamath, markdown-it-py, Lucide"
)


def open_manual(bench: Workbench, window: QWidget, page: str = "", anchor: str = "", query: str = "") -> None:
    """Where it was left, or at this place with the words of the `query` marked."""
    from .manual import Manual

    manual = window.findChild(Manual) or Manual(bench, window)
    manual.show()
    if page:
        manual.show_section(page, anchor, query)
    manual.raise_()
    manual.activateWindow()


def _gestures() -> list[tuple[str, str]]:
    return [
        (tr("Add a point"), tr("Click")),
        (tr("Add a point of the other class"), tr("Right-click")),
        (tr("Move a point, or pan"), tr("Drag")),
        (tr("Flip a point’s class"), tr("Double-click")),
        (tr("Pan"), tr("Two fingers")),
        (tr("Zoom"), tr("Wheel, or pinch")),
    ]


def _lesson_keys() -> list[tuple[str, str]]:
    return [
        (tr("Go to a scene"), tr("Its number, then Enter")),
        (tr("Hands for each choice"), tr("H, then each number and Enter")),
        (tr("Correct a count"), tr("Click it, or H and its letter")),
        (tr("Move the class’s line"), tr("Drag, or L and the arrows")),
    ]


class ShortcutSheet(Dialog):
    def __init__(self, sections: dict[str, list[tuple[str, str]]], parent: QWidget) -> None:
        """Each section lists what is done, and by which keys."""
        super().__init__(tr("Shortcuts"), parent)
        sections = {tr("Mouse"): _gestures(), **sections, tr("In a lesson"): _lesson_keys()}
        halves, total, done = ["", ""], sum(len(rows) + 2 for rows in sections.values()), 0
        for title, rows in sections.items():
            cells = [
                [f"<b>{escape(title)}</b>", ""],
                *([escape(what), escape(keys)] for what, keys in rows),
                ["", ""],
            ]
            halves[done + len(cells) / 2 > total / 2] += table(cells)
            done += len(cells)
        texts = [FlowingText(theme.current(), tr("Shortcuts")) for _ in halves]
        for text, html in zip(texts, halves, strict=True):
            text.show_html(html)
        sheet = scrolling(row(*((text, 1) for text in texts), gap=24, margin=4))
        self.lay_out(column(sheet, row(None, button(tr("Close"), self.accept)), margin=14), 920, 800)
        sheet.setFocus()


def _credits() -> dict[str, str]:
    return {
        tr("Books"): tr(
            "It follows chapter 2 of Li Hang’s Statistical Learning Methods and chapter 1 of Simon Haykin’s "
            "Neural Networks and Learning Machines. "
            "Presets name the other books and courses that they follow."
        ),
        tr("Data"): tr(
            "Iris: measured by Edgar Anderson, published by R. A. Fisher (1936). Digits: E. Alpaydin and "
            "C. Kaynak (1998), Optical Recognition of Handwritten Digits, UCI Machine Learning Repository, "
            "doi:10.24432/C50P49, CC BY 4.0. Both are from scikit-learn’s copies."
        ),
        tr("Libraries"): tr(
            "{libraries}, and those that they use. A download keeps their licences in the folder “licences”, "
            "beside the program.",
            libraries=_LIBRARIES,
        ),
        tr("Translation"): tr("The Chinese is model-translated."),
    }


class About(Dialog):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(tr("About Perceptron Lab"), parent)
        icon = label()
        icon.setPixmap(parent.windowIcon().pixmap(theme.current().px(48)))
        name = column(
            label(f"Perceptron Lab {__version__}", "heading"),
            label(tr("For teaching the perceptron, exact to the hand calculation."), wrap=True),
            gap=2,
        )
        parts = [
            column(label(title, "heading"), label(text, wrap=True), gap=2)
            for title, text in _credits().items()
        ]
        close = button(tr("Close"), self.accept)
        body = scrolling(column(*parts, None, gap=12))
        self.lay_out(
            column(row(icon, (name, 1), gap=14), body, row(None, close), margin=18, gap=14), 640, 480
        )
        body.setFocus()
