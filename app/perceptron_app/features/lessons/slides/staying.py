"""Which earlier words stay on a slide. They keep their order, and those that have left never return."""

from collections.abc import Sequence
from itertools import islice, takewhile

from .blocks import Block, Kind, Room, fit
from .pagination import Flow, Page, pages_of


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
    """The column at that page of the `newest` of a scene's flows."""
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
