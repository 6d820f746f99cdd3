"""The perceptron written once more, as simply as possible, to check the engine against."""

from fractions import Fraction
from itertools import combinations, combinations_with_replacement

from perceptron_engine.runs.orders import Schedule


def rows_of(dataset, settings):
    rows = [[Fraction(repr(value)) for value in point] for point in dataset.points.tolist()]
    for (index, feature), value in dataset.fractions.items():
        rows[index][feature] = value
    pick = {"product": combinations, "quadratic": combinations_with_replacement}.get(settings.lift)
    if pick:
        rows = [row + [a * b for a, b in pick(row, 2)] for row in rows]
    if settings.lift == "radius":
        rows = [[*row, dot(row, row)] for row in rows]
    if settings.lift == "hidden":
        size = dataset.features + 1
        units = [settings.hidden[at : at + size] for at in range(0, len(settings.hidden), size)]
        rows = [[Fraction(dot(unit, [*row, 1]) > 0) for unit in units] for row in rows]
    return [[*row, Fraction(settings.bias)] for row in rows]


def dot(u, v):
    return sum(a * b for a, b in zip(u, v, strict=True))


def is_wrong(w, x, y, settings):
    margin = y * dot(w, x)
    if margin != settings.threshold:
        return margin < settings.threshold
    return {"mistake": 0, "negative": -1, "positive": 1}[settings.tie] != y


def naive_run(dataset, settings):
    """Returns the stop, the epochs, and (points, updated, weights with b last) for each visit."""
    rows, labels = rows_of(dataset, settings), dataset.labels.tolist()
    everyone = list(range(len(rows)))
    w = [*settings.w0, *[0] * (len(rows[0]) - 1 - len(settings.w0)), settings.b0]
    visits, seen = [], [] if settings.order == "listed" else [w]
    for epoch in range(settings.max_epochs):
        eta = settings.eta
        if settings.eta_final is not None:
            eta += (settings.eta_final - eta) * min(1, Fraction(epoch, settings.eta_epochs - 1))
        eta *= 2 if settings.doubled and (settings.form, settings.notation) != ("batch", "haykin") else 1
        scan = everyone
        if settings.order == "listed" and epoch == 0:
            scan = [point - 1 for point in settings.listed]
        elif settings.order in ("shuffle", "random-mistake"):
            scan = Schedule(settings, len(rows)).scan(epoch).tolist()
        changed = False
        for group in [scan] if settings.form == "batch" else [[i] for i in scan]:
            wrong = [i for i in group if is_wrong(w, rows[i], labels[i], settings)]
            for i in wrong:
                if settings.absolute:
                    eta = abs(dot(w, rows[i])) // dot(rows[i], rows[i]) + 1
                w = [a + eta * labels[i] * b for a, b in zip(w, rows[i], strict=True)]
            visits.append((wrong if settings.form == "batch" else group, bool(wrong), w))
            changed |= bool(wrong)
            if wrong and settings.order in ("first-mistake", "random-mistake"):
                break
        if not changed and set(scan) == set(everyone):
            return "converged", epoch + 1, visits
        repeats = settings.order not in ("shuffle", "random-mistake") and not settings.rate_varies
        if changed and repeats and w in seen:
            return "cycle", epoch + 1, visits
        seen.append(w)
    solved = not any(is_wrong(w, x, y, settings) for x, y in zip(rows, labels, strict=True))
    return "converged" if solved else "limit", settings.max_epochs, visits
