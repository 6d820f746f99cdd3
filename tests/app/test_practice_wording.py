"""Every question, hint and message of practice, in every book and form."""

import re
from fractions import Fraction

import pytest
from PySide6.QtGui import QTextDocumentFragment

from perceptron_app.features.practice import wording
from perceptron_app.features.practice.givens import full, worked
from perceptron_app.i18n import explain, speak
from perceptron_engine.base.numerals import parse_numbers
from perceptron_engine.base.reasons import Refusal
from perceptron_engine.data.dataset import Dataset
from perceptron_engine.record.recorder import train
from perceptron_engine.rules.classes import Multiclass
from perceptron_engine.rules.kernel import KernelPerceptron
from perceptron_engine.rules.perceptron import Perceptron
from perceptron_engine.runs.notation import following
from perceptron_engine.runs.settings import Book
from perceptron_engine.teaching.questions import Ask, fault_in, read_answer, read_field
from perceptron_engine.teaching.questions_by_form import visit_of

TWO = Dataset.of([[3, 3], [4, 3], [1, 1], [-1, 2]], [1, 1, -1, -1])
MANY = Dataset.of([[n % 4 - 1, n % 3] for n in range(8)], [1, -1] * 4)
THREE = Dataset.of([[0, 2], [2, 0], [-1, -1]], [2, 0, 1], class_names=("c", "<b>", "a&b"))
THIRD = Fraction(1, 3)
FORMS = {
    "primal": (Perceptron(eta=THIRD, w0=(1, -1), b0=2), TWO),
    "no bias": (Perceptron(bias=False), TWO),
    "lifted, falling rate": (Perceptron(lift="product", eta_final=THIRD, eta_epochs=2), TWO),
    "absolute": (Perceptron(absolute=True), TWO),
    "batch": (Perceptron(form="batch", eta=THIRD), TWO),
    "dual": (Perceptron(form="dual", eta=THIRD, alpha0=(1,)), TWO),
    "dual, many points": (Perceptron(form="dual", order="shuffle"), MANY),
    "kernel": (KernelPerceptron(), TWO),
    "argmax": (Multiclass(eta=THIRD), THREE),
    "one against all": (Multiclass(multiclass="one-vs-all"), THREE),
}


def plain(html):
    return " ".join(QTextDocumentFragment.fromHtml(html).toPlainText().split())


def questions(form, book):
    settings, points = FORMS[form]
    settings = following(settings, book).but(max_epochs=2)
    if book is Book.FAUSETT and not settings.refusal_of(threshold=1):
        settings = settings.but(threshold=1)
    run = train(points, settings)
    for number in range(1, run.visits + 1):
        visit = visit_of(run, number)
        assert visit.after == (
            visit.form.after(visit.before, visit.points, visit.step.eta)
            if visit.step.update
            else visit.before
        )
        yield from ((visit, question) for question in visit.questions)


def wrong_answers(question):
    yield from question.slips.items()
    for place, field in enumerate(question.fields):
        unknown = tuple(value + 9973 for value in field.answer) or (Fraction(9973),)
        for values, slip in (*field.slips.items(), (unknown, field.otherwise)):
            yield (*question.answer[:place], values, *question.answer[place + 1 :]), slip


@pytest.fixture(params=["en", "zh"])
def language(request, qapp):
    speak(request.param)
    yield request.param
    speak("en")


@pytest.mark.parametrize("book", Book)
@pytest.mark.parametrize("form", FORMS)
def test_hints_and_examples_fit_the_book(form, book, language):
    for visit, question in questions(form, book):
        typed = [", ".join(map(full, field.answer)) or "0" for field in question.fields]
        assert fault_in(question, read_answer(question, typed)) is None
        hints = []
        for answer, slip in wrong_answers(question):
            assert fault_in(question, answer).slip is slip
            hints.append(wording.hint_text(visit, slip))
        for place, field in enumerate(question.fields):
            if len(field.answer) > 1 and question.ask is not Ask.MISTAKES:
                with pytest.raises(Refusal) as refused:
                    read_field(question, place, "1")
                hints.append(explain(refused.value))
                assert field.example in hints[-1]
                assert len(parse_numbers(field.example)) == len(field.answer)
        text = " ".join(hints)
        assert "{" not in text
        if book is Book.HAGAN:
            assert not re.search(r"[+−]1|sign (of t|as)|\bw\b|±", text)
        if book in (Book.LIN, Book.RASCHKA):
            assert not re.search(r"\bb\b", text)


@pytest.mark.parametrize("book", Book)
@pytest.mark.parametrize("form", FORMS)
def test_the_working_ends_on_the_answer_and_its_arithmetic_holds(form, book, qapp):
    for visit, question in questions(form, book):
        lines = [plain(line) for line in worked(visit, question).split("</p>")[:-1]]
        assert plain(wording.prompt(visit, question)) in plain(wording.question_card(visit, question))
        if question.ask in (Ask.SCORE, Ask.SUM, Ask.CORRECTION, Ask.FINAL_W):
            for line, field in zip(lines, question.fields, strict=True):
                *_, working, result = line.split(" = ")
                assert parse_numbers(result) == field.answer
                if len(field.answer) == 1:
                    sums = re.search(r"[−(0-9][−+×/().0-9 ]*$", working)
                    source = re.sub(r"[0-9.]+", r"F('\g<0>')", sums[0]).replace("−", "-").replace("×", "*")
                    assert eval(source, {"F": Fraction}) == field.answer[0]


def test_class_names_stay_text(qapp):
    visit, question = next(questions("argmax", Book.LI_HANG))
    text = plain(wording.question_card(visit, question))
    assert "<b>" in text
    assert "a&b" in text
