"""Every word on screen passes through here. The English text is the key into each catalogue."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache
from gettext import GNUTranslations, NullTranslations
from io import BytesIO

from perceptron_engine.base.reasons import Refusal
from perceptron_engine.document.board import Text
from perceptron_resources import compiled_catalogue

LANGUAGES = ("en", "zh")

_language = "en"
_borrowed: ContextVar[str] = ContextVar("language", default="")


def language() -> str:
    return _borrowed.get() or _language


def speak(code: str) -> None:
    global _language
    _catalogue.cache_clear()  # A checkout's may have been edited.
    _catalogue(code)  # Here, so that no worker is the first to compile it.
    _language = code


@contextmanager
def speaking(code: str) -> Iterator[None]:
    """Another language for a moment, on this thread alone."""
    token = _borrowed.set(code)
    try:
        yield
    finally:
        _borrowed.reset(token)


@cache
def _catalogue(code: str) -> NullTranslations:
    return NullTranslations() if code == "en" else GNUTranslations(BytesIO(compiled_catalogue(code)))


def tr_unfilled(template: str) -> str:
    """For the engine, which fills the gaps itself."""
    return _catalogue(language()).gettext(template)


def tr(template: str, context: str = "", /, **values: object) -> str:
    """The English `template` in the user's language, with its {named} gaps filled.

    A `context` tells two meanings of the same English apart: `tr("Run", "noun")`.
    """
    if not template:  # gettext keeps the catalogue's header under the empty text.
        return ""
    catalogue = _catalogue(language())
    text = catalogue.pgettext(context, template) if context else catalogue.gettext(template)
    return text.format(**values)


def tr_count(singular: str, plural: str, count: int, /, **values: object) -> str:
    """Like `tr`, in the form that suits `count`, which also fills the gap {count}."""
    return _catalogue(language()).ngettext(singular, plural, count).format(count=count, **values)


def wording(text: Text) -> str:
    """In the user's language, or else in whichever it was written."""
    return text.get(language(), next(iter(text.values()), ""))


def explain(error: BaseException) -> str:
    if isinstance(error, Refusal):
        return tr(error.reason.value, **error.details)
    return tr("Something went wrong ({error}). Your work is unchanged.", error=f"{error!r:.200}")
