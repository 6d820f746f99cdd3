"""Every word on screen passes through here."""

from perceptron_engine.document import Text
from perceptron_engine.reasons import Refusal


def tr(template: str, /, **values: object) -> str:
    """The English `template` in the user's language, with its {named} gaps filled."""
    return template.format(**values)


def wording(text: Text) -> str:
    return text.get("en") or next(iter(text.values()), "")


def explain(error: BaseException) -> str:
    if isinstance(error, Refusal):
        return tr(error.reason.value, **error.details)
    return tr("Something went wrong ({error}). Your work is unchanged.", error=f"{error!r:.200}")


def later(template: str) -> str:
    """Marks English that is passed to `tr` when it is shown."""
    return template
