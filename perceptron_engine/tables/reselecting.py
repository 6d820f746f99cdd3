"""Choosing columns and classes again from a dataset's own points, with its test points following."""

from perceptron_engine.base.reasons import Refusal
from perceptron_engine.data.dataset import Dataset
from perceptron_engine.data.provenance import Provenance, Scaling

from .choice import Choice
from .matching import MatchReason, matched
from .own_points import table_of, written_labels
from .reasons import listed


def followed(points: Dataset, selected: Dataset, name: str) -> Dataset | None:
    """Test points as `selected` was chosen from `table_of` their training points. None if none is left."""
    source = selected.provenance
    if source.label == points.features:
        used = {label for group in source.classes for label in group}
        unused = tuple(label for label in written_labels(points) if label not in used)
        selected = selected.with_provenance(source.but(unused_classes=unused))
    try:
        return matched(table_of(points, name), selected).dataset
    except Refusal as refusal:
        if refusal.reason is not MatchReason.NO_POINTS:
            raise
        return None


def traced_back(selected: Dataset, old: Dataset, choice: Choice) -> Dataset:
    """Points chosen from `table_of(old)`, with the old class names and a provenance from the first table."""
    provenance = old.provenance.of_features(selected.provenance.columns)
    scalings = provenance.scalings or selected.provenance.scalings
    if provenance.scalings and selected.provenance.scalings:
        scalings = tuple(map(Scaling.then, provenance.scalings, selected.provenance.scalings))
    if choice.label != old.features:  # One of the features has become the label.
        return selected.with_provenance(Provenance(scalings=scalings))

    labels = written_labels(old)
    groups = [[labels.index(label) for label in group] for group in choice.groups]
    names = old.class_names
    if groups != [[number] for number in range(old.class_count)]:
        names = tuple(listed(names[number] or labels[number] for number in group) for group in groups)
    return selected.with_classes(names).with_provenance(provenance.of_classes(groups).but(scalings=scalings))
