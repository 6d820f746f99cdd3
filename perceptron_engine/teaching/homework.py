"""A set of homework: one rule, and an exercise for each student."""

import unicodedata
from collections import Counter
from collections.abc import Sequence

from perceptron_engine.base.numerals import require_range
from perceptron_engine.base.reasons import Reason, Refusal
from perceptron_engine.base.record import Record
from perceptron_engine.data.dataset import Dataset
from perceptron_engine.record.recorder import train
from perceptron_engine.rules.perceptron import Perceptron
from perceptron_engine.rules.registry import AnyLearner
from perceptron_engine.runs.run import AnyRun
from perceptron_engine.runs.settings import MAX_SEED

from .hand_forms import HandForm, hand_form, needs_an_order

MAX_STUDENTS = 2_000
POINT_LIMITS = (3, 8)
UPDATE_LIMITS = (1, 20)
HEADING_FIELDS = ("course", "title", "due")
_LONGEST_HEADING = 80
_LARGEST_COORDINATE = 100

Rows = tuple[tuple[int, int, int], ...]
"""x₁, x₂ and the label of each point, as in a `Dataset`: +1 or −1, or a class number."""


class HomeworkReason(Reason):
    REPEATED_ID = "The number {id} belongs to more than one student."
    DAMAGED = "The exercise of {id} does not fit its set."
    LONG_HEADING = "Give one line of up to {most} characters."


def dataset_of(rows: Rows, class_names: tuple[str, ...]) -> Dataset:
    return Dataset.of([row[:2] for row in rows], [row[2] for row in rows], class_names=class_names)


class Student(Record, frozen=True, kw_only=True):
    id: str
    """The student's number, or else their place on the roster. No two in a set are alike."""
    name: str = ""
    identifiers: tuple[str, ...] = ()
    """The roster's other cells that tell who this is, such as a username or a platform's id."""
    points: Rows = ()

    @property
    def label(self) -> str:
        return f"{self.id} {self.name}".strip()


def namesakes(students: Sequence[Student]) -> set[str]:
    """The ids of those who share a name, whatever its case and accents."""
    letters = (unicodedata.normalize("NFKD", student.name).casefold() for student in students)
    names = ["".join(filter(str.isalnum, each)) for each in letters]
    counts = Counter(names)
    return {student.id for student, name in zip(students, names, strict=True) if name and counts[name] > 1}


def distinct_names(students: Sequence[Student]) -> list[str]:
    """A shared name gets an identifier, since an id may be just a place on the roster.

    A student knows their username or address better than a platform's number.
    """
    shared, names = namesakes(students), []
    for student in students:
        known = min(student.identifiers, key=str.isdecimal, default="") if student.id in shared else ""
        names.append(f"{student.name} ({known})" if known else student.name)
    return names


class Homework(Record, frozen=True, kw_only=True):
    """In the rule's own order, every exercise takes the same numbers of updates and visits."""

    settings: AnyLearner = Perceptron()
    points: int = 4
    updates: int = 4
    visits: int = 0
    seed: int = 1
    any_order: bool = False
    """Whether any point that is a mistake may be corrected next. No order is then shorter than the rule's."""
    class_names: tuple[str, ...] = ("", "")
    course: str = ""
    title: str = ""
    due: str = ""
    """Like the course and title, it is printed as it was typed."""
    students: tuple[Student, ...] = ()

    def __post_init__(self) -> None:
        for field in HEADING_FIELDS:
            text = getattr(self, field)
            if len(text) > _LONGEST_HEADING or any(
                unicodedata.category(each) in ("Cc", "Cs") for each in text
            ):
                raise Refusal(HomeworkReason.LONG_HEADING, field, most=_LONGEST_HEADING)
        require_range("points", self.points, *POINT_LIMITS)
        require_range("updates", self.updates, *UPDATE_LIMITS)
        require_range("seed", self.seed, 0, MAX_SEED)
        require_range("count", len(self.students), 0, MAX_STUDENTS)
        labels = (1, -1) if len(self.class_names) == 2 else range(len(self.class_names))
        seen = set()
        for student in self.students:
            if student.id in seen:
                raise Refusal(HomeworkReason.REPEATED_ID, id=student.id)
            seen.add(student.id)
            fit = [
                y in labels and max(abs(x1), abs(x2)) <= _LARGEST_COORDINATE for x1, x2, y in student.points
            ]
            if len(fit) != self.points or not all(fit):
                raise Refusal(HomeworkReason.DAMAGED, id=student.id)

    @property
    def takes_any_order(self) -> bool:
        """What the sheets say and marking accepts. If true, the rule's own order only gives the key."""
        return self.any_order and not needs_an_order(self.settings)

    def dataset(self, student: Student) -> Dataset:
        return dataset_of(student.points, self.class_names)

    def form(self, student: Student) -> HandForm:
        return hand_form(self.settings, self.dataset(student))

    def run(self, student: Student) -> AnyRun:
        """The key to this student's exercise."""
        return train(self.dataset(student), self.settings)
