"""The worked steps and the exports, word for word and without the window.

After a deliberate change of wording, rewrite the files with `REPIN=1 python run.py test tests/pinned`.
"""

import html
import os
import re
from fractions import Fraction
from pathlib import Path

import pytest

from perceptron_app.features.practice.givens import worked
from perceptron_app.features.practice.wording import question_card
from perceptron_app.features.sheets.paper import Paper
from perceptron_app.features.sheets.tables import Updates
from perceptron_app.features.sheets.task import result, task
from perceptron_app.features.train.words.alpha import rebuilt_weights
from perceptron_app.features.train.words.card import step_card
from perceptron_engine.data.features import Lift
from perceptron_engine.document.board import Board
from perceptron_engine.formats.log_text import LogFormat, log_text
from perceptron_engine.formats.script import script_text
from perceptron_engine.frame import Frame
from perceptron_engine.record.recorder import train
from perceptron_engine.rules.perceptron import Perceptron
from perceptron_engine.runs.notation import following
from perceptron_engine.runs.settings import Book, Form, Order
from perceptron_engine.runs.timeline import Unit
from perceptron_engine.runs.weight_log import WeightLog
from perceptron_engine.teaching.questions_by_form import visit_of
from problems import AND, EXAMPLE, XOR

THIRD = Fraction(1, 3)
CASES = {
    "primal": (EXAMPLE, Book.LI_HANG, {}),
    "dual": (EXAMPLE, Book.LI_HANG, {"form": Form.DUAL}),
    "dual-hagan": (AND, Book.HAGAN, {"form": Form.DUAL, "order": Order.FIRST_MISTAKE}),
    "batch": (EXAMPLE, Book.HAYKIN, {"form": Form.BATCH, "eta": Fraction(1, 2)}),
    "absolute": (EXAMPLE, Book.HAYKIN, {"absolute": True}),
    "falling-rate": (EXAMPLE, Book.RASCHKA, {"eta_final": THIRD, "eta_epochs": 3, "order": Order.SHUFFLE}),
    "threshold": (AND, Book.FAUSETT, {"threshold": Fraction(1, 5), "max_epochs": 2}),
    "cycle": (XOR, Book.LIN, {"bias": False, "w0": (THIRD, Fraction(0))}),
    "lifted": (XOR, Book.LI_HANG, {"lift": Lift.PRODUCT}),
}


def run_of(name):
    dataset, book, options = CASES[name]
    settings = following(Perceptron(), book).but(**options)
    return Board(dataset=dataset, settings=settings), train(dataset, settings)


def plain(markup):
    lines = re.sub(r"</p>|<br>", "\n", markup)
    return html.unescape(re.sub(r"<[^>]*>", "", lines)).replace("\N{NO-BREAK SPACE}", " ")


def assert_pinned(name, text):
    path = Path(__file__).with_name(name)
    if os.environ.get("REPIN"):
        path.write_text(text, "utf-8")
    assert text == path.read_text("utf-8")


@pytest.mark.parametrize("name", CASES)
def test_worked_steps(name):
    board, run = run_of(name)
    second_update = run.place(Unit.UPDATE, 2)
    frames = [Frame(run, visit) for visit in sorted({0, 1, 2, second_update, run.visits})]
    question = Frame(run, second_update, is_testing=True)
    cards = [step_card(frame, board) for frame in (*frames, question)]
    cards += [rebuilt_weights(frames[-1])]
    visit = visit_of(run, second_update)
    for asked in visit.questions:
        cards += [question_card(visit, asked), worked(visit, asked)]
    assert_pinned(f"{name}.steps.txt", "\n".join(map(plain, cards)))


@pytest.mark.parametrize("name", CASES)
def test_exports(name):
    _, run = run_of(name)
    texts = ["".join(log_text(WeightLog(run), kind)) for kind in LogFormat if kind != "latex-fragment"]
    texts.append("".join(script_text(run)))
    paper = Paper(run)
    form = paper.form()
    table = Updates(form).table(list(Updates(form).worked_rows(run))[:4])
    rows = [" | ".join(cell.text for cell in row) for row in table.heads + table.rows]
    texts.append(plain(task(paper, form) + result(run, form) + "\n".join(rows) + "\n"))
    assert_pinned(f"{name}.exports.txt", "\n".join(texts))
