"""The book's table of a run: a row for the start, and one for each update."""

from collections.abc import Callable, Sequence
from enum import IntEnum, auto
from fractions import Fraction
from itertools import chain

from perceptron_engine.base.numerals import readable, readable_vector

from .model import Part
from .notation import Notation, subscript
from .run import AnyRun

_POINTS_NAMED = 4
_ROWS_KEPT = 64
_WHOLE_ALPHA_UP_TO = 6
_EVERY_ENTRY = 10**6
_SIDE_BY_SIDE_CLASSES, _SHORT_VECTOR = 3, 3
_MOST_ENTRIES_BY_CLASS = 5
_NAME_LETTERS = 18
_MOST_HIDDEN_COLUMNS = 4


class Layout(IntEnum):
    """Of a row with a unit for each class, from the widest to the narrowest."""

    SIDE_BY_SIDE = auto()
    CHANGED = auto()
    """A column for the unit that gains the point, and one for those that lose it."""
    STACKED = auto()
    """The same as two lines of one cell."""


class LogRow:
    """One update, or the start."""

    def __init__(self, run: AnyRun, update: int) -> None:
        self.update = update
        step = run.update(update) if update else None
        self.epoch = step.epoch if step else 0
        self.eta = step.eta if step else None
        self.points: list[int] = step.points.tolist() if step else []
        """Indices, from 0."""
        self.worked = step.worked if step and run.rule.visits_one_point else None
        """None for the start and for a batch."""
        self.parts = run.parameters(update)
        """The parameters after it."""

    def tested_by(self, part: Part) -> Fraction | None:
        """What the test found with the weights before: a unit's score, where each class has its own."""
        if self.worked is None:
            return None
        return (
            self.worked.tested if part.class_number is None else self.worked.point.scores[part.class_number]
        )

    def sign_for(self, part: Part) -> int:
        """+1 if the update added its point to this class's unit, −1 if it took it away, else 0."""
        if self.worked is None or part.class_number is None:
            return 0
        gain = self.worked.gains.get(part.class_number, 0)
        return (gain > 0) - (gain < 0)

    @property
    def changed_parts(self) -> Sequence[Part]:
        return [part for part in self.parts if self.sign_for(part)] or self.parts


class WeightLog:
    """On screen an update is one row of `cells`. In a file it has `lines`, one for each unit changed."""

    def __init__(
        self,
        run: AnyRun,
        translate: Callable[[str], str] = str,
        layout: Layout = Layout.SIDE_BY_SIDE,
        alpha_alone: bool = False,
    ) -> None:
        """`layout` is the widest that classes may take. With `alpha_alone`, the dual form's log has no w."""
        self.run, self._translate = run, translate
        self.notation = Notation(run.settings)
        self._recent: dict[int, LogRow] = {}
        parts = self.row(0).parts
        self.is_by_class = parts[0].class_number is not None
        is_small = len(parts) <= _SIDE_BY_SIDE_CLASSES and run.samples.features <= _SHORT_VECTOR
        self.layout = layout if is_small else max(layout, Layout.CHANGED)
        self.has_w = "w" in parts[0].values and not (alpha_alone and run.rule.has_alpha)
        step = run.step(1)
        first = step.worked if len(step.points) else step.worked_on(0)
        self.tested_formula = self.notation.score if self.is_by_class else run.rule.tested_formula(first)
        self.line_headers = self._line_headers()
        self.headers = self._class_headers(parts) if self.is_by_class else self.line_headers
        if len(parts[0].hidden) <= _MOST_HIDDEN_COLUMNS:  # The screen has no room for these.
            numbers = map(subscript, range(1, len(parts[0].hidden) + 1))
            self.line_headers = self.line_headers | {f"hidden{j}": f"u{j}, c{j}" for j in numbers}
        self.worded_headers = {key for key in self.headers if key.startswith("unit")}
        """The keys of the headers that hold users' words, and so are no formulas."""

    def _line_headers(self) -> dict[str, str]:
        settings, symbols, translate = self.run.settings, self.notation.symbols, self._translate
        headers = {"update": "k", "points": translate("point")}
        if not settings.visits_one_point:
            headers["points"] = translate("points")
        if self.is_by_class:
            headers["class"] = translate("class")
        if settings.visits_one_point:
            headers["tested"] = self.tested_formula.replace(" + ", "+")
        if settings.rate_varies or settings.chooses_its_rate:
            headers["eta"] = symbols.rate
        if self.run.rule.has_alpha:
            headers["alpha"] = "α"
        is_augmented = self.has_w and self.notation.is_augmented
        if self.has_w:
            headers["w"] = f"{symbols.w} = ({symbols.b}, …)" if is_augmented else symbols.w
        if settings.bias and not is_augmented:
            headers["b"] = symbols.b
        return headers

    def _class_headers(self, parts: Sequence[Part]) -> dict[str, str]:
        symbols, lines = self.notation.symbols, self.line_headers
        headers = {key: lines[key] for key in ("update", "points", "eta") if key in lines}
        if self.layout is Layout.SIDE_BY_SIDE:
            values = f"{symbols.w}, {symbols.b}" if "b" in lines else symbols.w
            return headers | {_unit_key(part): f"{_short_name(part)}: {values}" for part in parts}
        step = self.notation.full_rate + symbols.x
        if self.layout is Layout.STACKED:
            return headers | {"changed": f"±{step}"}
        return headers | {"added": f"+{step}", "taken": f"−{step}"}

    def narrower(self) -> "WeightLog | None":
        """The same log in the next layout, if there is one that keeps the weights in view."""
        if self.is_by_class and self.layout < Layout.STACKED and self.entries <= _MOST_ENTRIES_BY_CLASS:
            return WeightLog(self.run, self._translate, Layout(self.layout + 1))
        return None

    @property
    def entries(self) -> int:
        """The length of w, as the book writes it."""
        return self.run.samples.features + self.notation.is_augmented

    def row(self, update: int) -> LogRow:
        """A screenful is kept: fitting the columns words the same rows several times."""
        if update not in self._recent:
            if len(self._recent) == _ROWS_KEPT:
                del self._recent[next(iter(self._recent))]
            self._recent[update] = LogRow(self.run, update)
        return self._recent[update]

    def lines(self, update: int, digits: int = 10, most: int = _EVERY_ENTRY) -> list[list[str]]:
        """Under `line_headers`, with numbers of at most `digits` digits and vectors of `most` entries."""
        row, lines = self.row(update), []
        for part in row.changed_parts:
            cells = self._line_cells(row, part, digits, most)
            for number, (u, c) in enumerate(part.hidden[:_MOST_HIDDEN_COLUMNS], 1):
                cells[f"hidden{subscript(number)}"] = (
                    f"{readable_vector(u, digits, most)}, {readable(c, digits)}"
                )
            lines.append([cells[key] for key in self.line_headers])
        return lines

    def _line_cells(self, row: LogRow, part: Part, digits: int, most: int) -> dict[str, str]:
        tested = row.tested_by(part)
        cells = self._opening(row, digits, most) | self._unit_cells(part, digits, most)
        cells["class"] = " ".join(part.class_name.split())
        cells["tested"] = "" if tested is None else readable(tested, digits)
        if "alpha" in self.line_headers:
            cells["alpha"] = self._alpha_text(row, digits)
        return cells

    def cells(self, update: int, digits: int = 10, most: int = _EVERY_ENTRY) -> list[str]:
        """The same as one row, under `headers`."""
        row = self.row(update)
        cells = self._opening(row, digits, most)
        if not self.is_by_class:
            cells = self._line_cells(row, row.parts[0], digits, most)
        elif self.layout is not Layout.SIDE_BY_SIDE:
            for key, sign in (("added", 1), ("taken", -1)):
                parts = [part for part in row.parts if row.sign_for(part) == sign]
                cells[key] = self._named_units(parts, digits, most)
            signed = (("+", cells["added"]), ("−", cells["taken"]))
            cells["changed"] = "\n".join(f"{sign}  {units}" for sign, units in signed if units)
        else:
            cells |= {_unit_key(part): self._unit_text(part, digits, most) for part in row.parts}
        return [cells[key] for key in self.headers]

    def unchanged(self, update: int) -> set[str]:
        """The keys of the cells that only repeat a unit's earlier weights."""
        if not self.is_by_class:
            return set()
        row = self.row(update)
        return {_unit_key(part) for part in row.parts if update and not row.sign_for(part)}

    def _opening(self, row: LogRow, digits: int, most: int) -> dict[str, str]:
        names = [self.notation.point(index) for index in row.points[: max(most, _POINTS_NAMED)]]
        if len(names) < len(row.points):
            names.append("…")
        return {
            "update": str(row.update),
            "points": ", ".join(names) or self._translate("start"),
            "eta": "" if row.eta is None else readable(row.eta, digits),
        }

    def _unit_cells(self, part: Part, digits: int, most: int) -> dict[str, str]:
        cells = {"b": readable(part.b, digits)}
        if self.has_w:
            entries = chain([part.b], part.vector("w")) if self.notation.is_augmented else part.vector("w")
            cells["w"] = readable_vector(entries, digits, most)
        return cells

    def _unit_text(self, part: Part, digits: int, most: int) -> str:
        cells = self._unit_cells(part, digits, most)
        return ", ".join(cells[key] for key in ("w", "b") if key in self.line_headers)

    def _named_units(self, parts: list[Part], digits: int, most: int) -> str:
        """Their classes, and the new weights of a single one if those can be written in full."""
        if len(parts) == 1 and self.entries <= min(most, _MOST_ENTRIES_BY_CLASS):
            return f"{_short_name(parts[0])}: {self._unit_text(parts[0], digits, most)}"
        names = [_short_name(part) for part in parts[:most]]
        if len(names) < len(parts):
            names.append("…")
        return ", ".join(names)

    def changed_alpha(self, row: LogRow) -> Fraction | None:
        """The entry of α that this row's update raised."""
        if not row.points:
            return None
        alpha = row.parts[0].vector("alpha") or self.run.alpha(row.update, only=row.points[0])
        return alpha[row.points[0]] if alpha else None

    def _alpha_text(self, row: LogRow, digits: int) -> str:
        """The whole vector for a few points, else the one entry that changed."""
        given = row.parts[0].vector("alpha")
        if len(self.run.samples) <= _WHOLE_ALPHA_UP_TO and (alpha := self.run.alpha(row.update)):
            return readable_vector(given or alpha.values(), digits)
        changed = self.changed_alpha(row)
        if changed is None:
            return readable_vector(given, digits, _SHORT_VECTOR) if any(given) else "0"
        return f"α{subscript(row.points[0] + 1)} = {readable(changed, digits)}"


def _unit_key(part: Part) -> str:
    return f"unit{part.class_number}"


def _short_name(part: Part) -> str:
    name = " ".join(part.class_name.split())
    return name if len(name) <= _NAME_LETTERS else name[:_NAME_LETTERS] + "…"
