"""The problem as it is set, which a reader sees even without scripts. It holds no answer."""

from perceptron_app.features.practice.givens import equation, full_vector, unit_name, written
from perceptron_app.features.sheets.paper import Paper
from perceptron_app.features.sheets.task import method, order
from perceptron_app.text.markup import in_full, maths, quiet
from perceptron_engine.teaching.questions_by_form import Visit


def problem(first: Visit) -> str:
    """The points, the start, the rule and the order. How the run stops would tell whether it converges."""
    points = "".join(f"<li>{_point(first, point)}</li>" for point in range(first.form.count))
    return in_full(f"<ul>{points}</ul>{method(first.form)}{quiet(order(Paper(first.run)))}")


def _point(visit: Visit, point: int) -> str:
    form, notation = visit.form, visit.notation
    x, labels = form.x(point), form.labels(point)
    place = equation(notation.seen(point), full_vector(x) if form.is_dual else written(visit, x))
    if form.class_names:
        return f"{place}, {maths(f'{notation.symbols.label} =')}&nbsp;{unit_name(visit, labels.index(1))}"
    return f"{place}, {equation(notation.symbols.label, notation.class_name(labels[0]))}"
