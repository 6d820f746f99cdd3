"""A typed α becomes the start of the run."""

from perceptron_engine.base.linear import Vector
from perceptron_engine.base.parameters import declared
from perceptron_engine.runs.run import Learner
from perceptron_engine.runs.settings import Form
from perceptron_engine.runs.typed_alpha import require_alpha_fits, trimmed

from .workbench import Workbench


def in_form(settings: Learner, form: Form) -> Learner:
    """Raises a `Refusal` if the learner cannot work in that form. A kernel has the dual form only."""
    if "form" not in declared(type(settings)):
        return settings
    if form is not Form.DUAL and settings.alpha0:
        settings = settings.but(alpha0=())
    return settings.but(form=form)


def start_from(bench: Workbench, alpha: Vector) -> None:
    """Raises a `Refusal`, and changes nothing, if the settings cannot take it."""
    board = bench.board
    require_alpha_fits(alpha, len(board.dataset))
    settings = in_form(board.settings, Form.DUAL).but(alpha0=trimmed(alpha))
    bench.playback.pause()
    bench.edit_board(board.with_settings(settings).but(cursor=board.cursor.but(count=0, is_testing=False)))
