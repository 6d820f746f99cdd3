"""A short Python program that repeats a run, with only the lines that this run needs."""

from collections.abc import Iterable, Iterator

from perceptron_engine.base.numerals import Number, python_literal
from perceptron_engine.base.progress import Progress, unwatched
from perceptron_engine.data.features import Lift
from perceptron_engine.runs.orders import SHUFFLE_STREAM
from perceptron_engine.runs.run import Run, Stop
from perceptron_engine.runs.settings import Order, Settings

_ENDINGS = {
    Stop.CONVERGED: "the run converges by then",
    Stop.CYCLE: "by then the weights repeat",
    Stop.LIMIT: "the limit",
    Stop.PASSES: "as many as were asked for",
    Stop.SETTLED: "by then the weights have settled",
    Stop.DIVERGED: "the run diverges by then",
}
_PAIRS = {Lift.PRODUCT: "combinations", Lift.QUADRATIC: "combinations_with_replacement"}
_SCORE = "def score(x):\n    return sum(wj * xj for wj, xj in zip(w, x)) + b"
_SHUFFLED = """def shuffled():
    keys = (bits.random_raw(len(data)) >> len(data).bit_length()).tolist()
    return sorted(range(len(data)), key=keys.__getitem__)"""


def script_text(run: Run, progress: Progress = unwatched) -> Iterator[str]:
    """The program, in pieces of text. It holds none of the user's names, so none can turn into code."""
    dataset = run.samples.dataset
    yield "\n".join([*_head(run), "\ndata = [  # (x, y)\n"])
    for index, y in enumerate(dataset.labels):
        progress(index / len(dataset))
        yield f"    ({_list(dataset.row(index))}, {y}),\n"
    definitions = [_SCORE, *run.script_definitions()]
    if run.settings.order.is_random:
        definitions.append(_SHUFFLED)
    yield "\n\n\n".join(["\n".join(["]", *_start(run)]), *definitions, "\n".join(_loop(run))])
    yield '\n\nprint("final w =", *w, "b =", b)\n'


def _list(values: Iterable[Number]) -> str:
    return f"[{', '.join(map(python_literal, values))}]"


def _head(run: Run) -> Iterator[str]:
    if run.is_exact:
        yield '"""A perceptron run from Perceptron Lab, in exact fractions."""\n'
    else:
        yield '"""A run from Perceptron Lab, on floats."""\n'
    yield "from fractions import Fraction as F"
    if run.settings.lift in _PAIRS:
        yield f"from itertools import {_PAIRS[run.settings.lift]}"
    if run.settings.order.is_random:
        yield "\nfrom numpy.random import PCG64"


def _start(run: Run) -> Iterator[str]:
    settings = run.settings
    if settings.lift is Lift.RADIUS:
        yield "data = [(x + [sum(xj * xj for xj in x)], y) for x, y in data]"
    if settings.lift is Lift.HIDDEN:
        units = "".join(f"    ({_list(w)}, {python_literal(b)}),\n" for w, b in run.samples.map.units)
        yield f"units = [  # (weights, bias)\n{units}]"
        fires = "int(sum(p * q for p, q in zip(v, x)) + c > 0)"
        yield f"data = [([{fires} for v, c in units], y) for x, y in data]"
    if settings.lift in _PAIRS:
        yield f"data = [(x + [p * q for p, q in {_PAIRS[settings.lift]}(x, 2)], y) for x, y in data]"
    yield f"w, b = {_list(run.start.w)}, {python_literal(run.start.b)}"
    if not settings.rate_varies and not settings.chooses_its_rate:
        yield f"eta = {python_literal(settings.eta)}"
    if settings.order.is_random:
        yield f"bits = PCG64([{settings.seed}, {SHUFFLE_STREAM}])"


def _order(settings: Settings) -> str:
    if settings.order.is_random:
        return "shuffled()"
    if settings.order is Order.LISTED:
        return f"{[number - 1 for number in settings.listed]} if epoch == 0 else range(len(data))"
    return "range(len(data))"


def _loop(run: Run) -> Iterator[str]:
    settings = run.settings
    yield f"for epoch in range({run.epochs}):  # {_ENDINGS[run.stop]}"
    if settings.rate_varies:
        last, change = settings.eta_epochs - 1, python_literal((settings.eta_final or 0) - settings.eta)
        yield f"    eta = {python_literal(settings.eta)} + {change} * F(min(epoch, {last}), {last})"
    for line in run.script_epoch(_order(settings)):
        yield f"    {line}"
