"""What the web page needs to let a reader place a line, and to count its mistakes."""

from collections.abc import Sequence
from dataclasses import asdict

from perceptron_engine.data.plane import Plane

from .web_pictures import Press

_MOST_POINTS = 5000


def guess_at(presses: Sequence[Press], asked: int) -> dict[str, object] | None:
    """None if the reader must imagine the line: there are too many points, or two planes to compare."""
    plane = presses[asked].stop.results.plane
    views = [_view(press, plane) if at >= asked else None for at, press in enumerate(presses)]
    if views[asked] is None or len(plane.dataset) > _MOST_POINTS:
        return None
    points, classes = plane.points.tolist(), plane.dataset.labels.tolist()
    tie = presses[asked].stop.results.document.board.settings.tie
    wrong_on_line = [label for label in (1, -1) if tie.is_wrong_for(label)]
    return {
        "asked": asked,
        "views": views,
        "points": points,
        "classes": classes,
        "wrongOnLine": wrong_on_line,
    }


def _view(press: Press, plane: Plane) -> dict[str, float] | None:
    """Which figure shows these points at this press, and how."""
    for place, figure in enumerate(press.beside.figures):
        if figure.plane:
            shown = press.stop.results.plane
            if (shown.dataset, shown.axes) == (plane.dataset, plane.axes):
                return {"figure": place, **{key: float(value) for key, value in asdict(figure.plane).items()}}
    return None
