"""The numbers that a lesson's text can quote. They come from a document's results."""

import math
import re
from collections.abc import Callable, Iterator, Sequence
from difflib import get_close_matches
from statistics import median
from typing import TypeVar

from perceptron_app.features.moons.state import seeds_of, trial_of
from perceptron_app.features.train.trials.histogram import Quantity
from perceptron_app.features.train.trials.state import trials_of
from perceptron_app.i18n import tr
from perceptron_app.state.computations import verdict_of
from perceptron_app.state.error_counts import shown_confusion, shown_errors
from perceptron_app.state.results import Results, run_of
from perceptron_app.text.delimiters import formulas_in, regions
from perceptron_app.text.typeset import MOST_LETTERS
from perceptron_engine.analysis.separability import Separable
from perceptron_engine.base.numerals import percent, readable_vector, short
from perceptron_engine.document.document import Page
from perceptron_engine.frame import has_line
from perceptron_engine.moons.experiment import MoonRun
from perceptron_engine.moons.studies import SeedResult
from perceptron_engine.repeats.results import Summary, Trials
from perceptron_engine.runs.readings import Kind
from perceptron_engine.runs.run import AnyRun

T = TypeVar("T")
Fact = Callable[[Results], str | None]
"""None until its result is ready."""


def _facts_about(source: Callable[[Results], T | None], **writers: Callable[[T], str]) -> dict[str, Fact]:
    def fact(write: Callable[[T], str]) -> Fact:
        return lambda results: None if (value := source(results)) is None else write(value)

    return {name: fact(write) for name, write in writers.items()}


def _run(results: Results) -> AnyRun | None:
    return results.request(run_of(results.document.board)).value


def _separable(results: Results) -> Separable | None:
    verdict = results.request(verdict_of(results.document.board)).value
    return verdict if isinstance(verdict, Separable) else None


def _test_errors(results: Results, kind: Kind) -> int | None:
    """Among the training points, if there are no test points."""
    errors = shown_errors(results).get(kind)
    if errors is None:
        return None
    return errors.training if errors.test is None else errors.test


def _trials(results: Results) -> Trials | None:
    return results.request(trials_of(results.document.board)).current


def _of_updates(figure: Callable[[Summary], float]) -> Callable[[Trials], str]:
    """Over the runs that converged."""

    def write(trials: Trials) -> str:
        summary = trials.update_summary
        return Quantity("").written(figure(summary)) if summary else "–"

    return write


def _moon_run(results: Results) -> MoonRun | None:
    lab = results.document.moons
    trial = results.request(trial_of(lab, lab.active)).value
    return trial.run if trial else None


def _seeds(results: Results) -> list[SeedResult] | None:
    batch = results.request(seeds_of(results.document.moons)).value
    return batch.results if batch else None


def _with_cap_note(figure: str, runs: Sequence[MoonRun | SeedResult]) -> str:
    if any(run.stopped_at_cap for run in runs):
        return tr("{figure} (stopped early: too many corrections)", figure=figure)
    return figure


def _final_alpha(run: AnyRun) -> str:
    alpha = run.alpha(run.updates)
    return readable_vector(alpha[i] for i in range(min(7, len(alpha)))) if alpha else "–"


FACTS: dict[str, Fact] = {
    **_facts_about(
        _run,
        updates=lambda run: f"{run.updates:,}",
        epochs=lambda run: f"{run.epochs:,}",
        visits=lambda run: f"{run.visits:,}",
        w=lambda run: readable_vector(run.final.w, 6) if has_line(run) else "–",
        b=lambda run: short(run.final.b) if has_line(run) else "–",
        alpha=_final_alpha,
    ),
    **_facts_about(
        lambda results: results.frame,
        wrong=lambda frame: f"{len(frame.mistakes):,}",
        loss=lambda frame: short(frame.loss),
    ),
    **_facts_about(
        shown_confusion,
        test_right=lambda table: f"{table.right:,}",
        test_rows=lambda table: f"{table.total:,}",
    ),
    **_facts_about(lambda results: _test_errors(results, Kind.LAST), test_wrong=lambda count: f"{count:,}"),
    **_facts_about(
        lambda results: _test_errors(results, Kind.AVERAGE), average_wrong=lambda count: f"{count:,}"
    ),
    **_facts_about(lambda results: _test_errors(results, Kind.VOTE), vote_wrong=lambda count: f"{count:,}"),
    **_facts_about(
        _separable,
        bound=lambda verdict: f"{math.floor(verdict.bound):,}",
        radius_squared=lambda verdict: short(verdict.radius_squared),
        margin_squared=lambda verdict: short(verdict.margin_squared),
    ),
    **_facts_about(
        _trials,
        mean_updates=_of_updates(lambda summary: summary.mean),
        fewest_updates=_of_updates(lambda summary: summary.min),
        most_updates=_of_updates(lambda summary: summary.max),
        converged_runs=lambda trials: f"{trials.converged_count:,}",
    ),
    **_facts_about(
        _moon_run,
        moon_epochs=lambda run: f"{run.trace.epochs:,}",
        moon_updates=lambda run: f"{run.trace.updates:,}",
        last_visit=lambda run: f"{run.last_update_visit:,}",
        test_error=lambda run: _with_cap_note(percent(run.test_error(run.trace.final)), [run]),
        beta=lambda run: short(run.beta),
    ),
    **_facts_about(
        _seeds,
        runs=lambda results: f"{len(results):,}",
        clean_runs=lambda results: _with_cap_note(
            f"{sum(r.first_clean_epoch is not None for r in results):,}", results
        ),
        median_error=lambda results: _with_cap_note(percent(median(r.test_error for r in results)), results),
    ),
    **_facts_about(
        lambda results: results.document.bayes.gaussians,
        xi=lambda g: short(g.xi),
        bayes_w=lambda g: readable_vector(g.log_ratio.w, 6),
        bayes_error=lambda g: percent(g.judge(g.bayes_line).error_rate),
        bayes_risk=lambda g: short(g.judge(g.bayes_line).risk),
    ),
}


_IN_WORDS = re.compile(r"(?:\\fact)?\{(\w+)\}")
_ANYWHERE = re.compile(r"\\fact\{(\w+)\}")
_SUPERSCRIPTS = str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹⁻", "0123456789-")


def _as_latex(value: str) -> str:
    value = re.sub("[⁰¹²³⁴⁵⁶⁷⁸⁹⁻]+", lambda power: f"^{{{power[0].translate(_SUPERSCRIPTS)}}}", value)
    value = re.sub(r"(?<=\d),(?=\d)", r"\\text{,}", value)
    return value.replace("%", r"\%").replace("−", "-")


def with_typeset_facts(markdown: str, results: Results | None, stand_in: str = "000") -> str:
    """Fills in {updates} in text, and \\fact{updates} anywhere. In a formula, {w} is LaTeX's own."""

    def value(found: re.Match[str], in_formula: bool) -> str:
        if found[1] not in FACTS:
            return found[0]
        text = (FACTS[found[1]](results) or "…") if results else stand_in
        if not in_formula:
            return text.replace(" %", "\N{NO-BREAK SPACE}%")
        figure = re.sub(r" ?[(（][^()（）]*[^\W\d_]{3}.*", "", text)  # A formula cannot hold a note in words.
        return f"{{{_as_latex(figure)}}}"

    def in_words(words: str) -> str:
        return _IN_WORDS.sub(lambda found: value(found, False), words).replace("= ≈", "≈ ")

    parts, done = [], 0
    for formula in formulas_in(markdown[:MOST_LETTERS]):
        filled = _ANYWHERE.sub(lambda found: value(found, True), markdown[formula.start : formula.end])
        parts.append(in_words(markdown[done : formula.start]))
        parts.append(re.sub(r"(?:=|\\approx)(\s*&?\s*)\{≈", r"\\approx\1{", filled))
        done = formula.end
    return "".join(parts) + in_words(markdown[done:MOST_LETTERS]) + markdown[MOST_LETTERS:]


def misspelt_facts(markdown: str) -> Iterator[tuple[int, str]]:
    """Each name with its line, from 0. Without \\fact, braces count only in words and if nearly a name."""
    markdown = markdown[:MOST_LETTERS]
    kinds = [""] * len(markdown)
    for region in regions(markdown):
        kinds[region.start : region.end] = [region.kind] * (region.end - region.start)
    for found in _IN_WORDS.finditer(markdown):
        name, kind = found[1], kinds[found.start()]
        if name in FACTS or kind == "code":
            continue
        is_in_words = not kind and not re.search(
            r"\\[A-Za-z]*$", markdown[max(0, found.start() - 20) : found.start()]
        )
        if found[0].startswith("\\") or (is_in_words and _is_nearly_a_fact(name.lower())):
            yield markdown.count("\n", 0, found.start()), name


def _is_nearly_a_fact(name: str) -> bool:
    return len(name) > 2 and bool(
        get_close_matches(name, [fact for fact in FACTS if fact[0] == name[0]], 1, 0.8)
    )


def fact_meanings(page: Page) -> dict[str, str]:
    """The facts that suit a scene of this page."""
    if page is Page.MOONS:
        return {
            "moon_epochs": tr("Epochs"),
            "moon_updates": tr("Updates"),
            "last_visit": tr("Last update at visit"),
            "test_error": tr("Test error"),
            "beta": tr("β, the largest ‖x‖²"),
            "runs": tr("Runs"),
            "clean_runs": tr("Runs that converged"),
            "median_error": tr("Median test error"),
        }
    if page is Page.BAYES:
        return {"xi": "ξ", "bayes_w": "w", "bayes_error": tr("Error"), "bayes_risk": tr("Risk")}
    return {
        "updates": tr("Updates"),
        "epochs": tr("Epochs"),
        "visits": tr("Visits"),
        **{
            name: tr("The final {name}", name=symbol)
            for name, symbol in (("w", "w"), ("b", "b"), ("alpha", "α"))
        },
        "wrong": tr("Points wrong"),
        "loss": tr("Loss"),
        "test_rows": tr("Test points in all"),
        "test_right": tr("Test points correct"),
        "test_wrong": tr("Test points wrong"),
        "average_wrong": tr("Test points wrong by the average"),
        "vote_wrong": tr("Test points wrong by the vote"),
        "bound": tr("Bound on updates"),
        "radius_squared": "R²",
        "margin_squared": "γ²",
        "mean_updates": tr("Mean updates in the trials"),
        "fewest_updates": tr("Fewest updates"),
        "most_updates": tr("Most updates"),
        "converged_runs": tr("Runs that converged"),
    }
