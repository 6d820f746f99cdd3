"""The double moon's learners, settings and results in words and tables."""

import math
from collections.abc import Callable, Sequence
from fractions import Fraction
from statistics import median
from typing import NamedTuple

import numpy as np

from perceptron_app.i18n import explain, tr, tr_count
from perceptron_app.text.markup import maths, number, paragraph, prose, quiet, table
from perceptron_app.views.experiment import headline, sentence
from perceptron_engine.analysis.separability import Overlap, Separable, Verdict
from perceptron_engine.base.numerals import exact_text, percent, readable, short
from perceptron_engine.moons.experiment import MoonRun, MoonSetup, differing_fields
from perceptron_engine.moons.learners import NETWORK_UNITS, TRAITS, MoonLearner
from perceptron_engine.moons.playing import Moment
from perceptron_engine.moons.studies import MoonLab, SeedResult, Study, SweepPoint
from perceptron_engine.runs.run import MAX_CORRECTIONS

Trials = dict[str, tuple[MoonRun, Verdict]]

_IN_EVERY_LABEL = ("distance", "learner", "sigma")


def learner_names() -> dict[MoonLearner, str]:
    return {learner: tr(traits.title) for learner, traits in TRAITS.items()}


def _line_before() -> str:
    return tr("the weights are zero, and take every point for the lower moon.")


class Words(NamedTuple):
    by_distance: Callable[[], str]
    """What the sweep shows of it."""
    detail: Callable[[MoonSetup], str] = lambda setup: ""
    """Markup for what its name leaves open."""
    before_training: Callable[[], str] = _line_before


WORDS = {
    MoonLearner.PERCEPTRON: Words(
        lambda: tr("Once the moons overlap, the last weights are wherever the last mistakes left them.")
    ),
    MoonLearner.ADALINE: Words(lambda: tr("As its rate falls, Adaline settles on the least-squares line.")),
    MoonLearner.LOGISTIC: Words(
        lambda: tr("The logistic unit settles on a line, and hardly heeds points far on the correct side.")
    ),
    MoonLearner.KERNEL: Words(
        lambda: tr("The Gaussian kernel bends around the moons, until they touch each other."),
        lambda setup: maths(f"σ = {exact_text(setup.kernel_sigma)}"),
    ),
    MoonLearner.NETWORK: Words(
        lambda: tr("The network bends around the moons, until they touch each other."),
        lambda setup: tr("{count} tanh units", count=NETWORK_UNITS),
        lambda: tr("the weights are random, and so is the boundary."),
    ),
}


def full_name(setup: MoonSetup) -> str:
    """Markup, like "Network, 20 tanh units"."""
    name, detail = tr(setup.traits.title), WORDS[setup.learner].detail(setup)
    return tr("{learner}, {detail}", learner=name, detail=detail) if detail else name


def rate_words(setup: MoonSetup) -> str:
    if setup.eta_final in (None, setup.eta):
        return tr("η stays at {rate}.", rate=exact_text(setup.eta))
    assert setup.eta_final is not None
    return tr("η goes from {first} to {last}.", first=exact_text(setup.eta), last=exact_text(setup.eta_final))


def setting_names() -> dict[str, str]:
    return {
        "distance": tr("Distance d"),
        "radius": tr("Radius"),
        "width": tr("Width"),
        "training_points": tr("Training points"),
        "test_points": tr("Test points", "count"),
        "epochs": tr("Epoch limit"),
        "eta": tr("Rate η"),
        "eta_final": tr("Final rate"),
        "label_noise": tr("Label noise"),
        "seed": tr("Seed"),
        "normalise": tr("Normalise"),
        "by_area": tr("Sample evenly in area"),
        "learner": tr("Learner"),
        "sigma": tr("Kernel’s σ"),
    }


def _setting(setup: MoonSetup, field: str) -> str:
    """One setting as text, with every digit, so that two different values never read alike."""
    value = setup.in_effect(field)
    if field == "learner":
        return tr(setup.traits.title)
    if field == "sigma":
        return exact_text(setup.kernel_sigma) if setup.traits.has_sigma else "–"
    if value is None:
        return tr("constant")
    if isinstance(value, bool):
        return tr("yes") if value else tr("no")
    assert isinstance(value, int | float | Fraction)
    text = f"{value:,}" if isinstance(value, int) else exact_text(value)
    return text.replace("-", "−")


def setup_label(name: str, setup: MoonSetup, among: Sequence[MoonSetup], with_distance: bool = True) -> str:
    """Like "B · d = 1 · Label noise: 0.3": the distance, and whatever else tells the set-ups apart."""
    names, differing = setting_names(), differing_fields(among)
    parts = [f"{names[f]}: {_setting(setup, f)}" for f in differing if f not in _IN_EVERY_LABEL]
    if setup.learner != MoonLearner.PERCEPTRON or "learner" in differing:
        parts.insert(0, full_name(setup))
    if with_distance:
        parts.insert(0, maths(f"d = {_setting(setup, 'distance')}"))
    return " · ".join([name, *parts] if name else parts)


def _why_stopped() -> str:
    return tr("A run holds about {count:,} corrections.", count=MAX_CORRECTIONS)


def _warning(head: str, rest: str) -> str:
    return paragraph(f'<b class="negative">{head}</b> {rest}')


def stopped_after(run: MoonRun) -> str:
    return tr("Stopped after epoch {epoch:,} of {epochs:,}.", epoch=run.trace.epochs, epochs=run.setup.epochs)


def study_warnings(results: Sequence[SeedResult | SweepPoint], problem: Exception | None) -> str:
    """About runs that ended badly, and a job that stopped part of the way."""
    html = ""
    if epochs := [result.epochs for result in results if result.stopped_at_cap]:
        head = tr(
            "Runs that stopped early: {count:,}, the first after epoch {epoch:,}.",
            count=len(epochs),
            epoch=min(epochs),
        )
        html += _warning(head, f"{_why_stopped()} {tr('Their results are from where they stopped.')}")
    if diverged := sum(bool(result.diverged) for result in results):
        html += _warning(tr("Runs that diverged: {count:,}.", count=diverged), _smaller_rate())
    return html + prose(explain(problem)) if problem else html


def runs_so_far(made: int, lab: MoonLab) -> str:
    return tr("Runs so far: {count:,}.", count=made) if made < lab.runs else ""


def _smaller_rate() -> str:
    return tr("Choose a smaller rate η in Settings.")


def _bound_text(verdict: Verdict) -> str:
    if not isinstance(verdict, Separable):
        return "–"
    return f"{math.floor(verdict.bound):,}" if verdict.bound < 10**7 else readable(verdict.bound, 3, 3)


def _no_clean_epoch(setup: MoonSetup) -> str:
    return tr("none") if setup.traits.stops_when_clean else "–"


def results_table(trials: Trials, moment: Moment) -> str:
    def line(name: str, value: Callable[[MoonRun], object]) -> list[str]:
        values = (value(run) for run, _ in trials.values())
        return [name, *(f"{each:,}" if isinstance(each, int) else str(each) for each in values)]

    def confused(truth: int, output: int) -> list[str]:
        signed = {1: "+1", -1: "−1"}
        name = tr("{truth} taken for {output}", truth=signed[truth], output=signed[output])
        return line(
            name, lambda run: run.confusion(run.trace.weights(run.corrections_at(*moment)))[truth, output]
        )

    setups, names = [run.setup for run, _ in trials.values()], setting_names()
    settings = [[names[f], *(_setting(setup, f) for setup in setups)] for f in differing_fields(setups)]
    verdicts = [verdict for _, verdict in trials.values()]
    traits = [setup.traits for setup in setups]
    bounds = [_bound_text(verdict) if run.setup.traits.has_bound else "–" for run, verdict in trials.values()]
    separable = tr("Separable") if all(each.base.has_line for each in traits) else tr("Separable by a line")
    training = [
        [f"<b>{tr('Training')}</b>", *trials],
        *settings,
        [separable, *(tr("yes") if isinstance(v, Separable) else tr("no") for v in verdicts)],
        line(tr("Epochs run"), lambda run: run.trace.epochs),
        line(tr("First clean epoch"), lambda run: run.first_clean_epoch or _no_clean_epoch(run.setup)),
        line(tr("Updates"), lambda run: run.trace.updates),
        line(tr("Visits"), lambda run: run.trace.visits),
        line(tr("Last update at visit"), lambda run: run.last_update_visit),
    ]
    if any(each.has_sigma for each in traits):
        training.append(
            line(tr("Points with α above 0"), lambda run: run.support_size(run.trace.epochs) or "–")
        )
    if any(each.has_bound for each in traits):
        training.append(line(tr("β, the largest ‖x‖²"), lambda run: short(run.beta)))
        training.append([tr("Bound on updates"), *bounds])
    testing = [
        [f"<b>{tr('Test points')}</b>", *trials],
        *(confused(truth, output) for truth in (1, -1) for output in (truth, -truth)),
    ]
    html = table([*training, [""] * len(training[0]), *testing])
    for name in dict.fromkeys(
        tr(run.setup.traits.title) for run, _ in trials.values() if run.trace.is_on_floats
    ):
        html += quiet(tr("{learner}: it runs on floats, so its scores are rounded.", learner=name))
    return html


def _descent_outcome(run: MoonRun) -> str:
    """Where a learner that every point moves has got to, and what it was given."""
    setup, epoch = run.setup, run.trace.epochs
    if run.course.diverged:
        return sentence(tr("The weights diverged."), _smaller_rate())
    head = tr("Every point moves the line.") if setup.traits.base.has_line else tr("Stopped at the limit.")
    if run.first_clean_epoch:
        head = tr("No training point is wrong after epoch {epoch:,}.", epoch=epoch)
    detail = WORDS[setup.learner].detail(setup)
    given = (
        tr("It has {detail} and normalised inputs.", detail=detail)
        if detail
        else tr("The inputs are normalised.")
    )
    return sentence(head, f"{given} {rate_words(setup)}")


def _outcome(run: MoonRun, verdict: Verdict) -> str:
    """Why the run ended as it did."""
    setup, count = run.setup, run.trace.updates
    if run.stopped_at_cap:
        return sentence(stopped_after(run), _why_stopped())
    if setup.traits.descends:
        return _descent_outcome(run)
    has_line = setup.traits.base.has_line
    if epoch := run.first_clean_epoch:
        cause = tr("A line separates the training points,")
        if not has_line:
            cause = tr("The kernel separates the training points,")
        effect = tr(
            "so the corrections stop: {count:,} in all, and none in epoch {epoch:,}.",
            count=count,
            epoch=epoch,
        )
    elif not has_line or not isinstance(verdict, Separable | Overlap):
        cause = tr("Stopped at the limit.")
        effect = tr("Every epoch needed a correction: {count:,} in all.", count=count)
    elif isinstance(verdict, Separable):
        cause = tr("Stopped at the limit.")
        effect = tr(
            "A line separates the training points, but every epoch needed a correction: {count:,} in all.",
            count=count,
        )
    else:
        cause = tr("No line separates these moons,")
        if setup.label_noise:
            cause = tr("No line separates these noisy labels,")
        effect = tr_count(
            "so the corrections never stop: {total:,} in {count:,} epoch.",
            "so the corrections never stop: {total:,} in {count:,} epochs.",
            run.trace.epochs,
            total=count,
        )
    return sentence(cause, effect)


def _progress(run: MoonRun, moment: Moment) -> str:
    """What has happened at a moment before the end."""
    made, before = run.corrections_at(*moment), run.corrections_at(moment.epoch)
    if run.setup.traits.descends and made:
        head = tr("Update {count:,}.", count=made)
        rest = tr("Every training point changes the weights, whether it is wrong or not.")
    elif made > before:
        head = tr("Correction {count:,}.", count=made)
        rest = tr("The lit training point was wrong, so the weights changed.")
    elif moment.epoch:
        head = tr("Corrections so far: {count:,}.", count=made)
        rest = tr("This epoch made {count:,}.", count=made - run.corrections_at(moment.epoch - 1))
    else:
        head, rest = tr("Before training,"), WORDS[run.setup.learner].before_training()
    return sentence(head, rest)


def _result(run: MoonRun, verdict: Verdict, moment: Moment, with_book: bool) -> str:
    wrong, count = len(run.test_mistakes(run.trace.weights(run.corrections_at(*moment)))), len(run.test)
    meaning = tr("{wrong:,} of {count:,} test points wrong.", wrong=wrong, count=count)
    is_over = moment.epoch >= run.trace.epochs
    if is_over and with_book and (book := run.setup.book_figures):
        meaning += " " + tr("The book has {share}.", share=percent(book.test_error))
    words = _outcome(run, verdict) if is_over else _progress(run, moment)
    return headline(percent(wrong / count), meaning) + words


def result(trials: Trials, moment: Moment, with_book: bool) -> str:
    """The test error and one sentence. Two set-ups stand side by side."""
    if "" in trials:
        return _result(*trials[""], moment, with_book)
    cells = (
        f'<td width="50%">{paragraph(f"<b>{name}</b>", "tight")}{_result(*trial, moment, with_book)}</td>'
        for name, trial in trials.items()
    )
    return f'<table width="100%" cellspacing="0"><tr>{"".join(cells)}</tr></table>'


def puzzles(run: MoonRun) -> str:
    setup, trace = run.setup, run.trace
    if setup.traits.descends:
        return paragraph(tr("Both puzzles are about the book’s perceptron. Choose it to have them answered."))
    html = _warning(stopped_after(run), _why_stopped()) if run.stopped_at_cap else ""
    if not setup.traits.has_bound:
        html += quiet(tr("The book’s figures are for a line. Choose the perceptron to compare with them."))
    html += paragraph(f"<b>{tr('Three iterations in the book, but hundreds in my program?')}</b>")
    if run.first_clean_epoch:
        answer = tr(
            "Most likely the units differ. This run’s first clean <b>epoch</b> was number {epoch:,}. "
            "Its last correction came at <b>visit</b> {visit:,}, and it made {updates:,} <b>updates</b>.",
            epoch=run.first_clean_epoch,
            visit=run.last_update_visit,
            updates=trace.updates,
        )
    else:
        answer = tr(
            "Most likely the units differ. This run has {epochs:,} <b>epochs</b>, {visits:,} <b>visits</b> "
            "and {updates:,} <b>updates</b>, and no epoch is clean. The book’s three are for d = 1.",
            epochs=trace.epochs,
            visits=trace.visits,
            updates=trace.updates,
        )
    html += paragraph(answer) + paragraph(f"<b>{tr('Is β 50, as printed, or 10² = 100?')}</b>", "sentence")
    html += paragraph(
        tr(
            "By its definition β is the largest ‖x‖², bias input included. Here it measures <b>{beta}</b>.",
            beta=short(run.beta),
        )
    )
    if setup.normalise:
        return html + quiet(tr("That is after normalising. Turn it off to compare with the book."))
    reach = setup.radius + setup.width / 2
    return html + paragraph(
        tr(
            "The upper moon alone reaches {reach}² = {square}. The lower moon lies farther from the origin, "
            "and takes the limit to {limit}.",
            reach=short(reach),
            square=short(reach**2),
            limit=short(setup.beta_limit),
        )
    )


def spread_table(setup: MoonSetup, results: list[SeedResult]) -> str:
    def spread(values: list[float], write: Callable[[float], str]) -> list[str]:
        if not values:
            return ["–", "–"]
        low, high = (write(float(np.percentile(values, share, method="nearest"))) for share in (5, 95))
        return [write(median(values)), f"{low.removesuffix(' %')}–{high}"]

    clean = [float(result.first_clean_epoch) for result in results if result.first_clean_epoch]
    rows = [["", tr("median"), "5–95 %"]]
    if setup.traits.stops_when_clean:
        rows.append([tr("Epochs to converge"), *spread(clean, number)])
    rows.append([tr("Updates"), *spread([result.updates for result in results], number)])
    rows.append([tr("Test error"), *spread([result.test_error for result in results], percent)])
    return table(rows)


def active_label(lab: MoonLab) -> str:
    """Names the set-up being edited. Of a lone one, it names only a learner other than the perceptron."""
    name = lab.names[lab.active]
    if not name:
        return setup_label("", lab.setup, (), with_distance=False)
    return setup_label(tr("Set-up {name}", name=name), lab.setup, lab.setups, lab.study is not Study.SWEEP)


def which_setup(lab: MoonLab) -> str:
    """`active_label` as a heading."""
    label = active_label(lab)
    return quiet(label) if label else ""
