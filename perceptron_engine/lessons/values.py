"""A fence's keys and values: YAML in which every scalar is text, so that 0.1 and 1/3 are exact."""

import math
from collections.abc import Collection, Iterable, Mapping
from difflib import get_close_matches
from enum import Enum
from fractions import Fraction
from functools import lru_cache
from types import NoneType, UnionType
from typing import Any, NamedTuple, Self, get_args, get_origin, get_type_hints

import msgspec
import yaml

from perceptron_engine.base.numerals import exact_text, parse_decimal, parse_number, parse_whole, split_list
from perceptron_engine.base.reasons import Reason, Refusal
from perceptron_engine.base.record import Record

from .scenes import Fault

Value = str | list["Value"] | dict[str, "Value"]
NONE = "none"
_MOST_LETTERS, _MOST_DEPTH = 100_000, 8
_FLAGS = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}
_NUMBERS = {int: parse_whole, float: parse_decimal, Fraction: parse_number}


class ValueReason(Reason):
    UNKNOWN_WORD = "“{word}” is not known here. The nearest is “{nearest}”."
    NO_YAML = "This is not a line like “key: value”, or a bracket or a quote is not closed."
    ALIAS = "YAML’s aliases (*name) are not read. Write the value out."
    TOO_LARGE = "A fence holds up to 100,000 characters, 8 levels deep. Put many points in a table."
    TWICE = "“{word}” is given twice."
    ONE_VALUE = "Give one value here, not a list."
    A_LIST = "Give a list here, like [1, 2]."
    LIST_LENGTH = "Give a list of {count} values here."
    KEYS = "Give keys in braces here, like {{eta: 0.1}}."


class Entry(NamedTuple):
    value: Value
    line: int = 0
    """Within its fence, from 0."""


class Entries:
    """They remember the last key that was read, so that a refusal can name its line."""

    def __init__(self, entries: Mapping[str, Entry]) -> None:
        self._entries = dict(entries)
        self._last_line = 0

    @classmethod
    def of(cls, values: Mapping[str, Value]) -> Self:
        return cls({key: Entry(value) for key, value in values.items()})

    def __contains__(self, key: str) -> bool:
        return key in self._entries

    def __getitem__(self, key: str) -> Value:
        value, self._last_line = self._entries[key]
        return value

    def get(self, key: str, default: Value) -> Value:
        if key not in self:
            return default
        return self[key]

    def has_any(self, *keys: str) -> bool:
        return any(key in self for key in keys)

    def add(self, key: str, value: Value) -> None:
        self._entries[key] = Entry(value)

    def require_among(self, known: Collection[str]) -> None:
        for key in self._entries:
            if key not in known:
                raise nearest_refusal(key, known, key)

    def line_of(self, refusal: Refusal) -> int:
        """Within the fence, from 0."""
        named = self._entries.get(key_of(refusal.field))
        return named.line if named else self._last_line


def nearest_refusal(word: str, known: Iterable[str], field: str = "") -> Refusal:
    (nearest,) = get_close_matches(word[:60].lower(), list(known), 1, 0)
    return Refusal(ValueReason.UNKNOWN_WORD, field, word=word[:60], nearest=nearest)


def key_of(name: str) -> str:
    return name.strip().lower().replace("_", "-")


@lru_cache(maxsize=1024)
def entries_in(text: str) -> dict[str, Entry] | Fault:
    """By key. A fault's line counts from 0 within the text."""
    if len(text) > _MOST_LETTERS:
        return Fault(0, Refusal(ValueReason.TOO_LARGE))
    try:
        depth = 0
        for event in yaml.parse(text, yaml.BaseLoader):
            depth += isinstance(event, yaml.CollectionStartEvent) - isinstance(event, yaml.CollectionEndEvent)
            if isinstance(event, yaml.AliasEvent) or depth > _MOST_DEPTH:
                reason = ValueReason.TOO_LARGE if depth > _MOST_DEPTH else ValueReason.ALIAS
                return Fault(event.start_mark.line if event.start_mark else 0, Refusal(reason))
        root = yaml.compose(text, yaml.BaseLoader)
    except yaml.YAMLError as error:
        mark = getattr(error, "context_mark", None) or getattr(error, "problem_mark", None)
        return Fault(mark.line if mark else 0, Refusal(ValueReason.NO_YAML))
    if root is not None and not isinstance(root, yaml.MappingNode):
        return Fault(root.start_mark.line, Refusal(ValueReason.NO_YAML))
    entries: dict[str, Entry] = {}
    for key, node in root.value if root else ():
        name = key_of(str(_value_of(key)))
        if name in entries:
            return Fault(key.start_mark.line, Refusal(ValueReason.TWICE, word=name[:60]))
        entries[name] = Entry(_value_of(node), key.start_mark.line)
    return entries


def _value_of(node: yaml.Node) -> Value:
    if isinstance(node, yaml.MappingNode):
        return {key_of(str(_value_of(key))): _value_of(value) for key, value in node.value}
    if isinstance(node, yaml.SequenceNode):
        return list(map(_value_of, node.value))
    return str(node.value)


def as_text(value: Value) -> str:
    if not isinstance(value, str):
        raise Refusal(ValueReason.ONE_VALUE)
    return value


def as_word(value: Value, known: Iterable[str]) -> str:
    words, word = list(known), key_of(as_text(value))
    if word not in words:
        raise nearest_refusal(as_text(value), words)
    return word


def as_list(value: Value) -> list[Value]:
    """The brackets around a flat list may be left out."""
    if isinstance(value, dict):
        raise Refusal(ValueReason.A_LIST)
    if isinstance(value, list):
        return value
    return [] if key_of(value) == NONE else list(split_list(value))


def as_keys(value: Value, known: Iterable[str]) -> dict[str, Value]:
    if not isinstance(value, dict):
        raise Refusal(ValueReason.KEYS)
    words = list(known)
    return {as_word(key, words): each for key, each in value.items()}


def field_types(kind: type[Record]) -> dict[str, Any]:
    """By key."""
    hints = get_type_hints(kind)
    return {key_of(name): hints[name] for name in kind.__struct_fields__}


def typed(value: Value, kind: Any) -> Any:
    """The value in the type of a record's field."""
    if get_origin(kind) is UnionType:
        (present,) = set(get_args(kind)) - {NoneType}
        return None if value == NONE else typed(value, present)
    if get_origin(kind) is tuple:
        items, kinds = as_list(value), get_args(kind)
        kinds = kinds[:1] * len(items) if kinds[-1] is ... else kinds
        if len(items) != len(kinds):
            raise Refusal(ValueReason.LIST_LENGTH, count=len(kinds))
        return tuple(map(typed, items, kinds))
    if kind in _NUMBERS:
        return _NUMBERS[kind](as_text(value))
    if kind is bool:
        return _FLAGS[as_word(value, _FLAGS)]
    if issubclass(kind, Enum):
        return kind(as_word(value, (each.value for each in kind)))
    if issubclass(kind, Record):
        types = field_types(kind)
        given = {
            key.replace("-", "_"): typed(each, types[key]) for key, each in as_keys(value, types).items()
        }
        try:
            return kind(**given)
        except TypeError:
            raise Refusal(ValueReason.KEYS) from None
    return as_text(value)


def written(value: object) -> Value:
    """The reverse of `typed`."""
    if value is None:
        return NONE
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, int | float | Fraction):
        return exact_text(value)
    if isinstance(value, tuple | list):
        return list(map(written, value))
    if isinstance(value, Record):
        return written_fields(value)
    return str(value.value if isinstance(value, Enum) else value)


def written_fields(record: Record) -> dict[str, Value]:
    return {key_of(name): written(value) for name, value in msgspec.structs.asdict(record).items()}


class _TextDumper(yaml.SafeDumper):
    yaml_implicit_resolvers: dict[Any, Any] = {}  # noqa: RUF012  (so that numbers get no quotes)


def as_yaml(values: dict[str, Value]) -> str:
    """A line for each key."""

    def flow(value: Value) -> str:
        in_list = yaml.dump(
            [value],
            Dumper=_TextDumper,
            default_flow_style=True,
            allow_unicode=True,
            sort_keys=False,
            width=math.inf,
        )
        return in_list.strip()[1:-1]

    return "".join(f"{key}: {flow(value)}\n" for key, value in values.items())
