"""The weight log as CSV, Markdown or LaTeX."""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from enum import StrEnum
from itertools import islice

from perceptron_engine.base.progress import Progress, part_of, unwatched
from perceptron_engine.base.reasons import Reason, Refusal
from perceptron_engine.runs.run import AnyRun
from perceptron_engine.runs.weight_log import WeightLog

MAX_ROWS = 1_000_000
_DIGITS = 10
_ONE_PAGE, _ONE_FRAME = 35, 10
_LATEX_ENTRIES = 5
"""The most entries of a vector that fit across a page."""
_LETTER_POINTS, _COLUMN_POINTS, _PAGE_POINTS = 5.5, 12, 400
"""A little more than a letter takes, the gap between columns, and the widest table for the usual page."""
_LATEX_TEXT = {
    **{character: "\\" + character for character in "&%$#_{}"},
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    '"': r"\textquotedbl{}",
    "-": "-{}",
    "−": "$-$",
}
_LATEX_MATHS = {
    "−": "-",
    "·": r" \cdot ",
    "×": r" \times ",
    "≈": r"\approx ",
    "…": r"\dots ",
    "η": r"\eta ",
    "α": r"\alpha ",
    "δ": r"\delta ",
    "ᵀ": r"^\top ",
    "#": r"\#",
}
_CHINESE = re.compile("[\u2e80-\u9fff\uff00-\uffef]")
_BEYOND_LATIN = re.compile("[^\0-\u017f−]")


class LogReason(Reason):
    TOO_LONG = "The log has {rows:,} rows, and a file takes 1,000,000. Lower the epoch limit."


class LogFormat(StrEnum):
    CSV = "csv"
    MARKDOWN = "markdown"
    LATEX = "latex"
    LATEX_FRAGMENT = "latex-fragment"


def _updates(run: AnyRun, progress: Progress) -> Iterator[int]:
    for update in range(run.updates + 1):
        progress(update / (run.updates + 1))
        yield update


def _legend(log: WeightLog) -> list[str]:
    """What the table's symbols stand for, in the user's own words."""
    dataset, notation = log.run.samples.dataset, log.notation
    legend = []
    if dataset.feature_names:
        legend.append(f"{notation.symbols.x} = ({', '.join(dataset.feature_names)})")
    if log.is_by_class:
        return legend
    for y, name in zip((1, -1), dataset.class_names, strict=True):
        if name:
            legend.append(f"{notation.class_name(y)}: {name}")
    return legend


def _csv(log: WeightLog, progress: Progress) -> Iterator[str]:
    """The log as CSV, with a column for each weight."""
    from .spreadsheet import csv_text

    samples, headers = log.run.samples, log.line_headers
    names = [f" ({name})" for name in samples.inputs.feature_names] + [""] * samples.features
    weights = [f"w{j + 1}{names[j]}" for j in range(samples.features)] if log.has_w else []
    hidden = []
    if count := len(log.row(0).parts[0].hidden):
        for j in range(1, count + 1):
            hidden += [*(f"u{j}_{name[1:]}" for name in weights), f"c{j}"]
        weights = [f"w{j}" for j in range(1, count + 1)]
    alpha = ["alpha"] if "alpha" in headers else []
    unit = [headers["class"]] if log.is_by_class else []
    header = ["k", "epoch", headers["points"], *unit, log.tested_formula, "eta", *alpha, *weights, "b"]
    header += hidden

    def lines() -> Iterator[list[object]]:
        for row in map(log.row, _updates(log.run, progress)):
            opening = [row.update, row.epoch, " ".join(str(index + 1) for index in row.points)]
            changed = [log.changed_alpha(row)] if alpha else []
            for part in row.changed_parts:
                name = [part.class_name] if unit else []
                values = [*part.vector("w"), part.b, *(value for u, c in part.hidden for value in (*u, c))]
                yield [*opening, *name, row.tested_by(part), row.eta, *changed, *values]

    return csv_text(header, lines())


def _markdown_text(text: str) -> str:
    return re.sub(r"[!-&*+/<>@\[-`{-~]", r"\\\g<0>", " ".join(text.split()))


def _markdown(log: WeightLog, progress: Progress) -> Iterator[str]:
    def line(cells: Iterable[str]) -> str:
        return f"| {' | '.join(cells)} |\n"

    yield line(log.line_headers.values()) + line(["--:"] * len(log.line_headers))
    for update in _updates(log.run, progress):
        for cells in log.lines(update, _DIGITS):
            keyed = zip(log.line_headers, cells, strict=True)
            yield line(_markdown_text(cell) if key == "class" else cell for key, cell in keyed)
    for entry in _legend(log):
        yield f"\n{_markdown_text(entry)}\n"


def _latex_text(text: str) -> str:
    """The text with LaTeX's special characters escaped, so that it prints as it is."""
    return " ".join(text.split()).translate(str.maketrans(_LATEX_TEXT))


def _latex_formula(text: str) -> str:
    """The LaTeX for a formula that the engine wrote in Unicode. Not for users' text."""
    text = re.sub("[₀-₉]+", lambda run: "_{" + unicodedata.normalize("NFKC", run[0]) + "}", text)
    text = re.sub("[⁰¹²³⁴-⁹⁻⁽⁾]+", lambda run: "^{" + unicodedata.normalize("NFKC", run[0]) + "}", text)
    return f"${text.translate(str.maketrans(_LATEX_MATHS))}$" if text else ""


def _latex_preamble(text: str) -> list[str]:
    """The preamble lines that a document with this text needs."""
    if _CHINESE.search(text):
        return ["% Compile with xelatex.", r"\documentclass{ctexart}"]
    if _BEYOND_LATIN.search(text):
        return ["% Compile with xelatex.", r"\documentclass{article}", r"\usepackage{fontspec}"]
    return [r"\documentclass{article}", r"\usepackage[T1]{fontenc}"]


def _beamer_needs(text: str) -> str:
    """What slides with this text need, as a sentence for a comment."""
    if _CHINESE.search(text):
        return r"It needs \documentclass{ctexbeamer} and xelatex."
    if _BEYOND_LATIN.search(text):
        return r"It needs \usepackage{fontspec} and xelatex."
    return r"It needs \usepackage[T1]{fontenc}."


def _latex_cells(log: WeightLog, update: int) -> Iterable[Sequence[str]]:
    return log.lines(update, _DIGITS if log.run.samples.features <= 2 else 6, _LATEX_ENTRIES)


def _latex_paper(log: WeightLog, progress: Progress) -> list[str]:
    """Wider paper, where the last columns could run off the usual one."""
    letters = [len(header) for header in log.line_headers.values()]
    for update in _updates(log.run, progress):
        for cells in _latex_cells(log, update):
            letters = list(map(max, letters, map(len, cells)))
    if log.is_by_class:  # A name's letters can be twice as wide as digits.
        letters[list(log.line_headers).index("class")] *= 2
    width = round(sum(_LETTER_POINTS * count + _COLUMN_POINTS for count in letters))
    if width <= _PAGE_POINTS:
        return []
    return [rf"\usepackage[paperwidth={width + 144}pt,paperheight=11in,margin=72pt]{{geometry}}"]


def _latex_rows(log: WeightLog, progress: Progress) -> Iterator[str]:
    """The header with its rule, and then each row."""

    def line(cells: Iterable[str], *worded: str) -> str:
        keyed = zip(log.line_headers, cells, strict=True)
        written = (_latex_text(cell) if key in worded else _latex_formula(cell) for key, cell in keyed)
        return " & ".join(written) + " \\\\\n"

    yield line(log.line_headers.values(), "points", "class") + "\\hline\n"
    for update in _updates(log.run, progress):
        for cells in _latex_cells(log, update):
            yield line(cells, "class") if update else line(cells, "points", "class")


def _fits(log: WeightLog, lines: int) -> bool:
    """Whether the table has at most this many lines."""
    updates = range(log.run.updates + 1)
    return len(updates) <= lines and sum(len(log.row(update).changed_parts) for update in updates) <= lines


def _latex_words(log: WeightLog) -> str:
    return "".join([*_legend(log), log.cells(0)[1], *(part.class_name for part in log.row(0).parts)])


def _latex_notes(log: WeightLog) -> str:
    return "".join(f"\n\\smallskip {_latex_text(entry)}\n" for entry in _legend(log))


def _latex(log: WeightLog, progress: Progress) -> Iterator[str]:
    table = "tabular" if _fits(log, _ONE_PAGE) else "longtable"
    opening = _latex_preamble(_latex_words(log)) + _latex_paper(log, part_of(progress, 0, 0.4))
    rows = _latex_rows(log, part_of(progress, 0.4, 1))
    head = next(rows)
    if table == "longtable":
        opening = [*opening, r"\usepackage{longtable} % Compile twice, to align the columns."]
        head += "\\endhead\n"
    columns = "r" * len(log.line_headers)
    yield "\n".join([*opening, r"\begin{document}", rf"\begin{{{table}}}{{{columns}}}", "\\hline\n"])
    yield head
    yield from rows
    yield f"\\hline\n\\end{{{table}}}\n{_latex_notes(log)}"
    yield "\\end{document}\n"


def _latex_fragment(log: WeightLog, progress: Progress) -> Iterator[str]:
    """For a Beamer frame: tables short enough for one slide each, which shrink if they are too wide."""
    rows = _latex_rows(log, progress)
    head, columns = next(rows), "r" * len(log.line_headers)
    frame = r"\begin{frame}" if _fits(log, _ONE_FRAME) else r"\begin{frame}[allowframebreaks]"
    yield f"% Put this after {frame}. {_beamer_needs(_latex_words(log))}\n"
    while part := "".join(islice(rows, _ONE_FRAME)):
        yield "\\par\\medskip\\noindent"
        yield "\\resizebox{\\ifdim\\width>\\linewidth\\linewidth\\else\\width\\fi}{!}{%\n"
        # Beamer misjudges where to break a frame unless each table stands on its baseline.
        yield f"\\begin{{tabular}}[b]{{{columns}}}\n\\hline\n{head}{part}\\hline\n\\end{{tabular}}}}\\par\n"
    yield _latex_notes(log)


def log_text(log: WeightLog, kind: LogFormat, progress: Progress = unwatched) -> Iterator[str]:
    """The whole log in one format, as pieces of text to be written in turn."""
    if log.run.updates >= MAX_ROWS:
        raise Refusal(LogReason.TOO_LONG, rows=log.run.updates + 1)
    writers = {
        LogFormat.CSV: _csv,
        LogFormat.MARKDOWN: _markdown,
        LogFormat.LATEX: _latex,
        LogFormat.LATEX_FRAGMENT: _latex_fragment,
    }
    return writers[kind](log, progress)
