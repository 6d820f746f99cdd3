"""The base of everything that is saved: frozen, and checked whenever one is made or read."""

from typing import Any, Self

import msgspec


class Record(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    def but(self, **changes: Any) -> Self:
        return type(self)(**msgspec.structs.asdict(self) | changes)
