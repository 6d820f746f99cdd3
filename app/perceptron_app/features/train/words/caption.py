"""The box on the canvas: the current weights, and what the picture needs explained."""

from html import escape

from perceptron_app.i18n import tr, tr_count
from perceptron_app.learners.registry import presenter_of
from perceptron_app.text.markup import first_few, maths, paragraph, quiet, strong
from perceptron_engine.data.dataset import Dataset
from perceptron_engine.data.plane import Plane
from perceptron_engine.data.scatter import scatter_on
from perceptron_engine.document.view import Layer
from perceptron_engine.frame import AnyFrame, is_linear_frame
from perceptron_engine.runs.notation import Notation
from perceptron_engine.runs.pocket import AnyPocket

_FEW_MARKERS = 40
"""Split markers are counted in the caption only when there are more markers than this."""


def caption(frame: AnyFrame, plane: Plane, layers: set[Layer], pocket: AnyPocket | None) -> str:
    notation, weights, step = Notation(frame.settings), frame.weights, frame.step
    html = paragraph(presenter_of(frame.settings).weights_text(weights, frame.samples), "readout")
    if not frame.is_testing:
        notes = [_points_wrong(frame)]
        if Layer.PREVIOUS in layers and step and weights != step.before and _had_a_line(frame):
            notes.append(tr("dashed: the line before"))
        html += quiet(" · ".join(notes))
    if not frame.samples.map.is_plain:
        features = [notation.feature(frame.samples.map, j) for j in range(min(6, frame.samples.features))]
        html += quiet(tr("on {features}", features=maths(first_few(features, 5))))
    if pocket:
        best = pocket.after(frame.updates)
        note = tr(
            "Pocket (dotted): {wrong:,} wrong, from update {update:,}", wrong=best.errors, update=best.update
        )
        if not pocket.checks_every_update:
            note += "<br>" + tr("A long run, so checked only at epoch ends")
        html += quiet(note)
    if is_linear_frame(frame) and not any(frame.weights.w):
        score = notation.symbols.b if frame.weights.b else "0"
        html += quiet(tr("No line: every point scores {score}", score=maths(score)))
    elif plane.is_slice:
        html += quiet(
            tr(
                "<b>The line is a slice</b> at the other features’ means.<br>"
                "Only the rings show which points are wrong."
            )
        )
    return html + _pile_notes(frame, plane, layers)


def _had_a_line(frame: AnyFrame) -> bool:
    return not is_linear_frame(frame) or bool(frame.step and any(frame.step.before.w))


def _points_wrong(frame: AnyFrame) -> str:
    return tr_count(
        "{wrong:,} of {count:,} point wrong",
        "{wrong:,} of {count:,} points wrong",
        len(frame.samples),
        wrong=len(frame.mistakes),
    )


def _pile_notes(frame: AnyFrame, plane: Plane, layers: set[Layer]) -> str:
    scatter, html = scatter_on(plane), ""
    shared = int(scatter.is_mixed.sum())
    if shared and scatter.marker_count > _FEW_MARKERS:
        html += quiet(tr("Places with both classes (split markers): {count:,}", count=shared))
    has_rings = Layer.RINGS in layers and not frame.is_testing and len(frame.samples) == len(plane.dataset)
    if plane.is_slice and has_rings and scatter.splits_a_pile(frame.mistakes):
        html += quiet(tr("Dotted ring: only some there are wrong"))
    return html


def class_key(dataset: Dataset, notation: Notation) -> str:
    """What the two classes stand for, where they have names of their own."""
    marks = zip((1, -1), "●■", ("positive", "negative"), dataset.class_names, strict=True)
    entries = [
        f"<nobr>{strong(f'{mark} {notation.class_name(y)}:', role)}&nbsp;“{escape(name[:60])}”</nobr>"
        for y, mark, role, name in marks
        if name
    ]
    return paragraph(" &nbsp; ".join(entries)) if entries and dataset.class_names != ("1", "-1") else ""
