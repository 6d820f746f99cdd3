"""Worksheets or keys as one PDF."""

from collections.abc import Iterator, Sequence

from perceptron_app.export.sheets import Drawing, pdf
from perceptron_engine.base.progress import Progress, unwatched
from perceptron_engine.document.board import Board

from .paper import Paper
from .worksheet import A4, worksheet_pages


def paper_pages(paper: Paper, is_key: bool) -> list[Drawing]:
    board = Board(dataset=paper.run.samples.dataset, settings=paper.run.settings)
    return worksheet_pages(board, paper.run, is_key)  # type: ignore[arg-type]


def papers_pdf(papers: Sequence[Paper], is_key: bool, progress: Progress = unwatched) -> bytes:
    """For any thread. `progress` may raise, to cancel."""

    def pages() -> Iterator[Drawing]:
        for done, paper in enumerate(papers):
            progress(done / len(papers))
            yield from paper_pages(paper, is_key)

    return pdf(pages(), A4)
