"""Work out the Bayes classifier for two Gaussians with a shared covariance."""

import argparse
from fractions import Fraction

from perceptron_engine.base.numerals import parse_number, parse_numbers, readable, readable_vector
from perceptron_engine.base.reasons import Reason, Refusal
from perceptron_engine.bayes.gaussians import Gaussians

from .common import Answer, parsed


class CostReason(Reason):
    FOUR_COSTS = "Give four costs: c11,c12,c21,c22."


def add_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--mean1", required=True, help="of class 1, like 1,1")
    add("--mean2", required=True, help="of class 2")
    add("--cov", help="the covariance, row by row (default: the identity)")
    add("--prior", help="of class 1 (default: 0.5)")
    add(
        "--costs",
        help="c11,c12,c21,c22, where cij is the cost of deciding i when j is true (default: 0,1,1,0)",
    )


def answer(options: argparse.Namespace) -> Answer:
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
