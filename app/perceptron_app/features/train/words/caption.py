"""The words in the canvas's corner, the headings of two compared runs, and the key to the classes."""

from html import escape
from string import ascii_uppercase

from perceptron_app.i18n import explain, tr, tr_count
from perceptron_app.learners.registry import presenter_of
from perceptron_app.plot.layers.crowd import MOST_RINGED
from perceptron_app.state.results import Results, run_of
from perceptron_app.text.class_marks import HOLLOW_SHAPES, class_label
from perceptron_app.text.markup import first_few, maths, or_briefly, paragraph, quiet, strong
from perceptron_engine.analysis.separability import Overlap, Undetermined, Verdict
from perceptron_engine.data.dataset import Dataset
from perceptron_engine.data.plane import Plane, scatter_on
from perceptron_engine.document.board import Board
from perceptron_engine.document.point_edits import Which
from perceptron_engine.document.view import Layer
from perceptron_engine.frame import AnyFrame, has_line
from perceptron_engine.rules.differences import names_by_difference
from perceptron_engine.runs.judge import Confusion
from perceptron_engine.runs.notation import Notation
from perceptron_engine.runs.readings import AnyPocket
from perceptron_engine.runs.run import AnyRun, Learner, Stop

_VISITS_SHOWN = 6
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


def _first_visits(run: AnyRun) -> str:
    name = Notation(run.settings).point
    visits = range(1, min(run.visits, _VISITS_SHOWN + 1) + 1)
    return first_few([name(int(run.visited(visit)[0])) for visit in visits], _VISITS_SHOWN)


def _order_of(settings: Learner) -> object:
    return settings.order, settings.listed, settings.repeat, settings.order.is_random and settings.seed


def side_details(results: Results) -> str:
    """Markup for up to three lines: how far it has come, its order if that differs, and its weights."""
    board, frame = results.document.board, results.frame
    html = paragraph(f'<span class="aside">{escape(side_state(results))}</span>', "tight")
    if frame is None:
        return html
    if orders_differ(board):
        visits = tr("visits {points}", points=maths(_first_visits(frame.run)))
        html += paragraph(f'<span class="aside">{visits}</span>', "tight")
    presenter = presenter_of(frame.settings)
    if Layer.READOUT in board.shown_layers and presenter.has_few_weights:
        html += paragraph(presenter.weights_line(frame), "tight")
    return html


def detail_lines(board: Board) -> int:
    """The most that either side's details take."""
    sides = (board.settings, board.rival or board.settings)
    return max(presenter_of(side).room.detail_lines for side in sides) + orders_differ(board)


def orders_differ(board: Board) -> bool:
    own, rival = board.settings, board.rival or board.settings
    return own.visits_one_point and rival.visits_one_point and _order_of(own) != _order_of(rival)


def side_heading(results: Results) -> str:
    return paragraph(f"<b>{escape(side_name(results))}</b>", "tight") + side_details(results)


def name_of_point(which: Which, notation: Notation) -> str:
    """Plain text. The book's symbols are for training points alone."""
    return tr("test {number}", number=which.place + 1) if which.is_test else notation.point(which.place)


def points_wrong(frame: AnyFrame) -> str:
    return tr("{wrong:,} of {count:,} wrong", wrong=len(frame.mistakes), count=len(frame.samples))


def caption(
    frame: AnyFrame, plane: Plane, layers: set[Layer], pocket: AnyPocket | None, tested: Confusion | None
) -> str:
    """The mistakes, and what the picture needs explained. `tested` judges the test points."""
    lines = []
    if not frame.is_testing:
        lines.append(points_wrong(frame))
    if tested and not frame.is_testing:
        wrong, count = len(tested.mistakes), tested.total
        lines.append(tr("Test (hollow): {wrong:,} of {count:,} wrong", wrong=wrong, count=count))
    if pocket:
        best = pocket.after(frame.updates)
        lines.append(
            tr(
                "Pocket (dotted): {wrong:,} wrong, from update {update:,}",
                wrong=best.errors,
                update=best.update,
            )
        )
        if not pocket.checks_every_update:
            lines.append(tr("A long run, so checked only at epoch ends"))
    if has_line(frame) and not any(frame.weights.w):
        score = Notation(frame.settings).symbols.b if frame.weights.b else "0"
        lines.append(tr("No line: every point scores {score}", score=maths(score)))
    elif plane.is_slice:
        lines.append(tr("A slice at the other features’ means"))
        if len(frame.mistakes) or (tested and len(tested.mistakes)):
            lines.append(tr("Only the marked points are wrong"))
    return "".join(map(quiet, lines)) + or_briefly(_pile_notes(frame, plane, layers), "", 1)


def no_widest_note(verdict: Verdict | None) -> str:
    """Why the widest-margin line is missing, if it is."""
    if isinstance(verdict, Overlap):
        return quiet(tr("Not separable, so no widest margin"))
    return quiet(tr("No widest margin was found")) if isinstance(verdict, Undetermined) else ""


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


def _pile_notes(frame: AnyFrame, plane: Plane, layers: set[Layer]) -> str:
    scatter, html = scatter_on(plane), ""
    shared = int(scatter.is_mixed.sum())
    if shared and scatter.marker_count > _FEW_MARKERS:
        html += quiet(tr("Shared places (split markers): {count:,}", count=shared))
    has_rings = Layer.RINGS in layers and not frame.is_testing and len(frame.samples) == len(plane.dataset)
    if (
        (plane.is_slice or scatter.has_several_classes)
        and has_rings
        and scatter.marker_count <= MOST_RINGED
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
