"""What a run has learnt, and the summary of trials or labellings, as JSON fields or as text."""

from collections.abc import Iterator
from fractions import Fraction
from functools import cached_property
from typing import Any

from perceptron_engine.analysis.labellings import Labellings
from perceptron_engine.base.numerals import readable, readable_vector
from perceptron_engine.data.dataset import Dataset
from perceptron_engine.repeats.plan import Vary
from perceptron_engine.repeats.remedy import needs_remedy
from perceptron_engine.repeats.results import Summary, Trials
from perceptron_engine.runs.model import AnyModel, Part, Value
from perceptron_engine.runs.notation import subscript
from perceptron_engine.runs.readings import (
    AnyPocket,
    Classifier,
    Kind,
    Readings,
    confusion_of,
    errors_of,
    pocket,
    samples_for,
)
from perceptron_engine.runs.run import AnyRun, Stop
from perceptron_engine.runs.voting import voters
from perceptron_engine.tables.selection import written_labels

_SYMBOLS = {"alpha": "α"}
_OUTCOMES = {
    Stop.CONVERGED: "Converged.",
    Stop.CYCLE: "The weights repeat every {period:,} updates, so this run never converges.",
    Stop.LIMIT: "Stopped at the limit, which proves nothing about separability.",
    Stop.PASSES: "Made the passes (epochs) that were asked for.",
    Stop.SETTLED: "The weights have settled.",
    Stop.DIVERGED: "Diverged: the rate is too large for these points.",
}

_ALL_DIGITS = 60
_FLOAT_DIGITS = 9
"""A longer number from a run on floats is marked as rounded."""
_VARIED = {Vary.ORDERS: "other orders", Vary.STARTS: "other starts", Vary.POINTS: "fresh points"}
_STOPS = {
    Stop.CYCLE: "cycled",
    Stop.LIMIT: "stopped at the limit",
    Stop.PASSES: "made the passes that were asked for",
    Stop.SETTLED: "settled",
    Stop.DIVERGED: "diverged",
}


def outcome_text(run: AnyRun) -> str:
    """Why the run stopped, and how long it was."""
    outcome = _OUTCOMES[run.stop].format(period=run.period)
    if run.stop is Stop.LIMIT and run.is_on_floats:
        outcome = "Stopped at the limit, with the weights still moving."
    if run.stop is Stop.LIMIT and run.settings.learns_hidden_units:
        outcome = "Stopped at the limit, with points still wrong: the network may be stuck."
    if rate := run.safer_rate():
        if run.stop is not Stop.DIVERGED:
            outcome += " The loss swings upward: the rate is too large."
        outcome += f" η = {readable(rate)} is safe on these points."
    return f"{outcome} Updates: {run.updates:,}. Epochs: {run.epochs:,}. Visits: {run.visits:,}."


def labellings_lines(counted: Labellings) -> Iterator[str]:
    yield f"Separable labellings: {counted.separable:,} of {counted.all:,}."
    yield f"Cover's count, for points in general position: {counted.cover:,}."


def aligned(rows: list[list[str]]) -> Iterator[str]:
    """The lines of a table, with each column aligned to the right."""
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        yield "   ".join(cell.rjust(width) for cell, width in zip(row, widths, strict=True))


def model_fields(model: AnyModel) -> dict[str, Any]:
    """For JSON: the model's parameters by name, or `units` if it has one for each class."""
    parts = model.parameters()
    if parts[0].class_number is None:
        return _part_fields(parts[0])
    return {"units": [{"class": part.class_name, **_part_fields(part)} for part in parts]}


def _part_fields(part: Part) -> dict[str, Any]:
    hidden = {"hidden": [unit._asdict() for unit in part.hidden]} if part.hidden else {}
    return hidden | {
        name: value if isinstance(value, Fraction) else tuple(value) for name, value in part.values.items()
    }


def value_text(value: Value, digits: int, most: int | None = None) -> str:
    """A number, or a vector with at most `most` entries."""
    if isinstance(value, Fraction):
        return readable(value, digits)
    return readable_vector(value, digits, most or len(value))


def model_lines(model: AnyModel, digits: int, most: int | None = None) -> list[str]:
    """Like "w = (1, 1), b = −3": a line for each unit, after its class's name if it has one."""
    lines = []
    for part in model.parameters():
        for number, (u, c) in enumerate(part.hidden[:most], 1):
            j = subscript(number)
            lines.append(f"u{j} = {value_text(u, digits, most)}, c{j} = {value_text(c, digits)}")
        values = part.values.items()
        text = ", ".join(
            f"{_SYMBOLS.get(name, name)} = {value_text(value, digits, most)}" for name, value in values
        )
        lines.append(text if part.class_number is None else f"{' '.join(part.class_name.split())}: {text}")
    return lines


def digits_for(run: AnyRun) -> int:
    return _ALL_DIGITS if run.is_exact else _FLOAT_DIGITS


class Report:
    def __init__(self, run: AnyRun, test: Dataset | None) -> None:
        self.run = run
        self.test = samples_for(run, test) if test else None

    @cached_property
    def pocket(self) -> AnyPocket:
        return pocket(self.run)

    @cached_property
    def vote(self) -> Classifier:
        return Readings(self.run).model(Kind.VOTE, self.run.visits)

    @cached_property
    def last(self) -> AnyModel:
        return self.run.model(self.run.updates)

    @property
    def _class_names(self) -> tuple[str, ...]:
        dataset = self.run.samples.dataset
        return dataset.class_names if all(dataset.class_names) else written_labels(dataset)

    def voters(self) -> Iterator[tuple[int, int, AnyModel]]:
        """Each one's update, count and model."""
        updates, counts = voters(self.run, self.run.visits)
        for update, count in zip(updates.tolist(), counts.tolist(), strict=True):
            yield update, count, self.run.model(update)

    def _errors(self, model: Classifier) -> dict[str, int]:
        errors = {"errors": len(model.mistakes(self.run.samples))}
        if self.test:
            errors["test_errors"] = len(errors_of(model, self.test))
        return errors

    def fields(self) -> dict[str, Any]:
        run, settings = self.run, self.run.settings
        counts = {"updates": run.updates, "epochs": run.epochs, "visits": run.visits}
        fields: dict[str, Any] = {
            "stop": run.stop,
            **counts,
            "exact": run.is_exact,
            **model_fields(self.last),
        }
        if rate := run.safer_rate():
            fields["safe_eta"] = rate
        if "alpha" not in fields and run.rule.has_alpha and (alpha := run.alpha(run.updates)):
            fields["alpha"] = alpha.values()
        fields["errors"] = len(self.last.mistakes(run.samples))
        if self.test:
            fields["test"] = {
                "rows": len(self.test),
                "errors": len(errors_of(self.last, self.test)),
                "classes": self._class_names,
                "confusion": confusion_of(self.last, self.test).tolist(),
            }
        if settings.pocket:
            update = self.pocket.records[-1].update
            found = {"update": update, "every_update_checked": self.pocket.checks_every_update}
            fields["pocket"] = model_fields(best := run.model(update)) | self._errors(best) | found
        if settings.average:
            fields["average"] = model_fields(average := run.average(run.visits)) | self._errors(average)
        if settings.vote:
            weights = [model_fields(model) | {"count": count} for _, count, model in self.voters()]
            fields["vote"] = {"weights": weights, **self._errors(self.vote)}
        return fields

    def lines(self) -> Iterator[str]:
        run, settings, digits = self.run, self.run.settings, digits_for(self.run)
        yield outcome_text(run)
        yield from model_lines(self.last, digits)
        has_alpha = "alpha" in self.last.parameters()[0].values
        if not has_alpha and run.rule.has_alpha and (alpha := run.alpha(run.updates)):
            yield f"α = {readable_vector(alpha.values(), digits, len(alpha))}"
        if run.is_on_floats:
            yield "This run was made on floats, so its numbers are rounded."
        elif not run.is_exact:
            yield "Standardising could not be exact on these points, so the numbers are rounded."
        if self.test or settings.passes or settings.average or settings.vote or needs_remedy(run):
            yield self.errors_text(self.last)
        yield from aligned(self.confusion_rows())
        if settings.pocket:
            yield from self.pocket_lines(digits)
        if settings.average:
            yield from self.average_lines(digits)
        if settings.vote:
            yield self.vote_text()
            for update, count, model in self.voters():
                yield f"  {count:,} × update {update:,}: {model_lines(model, digits)[0]}"

    def errors_text(self, model: Classifier) -> str:
        errors = self._errors(model)
        text = f"Points wrong: {errors['errors']:,}."
        if self.test:
            share = errors["test_errors"] / len(self.test)
            text += f" Test errors: {errors['test_errors']:,} of {len(self.test):,} ({share:.1%})."
        return text

    def confusion_rows(self) -> list[list[str]]:
        """The header first. Empty without test points."""
        if not self.test:
            return []
        names = [" ".join(name.split()) for name in self._class_names]
        counts = confusion_of(self.last, self.test).tolist()
        rows = [[name, *map(str, row)] for name, row in zip(names, counts, strict=True)]
        return [["true ↓ read as →", *names], *rows]

    def pocket_lines(self, digits: int, most: int | None = None) -> Iterator[str]:
        update = self.pocket.records[-1].update
        yield from self._titled(f"Pocket, from update {update:,}", self.run.model(update), digits, most)
        if not self.pocket.checks_every_update:
            yield "The run is long, so the pocket was checked only at the ends of epochs."

    def average_lines(self, digits: int, most: int | None = None) -> Iterator[str]:
        visits = self.run.visits
        return self._titled(f"Averaged over {visits:,} visits", self.run.average(visits), digits, most)

    def vote_text(self) -> str:
        count = len(voters(self.run, self.run.visits).counts)
        return f"Voted. Voters: {count:,}. {self.errors_text(self.vote)}"

    def _titled(self, title: str, model: AnyModel, digits: int, most: int | None) -> Iterator[str]:
        lines = model_lines(model, digits, most)
        if len(lines) == 1:
            yield f"{title}: {lines[0]}. {self.errors_text(model)}"
        else:
            yield f"{title}. {self.errors_text(model)}"
            yield from (f"  {line}" for line in lines)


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
