"""Every word on screen passes through here. The English text is the key into each catalogue."""

from gettext import GNUTranslations, NullTranslations
from io import BytesIO

from perceptron_engine.base.reasons import Refusal
from perceptron_engine.document.board import Text
from perceptron_resources import compiled_catalogue

LANGUAGES = ("en", "zh")

_language = "en"
_catalogue = NullTranslations()


def language() -> str:
    return _language


def speak(code: str) -> None:
    global _language, _catalogue
    _catalogue = NullTranslations() if code == "en" else GNUTranslations(BytesIO(compiled_catalogue(code)))
    _language = code


def tr(template: str, context: str = "", /, **values: object) -> str:
    """The English `template` in the user's language, with its {named} gaps filled.

    A `context` tells two meanings of the same English apart: `tr("Run", "noun")`.
    """
    if not template:  # gettext keeps the catalogue's header under the empty text.
        return ""
    text = _catalogue.pgettext(context, template) if context else _catalogue.gettext(template)
    return text.format(**values)


def tr_count(singular: str, plural: str, count: int, /, **values: object) -> str:
    """Like `tr`, in the form that suits `count`, which also fills the gap {count}."""
    return _catalogue.ngettext(singular, plural, count).format(count=count, **values)


def wording(text: Text) -> str:
    """In the user's language, or else in whichever it was written."""
    return text.get(_language, next(iter(text.values()), ""))


def explain(error: BaseException) -> str:
    if isinstance(error, Refusal):
        return tr(error.reason.value, **error.details)
    return tr("Something went wrong ({error}). Your work is unchanged.", error=f"{error!r:.200}")
