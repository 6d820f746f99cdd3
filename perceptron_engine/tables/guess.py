"""The one guess at a table's label, features and classes, with a question wherever evidence is lacking."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from ..dataset import Floats
from ..numerals import MAX_MAGNITUDE
from ..reasons import Refusal
from .cells import measure_in, number_in, word_key
from .choice import Choice, checked, named_classes, named_column, two_or_more_classes
from .layout import LABEL_NAMES
from .reasons import TableReason, listed
from .table import Column, Table

_POSITIVE_WORDS = {"yes", "true", "positive", "+", "是"}
_SIGNS = {"1", "-1"}
_USUAL_PAIRS = (_SIGNS, {"0", "1"}, {"1", "2"})
_IDENTIFIER = re.compile(r"(?i:(.*[ _.-])?id|.*(编号|序号|学号|行号)|unnamed: ?0|rownames?)|.*[a-z](Id|ID)")
_COUNTER = re.compile(
    r"#|№|n[or°º]\.?|s/n|s\.? ?no\.?|idx|index|num(ber)?|obs|样本|样本号|索引|"
    r"(row|sample|example|point|case|serial|record)([ _]?(no\.?|number|#))?",
    re.IGNORECASE,
)
_YEAR = re.compile(r"year|yr|年|年份|年度", re.IGNORECASE)
_REMARKS = re.compile(r"(remark|note|comment)s?|备注|说明", re.IGNORECASE)
_COORDINATE = re.compile(r"x|x_?\(?\d+\)?|x[₀-₉]+", re.IGNORECASE)


def suggest(table: Table, label: int | None = None) -> Choice:
    """The best guess. Of three or more classes it takes the first two, and asks."""
    questions = list(table.questions)
    if label is None:
        label, question = _guess_label(table)
        questions += [question] if question else []
    others = {index: column for index, column in enumerate(table.columns) if index != label}
    reasons = {index: _why_no_feature(column, index) for index, column in others.items()}
    features = tuple(index for index, reason in reasons.items() if not reason)
    left_out = {
        index: Refusal(reason, column=others[index].name) for index, reason in reasons.items() if reason
    }
    questions += _decimal_questions(table, [index for index in others if others[index].numeric])
    questions += _feature_questions(table, others, features)
    try:
        classes = two_or_more_classes(table, label)
    except Refusal as refusal:
        return Choice(features, label, (), (), False, (*questions, refusal), left_out)
    if len(classes) > 2:
        about = {"name": table.name, "column": table.columns[label].name, "classes": listed(classes)}
        questions.append(Refusal(TableReason.CHOOSE_CLASSES, "positive", count=len(classes), **about))
    minus, plus = sorted(classes[:2], key=_positiveness)
    # Standardising changes every number, so it is proposed only with a guess that needs confirming.
    standardise = bool(questions) and _scales_differ(table, features)
    return Choice(features, label, (plus,), (minus,), standardise, tuple(questions), left_out)


def choose(
    table: Table,
    features: Sequence[str] | None = None,
    label: str | None = None,
    positive: Sequence[str] | None = None,
    negative: Sequence[str] | None = None,
    standardise: bool = False,
) -> Choice:
    """The guess with these answers, in which columns go by name or number. Raises any question left open."""
    choice = suggest(table, None if label is None else named_column(table, label, "label"))
    questions = [question for question in choice.questions if question.field != "decimal"]
    if features:
        named = tuple(named_column(table, feature, "features") for feature in features)
        choice = replace(choice, features=named, left_out={})
    answered = {"features": features, "positive": positive or negative}
    for question in (*questions, *_decimal_questions(table, choice.features)):
        if not answered.get(question.field):
            raise question
    if positive or negative:
        classes = two_or_more_classes(table, choice.label)
        plus = named_classes(table, choice.label, classes, positive or (), "positive")
        minus = named_classes(table, choice.label, classes, negative or (), "negative")
        rest = tuple(name for name in classes if name not in plus + minus)
        choice = replace(choice, positive=plus or rest, negative=minus or rest)
    return checked(table, replace(choice, standardise=standardise, questions=()))


def has_label(table: Table) -> bool:
    """In a sheet of notes, every row has a "label" of its own."""
    choice = suggest(table)
    return bool(choice.features and choice.positive) and max(table.classes(choice.label).values()) > 1


def _classes(table: Table, index: int) -> set[str]:
    """Empty unless the column holds words or whole numbers, few enough for a label."""
    try:
        return set(table.classes(index)) if _are_whole(table.columns[index].numbers) else set()
    except Refusal:
        return set()


def _guess_label(table: Table) -> tuple[int, Refusal | None]:
    names = [word_key(column.heading or "") for column in table.columns]
    usable = [
        index
        for index, column in enumerate(table.columns)
        if not _REMARKS.fullmatch(names[index])
        and (_why_no_feature(column, index) in (None, TableReason.WORDS) or names[index] in LABEL_NAMES)
    ]
    label, rival = _label_and_rival(table, usable, names) if usable else (len(names) - 1, None)
    about = {"name": table.name, "column": table.columns[label].name}
    if names[label] and names.count(names[label]) > 1:
        return label, Refusal(TableReason.REPEATED_LABEL, "label", **about)
    if rival is not None:
        return label, Refusal(TableReason.WHICH_LABEL, "label", other=table.columns[rival].name, **about)
    return label, None


def _label_and_rival(table: Table, usable: list[int], names: list[str]) -> tuple[int, int | None]:
    """The evidence is a name, else the last place, else being the only column whose values repeat."""
    first, last = usable[0], usable[-1]
    classes = {index: _classes(table, index) for index in usable}
    filled = {index: int(table.columns[index].filled.sum()) for index in usable}
    repeating = [
        i for i in usable if 2 <= len(classes[i]) <= max(2, filled[i] / 2) and filled[i] > table.rows / 2
    ]
    # After x, y is a coordinate, and after c, d is.
    letters = {letter for letter, before in ("yx", "dc") if before not in names}
    named = [
        i for i in usable if names[i] in LABEL_NAMES or (names[i] in letters and i in (*repeating, last))
    ]
    if last in named and (names[last] in LABEL_NAMES or classes[last]):
        return last, None
    if named := [index for index in named if index in repeating]:
        contested = last in repeating and len(classes[last]) == 2 and not names[last][-1:].isdigit()
        return named[-1], last if contested else (named[0] if len(named) > 1 else None)

    others = [i for i in repeating if i != last and not _COORDINATE.fullmatch(names[i])]
    if (
        not others
        or len(usable) < 2
        or (
            len(classes[last]) > 1
            and not table.columns[last].measured
            and filled[last] > table.rows / 2
            and (last in repeating or table.rows < 10)
        )
    ):
        return last, None
    if last in repeating:
        if first not in others or classes[last] == _SIGNS:
            return last, None
        # Pixels and other features that share the last column's values, after a column that does not.
        middle = usable[1:-1]
        like_features = len(middle) > 1 and all(classes[i] and classes[i] <= classes[last] for i in middle)
        stands_out = classes[first] == _SIGNS or not (table.has_header or table.columns[first].measured)
        if not classes[first] <= classes[last] and (like_features or stands_out):
            return first, last
        return last, None if classes[last] in _USUAL_PAIRS else first
    blank_pixel = classes[last] == {"0"} and len(usable) > 4
    if 0 < len(classes[last]) <= 10 and not blank_pixel:
        return (
            (others[0], last)
            if len(classes[last]) == 1 or classes[others[0]] == _SIGNS
            else (last, others[0])
        )
    sure = len(others) == 1 or (others[0] == first and not table.has_header)
    return others[0], None if sure else others[-1]


def _are_whole(numbers: Floats) -> bool:
    return all((part == np.floor(part)).all() for part in (numbers[:100], numbers))


def _counts_rows(numbers: Floats) -> bool:
    return bool(
        0 <= numbers.min() <= 1
        and numbers.max() - numbers.min() + 1 == len(numbers) == len(np.unique(numbers))
    )


def _are_identifiers(numbers: Floats) -> bool:
    """Rows get shuffled, filtered and now and then repeated; a column of classes repeats far more."""
    return _are_whole(numbers) and numbers.min() >= 0 and len(np.unique(numbers)) > len(numbers) / 2


def _why_no_feature(column: Column, index: int) -> TableReason | None:
    if not column.measured:
        return TableReason.WORDS if column.filled.any() else TableReason.BLANK
    heading = column.heading
    if heading is None:
        return None
    if (_IDENTIFIER.fullmatch(heading) or (not heading and index == 0)) and _are_identifiers(column.numbers):
        return TableReason.ROW_NUMBERS
    if (
        (not heading or _COUNTER.fullmatch(heading))
        and _are_whole(column.numbers)
        and _counts_rows(column.numbers)
    ):
        return TableReason.ROW_NUMBERS
    if _YEAR.fullmatch(heading) and ((column.numbers > 1000) & (column.numbers < 3000)).all():
        return TableReason.YEARS
    return None


def _may_number_rows(column: Column, index: int) -> bool:
    heading = column.heading or ""
    named = bool(_COUNTER.fullmatch(heading)) or word_key(heading).endswith(("number", "code", "号"))
    if (
        not (index == 0 or named)
        or _COORDINATE.fullmatch(heading)
        or not _are_identifiers(numbers := column.numbers)
    ):
        return False
    if named or (not heading and numbers.min() >= 10_000):
        return True
    long_enough = len(numbers) >= 5 or word_key(heading) in ("n", "i", "k")
    return long_enough and (_counts_rows(numbers) or bool((np.diff(numbers) == 1).all()))


def _feature_questions(table: Table, others: dict[int, Column], features: Sequence[int]) -> Iterator[Refusal]:
    for index, column in others.items():
        about = {"name": table.name, "column": column.name}
        if index in features:
            if len(features) > 1 and _may_number_rows(column, index):
                yield Refusal(TableReason.MAYBE_ROW_NUMBERS, "features", **about)
        elif column.numeric or not column.words:
            continue
        elif all(map(measure_in, column.words)):
            yield Refusal(TableReason.MIXED_UNITS, "features", cells=listed(column.words, most=4), **about)
        elif len(column.numbers) >= max(1, column.filled.sum() / 5):
            yield Refusal(TableReason.PARTLY_WORDS, "features", word=listed(column.words[:1]), **about)


def _decimal_questions(table: Table, columns: Sequence[int]) -> list[Refusal]:
    """One answer serves for all the columns, so only the first is asked about."""
    for index in columns:
        if ambiguous := table.columns[index].ambiguous:
            line, text = ambiguous
            meanings = {"whole": re.sub("[.,]", "", text), "decimal": text.replace(",", ".")}
            return [
                Refusal(
                    TableReason.AMBIGUOUS_NUMBER, "decimal", name=table.name, line=line, text=text, **meanings
                )
            ]
    return []


def _scales_differ(table: Table, features: Sequence[int]) -> bool:
    """Whether one feature would drown another, in a table too long to be worked by hand."""
    ranges = [np.ptp(np.clip(table.columns[i].numbers, -MAX_MAGNITUDE, MAX_MAGNITUDE)) for i in features]
    ranges = [size for size in ranges if size]
    return table.rows > 50 and bool(ranges and max(ranges) > 100 * min(ranges)) and len(features) < 50


def _positiveness(label: str) -> tuple[bool, bool, float, str]:
    key, value = word_key(label), number_in(label)
    return key in _POSITIVE_WORDS or key.startswith("正"), value is None, float(value or 0), key
