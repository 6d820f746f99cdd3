"""The box on the canvas: the current weights, and what the picture needs explained."""

from perceptron_engine.document import Layer
from perceptron_engine.frame import Frame
from perceptron_engine.notation import Notation
from perceptron_engine.plane import Plane

from ..i18n import tr
from .arithmetic import weights_text
from .markup import maths, paragraph, quiet


def caption(frame: Frame, plane: Plane, layers: set[Layer]) -> str:
    notation, weights, step = Notation(frame.settings), frame.weights, frame.step
    notes = [tr("{wrong:,} of {count:,} points wrong", wrong=len(frame.mistakes), count=len(frame.samples))]
    if Layer.PREVIOUS in layers and step and step.after != step.before and any(step.before.w):
        notes.append(tr("dashed: the line before"))
    html = paragraph(weights_text(weights, notation), "readout") + quiet(" · ".join(notes))
    if not any(weights.w):
        score = notation.symbols.b if weights.b else "0"
        html += quiet(tr("No line: every point scores {score}", score=maths(score)))
    elif plane.is_slice:
        html += quiet(tr("A slice, with the other features at their means"))
    return html
