"""Every word on screen passes through here. The English text is the key into each catalogue."""

import json

from perceptron_engine.base.reasons import Refusal
from perceptron_engine.document.board import Text
from perceptron_resources import catalogue_path

LANGUAGES = ("en", "zh")

_language = "en"
_catalogue: dict[str, str] = {}


def language() -> str:
    return _language


def speak(code: str) -> None:
    global _language, _catalogue
    _language, _catalogue = code, {} if code == "en" else json.loads(catalogue_path(code).read_bytes())


def tr(template: str, /, **values: object) -> str:
    """The English `template` in the user's language, with its {named} gaps filled."""
    return _catalogue.get(template, template).format(**values)


def translatable(template: str) -> str:
    """Marks English that is passed to `tr` when it is shown."""
    return template


def wording(text: Text) -> str:
    """In the user's language, or else in whichever it was written."""
    return text.get(_language, next(iter(text.values()), ""))


def explain(error: BaseException) -> str:
    if isinstance(error, Refusal):
        return tr(error.reason.value, **error.details)
    return tr("Something went wrong ({error}). Your work is unchanged.", error=f"{error!r:.200}")
