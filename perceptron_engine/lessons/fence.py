"""Reads a `{perceptron}` fence: the changes that its keys make to a set-up."""

import re
from collections.abc import Collection
from fractions import Fraction
from typing import Any, NamedTuple, TypeVar

from perceptron_engine.base.numerals import parse_whole, require_range
from perceptron_engine.base.reasons import Reason, Refusal
from perceptron_engine.base.record import Declared, Record, declared
from perceptron_engine.bayes.lab import DERIVATION_LINES, EPOCHS, Aspect, BayesLab, Gaussians
from perceptron_engine.data.dataset import Dataset
from perceptron_engine.document.board import Board, Text
from perceptron_engine.document.cursor import Cursor
from perceptron_engine.document.document import Document, Page
from perceptron_engine.document.view import Layer, ViewState
from perceptron_engine.moons.experiment import MoonSetup
from perceptron_engine.moons.learners import MoonLearner
from perceptron_engine.moons.studies import MoonLab, Study
from perceptron_engine.rules.registry import LEARNERS, OptionReason, all_options, configured, why_unsuited
from perceptron_engine.runs.run import Learner
from perceptron_engine.runs.settings import Book, Order
from perceptron_engine.runs.timeline import Unit

from .fence_points import POINT_KEYS, SOURCE_KEYS, with_points
from .scenes import MOST_STEPS
from .shelf import Shelf
from .values import NONE, Entries, Value, as_keys, as_list, as_text, as_word, field_types, key_of, typed

R = TypeVar("R", bound=Record)

MARKS = {
    **{layer.value: layer for layer in (Layer.NAMES, Layer.SHADING, Layer.EQUATION)},
    "w": Layer.ARROW,
    "arrows": Layer.UPDATE,
    **{layer.value: layer for layer in (Layer.PREVIOUS, Layer.RINGS, Layer.READOUT, Layer.DISTANCES)},
    "hulls": Layer.HULLS,
    "margin": Layer.PROOF,
}
"""The words of `show`, beside `card`."""
CARD, ALL = "card", "all"
VIEW_KEYS = field_types(ViewState).keys() - {"layers", "pictures", "panel", "axes"}
MOON_KEYS = field_types(MoonLab).keys() - {"setups", "epoch", "update"}
BAYES_KEYS = ("aspect", "threshold")
PACE_FIELDS = {"by": "stride", "testing": "is_testing", "back": "is_back", "two-beats": "in_two_beats"}
"""The cursor's fields, by key."""
WORD_FIELDS = {"name": "title", "note": "note"}
"""The board's."""
_MOON_SETUP_KEYS = (*field_types(MoonSetup), "kernel", "constant-rate")
_COMMON_KEYS = ("document", "page", "at", "steps", "show", "view", "tab")
_TRAIN_KEYS = (*WORD_FIELDS, *PACE_FIELDS, "compare", "grid", "axes", "guess")
_UNNAMED = ("listed", "notation", "held_listed", "held_alpha")
"""A learner's fields that have no key. The first two follow from `order` and `book`."""


class FenceReason(Reason):
    NO_PLACE = "“{text}” is no place. Write start, end, or {example}."
    NO_LINE_TO_GUESS = (
        "A line can be guessed only on the plane, among points of two classes and two features."
    )


class Setup(NamedTuple):
    """What the fences of a scene have come to so far."""

    document: Document
    plot: bool = True
    card: bool = False
    tab: bool = False


class Fence(NamedTuple):
    setup: Setup
    steps: int
    keeps_place: bool
    asks_for_a_line: bool


def keys_of(page: Page) -> list[str]:
    if page is Page.MOONS:
        return [*_COMMON_KEYS, *_MOON_SETUP_KEYS, *MOON_KEYS, "compare"]
    if page is Page.BAYES:
        return [*_COMMON_KEYS, *field_types(Gaussians), *BAYES_KEYS, "costs"]
    return [*_COMMON_KEYS, *SOURCE_KEYS, *POINT_KEYS, *rule_keys(), *_TRAIN_KEYS, *VIEW_KEYS]


def read_fence(entries: Entries, before: Setup | None, shelf: Shelf) -> Fence:
    """`before` is None for a scene's first fence. The keys take effect in a fixed order, not as written."""
    setup = before or Setup(Document())
    document = (
        shelf.folder.document(as_text(entries["document"])) if "document" in entries else setup.document
    )
    if "page" in entries:
        document = document.but(page=Page(as_word(entries["page"], (Page.TRAIN, Page.MOONS, Page.BAYES))))
    entries.require_among(keys_of(document.page))
    steps = _steps(entries)
    is_new = before is None or document.page is not before.document.page
    if is_new and steps and document.page is not Page.TRAIN and not entries.has_any("at", "document"):
        entries.add("at", "start")  # These pages otherwise open at their end.
    if document.page is Page.MOONS:
        document = document.but(moons=_moons(document.moons, entries))
    elif document.page is Page.BAYES:
        document = document.but(bayes=_bayes(document.bayes, entries))
    else:
        document = document.but(board=_board(document.board, entries, shelf, is_new))
    setup = _with_parts_shown(setup._replace(document=document), entries)
    keeps_place = not is_new and not entries.has_any("at", "document", *SOURCE_KEYS)
    return Fence(setup, steps, keeps_place, _asks_for_a_line(setup, entries))


def _steps(entries: Entries) -> int:
    text = as_text(entries.get("steps", "0"))
    steps = MOST_STEPS if text == ALL else parse_whole(text)
    require_range("steps", steps, 0, MOST_STEPS)
    return steps


def _asks_for_a_line(setup: Setup, entries: Entries) -> bool:
    if "guess" not in entries:
        return False
    as_word(entries["guess"], ["line"])
    dataset, views = setup.document.board.dataset, setup.document.board.view.pictures
    if dataset.features != 2 or dataset.has_several_classes or not setup.plot or "plane" not in views:
        raise Refusal(FenceReason.NO_LINE_TO_GUESS, "guess")
    return True


def _with_parts_shown(setup: Setup, entries: Entries) -> Setup:
    is_train = setup.document.page is Page.TRAIN
    if "show" in entries:
        known = [*MARKS, CARD] if is_train else [CARD]
        setup = setup._replace(card=CARD in [as_word(word, known) for word in as_list(entries["show"])])
    if "view" in entries:
        view = entries["view"] if is_train else as_word(entries["view"], ["plane", NONE])
        setup = setup._replace(plot=view != NONE)
    return setup._replace(tab=entries["tab"] != NONE) if "tab" in entries else setup


def _changed(record: R, entries: Entries, keys: Collection[str], **others: object) -> R:
    """With the fields that these keys name, all at once, since one may be valid only with another."""
    types = field_types(type(record))
    given = {key.replace("-", "_"): typed(entries[key], types[key]) for key in keys if key in entries}
    return record.but(**given | others)


def _place(value: Value, units: Collection[str]) -> tuple[str, int | None]:
    """A unit and a count. The unit is empty at the start and at the end, where the count is None."""
    text = as_text(value).lower()
    if found := re.fullmatch(r"([a-z]+) *(\d{1,12})", text):
        return as_word(found[1], units), int(found[2])
    if not text.isalpha() or text in units:
        raise Refusal(FenceReason.NO_PLACE, text=text[:40], example=f"{next(iter(units))} 2")
    return "", 0 if as_word(text, ["start", "end"]) == "start" else None


def _compared(entries: Entries, keys: Collection[str]) -> Entries | None:
    value = entries["compare"]
    return None if value == NONE else Entries.of(as_keys(value, keys))


def _board(board: Board, entries: Entries, shelf: Shelf, is_new: bool) -> Board:
    pointed = with_points(board, entries, shelf)
    board = pointed if is_new else pointed.but(view=pointed.view.but(layers=board.view.layers))
    board = board.but(settings=with_rule(board.settings, entries, board.dataset))
    if "compare" in entries:
        other = _compared(entries, rule_keys())
        board = board.but(
            rival=other and with_rule(board.settings, other, board.dataset), rival_is_left=False
        )
    words = {field: _words(entries[key]) for key, field in WORD_FIELDS.items() if key in entries}
    return board.but(cursor=_cursor(board.cursor, entries), view=_view(board.view, entries, shelf), **words)


def parameters() -> dict[str, Declared]:
    """Those of every learner, by key. Lessons that say `threshold` mean the margin, in any book."""
    found = {
        key_of(name): each
        for kind in LEARNERS.values()
        for name, each in declared(kind).items()
        if name not in _UNNAMED
    }
    return found | {"margin": found["threshold"]}


def rule_keys() -> list[str]:
    """The options of `train`, and what a book decides."""
    return ["learner", "book", *parameters(), *(f"no-{key}" for key in _switches())]


def _switches() -> list[str]:
    """Those that the command line turns off with --no-NAME."""
    return [key for key, each in parameters().items() if each.kind is bool and each.default]


def _flat(value: Value) -> list[str]:
    rows = [as_list(item) if isinstance(item, list) else [item] for item in as_list(value)]
    return [as_text(cell) for row in rows for cell in row]


def _option(value: Value, parameter: Declared) -> Any:
    if parameter.name == "order":
        is_word = isinstance(value, str) and not value[:1].isdigit()
        return as_word(value, set(Order) - {Order.LISTED}) if is_word else _flat(value)
    if parameter.is_list:
        return _flat(value)
    if parameter.is_optional and value == NONE:
        return None
    return (
        as_word(value, parameter.parameter.choices) if parameter.kind is str else typed(value, parameter.kind)
    )


def with_rule(settings: Learner, entries: Entries, dataset: Dataset) -> Learner:
    given = {each.name: _option(entries[key], each) for key, each in parameters().items() if key in entries}
    for key in _switches():
        if f"no-{key}" in entries:
            given[parameters()[key].name] = not typed(entries[f"no-{key}"], bool)
    if "threshold" in given:
        given["margin"] = given.pop("threshold")
    options = {name: value for name, value in given.items() if name in all_options()}
    for key, known in (("learner", LEARNERS), ("book", Book)):
        if key in entries:
            options[key] = as_word(entries[key], known)
    settings = configured(settings, options)
    rest = {name: value for name, value in given.items() if name not in options}
    for name in rest.keys() - declared(type(settings)).keys():
        raise Refusal(OptionReason.NOT_TAKEN, name, learner=settings.title)
    if refusal := why_unsuited(type(settings), dataset):
        raise refusal
    return settings.but(**rest)


def _words(value: Value) -> Text:
    if isinstance(value, dict):
        return {language: as_text(text) for language, text in value.items()}
    return {"en": as_text(value)}


def _cursor(cursor: Cursor, entries: Entries) -> Cursor:
    if "at" in entries:
        unit, count = _place(entries["at"], [Unit.UPDATE, Unit.VISIT, Unit.EPOCH])
        cursor = cursor.but(count=count, is_testing=False)
        if unit:
            cursor = cursor.but(unit=Unit(unit), stride=Unit(unit))
    pace = {
        field: typed(entries[key], type(getattr(cursor, field)))
        for key, field in PACE_FIELDS.items()
        if key in entries
    }
    return cursor.but(**pace)


def _view(view: ViewState, entries: Entries, shelf: Shelf) -> ViewState:
    view = _changed(view, entries, VIEW_KEYS)
    if "axes" in entries:
        view = view.but(axes=tuple(axis - 1 for axis in typed(entries["axes"], tuple[int, int])))
    if "show" in entries:
        marks = {MARKS.get(as_word(word, [*MARKS, CARD])) for word in as_list(entries["show"])}
        kept = marks | ({Layer.GRID} & set(view.layers))
        view = view.but(layers=tuple(layer for layer in Layer if layer in kept))
    if "grid" in entries:
        view = view.but(layers=view.layers_with(Layer.GRID, typed(entries["grid"], bool)))
    if entries.get("view", NONE) != NONE:
        value = entries["view"]
        names = value if isinstance(value, list) else [value]
        view = view.but(pictures=tuple(as_word(name, [*shelf.views, NONE]) for name in names))
    if entries.get("tab", NONE) != NONE:
        view = view.but(panel=as_word(entries["tab"], [*shelf.tabs, NONE]))
    elif "tab" in entries and "document" not in entries:  # Or the marks that a tab brings would stay.
        view = view.but(panel=ViewState().panel)
    return view


def _moon_setup(setup: MoonSetup, entries: Entries) -> MoonSetup:
    implied: dict[str, object] = {}
    has_kernel = entries.get("sigma", NONE) != NONE
    if "kernel" in entries:
        has_kernel = as_word(entries["kernel"], ["gaussian", NONE]) != NONE
    if "learner" not in entries and (has_kernel or "kernel" in entries):
        implied["learner"] = MoonLearner.KERNEL if has_kernel else MoonLearner.PERCEPTRON
    if typed(entries.get("constant-rate", "false"), bool):
        implied["eta_final"] = None
    return _changed(setup, entries, field_types(MoonSetup), **implied)


def _moons(lab: MoonLab, entries: Entries) -> MoonLab:
    first, *others = lab.setups
    first = _moon_setup(first, entries)
    if "compare" in entries:
        compared = _compared(entries, _MOON_SETUP_KEYS)
        others = [_moon_setup(first, compared)] if compared else []
    setups = (first, *(other.but(seed=first.seed) for other in others))
    lab = _changed(lab.but(active=min(lab.active, len(others)), setups=setups), entries, MOON_KEYS)
    if entries.get("tab", NONE) != NONE:
        lab = lab.but(study=typed(entries["tab"], Study))
    if "at" not in entries:
        return lab
    unit, count = _place(entries["at"], ["epoch", "update"])
    return lab.but(epoch=None, update=count) if unit == "update" else lab.but(epoch=count, update=None)


def _bayes(lab: BayesLab, entries: Entries) -> BayesLab:
    costs = {}
    if "costs" in entries:
        four = typed(entries["costs"], tuple[Fraction, Fraction, Fraction, Fraction])
        costs = dict(zip(("c11", "c12", "c21", "c22"), four, strict=True))
    gaussians = _changed(lab.gaussians, entries, field_types(Gaussians), **costs)
    lab = _changed(lab, entries, BAYES_KEYS, gaussians=gaussians)
    if entries.get("tab", NONE) != NONE:
        lab = lab.but(aspect=typed(entries["tab"], Aspect))
    if "at" not in entries:
        return lab
    if lab.aspect is Aspect.DERIVATION:
        line = _place(entries["at"], ["line"])[1]
        return lab.but(lines=DERIVATION_LINES if line is None else max(1, line))
    epoch = _place(entries["at"], ["epoch"])[1]
    return lab.but(epoch=EPOCHS if epoch is None else epoch)
