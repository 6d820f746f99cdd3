"""What one printed exercise is made from."""

from typing import NamedTuple

from perceptron_engine.base.progress import Progress, unwatched
from perceptron_engine.base.reasons import Reason, Refusal
from perceptron_engine.runs.run import AnyRun
from perceptron_engine.teaching.hand_forms import HandForm, hand_form
from perceptron_engine.teaching.homework import Homework, distinct_names

_MOST_VISITS, _MOST_POINTS, _MOST_WEIGHTS = 400, 20, 21


class WorksheetReason(Reason):
    TOO_LONG = (
        "A worksheet takes up to 20 points and 400 visits. Choose a smaller run, or draw a new exercise."
    )
    TOO_WIDE = "A worksheet takes up to 21 weights and biases. Choose fewer features or classes."


class Paper(NamedTuple):
    """Its texts are plain."""

    run: AnyRun
    """It holds the points and the settings."""
    exercise: str = ""
    """Its id in a set."""
    student: str = ""
    """A name or number. If empty, the student writes it."""
    takes_any_order: bool = False
    title: str = ""
    """Of the set, or of an exercise with no id."""
    course: str = ""
    due: str = ""

    def form(self) -> HandForm:
        """Refuses a run that cannot be worked by hand, or does not fit on paper."""
        form = hand_form(self.run.settings, self.run.samples)
        if self.run.visits > _MOST_VISITS or form.count > _MOST_POINTS:
            raise Refusal(WorksheetReason.TOO_LONG)
        if len(form.start) * (form.samples.features + 1) > _MOST_WEIGHTS:
            raise Refusal(WorksheetReason.TOO_WIDE)
        return form


def papers_of(homework: Homework, progress: Progress = unwatched) -> list[Paper]:
    papers: list[Paper] = []
    shared = (homework.takes_any_order, homework.title, homework.course, homework.due)
    for student, name in zip(homework.students, distinct_names(homework.students), strict=True):
        progress(len(papers) / len(homework.students))
        papers.append(Paper(homework.run(student), student.id, name, *shared))
    return papers
