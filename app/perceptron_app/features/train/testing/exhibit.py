"""The Test tab's words, and its table as the document now stands."""

from perceptron_app.features.train.words.card import waiting_card
from perceptron_app.i18n import tr
from perceptron_app.state.judging import Standing, judges_average, shown_confusion, shown_standing
from perceptron_app.state.results import Results, run_of
from perceptron_app.text.markup import first_few, paragraph, quiet, table, title
from perceptron_engine.document.board import Board
from perceptron_engine.document.view import Layer
from perceptron_engine.runs.confusion import Confusion
from perceptron_engine.runs.notation import Notation
from perceptron_engine.runs.readings import NAMES, kinds_of

from .figure import ConfusionTable, Words

_MOST_LISTED = 5


def share_text(count: int, total: int) -> str:
    """To a tenth of a percent, marked where it is rounded, and never rounded to all or none."""
    tenths, rest = divmod(1000 * count, total)
    if not rest:
        return f"{tenths / 10:g}\N{NO-BREAK SPACE}%"
    nearest = min(999, max(1, tenths + (2 * rest >= total)))
    return f"≈{nearest / 10:.1f}\N{NO-BREAK SPACE}%"


def _standing_table(board: Board, standing: Standing) -> str:
    kinds = kinds_of(board.settings)
    if len(kinds) == 1:
        return ""

    def line(name: str, counts: list[int | None], total: int) -> list[str]:
        fewest = min((count for count in counts if count is not None), default=0)
        cells = [name]
        for count in counts:
            text = "…" if count is None else share_text(count, total)
            cells.append(f"<b>{text}</b>" if count == fewest else text)
        return cells

    found = [standing.get(kind) for kind in kinds]
    rows = [
        [tr("Error"), *(f"<nobr>{tr(NAMES[kind])}</nobr>" for kind in kinds)],
        line(tr("training", "points"), [each and each.training for each in found], len(board.dataset)),
    ]
    if board.test:
        rows.append(line(tr("test", "points"), [each and each.test for each in found], len(board.test)))
    return table(rows)


def _cell_note(board: Board, confusion: Confusion, is_live: bool) -> str:
    if board.cell is None:
        if not is_live:
            return ""
        if board.dataset.picture_side:
            return tr("Click a cell to see its pictures.")
        return tr("Click a cell to see its points.")
    numbers = (confusion.points(*board.cell)[: _MOST_LISTED + 1] + 1).tolist()
    if not numbers:
        return tr("This cell is empty.")
    if not is_live and Layer.NAMES not in board.shown_layers:  # The picture has no numbers to look up.
        return ""
    return tr("In this cell: no. {numbers}", numbers=first_few(numbers, _MOST_LISTED))


def _words(board: Board, confusion: Confusion, standing: Standing, is_live: bool) -> Words:
    share, counts = share_text(confusion.right, confusion.total), (confusion.right, confusion.total)
    if board.test:
        count = tr("{right:,} of {total:,} test points right", right=counts[0], total=counts[1])
    else:
        count = tr("{right:,} of {total:,} training points right", right=counts[0], total=counts[1])
    notes = [tr("Rows: true"), tr("Columns: said")]
    if judges_average(board):
        notes[1] = tr("Columns: said by the average")
    elif len(kinds_of(board.settings)) > 1:
        notes[1] = tr("Columns: said by the last weights")
    beside = paragraph(count) + quiet("<br>".join(notes))
    if not board.test:
        beside += quiet(tr("There are no test points."))
    if confusion.counts[:, -1].any():
        beside += quiet(tr("A score of 0 is a mistake."))
    if note := _cell_note(board, confusion, is_live):
        beside += paragraph(f'<span class="aside">{note}</span>')
    above = paragraph(f'<span class="title">{share}</span>&nbsp; {count}', "tight")
    above += paragraph(f'<span class="aside">{" · ".join(notes)}</span>', "tight")
    return Words(share, beside, above, _standing_table(board, standing))


def confusion_table(results: Results, is_live: bool = False) -> ConfusionTable | None:
    """With `is_live`, it says that its cells can be clicked."""
    board, confusion = results.document.board, shown_confusion(results)
    if confusion is None:
        return None
    standing = shown_standing(results) if len(kinds_of(board.settings)) > 1 else {}
    words = _words(board, confusion, standing, is_live)
    return ConfusionTable(confusion, board.dataset, words, board.cell, Notation(board.settings))


def waiting_text(results: Results) -> str:
    board = results.document.board
    if results.frame:
        return title(tr("Counting…"))
    return waiting_card(results.request(run_of(board)).problem, board)
