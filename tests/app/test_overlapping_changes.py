"""Changes that arrive while the last one is still being shown."""

from PySide6.QtCore import QEvent, QObject

from perceptron_app.features.train.canvas import Canvas
from perceptron_app.features.train.pictures.space import SpaceView
from perceptron_app.features.train.tabs.proofs import PROOFS
from perceptron_app.state.computations import curves_of, verdict_of
from perceptron_app.views.exhibits import Card, ChartExhibit, Display, listed
from perceptron_engine.record.recorder import train
from perceptron_engine.rules.kernel import KernelPerceptron


class ChangeOnHiding(QObject):
    def __init__(self, bench):
        super().__init__()
        self.bench = bench

    def eventFilter(self, watched, event):
        if event.type() is QEvent.Type.Hide:
            self.bench.announce()
        return False


def test_a_view_is_changed_though_hiding_the_last_one_changes_the_bench(lab):
    canvas, changer = lab.find(Canvas), ChangeOnHiding(lab.bench)
    canvas.installEventFilter(changer)
    lab.bench.look(pictures=("3d",))
    canvas.removeEventFilter(changer)
    lab.settle()
    assert (len(lab.visible(SpaceView)), lab.visible(Canvas)) == (1, [])


def test_the_bounds_chart_waits_while_the_curves_are_another_learners(lab):
    def kinds():
        return list(map(type, listed(PROOFS.rows(lab.bench, Display()))))

    lab.bench.request(verdict_of(lab.bench.board))
    lab.bench.request(curves_of(train(lab.bench.board.dataset, KernelPerceptron())))
    lab.settle()
    assert kinds() == [Card]
    lab.settle()
    assert kinds() == [Card, ChartExhibit]
