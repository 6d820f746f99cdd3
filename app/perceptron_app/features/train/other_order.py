"""Another order of visits, for comparison with the present one."""

from perceptron_engine.base.reasons import Refusal
from perceptron_engine.document.board import Board
from perceptron_engine.record.recorder import train
from perceptron_engine.runs.run import Learner
from perceptron_engine.runs.settings import MAX_SEED, Order

_MOST_TRIED, _MOST_POINTS = 20, 12
"""Among more points than this, two shuffles are all but sure to differ."""


def _shuffled(settings: Learner, more: int) -> dict[str, object]:
    order = settings.order if settings.order.is_random else Order.SHUFFLE
    return {
        "order": order,
        "listed": (),
        "seed": (settings.seed + settings.order.is_random + more) % MAX_SEED,
    }


def can_reorder(board: Board) -> bool:
    return len(board.dataset) > 1 and not board.settings.refusal_of(**_shuffled(board.settings, 0))


def _first_corrected(board: Board, settings: Learner) -> list[int]:
    """The point of the first update, if there is one."""
    run = train(board.dataset, settings.but(max_epochs=1, passes=None))
    return [int(run.visited(visit)[0]) for visit in run.update_visits[:1].tolist()]


def in_another_order(board: Board) -> Learner:
    """A random order. Among a few points, it corrects another one first, so that the runs part."""
    settings = board.settings
    others = [settings.but(**_shuffled(settings, more)) for more in range(_MOST_TRIED)]
    if len(board.dataset) > _MOST_POINTS or board.dataset.rows.is_large:
        return others[0]
    try:
        own = _first_corrected(board, settings)
        return next((other for other in others if _first_corrected(board, other) != own), others[0])
    except Refusal:  # There is no run, as the card says.
        return others[0]
