"""How points were taken from their table, so that test points can be taken from another in the same way."""

from collections.abc import Sequence
from fractions import Fraction
from typing import NamedTuple

from perceptron_engine.base.record import Record


class Scaling(NamedTuple):
    """One feature's map z = scale × x − shift."""

    scale: Fraction
    shift: Fraction
    is_exact: bool = True
    """False where the deviation is irrational, or the results were rounded to floats."""

    def then(self, other: "Scaling") -> "Scaling":
        """This map, and the other after it."""
        shift = self.shift * other.scale + other.shift
        return Scaling(self.scale * other.scale, shift, self.is_exact and other.is_exact)


class Provenance(Record, frozen=True):
    """The default says nothing, as for points that were clicked in."""

    headings: tuple[str, ...] = ()
    """One for each column of the table. They are all "" if it had no header."""
    columns: tuple[int, ...] = ()
    """Each feature's column, from 0."""
    label: int = 0
    classes: tuple[tuple[str, ...], ...] = ()
    """By class number, the table's labels that make up the class."""
    unused_classes: tuple[str, ...] = ()
    scalings: tuple[Scaling, ...] = ()
    """One for each feature, if the points are standardised."""

    def fits(self, features: int) -> bool:
        places = (*self.columns, self.label) if self.columns else ()
        return (
            {len(self.columns), len(self.scalings)} <= {0, features}
            and all(0 <= place < len(self.headings) for place in places)
            and all(scaling.scale > 0 for scaling in self.scalings)
        )

    def of_features(self, kept: Sequence[int | None]) -> "Provenance":
        """`kept` lists the old features in their new order, with None for one that is in no table."""
        unchanged = Scaling(Fraction(1), Fraction(0))
        scalings = [unchanged if j is None else self.scalings[j] for j in kept] if self.scalings else []
        if None in kept or not self.columns:
            return self.but(headings=(), columns=(), label=0, scalings=tuple(scalings))
        columns = tuple(self.columns[j] for j in kept if j is not None)
        return self.but(columns=columns, scalings=tuple(scalings))

    def of_classes(self, groups: Sequence[Sequence[int]]) -> "Provenance":
        """Each group lists the old class numbers that make up a new class. The others become unused."""
        if not self.classes:
            return self
        old = dict(enumerate(self.classes))
        classes = tuple(tuple(label for number in group for label in old.pop(number, ())) for group in groups)
        dropped = (label for labels in old.values() for label in labels)
        return self.but(classes=classes, unused_classes=(*self.unused_classes, *dropped))


NO_PROVENANCE = Provenance()
