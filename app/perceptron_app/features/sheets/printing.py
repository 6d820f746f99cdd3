"""Worksheets or keys as one PDF."""

from collections.abc import Iterator, Sequence

from perceptron_app.export.sheets import Drawing, pdf
from perceptron_engine.base.progress import Progress, unwatched

from .layout import A4, Layout
from .paper import Paper

_MEASURING = 0.2
"""The share of the work that is done before any page is painted."""


def papers_pdf(papers: Sequence[Paper], is_key: bool, progress: Progress = unwatched) -> bytes:
    """For any thread. `progress` may raise, to cancel.

    All the papers get the same number of pages, so none looks longer than another. In a set, that number
    is 1 or even, so that printing on both sides starts each paper on a new leaf.
    """
    count = 1
    for done, paper in enumerate(papers):
        progress(_MEASURING * done / len(papers))
        count = Layout(paper, is_key).page_count(count)
    if count > 1 and len(papers) > 1:
        count += count % 2

    def pages() -> Iterator[Drawing]:
        for done, paper in enumerate(papers):
            progress(_MEASURING + (1 - _MEASURING) * done / len(papers))
            yield from Layout(paper, is_key).pages(count)

    return pdf(pages(), A4)
