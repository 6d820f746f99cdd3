"""The results of marking as CSV."""

from collections.abc import Callable, Iterator, Sequence

from perceptron_engine.teaching.marking.report import HEADINGS, result_row
from perceptron_engine.teaching.marking.results import Result
from perceptron_engine.teaching.marking.words import Explain

from .spreadsheet import csv_text, kept_as_text


def results_csv(
    results: Sequence[Result], translate: Callable[[str], str] = str, explain: Explain = str
) -> Iterator[str]:
    rows = (
        [kept_as_text(cell) if isinstance(cell, str) else cell for cell in result_row(result, explain)]
        for result in results
    )
    return csv_text([translate(heading) for heading in HEADINGS], rows)
