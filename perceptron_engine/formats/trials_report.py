"""The summary of a set of trials, as JSON fields or as text."""

from collections.abc import Iterator
from typing import Any

from perceptron_engine.repeats.plan import Vary
from perceptron_engine.repeats.results import Summary, Trials
from perceptron_engine.runs.run import Stop

_VARIED = {Vary.ORDERS: "other orders", Vary.STARTS: "other starts", Vary.POINTS: "fresh points"}
_STOPS = {
    Stop.CYCLE: "cycled",
    Stop.LIMIT: "stopped at the limit",
    Stop.PASSES: "made the passes that were asked for",
    Stop.SETTLED: "settled",
    Stop.DIVERGED: "diverged",
}


def summary_fields(trials: Trials) -> dict[str, Any]:
    summaries = {"updates": trials.update_summary}
    if trials.errors is not None:
        summaries["disagreement" if trials.error_is_disagreement else "test_error"] = trials.error_summary
    return {
        "vary": trials.plan.vary,
        "converged": trials.converged_count,
        **{name: summary._asdict() if summary else None for name, summary in summaries.items()},
    }


def _in_words(summary: Summary, form: str) -> str:
    mean, median, least, most = (format(value, form).removesuffix(".0") for value in summary)
    return f"mean {mean}, median {median}, from {least} to {most}."


def summary_lines(trials: Trials) -> Iterator[str]:
    plan, first, last = trials.plan, trials.seeds[0], trials.seeds[-1]
    runs = f"{len(trials):,} runs with {_VARIED[plan.vary]}, seeds {first} to {last}."
    yield f"{runs if len(trials) > 1 else f'1 run, seed {first}.'} Order: {plan.shared_settings.order}."
    others = "".join(f"; {count:,} {_STOPS[stop]}" for stop, count in trials.others.items())
    yield f"{trials.converged_count:,} converged{others}."
    among = " of the converged runs" if others else ""
    if updates := trials.update_summary:
        yield f"Updates{among}: {_in_words(updates, ',.1f')}"
    if errors := trials.error_summary:
        name = "Disagreement with the target line" if trials.error_is_disagreement else "Test error"
        yield f"{name}{among and ', in the converged runs'}: {_in_words(errors, '.2%')}"
