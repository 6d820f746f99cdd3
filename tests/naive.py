"""The perceptron written once more, as simply as possible, to check the engine against."""

from fractions import Fraction
from itertools import combinations, combinations_with_replacement

from perceptron_engine.runs.timeline import Schedule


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


def naive_step(settings, epoch):
    eta = settings.eta
    if settings.eta_final is not None:
        eta += (settings.eta_final - eta) * min(1, Fraction(epoch, settings.eta_epochs - 1))
    is_haykins_batch = (getattr(settings, "form", ""), settings.notation) == ("batch", "haykin")
    return 2 * eta if settings.doubled and not is_haykins_batch else eta


def naive_scan(settings, count, epoch):
    if settings.order == "listed" and epoch == 0:
        return [point - 1 for point in settings.listed]
    if settings.order in ("shuffle", "random-mistake"):
        return Schedule(settings, count).scan(epoch).tolist()
    return list(range(count))


def naive_run(dataset, settings):
    """Returns the stop, the epochs, and (points, updated, weights with b last) for each visit."""
    rows, labels = rows_of(dataset, settings), dataset.labels.tolist()
    everyone = list(range(len(rows)))
    w = [*settings.w0, *[0] * (len(rows[0]) - 1 - len(settings.w0)), settings.b0]
    visits, seen = [], [] if settings.order == "listed" else [w]
    for epoch in range(settings.max_epochs):
        eta, scan = naive_step(settings, epoch), naive_scan(settings, len(rows), epoch)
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


def naive_solution(homework, student, random=None):
    """A row for each update: the points, and the values by heading. With `random`, any mistake comes next."""
    settings, names = homework.settings, homework.class_names if any(homework.class_names) else [""]
    rows, count = rows_of(homework.dataset(student), settings), len(student.points)
    labels = [
        [y] if names == [""] else [1 if y == c else -1 for c in range(len(names))] for *_, y in student.points
    ]
    degree, is_argmax = getattr(settings, "degree", None), getattr(settings, "multiclass", "") == "argmax"
    form = "dual" if degree else getattr(settings, "form", "primal")
    start = [*settings.w0, *[0] * (len(rows[0]) - 1 - len(settings.w0)), settings.b0]
    units, alpha, solution = [start] * len(names), [0] * count, []

    def signs(i):
        if degree:
            kernel = [(dot(x[:-1], rows[i][:-1]) + settings.offset) ** degree + x[-1] for x in rows]
            signed = [a * y for a, (y,) in zip(alpha, labels, strict=True)]
            return [labels[i][0] * is_wrong(signed, kernel, labels[i][0], settings)]
        if is_argmax:
            scores = [dot(w, rows[i]) for w in units]
            return [(y > 0) - (c == scores.index(max(scores))) for c, y in enumerate(labels[i])]
        return [y * is_wrong(w, rows[i], y, settings) for w, y in zip(units, labels[i], strict=True)]

    def correct(points, epoch):
        for i, by_unit in [(i, signs(i)) for i in points]:
            eta = naive_step(settings, epoch) if not is_argmax else settings.eta
            if getattr(settings, "absolute", False):
                eta = abs(dot(units[0], rows[i])) // dot(rows[i], rows[i]) + 1
            alpha[i] += eta
            for c, sign in enumerate(by_unit):
                units[c] = [a + eta * sign * b for a, b in zip(units[c], rows[i], strict=True)]
        values = {f"alpha{i + 1}": value for i, value in enumerate(alpha)}
        for name, (*w, b) in zip(names, units, strict=True):
            of = f"[{name}]" if name else ""
            values |= {f"w{n}{of}": value for n, value in enumerate(w, 1)} | {f"b{of}": b}
        solution.append((" ".join(str(i + 1) for i in points), values))

    epoch = 0
    while mistakes := [i for i in range(count) if any(signs(i))]:
        if form == "batch" or random:
            correct(mistakes if form == "batch" else [random.choice(mistakes)], epoch)
        else:
            for i in naive_scan(settings, count, epoch):
                if any(signs(i)):
                    correct([i], epoch)
                    if settings.order in ("first-mistake", "random-mistake"):
                        break
        epoch += 1
    return solution
