"""A short Python program that repeats a run, with only the lines that this run needs.

A rule's `script` is the body of one function, which may use `score`, `w`, `b` and `eta`:
`gain(x, y)` for a single unit, `corrections(x, y)` for several classes, or `error(x, y)` for a gradient rule.
`gain` may also call `is_mistake(x, y)`, which is the book's `sign_test`.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from fractions import Fraction
from typing import NamedTuple

from perceptron_engine.base.linear import Tie, Weights
from perceptron_engine.base.numerals import MAX_MAGNITUDE, Number, python_literal
from perceptron_engine.base.progress import Progress, unwatched
from perceptron_engine.base.reasons import Reason, Refusal
from perceptron_engine.data.features import Lift
from perceptron_engine.rules.kernel import KernelKind, KernelPerceptron
from perceptron_engine.runs.model import Part, Value
from perceptron_engine.runs.rule import Activation, ClassesRule, GradientRule, Rule
from perceptron_engine.runs.run import AnyRun, Stop
from perceptron_engine.runs.settings import Order, Settings
from perceptron_engine.runs.timeline import SHUFFLE_STREAM

_SCORE = "def score(x):\n    return sum(wj * xj for wj, xj in zip(w, x)) + b"
_CLASS_SCORE = "def score(c, x):\n    return sum(wj * xj for wj, xj in zip(w[c], x)) + b[c]"
_PRINT_POINT = 'print("point", i + 1, "w =", *w, "b =", b)'
_PRINT_EPOCH = 'print("epoch", epoch + 1, "w =", *w, "b =", b)'
_MOST_POINTS_IN_MATRIX = 300
_SCORE_FROM_MATRIX = """gram = [[sum(p * q for p, q in zip(xi, xj)) for xj, _ in data] for xi, _ in data]
for row in gram:
    print("gram", *row)


def score(i):
    return sum(alpha[j] * y * gram[j][i] for j, (_, y) in enumerate(data)) + b"""
_SCORE_FROM_ROWS = """gram = {}  # The whole matrix is large, so only the rows with alpha above 0 are made.


def gram_row(j):
    if j not in gram:
        gram[j] = [sum(p * q for p, q in zip(data[j][0], x)) for x, _ in data]
    return gram[j]


def score(i):
    return sum(a * data[j][1] * gram_row(j)[i] for j, a in enumerate(alpha) if a) + b"""
_POLYNOMIAL = """def kernel(x, z):
    return (sum(p * q for p, q in zip(x, z)) + {offset}) ** {degree}


def score(x):
    return sum(a * y * kernel(xj, x) for a, (xj, y) in zip(alpha, data) if a) + b"""

_GAUSSIAN = '''def scaled_score(x, constant):
    """The sum of alpha * y * K, plus a constant. Dividing by the largest K keeps its sign from underflow."""
    from math import exp

    terms = {{0: constant}}  # By squared distance.
    for a, (xj, y) in zip(alpha, data):
        if a:
            distance = sum((p - q) ** 2 for p, q in zip(xj, x))
            terms[distance] = terms.get(distance, 0) + a * y
    terms = {{distance: term for distance, term in terms.items() if term}}
    nearest = min(terms, default=0)
    return sum(term * exp((nearest - distance) / (2 * {sigma} ** 2)) for distance, term in terms.items())'''

_TANH = """def activation(v):
    return tanh(v)


def slope(output):
    return 1 - output**2


def target(y):
    return y"""
_LOGISTIC = """def activation(v):
    return (1 + tanh(v / 2)) / 2  # This is 1 / (1 + exp(-v)), with no overflow.


def slope(output):
    return output * (1 - output)


def target(y):
    return 1 if y > 0 else 0"""
_BACKPROPAGATION = """def forward_and_back(x, y):
    h = [activation(sum(uk * xk for uk, xk in zip(u, x)) + c) for u, c in hidden]
    o = activation(sum(wj * hj for wj, hj in zip(w, h)) + b)
    delta = (target(y) - o) * slope(o)
    return h, delta, [delta * wj * slope(hj) for wj, hj in zip(w, h)]


def corrected(x, h, delta, deltas):
    units = [
        ([uk + eta * dj * xk for uk, xk in zip(u, x)], c + eta * dj) for (u, c), dj in zip(hidden, deltas)
    ]
    return units, [wj + eta * delta * hj for wj, hj in zip(w, h)], b + eta * delta"""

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


class ProgramReason(Reason):
    NONE = "This rule has no Python program to export."


class Program(NamedTuple):
    definitions: list[str]
    """Functions, of which the first gives the score."""
    epoch: list[str]
    """The lines of one epoch."""
    variables: Sequence[Part] = ()
    """What the loop changes, at the start, if that is not the model's parameters."""
    ending: Sequence[str] = ()
    """Lines that turn those variables into the parameters."""


def has_program(rule: Rule) -> bool:
    return bool(rule.script) or rule.name in _OWN_PROGRAMS


def program_of(run: AnyRun, order: str) -> Program:
    """An epoch visits the indices in `order`."""
    rule = run.rule
    if not has_program(rule):
        raise Refusal(ProgramReason.NONE)
    if not rule.script:
        return _OWN_PROGRAMS[rule.name](run, order)
    if isinstance(rule, GradientRule):
        return _gradient(run, order)
    return (_classes if isinstance(rule, ClassesRule) else _single_unit)(run, order)


def _function(head: str, lines: Sequence[str]) -> str:
    return "\n    ".join([f"def {head}:", *lines])


def _sign_test(settings: Settings, margin: str, label: str = "y") -> str:
    threshold = python_literal(settings.threshold)
    if settings.tie is Tie.MISTAKE:
        return f"{margin} <= {threshold}"
    wrong_on_the_line = 1 if settings.tie is Tie.NEGATIVE else -1
    return f"{margin} < {threshold} or ({margin} == {threshold} and {label} == {wrong_on_the_line})"


def _is_mistake(settings: Settings, point: str = "x") -> str:
    return _function(f"is_mistake({point}, y)", [f"return {_sign_test(settings, f'y * score({point})')}"])


def _rate(settings: Settings) -> str:
    return "2 * eta" if settings.step_factor == 2 else "eta"


def _added(settings: Settings, gain: str) -> list[str]:
    return [f"w = [wj + {gain} * xj for wj, xj in zip(w, x)]", *([f"b += {gain}"] if settings.bias else [])]


def _scan(settings: Settings, order: str, head: Sequence[str], correction: Sequence[str]) -> list[str]:
    """`head` takes the point, and ends in the test under which the correction is made."""
    correction = [*correction, "break"] if settings.order.restarts else correction
    return [
        f"for i in {order}:",
        *(f"    {line}" for line in head),
        *(f"        {line}" for line in correction),
    ]


def _single_unit(run: AnyRun, order: str) -> Program:
    settings = run.settings
    head, correction = ["x, y = data[i]", "if step := gain(x, y):"], [*_added(settings, "step"), _PRINT_POINT]
    gain = _function("gain(x, y)", run.rule.script.splitlines())
    test = [_is_mistake(settings)] if "is_mistake" in run.rule.script else []
    return Program([_SCORE, *test, gain], _scan(settings, order, head, correction))


def _primal(run: AnyRun, order: str, choice_of_rate: Sequence[str] = ()) -> Program:
    settings = run.settings
    correction = [*choice_of_rate, *_added(settings, f"{_rate(settings)} * y"), _PRINT_POINT]
    epoch = _scan(settings, order, ["x, y = data[i]", "if is_mistake(x, y):"], correction)
    return Program([_SCORE, _is_mistake(settings)], epoch)


def _absolute(run: AnyRun, order: str) -> Program:
    norm = "sum(xj * xj for xj in x) + 1" if run.settings.bias else "sum(xj * xj for xj in x)"
    return _primal(run, order, [f"eta = abs(score(x)) // ({norm}) + 1"])


def _batch(run: AnyRun, order: str) -> Program:
    settings = run.settings
    correction = [f"    {line}" for line in _added(settings, f"{_rate(settings)} * y")]
    epoch = ["mistakes = [(x, y) for x, y in data if is_mistake(x, y)]", "for x, y in mistakes:", *correction]
    return Program([_SCORE, _is_mistake(settings)], [*epoch, _PRINT_EPOCH])


def _alpha_correction(settings: Settings) -> list[str]:
    bias = [f"b += {_rate(settings)} * y"] if settings.bias else []
    return [f"alpha[i] += {_rate(settings)}", *bias, 'print("point", i + 1, "alpha =", alpha[i], "b =", b)']


def _dual(run: AnyRun, order: str) -> Program:
    settings, alpha, features = run.settings, run.alpha(0), run.samples.features
    assert alpha is not None
    score = _SCORE_FROM_MATRIX if len(run.samples) <= _MOST_POINTS_IN_MATRIX else _SCORE_FROM_ROWS
    return Program(
        [score, _is_mistake(settings, "i")],
        _scan(settings, order, ["y = data[i][1]", "if is_mistake(i, y):"], _alpha_correction(settings)),
        [Part({"alpha": alpha.values(), "b": run.parameters(0)[0].b})],
        [
            f"w = [sum(a * y * x[k] for a, (x, y) in zip(alpha, data)) for k in range({features})]",
            'print("final alpha =", *alpha)',
        ],
    )


def _kernel(run: AnyRun, order: str) -> Program:
    settings = run.settings
    assert isinstance(settings, KernelPerceptron)
    threshold = python_literal(settings.threshold)
    if settings.kernel is KernelKind.GAUSSIAN:
        score = _GAUSSIAN.format(sigma=python_literal(settings.sigma))
        excess = f"y * scaled_score(x, {f'b - y * {threshold}' if settings.threshold else 'b'})"
    else:
        score = _POLYNOMIAL.format(offset=python_literal(settings.offset), degree=settings.degree)
        excess = f"y * score(x) - {threshold}" if settings.threshold else "y * score(x)"
    test = [f"return {excess} <= 0"]
    if settings.tie is not Tie.MISTAKE:
        test = [f"margin = {excess}", f"return {_sign_test(settings.but(threshold=0), 'margin')}"]
    epoch = _scan(settings, order, ["x, y = data[i]", "if is_mistake(x, y):"], _alpha_correction(settings))
    return Program([score, _function("is_mistake(x, y)", test)], epoch)


def _classes(run: AnyRun, order: str) -> Program:
    settings, step = run.settings, f"{_rate(run.settings)} * sign"
    correct = [f"w[c] = [wj + {step} * xj for wj, xj in zip(w[c], x)]"]
    if settings.bias:
        correct.append(f"b[c] += {step}")
    correct.append('print("point", i + 1, "class", c, "w =", *w[c], "b =", b[c])')
    corrections = run.rule.script.replace("{sign_test}", _sign_test(settings, "sign * score(c, x)", "sign"))
    definitions = [
        _function("corrections(x, y)", corrections.splitlines()),
        _function("correct(c, x, sign)", correct),
    ]
    epoch = [
        f"for i in {order}:",
        "    x, y = data[i]",
        "    due = corrections(x, y)",
        "    for c, sign in due:",
        "        correct(c, x, sign)",
    ]
    if settings.order.restarts:
        epoch += ["    if due:", "        break"]
    return Program([_CLASS_SCORE, *definitions], epoch)


def _gradient(run: AnyRun, order: str) -> Program:
    moves = ["w = [wj + eta * e * xj for wj, xj in zip(w, x)]"]
    if run.settings.bias:
        moves.append("b = b + eta * e")
    moves += [
        f"if max(map(abs, [*w, b])) > {MAX_MAGNITUDE}:",
        '    raise SystemExit("It diverges.")',
        "return w, b",
    ]
    definitions = [
        _function("error(x, y)", run.rule.script.splitlines()),
        _function("moved(w, b, x, e)", moves),
    ]
    if run.rule.visits_one_point:
        visit = ["x, y = data[i]", "w, b = moved(w, b, x, error(x, y))", _PRINT_POINT]
        epoch = [f"for i in {order}:", *(f"    {line}" for line in visit)]
    else:
        epoch = [
            "for x, e in [(x, error(x, y)) for x, y in data]:",
            "    w, b = moved(w, b, x, e)",
            _PRINT_EPOCH,
        ]
    return Program([_SCORE, *definitions], epoch)


def _network(run: AnyRun, order: str) -> Program:
    activation = _TANH if run.rule.activation is Activation.TANH else _LOGISTIC
    if run.rule.visits_one_point:
        visit = ["x, y = data[i]", "hidden, w, b = corrected(x, *forward_and_back(x, y))", _PRINT_POINT]
        epoch = [f"for i in {order}:", *(f"    {line}" for line in visit)]
    else:
        epoch = [
            "for x, found in [(x, forward_and_back(x, y)) for x, y in data]:",
            "    hidden, w, b = corrected(x, *found)",
            _PRINT_EPOCH,
        ]
    ending = ["for u, c in hidden:", '    print("final hidden u =", *u, "c =", c)']
    return Program([activation, _BACKPROPAGATION], epoch, ending=ending)


_OWN_PROGRAMS: dict[str, Callable[[AnyRun, str], Program]] = {
    "primal": _primal,
    "absolute": _absolute,
    "batch": _batch,
    "dual": _dual,
    "kernel": _kernel,
    "network": _network,
}
"""These are written as the books write them, and need no `script`."""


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


def _units(units: Sequence[Weights]) -> str:
    rows = "".join(f"    ({_list(w)}, {python_literal(b)}),\n" for w, b in units)
    return f"[  # (weights, bias)\n{rows}]"


def _head(run: AnyRun) -> Iterator[str]:
    if run.is_exact:
        yield '"""A perceptron run from Perceptron Lab, in exact fractions."""\n'
    else:
        yield f'"""A run from Perceptron Lab, on {"floats" if run.is_on_floats else "rounded points"}."""\n'
    yield "from fractions import Fraction as F"
    if run.settings.lift in _PAIRS:
        yield f"from itertools import {_PAIRS[run.settings.lift]}"
    if run.settings.learns_hidden_units:
        yield "from math import tanh"
    if run.settings.order.is_random:
        yield "\nfrom numpy.random import PCG64"


def _start(run: AnyRun, program: Program) -> Iterator[str]:
    settings = run.settings
    if settings.lift is Lift.RADIUS:
        yield "data = [(x + [sum(xj * xj for xj in x)], y) for x, y in data]"
    if settings.lift is Lift.HIDDEN:
        yield f"units = {_units(run.samples.map.units)}"
        fires = "int(sum(p * q for p, q in zip(v, x)) + c > 0)"
        yield f"data = [([{fires} for v, c in units], y) for x, y in data]"
    if settings.lift in _PAIRS:
        yield f"data = [(x + [p * q for p, q in {_PAIRS[settings.lift]}(x, 2)], y) for x, y in data]"
    if hidden := run.parameters(0)[0].hidden:
        yield f"hidden = {_units(hidden)}"
    yield from _variables(program.variables or run.parameters(0))
    if not settings.rate_varies and (run.rule.script or not settings.chooses_its_rate):
        yield f"eta = {python_literal(settings.eta)}"
    if settings.order.is_random:
        yield f"bits = PCG64([{settings.seed}, {SHUFFLE_STREAM}])"


def _order(settings: Settings) -> str:
    if settings.order.is_random:
        return "shuffled()"
    if settings.order is Order.LISTED:
        listed = [number - 1 for number in settings.listed]
        return f"{listed}" if settings.repeat else f"{listed} if epoch == 0 else range(len(data))"
    return "range(len(data))"


def _loop(run: AnyRun, program: Program) -> Iterator[str]:
    settings = run.settings
    yield f"for epoch in range({run.epochs}):  # {_ENDINGS[run.stop]}"
    if settings.rate_varies:
        last, change = settings.eta_epochs - 1, python_literal((settings.eta_final or 0) - settings.eta)
        yield f"    eta = {python_literal(settings.eta)} + {change} * F(min(epoch, {last}), {last})"
    for line in program.epoch:
        yield f"    {line}"
