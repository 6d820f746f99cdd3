"""Markup with a shorter wording in reserve, for a card that would otherwise need tiny type."""

import re
from collections.abc import Iterator
from urllib.parse import quote, unquote

_LAST_RANK = 3


def or_briefly(html: str, brief: str, rank: int) -> str:
    """Shows as `html`. Ranks run from 1 to 3, and the lowest gives way first. Only `brief` may nest them."""
    return f"<!--brief {rank} {quote(brief).replace('-', '%2D')}-->{html}<!--full-->"


def in_full(html: str) -> str:
    """Without the shorter wordings, for a page that scrolls."""
    return re.sub(r"<!--(brief \d \S*?|full)-->", "", html)


def wordings(html: str) -> Iterator[str]:
    """The whole text, and then ever shorter ones."""
    yield html
    for rank in range(1, _LAST_RANK + 1):
        html, count = re.subn(
            rf"<!--brief {rank} (\S*?)-->.*?<!--full-->", lambda match: unquote(match[1]), html, flags=re.S
        )
        if count:
            yield html
