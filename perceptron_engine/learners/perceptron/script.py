"""A short Python program that repeats a run, with only the lines that this run needs."""

from collections.abc import Iterable, Iterator

from perceptron_engine.base.numerals import Number, exact_text
from perceptron_engine.base.progress import Progress, unwatched
from perceptron_engine.rules import Tie
from perceptron_engine.runs.orders import SHUFFLE_STREAM
from perceptron_engine.runs.settings import Lift, Order, Settings

from .run import Stop, Trace

_ENDINGS = {
    Stop.CONVERGED: "the run converges by then",
    Stop.CYCLE: "by then the weights repeat",
    Stop.LIMIT: "the limit",
}


def _literal(value: Number) -> str:
    text = exact_text(value)
    return text if text.lstrip("-").isdigit() else f'F("{text}")'


def _list(values: Iterable[Number]) -> str:
    return f"[{', '.join(map(_literal, values))}]"


def _mistake_test(settings: Settings) -> str:
    threshold = _literal(settings.threshold)
    if settings.tie is Tie.MISTAKE:
        return f"y * score(x) <= {threshold}"
    wrong_on_the_line = 1 if settings.tie is Tie.NEGATIVE else -1
    return f"y * score(x) < {threshold} or (y * score(x) == {threshold} and y == {wrong_on_the_line})"


def _definitions(settings: Settings) -> Iterator[str]:
    yield "\n\ndef score(x):\n    return sum(wj * xj for wj, xj in zip(w, x)) + b"
    yield f"\n\ndef is_mistake(x, y):\n    return {_mistake_test(settings)}"
    if settings.order.is_random:
        yield "\n\ndef shuffled():"
        yield "    keys = (bits.random_raw(len(data)) >> len(data).bit_length()).tolist()"
        yield "    return sorted(range(len(data)), key=keys.__getitem__)"


def _loop(trace: Trace) -> Iterator[str]:
    settings, order = trace.settings, "range(len(data))"
    yield f"\n\nfor epoch in range({trace.epochs}):  # {_ENDINGS[trace.stop]}"
    if settings.rate_varies:
        last, change = settings.eta_epochs - 1, _literal((settings.eta_final or 0) - settings.eta)
        yield f"    eta = {_literal(settings.eta)} + {change} * F(min(epoch, {last}), {last})"
    if settings.order.is_random:
        order = "shuffled()"
    elif settings.order is Order.LISTED:
        order = f"{[number - 1 for number in settings.listed]} if epoch == 0 else {order}"
    indent = " " * 8
    if trace.is_batch:
        yield "    mistakes = [(x, y) for x, y in data if is_mistake(x, y)]\n    for x, y in mistakes:"
    else:
        yield f"    for i in {order}:\n        x, y = data[i]\n        if is_mistake(x, y):"
        indent += " " * 4
    if settings.absolute:
        yield f"{indent}eta = abs(score(x)) // (sum(xj * xj for xj in x){' + 1' * settings.bias}) + 1"
    step = "2 * " * (settings.step_factor == 2) + "eta * y"
    yield f"{indent}w = [wj + {step} * xj for wj, xj in zip(w, x)]"
    if settings.bias:
        yield f"{indent}b += {step}"
    if trace.is_batch:
        yield '    print("epoch", epoch + 1, "w =", *w, "b =", b)'
    else:
        yield (
            f'{indent}print("point", i + 1, "w =", *w, "b =", b)'
            + f"\n{indent}break" * settings.order.restarts
        )
    yield '\nprint("final w =", *w, "b =", b)'


def script_text(trace: Trace, progress: Progress = unwatched) -> Iterator[str]:
    """In pieces. It holds none of the user's names, so none can turn into code."""
    settings, dataset, start = trace.settings, trace.samples.dataset, trace.ledger.start
    head = [
        '"""A perceptron run from Perceptron Lab, in exact fractions."""\n',
        "from fractions import Fraction as F",
    ]
    pairs = "combinations" if settings.lift is Lift.PRODUCT else "combinations_with_replacement"
    head += [f"from itertools import {pairs}"] * (settings.lift is not Lift.NONE)
    head += ["\nfrom numpy.random import PCG64"] * settings.order.is_random
    yield "\n".join([*head, "\ndata = [  # (x, y)\n"])
    for index, y in enumerate(dataset.labels):
        progress(index / len(dataset))
        yield f"    ({_list(dataset.row(index))}, {y}),\n"
    lines = ["]"]
    if settings.lift is not Lift.NONE:
        lines.append(f"data = [(x + [p * q for p, q in {pairs}(x, 2)], y) for x, y in data]")
    lines.append(f"w, b = {_list(start.w)}, {_literal(start.b)}")
    if not settings.rate_varies and not settings.absolute:
        lines.append(f"eta = {_literal(settings.eta)}")
    if settings.order.is_random:
        lines.append(f"bits = PCG64([{settings.seed}, {SHUFFLE_STREAM}])")
    yield "\n".join([*lines, *_definitions(settings), *_loop(trace), ""])
