"""The Train page's tables as rich text, cut to the rows around the current step."""

from html import escape

from perceptron_app.i18n import tr
from perceptron_app.text.class_marks import class_label
from perceptron_app.text.markup import maths, quiet, table
from perceptron_engine.base.numerals import readable_vector
from perceptron_engine.frame import AnyFrame
from perceptron_engine.runs.notation import Notation
from perceptron_engine.runs.weight_log import WeightLog

_MOST_ROWS, _MOST_LOG_ROWS = 6, 8


def _rows_up_to(current: int, count: int, most: int = _MOST_ROWS) -> range:
    """As many of the `count` rows as fit, starting as early as still includes `current`."""
    first = max(0, current + 1 - most)
    return range(first, min(count, first + most))


def _shown_points(frame: AnyFrame) -> range:
    current = int(frame.step.points[0]) if frame.step and len(frame.step.points) == 1 else 0
    return _rows_up_to(current, len(frame.samples))


def _more_points(frame: AnyFrame) -> str:
    return quiet("…") if len(frame.samples) > _MOST_ROWS else ""


def log_table(frame: AnyFrame, alpha_alone: bool = False) -> str:
    """The weight log as rich text, ending with the current update in bold."""
    log = WeightLog(frame.run, tr, alpha_alone=alpha_alone)
    updates = _rows_up_to(frame.updates, frame.updates + 1, _MOST_LOG_ROWS)
    rows = [[escape(cell) for cell in log.cells(update, digits=6, most=4)] for update in updates]
    rows[-1] = [f"<b>{cell}</b>" for cell in rows[-1]]
    headers = [
        escape(text) if key in log.worded_headers else maths(text) for key, text in log.headers.items()
    ]
    return table([headers, *rows])


def points_table(frame: AnyFrame) -> str:
    notation, samples = Notation(frame.settings), frame.samples
    rows = [[tr("point"), maths(notation.symbols.x), tr("Class")]]
    for index in _shown_points(frame):
        place = readable_vector(samples.dataset.row(index), 6, 4)
        if frame.settings.takes_several_classes:
            label = class_label(samples.dataset, int(samples.dataset.classes[index]))
        else:
            label = notation.class_name(int(samples.y[index]))
        rows.append([maths(notation.point(index)), place, label])
    return table(rows) + _more_points(frame)
