"""The manual's window, which stays open beside the main one."""

import re
from dataclasses import dataclass, replace
from html import escape

from PySide6.QtCore import QEvent, QSignalBlocker, Qt, QTimer, QUrl
from PySide6.QtGui import QImage, QKeySequence, QResizeEvent, QShortcut, QTextDocument
from PySide6.QtWidgets import QLineEdit, QListWidget, QTextBrowser, QTextEdit, QWidget

from perceptron_app import i18n, theme
from perceptron_app.controls.basic import button, column, row
from perceptron_app.controls.dialogs import Dialog
from perceptron_app.i18n import tr
from perceptron_app.state.workbench import Workbench
from perceptron_app.typefaces import MONO, css_families
from perceptron_resources import manual_folder

from . import manual_pages as pages

_LONGEST_QUERY = 100


@dataclass(frozen=True)
class _Place:
    page: str = ""
    """Empty for the results of the search."""
    query: str = ""
    share: float = 0
    """How far down it was scrolled, from 0 to 1."""


def _page_style(style: theme.Style) -> str:
    c, px = style.colours, style.px
    return f"""
    a[href] {{ color: {c.positive}; }}
    h1, h2, h3 {{ margin-top: {px(22)}px; margin-bottom: {px(6)}px; }}
    h1 {{ margin-top: 0; }}
    p {{ margin-top: {px(9)}px; margin-bottom: {px(9)}px; }}
    li {{ margin-bottom: {px(4)}px; }}
    table {{ border-collapse: collapse; margin-top: {px(6)}px; margin-bottom: {px(12)}px; }}
    th, td {{ border-bottom: 1px solid {c.border}; padding: {px(5)}px; text-align: left; }}
    pre {{ white-space: pre-wrap; }}
    pre, code {{ font-family: {css_families(MONO)}; background-color: {c.backdrop}; }}
    """


def _results(query: str) -> str:
    entries = []
    for section, line in pages.search(query, i18n.language()):
        link, title = section.link, pages.page(section.link.page).title
        name = title if section.heading == title else f"{title} › {section.heading}"
        entries.append(f'<p><a href="{link.page}#{link.anchor}">{escape(name)}</a><br>{escape(line)}</p>')
    return "".join(entries) or escape(tr("Nothing in the manual has “{words}”.", words=query))


class _Reader(QTextBrowser):
    """Shows a page, with its pictures fitted to the width. It follows no link itself."""

    def __init__(self) -> None:
        super().__init__(openLinks=False)
        self.setObjectName("box")
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)
        self._html, self._words = "", list[str]()
        self._resized = QTimer(self, singleShot=True, interval=100)
        self._resized.timeout.connect(lambda: self.show_html(self._html, self._words, self.share))

    @property
    def share(self) -> float:
        return self.verticalScrollBar().value() / max(1, self.document().size().height())

    def show_html(self, html: str, words: list[str], share: float) -> None:
        """Show it with these words marked, scrolled this share of the way down."""
        self._html, self._words = html, words
        self._resized.stop()
        style, document = theme.current(), self.document()
        document.clear()
        document.setDefaultStyleSheet(_page_style(style))
        document.setDocumentMargin(style.px(18))
        document.setIndentWidth(style.px(26))
        for name in re.findall(r'<img src="([^"]+)"', html):
            document.addResource(QTextDocument.ResourceType.ImageResource, QUrl(name), self._picture(name))
        self.setHtml(html)
        self.setExtraSelections([mark for word in words for mark in self._marks(word)])
        self.verticalScrollBar().setValue(round(share * document.size().height()))

    def _picture(self, name: str) -> QImage:
        """Scaled here, because Qt's own scaling in a text makes small type unreadable."""
        picture, ratio = QImage(str(manual_folder() / name)), self.devicePixelRatio()
        room = self.viewport().width() - 2 * self.document().documentMargin() - 2
        width = min(room, theme.current().px(picture.width()))
        picture = picture.scaledToWidth(int(width * ratio), Qt.TransformationMode.SmoothTransformation)
        picture.setDevicePixelRatio(ratio)
        return picture

    def _marks(self, word: str) -> list[QTextEdit.ExtraSelection]:
        marks = []
        found = self.document().find(word)
        while not found.isNull():
            mark = QTextEdit.ExtraSelection()
            mark.cursor = found
            mark.format.setBackground(theme.current().colour("highlight"))
            marks.append(mark)
            found = self.document().find(word, found)
        return marks

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        if event.size().width() != event.oldSize().width():
            self._resized.start()


class Manual(Dialog):
    def __init__(self, bench: Workbench, parent: QWidget) -> None:
        super().__init__(tr("Manual"), parent)
        self.setWindowFlag(Qt.WindowType.WindowMaximizeButtonHint)
        self._bench = bench
        self._place = _Place(pages.front_page(i18n.language()))
        self._trail: list[_Place] = []
        self._names: list[str] = []
        self.back = button("", self._go_back)
        self.query = QLineEdit(maxLength=_LONGEST_QUERY, clearButtonEnabled=True)
        self.query.textEdited.connect(self._search)
        self.contents = QListWidget()
        self.contents.setWordWrap(True)
        self.contents.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.contents.currentRowChanged.connect(lambda row: self._go(_Place(self._names[row])))
        self.reader = _Reader()
        self.reader.anchorClicked.connect(self._follow_link)
        side = column(row(self.back, (self.query, 1)), self.contents)
        self.lay_out(row((side, 1), (self.reader, 3), margin=10, gap=10), 1080, 800)
        QShortcut(QKeySequence.StandardKey.Back, self, self._go_back)
        QShortcut(QKeySequence.StandardKey.Find, self, self._start_search)
        self._restyled = QTimer(self, singleShot=True)
        self._restyled.timeout.connect(self._refresh)
        bench.setup_changed.connect(self._leave_the_stage)
        self._refresh()
        self.reader.setFocus()

    def event(self, event: QEvent) -> bool:
        # The main window sets its style sheet at each change of language, theme or size.
        if event.type() is QEvent.Type.StyleChange and self.isVisible():
            self._restyled.start()
        return super().event(event)

    def _leave_the_stage(self) -> None:
        if self._bench.mode.is_presenting:
            self.close()

    def _refresh(self) -> None:
        self.setWindowTitle(tr("Manual"))
        self.back.setText(tr("Back"))
        self.query.setPlaceholderText(tr("Search"))
        self.query.setAccessibleName(tr("Search"))
        self.contents.setAccessibleName(tr("Contents"))
        self.reader.setAccessibleName(tr("Manual"))
        self.contents.setStyleSheet(f"QListWidget::item {{ padding: {theme.current().px(3)}px 0; }}")
        titles = pages.contents(i18n.language())
        self._names = list(titles)
        with QSignalBlocker(self.contents):
            self.contents.clear()
            self.contents.addItems(list(titles.values()))
        self._show(replace(self._place, share=self.reader.share))

    def _show(self, place: _Place) -> None:
        if place.page:
            place = replace(place, page=pages.translated(place.page, i18n.language()))
        self._place = place
        html = pages.page(place.page).html if place.page else _results(place.query)
        self.reader.show_html(html, place.query.split(), place.share)
        self.back.setEnabled(bool(self._trail))
        if self.query.text().strip() != place.query:
            self.query.setText(place.query)
        with QSignalBlocker(self.contents):
            self.contents.setCurrentRow(self._names.index(place.page) if place.page in self._names else -1)

    def _go(self, place: _Place) -> None:
        self._trail.append(replace(self._place, share=self.reader.share))
        self._show(place)

    def _go_back(self) -> None:
        if self._trail:
            self._show(self._trail.pop())

    def show_section(self, page: str, anchor: str, query: str) -> None:
        self._go(_Place(page, query))
        self.reader.scrollToAnchor(anchor)

    def _follow_link(self, address: QUrl) -> None:
        anchor = address.fragment(QUrl.ComponentFormattingOption.FullyDecoded)
        self.show_section(address.path(), anchor, "" if self._place.page else self._place.query)

    def _start_search(self) -> None:
        self.query.setFocus()
        self.query.selectAll()

    def _search(self, text: str) -> None:
        """The letters of one search make one place to go back from."""
        query = text.strip()
        if query and self._place.page:
            self._go(_Place(query=query))
        elif query:
            self._show(_Place(query=query))
        elif self._place.page:
            self._show(_Place(self._place.page, share=self.reader.share))
        else:
            self._show(replace(self._trail.pop(), query=""))
