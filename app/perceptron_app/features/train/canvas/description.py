"""The canvas in words, for a screen reader."""

from html import escape

from perceptron_app import theme
from perceptron_app.features.train.words.caption import name_of_point, points_wrong
from perceptron_app.i18n import tr, tr_count
from perceptron_app.learners.registry import presenter_of
from perceptron_app.plot.rich_text import laid_out
from perceptron_app.state.results import Results
from perceptron_app.text.class_marks import class_name
from perceptron_app.text.markup import paragraph, vector
from perceptron_engine.document.board import Board
from perceptron_engine.document.point_edits import Which, points_of
from perceptron_engine.runs.notation import Notation

_MOST_LISTED = 8


def description(results: Results, selection: Which | None) -> str:
    """While a question is open, it leaves out the weights and the mistakes."""
    board, frame = results.document.board, results.frame
    count = len(board.dataset)
    parts = [tr_count("{count:,} point", "{count:,} points", count)]
    if selection:
        parts.append(tr("Selected: {point}", point=_point(board, selection)))
    if frame and not board.is_asking:
        parts.append(presenter_of(frame.settings).weights_text(frame.weights, frame.samples))
        if not frame.is_testing:
            parts.append(points_wrong(frame))
    if count <= _MOST_LISTED:
        parts += [_point(board, Which(place, False)) for place in range(count)]
    return laid_out("".join(map(paragraph, parts)), theme.current()).toPlainText()


def _point(board: Board, which: Which) -> str:
    points, notation = points_of(board, which.is_test), Notation(board.settings)
    of_class = escape(class_name(board.dataset, int(points.classes[which.place]), notation=notation))
    return f"{name_of_point(which, notation)} = {vector(points.row(which.place), 4)}, {of_class}"
