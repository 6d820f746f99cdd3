"""Which character separates the cells of a text table, and which one quotes them."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from .cells import is_number
from .layout import COMMENT_MARKS

SEPARATOR_HINT = re.compile(r'"?sep=([^\w"])"?\s*', re.IGNORECASE)
"""The first line that Excel takes as naming the separator."""

_SEPARATORS = "\t;|,"
_FULL_WIDTH = {",": "，、", ";": "；"}
_QUOTED = re.compile(r'"[^"]*"')
_SINGLE_QUOTED = re.compile(r"(?<![\w'])'[^']*'(?![\w'=+@-]| +[=+@])")
"""Apostrophes that guard names like =1+1 open nothing."""
_COMMA_OUTSIDE_NUMBER = re.compile(r"(?<!\d),|,(?!\d)")


@dataclass(frozen=True)
class Dialect:
    separator: str
    quote: str = '"'


def has_wide_separators(text: str, separator: str) -> bool:
    return not text.isascii() and any(mark in text for mark in _FULL_WIDTH.get(separator, ""))


def with_plain_separators(line: str, separator: str) -> str:
    """Full-width commas separate cells too, unless they punctuate words in an otherwise ordinary row."""
    if not has_wide_separators(line, separator):
        return line
    wide = _FULL_WIDTH[separator]
    return re.sub(
        rf"(?<=\d)[{wide}]|[{wide}](?=\s*[-−－+\d])" if separator in line else f"[{wide}]", separator, line
    )


def find_dialect(lines: Sequence[str], separator: str | None) -> Dialect:
    if separator is None and lines and (hint := SEPARATOR_HINT.fullmatch(lines[0])):
        separator = hint[1]
    numbered = [
        line[:300] for line in lines if re.search(r"\d", line) and not line.lstrip().startswith(COMMENT_MARKS)
    ]
    # The later lines are the furthest from any title.
    sample = numbered[:60][-12:]
    candidates = [separator] if separator else _candidates(sample)
    single_quotes = any(map(_SINGLE_QUOTED.search, sample))
    if len(candidates) == 1 and not single_quotes:
        return Dialect(candidates[0])

    import clevercsv

    found = clevercsv.Sniffer().sniff("\n".join(sample), delimiters=candidates)
    if found is None or found.delimiter not in candidates:
        return Dialect(candidates[0])
    return Dialect(
        found.delimiter, "'" if single_quotes and found.quotechar == "'" != found.delimiter else '"'
    )


def _candidates(sample: list[str]) -> list[str]:
    """The separators worth sniffing: left to itself, the sniffer splits numbers at decimal commas."""
    bare = [_QUOTED.sub("q", line) for line in sample]
    usual = [
        mark
        for mark in _SEPARATORS
        if 2 * sum(mark in with_plain_separators(line, mark).rstrip(" \t" + mark) for line in bare)
        >= max(len(bare), 1)
    ]
    rows = [line for line in bare if "," in line]
    if "\t" in usual and all(re.search(r"[,;|]\t|\t[,;|]", line) for line in bare if "\t" in line):
        usual.remove("\t")
    if "," in usual and rows and not any(map(_COMMA_OUTSIDE_NUMBER.search, rows[len(rows) // 3 :])):
        spaced = all(_has_spaced_numbers(line) for line in rows[len(rows) // 3 :])
        if len(usual) > 1 or spaced:
            usual.remove(",")
    if usual == ["\t"] and any(map(_is_aligned, bare)) and len({line.count("\t") for line in bare}) > 1:
        return [" "]
    return usual or [" "]


def _has_spaced_numbers(line: str) -> bool:
    items = line.split()
    return len(items) > 1 and all(is_number(item) for item in items if "," in item)


def _is_aligned(line: str) -> bool:
    """Typed by hand with tabs here and spaces there."""
    return bool(re.search(r"(^|\t)[-+]?[\d.]+ +[-+]?[\d.]+(\s|$)", line))
