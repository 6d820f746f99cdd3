"""A scene's words as markup for the web page."""

import re
from functools import partial

from perceptron_app.export.window_thread import WindowThread
from perceptron_app.i18n import wording
from perceptron_app.text.typeset import drops_words, is_too_long, web_html
from perceptron_engine.base.reasons import Reason, Refusal
from perceptron_engine.document.board import Text

from .facts import with_typeset_facts
from .stops import Stop


class WebWordsReason(Reason):
    TOO_LONG = (
        "Scene {number} has a text of more than 3,000 characters or 60 formulas, so it cannot be exported. "
        "Spread it over more beats or scenes."
    )
    DROPPED = (
        "Scene {number} has a table row with more cells than its header, or lists nested too deeply, "
        "so it cannot be exported. A | starts a new cell, even in a formula."
    )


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
            if is_too_long(markdown):
                raise Refusal(WebWordsReason.TOO_LONG, number=stop.number)
            if drops_words(markdown):
                raise Refusal(WebWordsReason.DROPPED, number=stop.number)
            # The window typesets too, and the typesetter's font is not for two threads at once.
            self._set[markdown] = self._window.call(partial(web_html, markdown), stop.results.check)
        return self._set[markdown]
