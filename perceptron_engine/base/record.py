"""Frozen, checked records, and the parameters that they declare once for every form and file."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from enum import Enum, IntEnum, auto
from fractions import Fraction
from functools import cache
from types import NoneType, UnionType
from typing import Any, Self, get_args, get_origin, get_type_hints

import msgspec
import numpy as np

from .numerals import Number, as_number, as_whole, require_range, split_list
from .reasons import Reason, Refusal


class Record(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    def but(self, **changes: Any) -> Self:
        return type(self)(**msgspec.structs.asdict(self) | changes)


class ParameterReason(Reason):
    NO_CHOICE = "“{text}” is none of these: {choices}."
    NO_LIST = "“{text}” is not a list of numbers."


class Section(IntEnum):
    """The groups of fields on the form, in order."""

    FORM = auto()
    RATE = auto()
    ORDER = auto()
    CORRECTION = auto()
    READING = auto()
    START = auto()
    LIMIT = auto()
    BOOK_RULE = auto()
    BOOK_NOTATION = auto()


@dataclass(frozen=True, eq=False)
class Parameter:
    """How one setting appears on the form and on the command line."""

    caption: str = ""
    """The field's caption on the form. If empty, the form has no such field."""
    section: Section = Section.FORM
    help: str = ""
    """The option's help on the command line. If empty, there is no such option."""
    limits: tuple[Number, Number] | None = None
    choices: Mapping[Any, str] = field(default_factory=dict)
    """The values offered, with their captions."""
    placeholder: str = ""
    """What an empty field stands for."""
    example: object = None
    """A value other than the default. The form disables the field while this would be refused."""
    applies: Callable[[Any], bool] = lambda record: True
    """Whether it matters, given the record's other values. The form hides it otherwise."""


@dataclass(frozen=True)
class Declared:
    """A parameter, with what its field's annotation says."""

    name: str
    parameter: Parameter
    default: Any
    kind: type
    """Fraction, int, bool, an enum, or str for a choice: of the value, or of each item in a list."""
    is_list: bool
    is_optional: bool
    _last_list: list[object] = field(default_factory=lambda: [None], compare=False, repr=False)
    """Each refresh of a form checks its list many times, and it may be very long."""

    def checked(self, value: Any) -> Any:
        """The value in the field's own type. It may be given as text, or as any plain number or list."""
        if value is None and self.is_optional:
            return None
        try:
            return self._list(value) if self.is_list else self._single(value)
        except Refusal as refusal:
            refusal.field = self.name
            raise

    def _list(self, value: Any) -> tuple[Any, ...]:
        if isinstance(value, tuple) and (value is self._last_list[0] or set(map(type, value)) <= {self.kind}):
            self._last_list[0] = value
            return value
        items = split_list(value) if isinstance(value, str) else value
        if not isinstance(items, Iterable):
            raise Refusal(ParameterReason.NO_LIST, text=f"{value!s:.40}")
        return tuple(map(self._single, items))

    def _single(self, value: Any) -> Any:
        if issubclass(self.kind, Enum):
            return chosen(value, {choice.value: choice for choice in self.parameter.choices or self.kind})
        if self.kind is str:
            return chosen(value, {choice: choice for choice in self.parameter.choices})
        if self.kind is bool:
            return chosen(value.item() if isinstance(value, np.bool_) else value, {True: True, False: False})
        number = as_whole(value) if self.kind is int else as_number(value)
        if self.parameter.limits:
            require_range(self.name, number, *self.parameter.limits)
        return number


def chosen(value: object, choices: Mapping[Any, Any], field: str = "") -> Any:
    """What `choices` holds under this value, or a refusal that lists them."""
    key = value.lower().replace(" ", "-") if isinstance(value, str) else value
    if isinstance(key, str | int) and key in choices:
        return choices[key]
    names = ", ".join(map(str, choices))
    raise Refusal(ParameterReason.NO_CHOICE, field, text=f"{value!s:.40}", choices=names)


@cache
def declared(record_type: type[msgspec.Struct]) -> dict[str, Declared]:
    """The parameters of a kind of record by name, in the order of the form."""
    hints = get_type_hints(record_type, include_extras=True)
    found = []
    for each in msgspec.structs.fields(record_type):
        kind, parameter = get_args(hints[each.name])
        is_optional = get_origin(kind) is UnionType and NoneType in get_args(kind)
        is_list = get_origin(kind) is tuple
        kind = get_args(kind)[0] if is_optional or is_list else kind
        assert kind in (Fraction, int, bool, str) or issubclass(kind, Enum)
        found.append(Declared(each.name, parameter, each.default, kind, is_list, is_optional))
    return {each.name: each for each in sorted(found, key=lambda each: each.parameter.section)}
