"""A short Python program that repeats a run, with only the lines that this run needs."""

from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction

from perceptron_engine.base.numerals import Number, python_literal
from perceptron_engine.base.progress import Progress, unwatched
from perceptron_engine.data.features import Lift
from perceptron_engine.runs.model import Part, Value
from perceptron_engine.runs.orders import SHUFFLE_STREAM
from perceptron_engine.runs.run import AnyRun, Stop
from perceptron_engine.runs.settings import Order, Settings

from .programs import Program, program_of

_ENDINGS = {
    Stop.CONVERGED: "the run converges by then",
    Stop.CYCLE: "by then the weights repeat",
    Stop.LIMIT: "the limit",
    Stop.PASSES: "as many as were asked for",
    Stop.SETTLED: "by then the weights have settled",
    Stop.DIVERGED: "the run diverges by then",
}
_PAIRS = {Lift.PRODUCT: "combinations", Lift.QUADRATIC: "combinations_with_replacement"}
_SHUFFLED = """def shuffled():
    keys = (bits.random_raw(len(data)) >> len(data).bit_length()).tolist()
    return sorted(range(len(data)), key=keys.__getitem__)"""


def script_text(run: AnyRun, progress: Progress = unwatched) -> Iterator[str]:
    """The program, in pieces of text. It holds none of the user's names, so none can turn into code."""
    dataset, parts = run.samples.dataset, run.model(0).parameters()
    program = program_of(run, _order(run.settings))
    labels, meaning = dataset.labels.tolist(), "(x, y)"
    if _is_by_class(parts):
        places = {part.class_number: place for place, part in enumerate(parts)}
        labels = [places[number] for number in dataset.classes.tolist()]
        meaning += ", with the classes numbered from 0 in the order of their names"
    yield "\n".join([*_head(run), f"\ndata = [  # {meaning}\n"])
    for index, y in enumerate(labels):
        progress(index / len(dataset))
        yield f"    ({_list(dataset.row(index))}, {y}),\n"
    definitions = list(program.definitions)
    if run.settings.order.is_random:
        definitions.append(_SHUFFLED)
    yield "\n\n\n".join(
        ["\n".join(["]", *_start(run, program)]), *definitions, "\n".join(_loop(run, program))]
    )
    yield "\n".join(["\n", *program.ending, _result(parts), ""])


def _is_by_class(parts: Sequence[Part]) -> bool:
    return parts[0].class_number is not None


def _literal(value: Value) -> str:
    return python_literal(value) if isinstance(value, Fraction) else _list(value)


def _variables(parts: Sequence[Part]) -> Iterator[str]:
    """One for each parameter. With a unit for each class, each is a list by class."""
    first = parts[0].values
    if not _is_by_class(parts):
        yield f"{', '.join(first)} = {', '.join(map(_literal, first.values()))}"
        return
    for name in first:
        yield f"{name} = [{', '.join(_literal(part.values[name]) for part in parts)}]"


def _result(parts: Sequence[Part]) -> str:
    index = "[c]" if _is_by_class(parts) else ""
    printed = ", ".join(
        f'"{name} =", {"" if isinstance(value, Fraction) else "*"}{name}{index}'
        for name, value in parts[0].values.items()
    )
    if _is_by_class(parts):
        return f'for c in range({len(parts)}):\n    print("final class", c, {printed})'
    return f'print("final {printed[1:]})'


def _list(values: Iterable[Number]) -> str:
    return f"[{', '.join(map(python_literal, values))}]"


def _head(run: AnyRun) -> Iterator[str]:
    if run.is_exact:
        yield '"""A perceptron run from Perceptron Lab, in exact fractions."""\n'
    else:
        yield f'"""A run from Perceptron Lab, on {"floats" if run.is_on_floats else "rounded points"}."""\n'
    yield "from fractions import Fraction as F"
    if run.settings.lift in _PAIRS:
        yield f"from itertools import {_PAIRS[run.settings.lift]}"
    if run.settings.order.is_random:
        yield "\nfrom numpy.random import PCG64"


def _start(run: AnyRun, program: Program) -> Iterator[str]:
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
    yield from _variables(program.variables or run.parameters(0))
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


def _loop(run: AnyRun, program: Program) -> Iterator[str]:
    settings = run.settings
    yield f"for epoch in range({run.epochs}):  # {_ENDINGS[run.stop]}"
    if settings.rate_varies:
        last, change = settings.eta_epochs - 1, python_literal((settings.eta_final or 0) - settings.eta)
        yield f"    eta = {python_literal(settings.eta)} + {change} * F(min(epoch, {last}), {last})"
    for line in program.epoch:
        yield f"    {line}"
