"""A set's exercises, ready to print."""

from perceptron_app.features.sheets.paper import Paper
from perceptron_engine.base.progress import Progress, unwatched
from perceptron_engine.teaching.homework import Homework, Student


def paper_of(homework: Homework, student: Student) -> Paper:
    run = homework.run(student)
    return Paper(run, exercise=student.id, student=student.name, is_order_fixed=not homework.any_order)


def papers_of(homework: Homework, progress: Progress = unwatched) -> list[Paper]:
    papers: list[Paper] = []
    for student in homework.students:
        progress(len(papers) / len(homework.students))
        papers.append(paper_of(homework, student))
    return papers
