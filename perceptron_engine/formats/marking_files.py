"""The results of marking as CSV, and the teacher's decisions in a file beside the set's."""

from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from pathlib import Path

import msgspec

from perceptron_engine.base.reasons import Reason, Refusal
from perceptron_engine.base.record import Record
from perceptron_engine.teaching.marking.decisions import DECISIONS_SUFFIX, NO_DECISIONS, Decisions, Origin
from perceptron_engine.teaching.marking.report import HEADINGS, LATE, SCORE_HEADINGS, Explain, result_row
from perceptron_engine.teaching.marking.results import Result
from perceptron_engine.teaching.marking.scores import full_marks

from .spreadsheet import csv_text, kept_as_text
from .storage import fingerprint, write_over


class DecisionsReason(Reason):
    DAMAGED = "{name} holds the scores that were typed, and cannot be read. Restore it, or move it away."


class _Saved(Record, frozen=True):
    scores: list[tuple[Origin, int, int]]
    """With the score's numerator and denominator."""
    owners: list[tuple[Origin, str]]
    attempts: dict[str, Origin]
    out_of: tuple[int, int] = NO_DECISIONS.out_of.as_integer_ratio()


def results_csv(
    results: Sequence[Result], translate: Callable[[str], str] = str, explain: Explain = str
) -> Iterator[str]:
    def row(result: Result) -> list[object]:
        cells = [
            kept_as_text(cell) if isinstance(cell, str) else cell for cell in result_row(result, explain)
        ]
        return [*cells, result.score, translate(LATE) if result.is_late else "", result.attempt]

    return csv_text([translate(heading) for heading in (*HEADINGS, *SCORE_HEADINGS)], map(row, results))


def decisions_path(set_file: Path) -> Path:
    return set_file.with_suffix(DECISIONS_SUFFIX)


def read_decisions(set_file: Path) -> Decisions:
    path = decisions_path(set_file)
    try:
        saved = msgspec.json.decode(path.read_bytes(), type=_Saved)
        scores = {origin: Fraction(above, below) for origin, above, below in saved.scores}
        return Decisions(scores, dict(saved.owners), saved.attempts, full_marks(Fraction(*saved.out_of)))
    except FileNotFoundError:
        return NO_DECISIONS
    except (OSError, ValueError, ZeroDivisionError, msgspec.DecodeError, Refusal):
        raise Refusal(DecisionsReason.DAMAGED, name=path.name) from None


def change_decisions(set_file: Path, change: Callable[[Decisions], Decisions]) -> Decisions:
    """Changes those that are in the file now, so that another window's are kept. Gives the new ones."""
    path = decisions_path(set_file)
    before = fingerprint(path)
    decisions = change(read_decisions(set_file))
    scores = [(origin, *score.as_integer_ratio()) for origin, score in decisions.scores.items()]
    out_of = decisions.out_of.as_integer_ratio()
    saved = _Saved(scores, list(decisions.owners.items()), dict(decisions.attempts), out_of)
    write_over(before, path, [msgspec.json.encode(saved), b"\n"])
    return decisions
