"""Which words a slide shows: the pages that one press needs, and the earlier words that stay."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from copy import copy
from functools import lru_cache
from itertools import islice, takewhile, tee
from typing import NamedTuple

from perceptron_app.i18n import language

from .blocks import Block, Kind, Room, fit, height_of
from .text_cuts import Seam, TextCut, cuts_in

Page = tuple[Block, ...]


class Flow(NamedTuple):
    """What one press brings: a beat's words, with the question that is open, or else its answer."""

    words: str
    """For a question that comes with none, those before it."""
    question: Page
    """With its choices, and its answer once that shows."""
    room: Room
    has_new_words: bool = False
    has_new_question: bool = False
    is_answered: bool = False

    @property
    def follows_question(self) -> bool:
        """Whether it adds to a question that is already on the slide."""
        return bool(self.question) and not self.has_new_question


def pages_of(flow: Flow) -> Iterator[Page]:
    """At least one. Each is found when it is first wanted."""
    return copy(_kept_pages(flow, language()))


@lru_cache(maxsize=256)
def _kept_pages(flow: Flow, language_of_faults: str) -> Iterator[Page]:
    return tee(_pages(flow), 1)[0]


def _pages(flow: Flow) -> Iterator[Page]:
    words = (Block(Kind.WORDS, flow.words),) if flow.words else ()
    if flow.follows_question and flow.has_new_words:
        together = flow.question + words
        yield from [together] if fit(together, flow.room) else _spread(words, flow.room)
        return
    last: Page = ()
    for page in _spread(words, flow.room):
        if last and flow.has_new_words:
            yield last
        last = page
    if not flow.question or fit(last + flow.question, flow.room):
        yield last + flow.question
        return
    if flow.has_new_words:
        yield last
    pages = list(_spread(flow.question, flow.room))
    if flow.is_answered:
        revealing = [page for page in pages if any(b.is_ticked or b.kind is Kind.ANSWER for b in page)]
        pages = [_with_right_choices(page, flow) for page in revealing] or pages[-1:]
    yield from pages


def _with_right_choices(page: Page, flow: Flow) -> Page:
    """An explanation on a page of its own follows what it explains, if that fits."""
    right = tuple(block._replace(has_tally=False) for block in flow.question if block.is_ticked)
    together = _of_kind(page, Kind.QUESTION) + right + _of_kind(page, Kind.ANSWER)
    return together if not _of_kind(page, Kind.CHOICE) and fit(together, flow.room) else page


def _spread(blocks: Sequence[Block], room: Room) -> Iterator[Page]:
    """A short question heads each page of its choices and its answer."""
    third = room._replace(height=room.height / 3)
    heading = tuple(each for each in blocks if each.kind is Kind.QUESTION and fit([each], third))
    page: Page = ()
    for block in blocks:
        if page and page != heading and not fit((*page, block), room):
            yield page
            page = heading
        while not fit((*page, block), room) and (cut := _best_cut(page, block, room)):
            yield (*page, block._replace(markdown=cut.head(block.markdown), has_tally=False))
            page, block = heading, block._replace(markdown=cut.rest(block.markdown))
        page += (block,)
    if page:
        yield page


def _best_cut(above: Page, block: Block, room: Room) -> TextCut | None:
    """The last that fits: between blocks if that fills half the page, or else between sentences or words."""

    def page_with(cut: TextCut) -> Page:
        return (*above, block._replace(markdown=cut.head(block.markdown)))

    def last_fitting(seam: Seam) -> TextCut | None:
        allowed, reach = [cut for cut in cuts if cut.seam <= seam], 1
        while reach < len(allowed) and fit(page_with(allowed[reach]), room):  # Far formulas are left unset.
            reach *= 2
        fitting = bisect_left(allowed[: reach + 1], True, key=lambda cut: not fit(page_with(cut), room))
        return allowed[fitting - 1] if fitting else None

    cuts = cuts_in(block.markdown)
    between_blocks = last_fitting(Seam.BLOCK)
    if between_blocks and height_of(page_with(between_blocks), room) > room.height / 2:
        return between_blocks
    return last_fitting(Seam.SENTENCE) or last_fitting(Seam.WORD) or next(iter(cuts), None)


def _of_kind(page: Page, *kinds: Kind) -> Page:
    return tuple(block for block in page if block.kind in kinds)


def _with_room_for(above: Page, coming: Sequence[Flow], room: Room) -> Page:
    """Older words leave as a question arrives, so that what follows it will not move its choices."""
    for flow in takewhile(lambda each: each.follows_question, coming):
        page = flow.question + ((Block(Kind.WORDS, flow.words),) if flow.has_new_words else ())
        if fit(above[-1:] + page, room):
            while not fit(above + page, room):
                above = above[1:]
    return above


def column_after(flows: Sequence[Flow], newest: int, page_number: int, room: Room) -> Page:
    """The column at that page of the `newest` of a scene's flows.

    Earlier words keep their order, and those that have left never return.
    """
    above: Page = ()
    under: Page = ()
    column: Page = ()
    for at, flow in enumerate(flows[: newest + 1]):
        pages = list(islice(pages_of(flow), page_number + 1 if at == newest else None))
        asked, answer = _of_kind(pages[-1], Kind.QUESTION, Kind.CHOICE), _of_kind(pages[-1], Kind.ANSWER)
        new = _of_kind(pages[-1], Kind.WORDS) if flow.has_new_words else ()
        is_cut = any(block.markdown != flow.words for block in new)
        if len(pages) > 1 or is_cut or (flow.follows_question and not asked):
            above = under = ()
        if flow.follows_question:
            under += new
        else:
            above, under = _with_room_for(above + under + new, flows[at + 1 :], room), ()
        # Words under the question leave first, since the others would move it.
        while not fit(column := above + asked + under + answer, room):
            if len(under) > len(new):
                under = under[1:]
            elif len(above) + len(under) > len(new):
                above = above[1:]
            else:
                break
    return column
