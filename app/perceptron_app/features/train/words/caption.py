"""The box on the canvas: the current weights, and what the picture needs explained."""

from html import escape
from string import ascii_uppercase

from perceptron_app.i18n import explain, tr, tr_count
from perceptron_app.learners.registry import presenter_of
from perceptron_app.plot.layers.crowd import is_crowd
from perceptron_app.state.results import Results, run_of
from perceptron_app.text.class_marks import HOLLOW_SHAPES, class_label
from perceptron_app.text.markup import first_few, maths, or_briefly, paragraph, quiet, strong
from perceptron_engine.data.dataset import Dataset
from perceptron_engine.data.plane import Plane, scatter_on
from perceptron_engine.document.point_edits import Which
from perceptron_engine.document.view import Layer
from perceptron_engine.frame import AnyFrame, has_line
from perceptron_engine.rules.differences import names_by_difference
from perceptron_engine.runs.judge import Confusion
from perceptron_engine.runs.notation import Notation
from perceptron_engine.runs.readings import AnyPocket
from perceptron_engine.runs.run import Stop

_FEW_MARKERS = 40
"""Split markers are counted in the caption only when there are more markers than this."""


def side_name(results: Results) -> str:
    board = results.document.board
    name, _ = names_by_difference(board.settings, board.rival or board.settings, tr)
    return name or tr("The same set-up")


def side_state(results: Results) -> str:
    """How far this run has come, as plain text."""
    frame = results.frame
    if frame is None:
        problem = results.request(run_of(results.document.board)).problem
        return explain(problem) if problem else tr("Working…")
    state = tr_count("{count:,} update", "{count:,} updates", frame.updates)
    if not frame.at_end:
        return state
    endings = {
        Stop.CONVERGED: tr("converged"),
        Stop.CYCLE: tr("repeats"),
        Stop.LIMIT: tr("at the limit"),
        Stop.PASSES: tr("passes done"),
        Stop.SETTLED: tr("settled"),
        Stop.DIVERGED: tr("diverges"),
    }
    return f"{state} · {endings[frame.run.stop]}"


def side_heading(results: Results) -> str:
    return paragraph(f"<b>{escape(side_name(results))}</b>", "tight") + quiet(escape(side_state(results)))


def name_of_point(which: Which, notation: Notation) -> str:
    """Plain text. The book's symbols are for training points alone."""
    return tr("test {number}", number=which.place + 1) if which.is_test else notation.point(which.place)


def caption(
    frame: AnyFrame,
    plane: Plane,
    layers: set[Layer],
    pocket: AnyPocket | None,
    tested: Confusion | None = None,
    heading: str = "",
    dashed: str = "",
) -> str:
    """`tested` judges the test points. A `heading` takes the weights' place, and `dashed` is a note."""
    notation = Notation(frame.settings)
    html = heading or paragraph(
        presenter_of(frame.settings).weights_text(frame.weights, frame.samples), "readout"
    )
    if not frame.is_testing:
        wrong = points_wrong(frame)
        html += or_briefly(quiet(f"{wrong} · {dashed}"), quiet(wrong), 2) if dashed else quiet(wrong)
        if tested:
            html += quiet(
                tr_count(
                    "{wrong:,} of {count:,} test point wrong (hollow)",
                    "{wrong:,} of {count:,} test points wrong (hollow)",
                    tested.total,
                    wrong=len(tested.mistakes),
                )
            )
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
    if has_line(frame) and not any(frame.weights.w):
        score = notation.symbols.b if frame.weights.b else "0"
        html += quiet(tr("No line: every point scores {score}", score=maths(score)))
    elif plane.is_slice and not has_line(frame):
        html += quiet(
            tr("<b>This is a slice</b> at the other features’ means.<br>Only the marked points are wrong.")
        )
    elif plane.is_slice:
        html += quiet(
            tr(
                "<b>The line is a slice</b> at the other features’ means.<br>"
                "Only the marked points are wrong."
            )
        )
    return html + or_briefly(_pile_notes(frame, plane, layers), "", 1)


def cell_note(dataset: Dataset, judged: Confusion, cell: tuple[int, int], notation: Notation) -> str:
    true, said = cell
    read = class_label(dataset, said, notation=notation) if said < dataset.class_count else tr("no class")
    words = tr(
        "Framed: {true} read as {said} ({count:,})",
        true=class_label(dataset, true, notation=notation),
        said=read,
        count=judged.counts[cell],
    )
    return quiet(words)


def dashed_note(frame: AnyFrame, has_borders: bool) -> str:
    """For a picture that has the boundary from before this step."""
    if has_borders:
        return tr("dashed: the borders before")
    if not has_line(frame):
        return tr("dashed: the boundary before")
    return tr("dashed: the line before") if frame.step and any(frame.step.before.w) else ""


def points_wrong(frame: AnyFrame) -> str:
    return tr_count(
        "{wrong:,} of {count:,} point wrong",
        "{wrong:,} of {count:,} points wrong",
        len(frame.samples),
        wrong=len(frame.mistakes),
    )


def _pile_notes(frame: AnyFrame, plane: Plane, layers: set[Layer]) -> str:
    scatter, html = scatter_on(plane), ""
    shared = int(scatter.is_mixed.sum())
    if shared and scatter.marker_count > _FEW_MARKERS and scatter.has_several_classes:
        html += quiet(tr("Places with several classes (split markers): {count:,}", count=shared))
    elif shared and scatter.marker_count > _FEW_MARKERS:
        html += quiet(tr("Places with both classes (split markers): {count:,}", count=shared))
    has_rings = Layer.RINGS in layers and not frame.is_testing and len(frame.samples) == len(plane.dataset)
    if (
        (plane.is_slice or scatter.has_several_classes)
        and has_rings
        and not is_crowd(scatter)
        and scatter.splits_a_pile(frame.mistakes)
    ):
        html += quiet(tr("Dotted ring: only some there are wrong"))
    return html


def is_clicked_in(dataset: Dataset) -> bool:
    """Whether it has only what clicks give: two unnamed features, and classes with no name or a letter."""
    if dataset.features > 2 or dataset.feature_names:
        return False
    if dataset.has_several_classes:
        return set(dataset.class_names) <= set(ascii_uppercase)
    return not any(dataset.class_names)


def class_key(dataset: Dataset, notation: Notation, has_test: bool = False) -> str:
    """What the classes stand for, where they have names of their own, and how test points look."""
    entries = []
    if dataset.has_several_classes:
        most = 120 // dataset.class_count
        entries = [class_label(dataset, number, most) for number in range(dataset.class_count)]
    elif dataset.class_names != ("1", "-1"):
        marks = zip((1, -1), "●■", ("positive", "negative"), dataset.class_names, strict=True)
        entries = [
            f"{strong(f'{mark} {notation.class_name(y)}:', role)}&nbsp;“{escape(name[:60])}”"
            for y, mark, role, name in marks
            if name
        ]
    if has_test:
        entries.append(f"{HOLLOW_SHAPES[: min(3, dataset.class_count)]} {tr('test points')}")
    return paragraph(" &nbsp; ".join(f"<nobr>{entry}</nobr>" for entry in entries)) if entries else ""
