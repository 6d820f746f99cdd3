"""The sheet of shortcuts."""

from html import escape

from PySide6.QtWidgets import QWidget

from perceptron_app import theme
from perceptron_app.controls.basic import button, column, row, scrolling
from perceptron_app.controls.dialogs import Dialog
from perceptron_app.controls.text_view import FlowingText
from perceptron_app.i18n import tr
from perceptron_app.text.markup import table


def _gestures() -> list[tuple[str, str]]:
    return [
        (tr("Add a point"), tr("Click")),
        (tr("Add a point of the other class"), tr("Right-click")),
        (tr("Move a point, or pan"), tr("Drag")),
        (tr("Flip a point’s class"), tr("Double-click")),
        (tr("Zoom"), tr("Wheel")),
    ]


class ShortcutSheet(Dialog):
    def __init__(self, sections: dict[str, list[tuple[str, str]]], parent: QWidget) -> None:
        """Each section lists what is done, and by which keys."""
        super().__init__(tr("Shortcuts"), parent)
        sections = {tr("Mouse"): _gestures(), **sections}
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
