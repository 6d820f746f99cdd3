"""Another order of visits, for comparison with the present one."""

from perceptron_engine.base.linear import Weights
from perceptron_engine.base.reasons import Refusal
from perceptron_engine.document.board import Board
from perceptron_engine.record.recorder import train
from perceptron_engine.runs.run import AnyRun, Learner, Stop
from perceptron_engine.runs.settings import MAX_SEED, Order

_MOST_TRIED, _MOST_POINTS = 20, 12
"""Among more points than this, two shuffles are all but sure to differ."""
_MOST_EPOCHS = 20
"""Of each trial, which the window waits for."""


def _shuffled(settings: Learner, more: int) -> dict[str, object]:
    order = settings.order if settings.order.is_random else Order.SHUFFLE
    return {
        "order": order,
        "listed": (),
        "seed": (settings.seed + settings.order.is_random + more) % MAX_SEED,
    }


def can_reorder(board: Board) -> bool:
    return len(board.dataset) > 1 and not board.settings.refusal_of(**_shuffled(board.settings, 0))


def _first_corrected(run: AnyRun) -> list[int]:
    """The point of the first update, if there is one."""
    return [int(run.visited(visit)[0]) for visit in run.update_visits[:1].tolist()]


def _boundary(run: AnyRun) -> object:
    """Weights that are multiples of each other give the same."""
    if not isinstance(run.final, Weights):
        return run.final
    entries = (*run.final.w, run.final.b)
    size = max(map(abs, entries)) or 1
    return [entry / size for entry in entries]


def _short_run(board: Board, settings: Learner) -> AnyRun:
    epochs = min(settings.passes or settings.max_epochs or _MOST_EPOCHS, _MOST_EPOCHS)
    return train(board.dataset, settings.but(max_epochs=epochs, passes=None))


def _most_unlike(board: Board, others: list[Learner]) -> Learner:
    own = _short_run(board, board.settings)
    has_end = own.stop is Stop.CONVERGED
    differences = []
    for other in others:
        run = _short_run(board, other)
        ends_elsewhere = has_end and run.stop is Stop.CONVERGED and _boundary(run) != _boundary(own)
        starts_elsewhere = _first_corrected(run) != _first_corrected(own)
        if starts_elsewhere and (ends_elsewhere or not has_end):
            return other
        differences.append((ends_elsewhere, starts_elsewhere))
    return others[differences.index(max(differences))]


def in_another_order(board: Board) -> Learner:
    """A random order. Among a few points, one that ends elsewhere and corrects another point first."""
    settings = board.settings
    others = [settings.but(**_shuffled(settings, more)) for more in range(_MOST_TRIED)]
    if len(board.dataset) > _MOST_POINTS or board.dataset.rows.is_large:
        return others[0]
    try:
        return _most_unlike(board, others)
    except Refusal:  # There is no run, as the card says.
        return others[0]
