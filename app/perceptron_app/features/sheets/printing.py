"""Worksheets or keys as one PDF."""

from collections.abc import Sequence
from functools import partial

from perceptron_app.export.sheets import PdfBook
from perceptron_app.export.window_thread import WindowThread
from perceptron_engine.base.progress import Progress, unwatched

from .layout import A4, Layout
from .paper import Paper

_MEASURING = 0.2
"""The share of the work that is done before any page is painted."""


def pages_in_a_set(needed: int, papers: int) -> int:
    """1 or even, so that printing on both sides starts each paper on a new leaf."""
    return needed + needed % 2 if needed > 1 and papers > 1 else needed


def papers_pdf(
    papers: Sequence[Paper], is_key: bool, progress: Progress = unwatched, window: WindowThread | None = None
) -> bytes:
    """`progress` may raise, to cancel. From the worker, give `window`: rich text laid out there can deadlock
    with a widget being deleted.

    All the papers get the same number of pages, so none looks longer than another.
    """
    window, book, count = window or WindowThread(), PdfBook(A4), 1

    def measure(paper: Paper) -> int:
        return Layout(paper, is_key).page_count(count)

    def add(paper: Paper) -> None:
        for page in Layout(paper, is_key).pages(count):
            book.add(page)

    try:
        for done, paper in enumerate(papers):
            report = partial(progress, _MEASURING * done / len(papers))
            report()
            count = window.call(partial(measure, paper), report)
        count = pages_in_a_set(count, len(papers))
        for done, paper in enumerate(papers):
            report = partial(progress, _MEASURING + (1 - _MEASURING) * done / len(papers))
            report()
            window.call(partial(add, paper), report)
        return window.call(book.finish, partial(progress, 1))
    finally:
        window.post(book.finish)
