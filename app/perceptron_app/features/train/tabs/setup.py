"""The Points tab, which the window edits, and the Rule tab, which states the rule."""

from PySide6.QtWidgets import QWidget

from perceptron_app.features.train.emphasis import rows_around_test
from perceptron_app.i18n import tr
from perceptron_app.learners.registry import presenter_of
from perceptron_app.state.results import Results
from perceptron_app.state.workbench import Workbench
from perceptron_app.text.markup import maths, quiet, table
from perceptron_app.views.exhibits import Card, Display, Row
from perceptron_app.views.view import View
from perceptron_engine.base.numerals import readable_vector


def _points(results: Results, display: Display) -> list[Row]:
    frame = results.frame
    if frame is None:
        return []
    presenter, samples = presenter_of(frame.settings), frame.samples
    notation, points = presenter.notation, rows_around_test(frame)
    rows = [[tr("point"), maths(notation.symbols.x), tr("Class")]]
    for index in points:
        place = readable_vector(samples.dataset.row(index), 6, 4)
        rows.append([maths(notation.point(index)), place, presenter.class_of(samples, index)])
    more = quiet("…") if len(samples) > len(points) else ""
    return [Row([Card(tr("Points"), table(rows) + more, is_table=True)])]


def _points_panel(bench: Workbench, view: View) -> QWidget:
    from perceptron_app.features.train.panels.points_table import PointsPanel

    return PointsPanel(bench)


def _rule(results: Results, display: Display) -> list[Row]:
    return [Row([Card(tr("Rule"), presenter_of(results.document.board.settings).statement())])]


POINTS = View(
    id="points", title=lambda: tr("Points"), content=_points, gives_nothing_away=True, panel=_points_panel
)
RULE = View(id="rule", title=lambda: tr("Rule"), content=_rule, gives_nothing_away=True)
