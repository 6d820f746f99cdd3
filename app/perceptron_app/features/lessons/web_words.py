"""A scene's words as markup for the web page."""

import re
from functools import partial

from perceptron_app.export.window_thread import WindowThread
from perceptron_app.i18n import wording
from perceptron_app.text.typeset import web_html
from perceptron_engine.document.board import Text

from .facts import with_typeset_facts
from .stops import Stop


class WebWords:
    """Sets each wording once, with the facts of a press filled in."""

    def __init__(self, window: WindowThread) -> None:
        self._window = window
        self._set: dict[str, str] = {}

    def blocks(self, text: Text, stop: Stop) -> str:
        return self._html(with_typeset_facts(wording(text), stop.results).strip(), stop)

    def line(self, text: Text, stop: Stop) -> str:
        """For a title or a choice, which is no list even if it begins with a number."""
        markdown = with_typeset_facts(wording(text), stop.results).strip()
        html = self._html(re.sub(r"^(\d+)([.)])(?= |$)", r"\1\\\2", markdown), stop)
        return html.removeprefix("<p>").removesuffix("</p>\n") if html.count("<p>") == 1 else html

    def _html(self, markdown: str, stop: Stop) -> str:
        if markdown not in self._set:
            # The window typesets too, and the typesetter's font is not for two threads at once.
            self._set[markdown] = self._window.call(partial(web_html, markdown), stop.results.check)
        return self._set[markdown]
