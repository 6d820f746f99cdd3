"""What the views in three dimensions say about themselves."""

from perceptron_app.i18n import tr
from perceptron_app.text.markup import maths, paragraph
from perceptron_engine.analysis.geometry import Box
from perceptron_engine.analysis.space import Space, Upright
from perceptron_engine.document.board import Board
from perceptron_engine.frame import Frame
from perceptron_engine.runs.notation import Notation


def caption(head: str, notes: list[str], box: Box) -> str:
    if not box.is_to_scale:
        notes = [*notes, tr("The axes have unlike scales.")]
    return paragraph(f'<b>{head}</b><br><span class="aside">{" ".join(notes)}</span>', "tight")


def waiting(board: Board) -> str:
    labels = board.dataset.labels
    if (labels > 0).any() and (labels < 0).any():
        return ""
    return paragraph(tr("Add points of both classes in the Plane view or the Points tab."), "tight")


def of_points(space: Space, frame: Frame, box: Box, raised: float, is_in_view: bool, is_proof: bool) -> str:
    samples, notation = space.samples, Notation(frame.settings)
    if space.upright is Upright.BIAS:
        head = tr(
            "The bias as a third coordinate: the points {point}", point=maths(f"({notation.symbols.x}, 1)")
        )
        note = tr("The plane passes through the origin, and meets height 1 in the separating line.")
    elif space.upright is Upright.LIFT:
        head = tr("Each point rises by {height}", height=maths(notation.feature(samples.map, 2)))
        note = tr("A flat plane here is a bent boundary on the floor.")
    elif samples.features > 3:
        head = tr("3 of {count} features", count=samples.features)
        note = tr("The plane is a slice at the others’ means: only the marked points are wrong.")
    else:
        head = tr("Three features")
        note = tr("The boundary is a plane. Points behind it look paler.")

    if is_proof:
        note = tr("Green: the best plane through the origin. R and γ are to scale.")
    elif raised < 1:
        note = tr("Raised {percent}% of the way.", percent=round(100 * raised))
    elif not any(frame.weights.w) and not is_in_view:
        note = tr("{weights}, so there is no plane.", weights=maths(f"{notation.symbols.w} = 0"))
    elif not is_in_view:
        note = tr("The plane passes outside the picture.")
    elif not any(frame.weights.w):
        note = tr("The plane is level, so it never meets height 1: there is no line.")
    return caption(head, [note, *sampling(space)], box)


def sampling(space: Space) -> list[str]:
    """A note, if only some of the points are drawn."""
    shown, count = len(space.shown), len(space.samples)
    if shown == count:
        return []
    return [tr("Showing {shown} of {count} points.", shown=f"{shown:,}", count=f"{count:,}")]
