"""The commands `moons` and `bayes`."""

import argparse
from collections.abc import Iterator
from fractions import Fraction
from statistics import median

from perceptron_engine.base.numerals import (
    exact_text,
    parse_decimal,
    parse_number,
    parse_numbers,
    parse_whole,
    readable,
    readable_vector,
)
from perceptron_engine.base.reasons import Reason, Refusal
from perceptron_engine.bayes.lab import Gaussians
from perceptron_engine.formats.log_text import LogFormat
from perceptron_engine.formats.moon_tables import seeds_csv
from perceptron_engine.formats.report import aligned
from perceptron_engine.moons.experiment import MoonSetup
from perceptron_engine.moons.learners import MoonLearner
from perceptron_engine.moons.studies import SeedResult, over_seeds
from perceptron_engine.runs.run import MAX_CORRECTIONS

from .options import Answer, Command, parsed
from .output import as_lines

_NUMBERS = {
    "distance": (parse_decimal, "the gap between the moons; below 0 they interlock (default: 1)"),
    "radius": (parse_decimal, "default: 10"),
    "width": (parse_decimal, "default: 6"),
    "training_points": (parse_whole, "default: 1000"),
    "test_points": (parse_whole, "default: 2000"),
    "epochs": (parse_whole, "default: 50"),
    "eta": (parse_number, "the rate in the first epoch (default: 0.1)"),
    "eta_final": (parse_number, "the rate in the last epoch (default: 0.00001)"),
    "label_noise": (parse_decimal, "the share of training labels to flip (default: 0)"),
    "sigma": (parse_number, "σ of the Gaussian kernel (default: radius / 5, or 0.3 with --normalise)"),
    "seed": (parse_whole, "of the first run (default: 1)"),
    "runs": (parse_whole, "default: 1"),
}


class KernelOptionReason(Reason):
    NO_KERNEL = "This option is for --learner kernel."


def _add_moons_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--learner",
        choices=[learner.value for learner in MoonLearner],
        help="default: perceptron; adaline, logistic and network (20 tanh units) always normalise",
    )
    for name, (_, meaning) in _NUMBERS.items():
        parser.add_argument(f"--{name.replace('_', '-')}", help=meaning)
    parser.add_argument("--constant-rate", action="store_true", help="keep the rate at --eta")
    parser.add_argument(
        "--normalise", action="store_true", help="scale by the training points' mean and spread"
    )
    parser.add_argument("--kernel", choices=["gaussian"], help="the same as --learner kernel")
    parser.add_argument("--by-area", action="store_true", help="sample evenly in area, not in radius")
    parser.add_argument("--format", choices=["csv"], help="print the table of runs in this form")


def _moons_lines(setup: MoonSetup, results: list[SeedResult]) -> Iterator[str]:
    counted = ["seed", "epochs", "visits", "updates", "first clean epoch", "last update at visit"]
    rows = [[*counted, "test error", "β"]]
    no_epoch = "none" if setup.traits.stops_when_clean else "–"
    for r in results:
        counts = (r.seed, r.epochs, r.visits, r.updates, r.first_clean_epoch or no_epoch, r.last_update_visit)
        rows.append([*map(str, counts), f"{r.test_error:.2%}", readable(r.beta, 4, 4)])
    yield from aligned(rows)
    if setup.traits.descends:
        rate = exact_text(setup.eta) + (f" to {exact_text(setup.eta_final)}" if setup.eta_final else "")
        units = setup.settings().unit_count(2)
        yield f"Trained on normalised points, at η = {rate}" + (
            f", with {units} tanh units." if units else "."
        )
    for r in results:
        if r.diverged:
            yield f"Seed {r.seed} diverged. Choose a smaller --eta."
        if r.stopped_at_cap:
            yield (
                f"Seed {r.seed} stopped early, after epoch {r.epochs}: "
                f"a run holds about {MAX_CORRECTIONS:,} corrections."
            )
    if len(results) > 1:
        clean = sum(result.first_clean_epoch is not None for result in results)
        updates, error = median(r.updates for r in results), median(r.test_error for r in results)
        yield ""
        if setup.traits.stops_when_clean:
            yield f"{clean} of {len(results)} runs had a clean epoch."
        yield f"Medians: {updates:.10g} updates, test error {error:.2%}."


def _learner(options: argparse.Namespace) -> MoonLearner:
    """The kernel's own options choose it too."""
    given = [name for name in ("kernel", "sigma") if getattr(options, name)]
    learner = MoonLearner(options.learner or (MoonLearner.KERNEL if given else MoonLearner.PERCEPTRON))
    if given and learner is not MoonLearner.KERNEL:
        raise Refusal(KernelOptionReason.NO_KERNEL, given[0])
    return learner


def _moons(options: argparse.Namespace) -> Answer:
    values = parsed(options, {name: parse for name, (parse, _) in _NUMBERS.items()})
    runs = values.pop("runs", 1)
    if options.constant_rate:
        values["eta_final"] = None
    setup = MoonSetup(
        learner=_learner(options), normalise=options.normalise, by_area=options.by_area, **values
    )
    results = list(over_seeds(setup, runs, with_curves=False))
    lines = as_lines(seeds_csv(results)) if options.format else _moons_lines(setup, results)
    return Answer(lambda: {"runs": [result.fields() for result in results]}, lambda: lines)


MOONS = Command(
    "moons",
    "Run Haykin's double-moon experiment, once or over many seeds.",
    _add_moons_options,
    _moons,
    [LogFormat.CSV],
)


class CostReason(Reason):
    FOUR_COSTS = "Give four costs: c11,c12,c21,c22."


def _add_bayes_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--mean1", required=True, help="of class 1, like 1,1")
    add("--mean2", required=True, help="of class 2")
    add("--cov", help="the covariance, row by row (default: the identity)")
    add("--prior", help="of class 1 (default: 0.5)")
    add(
        "--costs",
        help="c11,c12,c21,c22, where cij is the cost of deciding i when j is true (default: 0,1,1,0)",
    )


def _bayes(options: argparse.Namespace) -> Answer:
    values = parsed(
        options, dict.fromkeys(("mean1", "mean2", "cov", "costs"), parse_numbers) | {"prior": parse_number}
    )
    if "costs" in values:
        if len(costs := values.pop("costs")) != 4:
            raise Refusal(CostReason.FOUR_COSTS, "costs")
        values |= dict(zip(("c11", "c12", "c21", "c22"), costs, strict=True))
    size = range(len(values["mean1"]))
    values.setdefault("cov", tuple(Fraction(i == j) for i in size for j in size))
    gaussians = Gaussians(**values)
    (w, b), xi, performance = gaussians.log_ratio, gaussians.xi, gaussians.judge(gaussians.bayes_line)
    lines = [
        "Decide class 1 when wᵀx + b > log ξ.",
        f"w = {readable_vector(w, most=len(w))}, b = {readable(b)}, ξ = {readable(xi)}",
        f"Error rate: {readable(performance.error_rate)}. Risk: {readable(performance.risk)}.",
    ]
    return Answer(lambda: {"w": w, "b": b, "xi": xi, **performance._asdict()}, lambda: lines)


BAYES = Command(
    "bayes",
    "Work out the Bayes classifier for two Gaussians with a shared covariance.",
    _add_bayes_options,
    _bayes,
)
