"""Decide whether a line can separate the points, with the proof and Novikoff's bound."""

import argparse
from collections.abc import Iterator
from typing import Any

from perceptron_engine.analysis.separability import Overlap, Separable, Verdict, analyse
from perceptron_engine.base.numerals import readable, readable_vector
from perceptron_engine.base.reasons import Reason, Refusal

from .common import Answer, Source, add_parameters, add_source_options, read_source


class AnalyseReason(Reason):
    SEVERAL_CLASSES = (
        "There are {count} classes, and the proofs are about one line between two. "
        "Choose two from a table with --positive and --negative."
    )


def add_options(parser: argparse.ArgumentParser) -> None:
    add_source_options(parser)
    add_parameters(parser, ("lift", "hidden", "bias"))


def _fields(verdict: Verdict) -> dict[str, Any]:
    if isinstance(verdict, Separable):
        return {
            "separable": True,
            "separator": verdict.widest._asdict(),
            "radius_squared": verdict.radius_squared,
            "margin_squared": verdict.margin_squared,
            "bound": verdict.bound,
            "approximate": not verdict.is_exact,
        }
    if isinstance(verdict, Overlap):
        sides = {"positive": verdict.positive, "negative": verdict.negative}
        numbered = {name: {index + 1: weight for index, weight in mix.items()} for name, mix in sides.items()}
        return {"separable": False, "overlap": {"point": verdict.point, **numbered}}
    return {"separable": None}


def _lines(source: Source, verdict: Verdict) -> Iterator[str]:
    yield from source.lines()
    if isinstance(verdict, Separable):
        w, b = verdict.widest
        kind = "The widest separator" if verdict.is_exact else "A checked separator (the best may be wider)"
        yield f"Separable. {kind}: w = {readable_vector(w, most=len(w))}, b = {readable(b)}"
        yield f"R² = {readable(verdict.radius_squared)}, γ² = {readable(verdict.margin_squared)}"
        yield f"A run from zero makes at most (R/γ)² = {readable(verdict.bound)} updates."
    elif isinstance(verdict, Overlap):
        point = readable_vector(verdict.point, most=len(verdict.point))
        yield f"Not separable. Both of these mixes give {point}:"
        for name, mix in (("+1", verdict.positive), ("−1", verdict.negative)):
            terms = " + ".join(f"{readable(weight)} × point {index + 1}" for index, weight in mix.items())
            yield f"  class {name}: {terms or 'no points'}"
    else:
        yield "Undetermined: with this many features, neither a separator nor an overlap could be verified."


def answer(options: argparse.Namespace) -> Answer:
    source = read_source(options)
    if source.dataset.has_several_classes:
        raise Refusal(AnalyseReason.SEVERAL_CLASSES, count=source.dataset.class_count)
    verdict = analyse(
        source.dataset, source.settings.bias, source.settings.lift, hidden=source.settings.hidden
    )
    return Answer(lambda: source.fields() | _fields(verdict), lambda: _lines(source, verdict))
