"""What the dialog says about the rule and the set."""

from collections.abc import Sequence

from perceptron_app.i18n import tr
from perceptron_app.learners.registry import presenter_of
from perceptron_app.text.markup import prose
from perceptron_engine.base.numerals import readable
from perceptron_engine.rules.differences import names_by_difference
from perceptron_engine.rules.registry import plain_rule
from perceptron_engine.runs.run import Learner
from perceptron_engine.runs.settings import BOOK_NAMES
from perceptron_engine.teaching.homework import Homework
from perceptron_engine.teaching.homework_setting import exercise_rule, longest_order

_LINES_NAMED = 3
_LETTERS_SHOWN = 40


def rule_html(settings: Learner, is_of_set: bool) -> str:
    """The book, the rate and whatever differs from the book's plain rule; then the rule itself."""
    rule = exercise_rule(settings)
    plain = plain_rule(rule.notation).but(eta=rule.eta)
    parts = [tr(BOOK_NAMES[rule.notation])]
    if rule != plain:
        parts.append(names_by_difference(rule, plain, tr)[0])
    if not rule.chooses_its_rate:
        parts.append(f"η = {readable(rule.eta)}")
    name = " · ".join(filter(None, parts))
    if is_of_set:
        heading = tr("The rule, from the open set: {rule}", rule=name)
    else:
        heading = tr("The rule, from the Rule tab: {rule}", rule=name)
    return prose(heading) + presenter_of(rule).statement()


def set_text(homework: Homework, pages: int) -> str:
    text = tr(
        "Different exercises: {count:,}. In each, updates: {updates}; visits: {visits}.",
        count=len(homework.students),
        updates=homework.updates,
        visits=homework.visits,
    )
    if longest := longest_order(homework):
        text += " " + tr("No order of mistakes takes fewer updates, or more than {most}.", most=longest)
    total = pages * len(homework.students)
    return (
        text + " " + tr("Pages to print: {each} for each student, {total:,} in all.", each=pages, total=total)
    )


def left_out_text(lines: Sequence[str]) -> str:
    if not lines:
        return ""
    shown = [line if len(line) <= _LETTERS_SHOWN else line[:_LETTERS_SHOWN] + "…" for line in lines]
    if len(shown) > _LINES_NAMED:
        shown[_LINES_NAMED:] = ["…"]
    return tr("Lines not taken for students ({count:,}): {lines}", count=len(lines), lines=" | ".join(shown))
