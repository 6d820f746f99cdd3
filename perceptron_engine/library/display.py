"""The book's table of a run, as text and as HTML. A long run shows only its start and its end."""

from html import escape

from perceptron_engine.formats.plain_text import aligned
from perceptron_engine.runs.run import AnyRun
from perceptron_engine.runs.weight_log import WeightLog

_MOST_UPDATES = 30
_ROWS_AT_EACH_END = 10
MOST_ENTRIES = 8
_EXACT_DIGITS = 10
_FLOAT_DIGITS = 6
_CELL_STYLE = "text-align: right; padding: 2px 12px; white-space: nowrap"
_UNTYPESET = 'class="tex2jax_ignore mathjax_ignore"'
"""Jupyter typesets text between dollar signs, except inside these classes."""


def digits_shown(run: AnyRun) -> int:
    return _EXACT_DIGITS if run.is_exact else _FLOAT_DIGITS


def _rows(run: AnyRun) -> list[list[str]]:
    """The header, and then the rows."""
    log = WeightLog(run)
    header = list(log.line_headers.values())

    def cells(updates: range) -> list[list[str]]:
        return [row for update in updates for row in log.lines(update, digits_shown(run), MOST_ENTRIES)]

    updates = range(run.updates + 1)
    if run.updates <= _MOST_UPDATES:
        return [header, *cells(updates)]
    gap = ["⋮"] * len(header)
    return [header, *cells(updates[:_ROWS_AT_EACH_END]), gap, *cells(updates[-_ROWS_AT_EACH_END:])]


def table_text(run: AnyRun, notes: list[str], confusion: list[list[str]]) -> str:
    return "\n".join([*aligned(_rows(run)), *notes, *aligned(confusion)])


def table_html(run: AnyRun, notes: list[str], confusion: list[list[str]]) -> str:
    parts = [_html_table(_rows(run)), f"<p {_UNTYPESET}>{'<br>'.join(map(escape, notes))}</p>"]
    if confusion:
        parts.append(_html_table(confusion))
    return "\n".join(parts)


def _html_table(rows: list[list[str]]) -> str:
    body = "\n".join(_html_row("td", row) for row in rows[1:])
    head = _html_row("th", rows[0])
    return f"<table {_UNTYPESET}>\n<thead>{head}</thead>\n<tbody>\n{body}\n</tbody>\n</table>"


def _html_row(tag: str, cells: list[str]) -> str:
    inner = "".join(f'<{tag} style="{_CELL_STYLE}">{escape(cell)}</{tag}>' for cell in cells)
    return f"<tr>{inner}</tr>"
