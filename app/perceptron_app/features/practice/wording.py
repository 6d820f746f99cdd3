"""What practice asks and says, with no widgets, so that the window and the web page cannot differ."""

from collections.abc import Mapping
from html import escape

from perceptron_app.features.train.words.card import outcome, step_heading
from perceptron_app.i18n import explain, tr
from perceptron_app.learners.registry import presenter_of
from perceptron_app.learners.working import correcting, testing
from perceptron_app.text.markup import maths, paragraph, quiet, stage, title
from perceptron_engine.document.practice import Attempt
from perceptron_engine.runs.rule import NO_UNIT
from perceptron_engine.runs.run import AnyRun
from perceptron_engine.teaching.questions import AnySlip, Ask, Fault, Field, Question
from perceptron_engine.teaching.questions_by_form import DualVisit, Visit
from perceptron_engine.teaching.slips import Kind, hint

from .givens import givens, subject, unit_name, worked

_FEW = 4
"""With more scores than this, a review leaves them out, so that the rest can be read."""


def _heading(visit: Visit, question: Question | None = None) -> str:
    if question and question.ask is Ask.FINAL_W:
        return title(tr("From α back to {w}", w=visit.notation.symbols.w))
    if question and question.ask is Ask.MATRIX and isinstance(visit, DualVisit) and visit.has_whole_matrix:
        return title(presenter_of(visit.settings).matrix.name)
    name = tr("Visit {number:,}", number=visit.number)
    return step_heading(name, visit.step.epoch) + paragraph(subject(visit), "subject")


def _rule(visit: Visit, question: Question) -> str:
    """The part of the rule that the question needs."""
    presenter, symbols = presenter_of(visit.settings), visit.notation.symbols
    if question.ask is Ask.WINNER:
        names = ", ".join(unit_name(visit, unit) for unit in range(len(visit.before)))
        tie = tr("On a tie, the class that comes first wins: {classes}.", classes=names)
        return testing(presenter.test_rule()) + quiet(tie)
    if question.ask in (Ask.TEST, Ask.MISTAKES):
        return testing(presenter.test_rule(question.test))
    if question.ask in (Ask.RATE, Ask.CORRECTION):
        return correcting(presenter.correction_rule())
    if question.ask is Ask.MATRIX:
        return quiet(presenter.matrix.definition)
    if question.ask is Ask.FINAL_W:
        return quiet(maths(f"{symbols.w} = Σⱼ αⱼ{visit.notation.signed_label}ⱼ{symbols.x}ⱼ"))
    return ""


def prompt(visit: Visit, question: Question) -> str:
    name = "" if question.unit is None else unit_name(visit, question.unit)
    symbols, score = visit.notation.symbols, maths(visit.notation.score)
    match question.ask:
        case Ask.MATRIX if len(question.fields[0].answer) > 1:
            return tr("Work out the matrix, row by row.")
        case Ask.MATRIX:
            return tr("Work out these entries of the matrix.")
        case Ask.SCORE if visit.form.is_batch:
            return tr("What is each point’s score {formula}?", formula=score)
        case Ask.SCORE if visit.form.class_names:
            return tr("What is each class’s score {formula}?", formula=score)
        case Ask.SCORE:
            return tr("What is the score?")
        case Ask.TEST if question.test and question.test.against != NO_UNIT:
            own = unit_name(visit, question.test.against)
            return tr("Compare {name} with the true class {own}. Is that a mistake?", name=name, own=own)
        case Ask.TEST if name:
            return tr("Does the unit of {name} make a mistake?", name=name)
        case Ask.TEST | Ask.WINNER:
            return presenter_of(visit.settings).question()
        case Ask.MISTAKES:
            return tr("Which points are mistakes? Type their numbers, or 0 for none.")
        case Ask.RATE:
            return tr("What is {name}?", name=maths(symbols.rate))
        case Ask.SUM:
            return tr("What is the sum over these mistakes?")
        case Ask.FINAL_W:
            return tr("What is {name}?", name=maths(symbols.w))
    if name:
        return tr("What are the new weights of {name}?", name=name)
    return tr("What are the new values?") if visit.form.is_dual else tr("What are the new weights?")


def setting_card(visit: Visit, question: Question) -> str:
    """The numbers that the student needs, without the arithmetic."""
    return _heading(visit, question) + givens(visit, question) + _rule(visit, question)


def prompt_line(visit: Visit, question: Question, is_praised: bool = False) -> str:
    """Praise is for the answer before."""
    praise = f'<b class="proof">✓ {tr("Well done.")}</b> ' if is_praised else ""
    return paragraph(f"{praise}<b>{prompt(visit, question)}</b>")


def question_card(visit: Visit, question: Question, is_praised: bool = False) -> str:
    return setting_card(visit, question) + prompt_line(visit, question, is_praised)


def skipped_card(visit: Visit, question: Question) -> str:
    return setting_card(visit, question) + stage(tr("SOLUTION")) + worked(visit, question)


def start_card(run: AnyRun) -> str:
    presenter = presenter_of(run.settings)
    weights = (
        "" if run.rule.has_alpha else paragraph(presenter.weights_text(run.start, run.samples), "subject")
    )
    return title(tr("Start")) + weights + presenter.statement()


def review_card(visit: Visit) -> str:
    """A visit that the student has left behind. Unlike the step card, it says nothing of the next."""
    questions = visit.questions
    if len(visit.before) > _FEW or (visit.form.is_batch and visit.form.count > _FEW):
        questions = [each for each in questions if each.ask not in (Ask.SCORE, Ask.TEST)]
    return _heading(visit) + "".join(worked(visit, question) for question in questions)


def field_label(visit: Visit, field: Field) -> str:
    if field.unit is not None:
        return unit_name(visit, field.unit)
    return maths(field.name) if field.name else ""


def placeholder(question: Question, field: Field) -> str:
    """Plain text."""
    if question.ask is Ask.MISTAKES or len(field.answer) == 1:
        return ""
    return tr("{count} numbers, like {example}", count=len(field.answer), example=field.example)


def choices(visit: Visit, question: Question) -> dict[int, str]:
    """The plain text of each value that can be chosen."""
    if question.ask is Ask.TEST:
        return {1: tr("A mistake"), 0: tr("No mistake")}
    return dict(enumerate(visit.form.class_names)) if question.ask is Ask.WINNER else {}


def hint_text(visit: Visit, slip: AnySlip) -> str:
    """Plain text."""
    return explain(hint(slip, visit.form))


def entry_hints(question: Question, field: Field) -> list[str]:
    """For a second wrong try: plain text that names each of the field's numbers, if it has several."""
    if question.ask is Ask.MISTAKES or len(field.answer) == 1:
        return []
    are_weights = question.ask in (Ask.CORRECTION, Ask.FINAL_W)
    places: tuple[str, ...] = (tr("first"), tr("second"), tr("third"), tr("fourth"), tr("fifth"))
    places += (tr("sixth"), tr("seventh"), tr("eighth"), tr("ninth"), tr("tenth"))
    hints = [
        tr("The {place} weight is wrong.", place=place)
        if are_weights and not field.has_bias_first
        else tr("The {place} number is wrong.", place=place)
        for place in places[: len(field.answer)]
    ]
    if are_weights and field.has_bias_first:
        hints[0] = tr("The first number, the bias, is wrong.")
    return hints


def fault_text(visit: Visit, question: Question, fault: Fault, is_wrong_again: bool) -> str:
    """Plain text."""
    named = entry_hints(question, question.fields[fault.field]) if is_wrong_again else []
    return " ".join([*named[fault.entry :][:1], hint_text(visit, fault.slip)])


def hint_line(text: str) -> str:
    return paragraph(f'<b class="negative">{escape(text)}</b>') if text else ""


def tally(right: int, steps: int, skipped: int) -> str:
    """Plain text."""
    text = tr("Right at the first try: {right} of {steps}", right=right, steps=steps)
    return f"{text} · {tr('Skipped: {count}', count=skipped)}" if skipped else text


def errors_line(errors: Mapping[Kind, int]) -> str:
    if not errors:
        return paragraph(tr("No errors."))
    kinds = sorted(errors, key=lambda kind: -errors[kind])
    counts = " · ".join(f"<nobr>{tr(kind.value)} <b>{errors[kind]}</b></nobr>" for kind in kinds)
    return paragraph(tr("Errors by kind: {counts}", counts=counts))


def ending(run: AnyRun) -> str:
    """The last weights, and how the run ended."""
    weights = presenter_of(run.settings).weights_text(run.final, run.samples)
    return paragraph(outcome(run), "outcome") + paragraph(weights, "subject")


def result_card(attempt: Attempt, run: AnyRun) -> str:
    score = paragraph(f"<b>{tally(attempt.right, attempt.steps, attempt.skipped)}</b>")
    score += errors_line(attempt.errors_by_kind)
    if attempt.visit <= run.visits:
        return title(tr("Finished")) + quiet(tr("stopped at visit {number:,}", number=attempt.visit)) + score
    return title(tr("Finished")) + score + ending(run)
