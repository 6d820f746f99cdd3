"""A correction on the step card, as picture + picture = picture."""

from html import escape

import numpy as np

from perceptron_app.i18n import tr
from perceptron_app.learners.working import correcting
from perceptron_app.plot.pixels import Pixels, signed
from perceptron_app.text.markup import first_few, maths, number, paragraph, plus, quiet, strong
from perceptron_engine.base.linear import Weights
from perceptron_engine.data.samples import as_floats
from perceptron_engine.frame import AnyFrame
from perceptron_engine.runs.notation import Notation
from perceptron_engine.runs.units import units_of

from .drawing import InkRange, class_names, times

_MOST_SUMS = 2


def picture_sums(frame: AnyFrame) -> str:
    """Empty unless the points are pictures and the frame's step changes weights on their pixels."""
    step, dataset = frame.step, frame.samples.dataset
    if not (step and step.update and dataset.picture_side and units_of(step.after)):
        return ""
    notation, names = Notation(frame.settings), class_names(dataset, frame.settings)
    before, after = units_of(step.before), units_of(step.after)
    if frame.settings.visits_one_point:
        index = int(step.points[0])
        multiples = dict(step.worked.gains)
        terms = {
            unit: times(multiples[unit]) for unit in sorted(multiples, key=lambda unit: multiples[unit] < 0)
        }
        added, term_name = InkRange.of(dataset).pixels(dataset.rows[index]), notation.symbols.x
    else:
        terms = {unit: "+ " for unit in range(len(after)) if before[unit] != after[unit]}
        added, term_name = None, "Δ" + notation.symbols.w
    shown = list(terms)[:_MOST_SUMS]
    if not shown:
        return ""
    pixels = {
        unit: np.array([as_floats(each[unit])[: dataset.features] for each in (before, after)])
        for unit in shown
    }
    limit = max(float(np.abs(pair).max()) for pair in pixels.values())
    rows = ""
    for unit, (old, new) in pixels.items():
        mark = f"<sub>{escape(names[unit][:8])}</sub>" if len(after) > 1 else ""
        w = maths(notation.symbols.w) + mark
        words = paragraph(f"{w}{maths(' ← ')}{w}{maths(f' {terms[unit]}{term_name}')}", "tight")
        words += _bias_line(notation, mark, before[unit], after[unit])
        change = added or signed(new - old, limit)
        rows += _row(words, signed(old, limit), terms[unit].strip(), change, signed(new, limit))
    html = correcting() + f'<table class="sums" cellspacing="0">{rows}</table>'
    if rest := list(terms)[_MOST_SUMS:]:
        html += quiet(escape(tr("Likewise for {names}.", names=first_few([names[unit] for unit in rest], 8))))
    return html


def _bias_line(notation: Notation, mark: str, before: Weights, after: Weights) -> str:
    if before.b == after.b:
        return ""
    name = maths(notation.symbols.b) if notation.has_separate_bias else tr("bias")
    worked = maths(f" = {number(before.b)}{plus(after.b - before.b)} = ")
    return paragraph(name + mark + worked + strong(number(after.b)), "tight")


def _row(words: str, old: Pixels, sign: str, change: Pixels, new: Pixels) -> str:
    def picture(pixels: Pixels) -> str:
        return f'<td class="pixels" valign="middle">{pixels.markup()}</td>'

    def between(text: str) -> str:
        return f'<td class="sign" valign="middle" align="center">{maths(text)}</td>'

    cells = picture(old) + between(sign) + picture(change) + between("=") + picture(new)
    return f'<tr><td class="sum" valign="middle">{words}</td>{cells}</tr>'
