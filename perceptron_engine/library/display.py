"""The book's table of a run, as text and as HTML. A long run shows only its start and its end."""

from html import escape

from perceptron_engine.formats.plain_text import aligned
from perceptron_engine.runs.run import Run
from perceptron_engine.runs.weight_log import WeightLog

_MOST_UPDATES = 30
_ROWS_AT_EACH_END = 10
_MOST_ENTRIES = 8
_EXACT_DIGITS = 10
_FLOAT_DIGITS = 6
_CELL_STYLE = "text-align: right; padding: 2px 12px; white-space: nowrap"


def _rows(run: Run) -> list[list[str]]:
    """The header, and then the rows."""
    log = WeightLog(run)
    header = list(log.headers.values())
    digits = _EXACT_DIGITS if run.is_exact else _FLOAT_DIGITS

    def cells(updates: range) -> list[list[str]]:
        return [log.cells(update, digits, _MOST_ENTRIES) for update in updates]

    updates = range(run.updates + 1)
    if run.updates <= _MOST_UPDATES:
        return [header, *cells(updates)]
    gap = ["⋮"] * len(header)
    return [header, *cells(updates[:_ROWS_AT_EACH_END]), gap, *cells(updates[-_ROWS_AT_EACH_END:])]


def table_text(run: Run, notes: list[str]) -> str:
    return "\n".join([*aligned(_rows(run)), *notes])


def table_html(run: Run, notes: list[str]) -> str:
    header, *rows = _rows(run)
    body = "\n".join(_html_row("td", row) for row in rows)
    table = f"<table>\n<thead>{_html_row('th', header)}</thead>\n<tbody>\n{body}\n</tbody>\n</table>"
    # Jupyter typesets text between dollar signs, except inside these classes.
    paragraph = f'<p class="tex2jax_ignore mathjax_ignore">{"<br>".join(map(escape, notes))}</p>'
    return f"{table}\n{paragraph}"


def _html_row(tag: str, cells: list[str]) -> str:
    inner = "".join(f'<{tag} style="{_CELL_STYLE}">{escape(cell)}</{tag}>' for cell in cells)
    return f"<tr>{inner}</tr>"
