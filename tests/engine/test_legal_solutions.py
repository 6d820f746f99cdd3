"""Whatever a set's sheet allows is marked correct, and a fixed order is held to."""

import csv
import json
from fractions import Fraction
from itertools import product
from random import Random

import pytest

from naive import naive_solution
from perceptron_engine import exercises
from perceptron_engine.cli import main
from perceptron_engine.formats.saved import read_document
from perceptron_engine.runs.settings import Book

ORDERS = ["cyclic", "first-mistake", "shuffle", "random-mistake", "3,3,1"]
FORMS = [
    "--form=primal",
    "--form=dual",
    "--absolute",
    "--kernel=polynomial",
    "--multiclass=argmax",
    "--multiclass=one-vs-all",
]
OTHERS = [
    "--form=batch --any-order",
    "--eta-final=1/4 --eta-epochs=4 --order=first-mistake --any-order",
    "--lift=product --order=shuffle --any-order",
    "--no-bias --order=random-mistake",
    "--w0=1,-1 --b0=2 --order=3,3,1 --any-order",
]


def share_of(book):
    """Every form and every order, with and without any order. The books together take each combination."""
    place = list(Book).index(book)
    return [
        f"{form} --order={ORDERS[(place + at) % len(ORDERS)]} {free}"
        for (at, form), free in product(enumerate(FORMS), ("", "--any-order"))
    ] + ["--form=batch", OTHERS[place % len(OTHERS)]]


def printed(capsys, *arguments):
    assert main([*map(str, arguments), "--json"]) == 0
    return json.loads(capsys.readouterr().out)


def hand_in(folder, homework, solutions):
    """Fills in the set's own tables, by their headings."""
    tables = folder / "for students"
    for student, solution in zip(homework.students, solutions, strict=True):
        path = tables / f"{student.id}.csv"
        lines = csv.reader(path.read_text("utf-8-sig").splitlines())
        header, blank, *_ = (cells for cells in lines if len(cells) > 1)
        rows = [[*blank[:2], points, *(values[name] for name in header[3:-1])] for points, values in solution]
        with path.open("w", newline="") as file:
            csv.writer(file).writerows([header, *rows])
    return tables


@pytest.mark.parametrize("book", Book)
def test_legal_solutions_of_random_sets_are_correct(book, tmp_path, capsys):
    random, other_orders = Random(book.value), 0
    for number, rule in enumerate(share_of(book)):
        folder, options = tmp_path / str(number), rule.split()
        sizes = {
            "seed": random.randrange(10**6),
            "points": random.choice([3, 4]),
            "updates": random.choice([2, 3]),
        }
        if "one-vs-all" in rule:  # Three units are never done in fewer.
            sizes |= {"points": 3, "updates": 4}
        if "--absolute" not in options:
            sizes["eta"] = random.choice([1, Fraction(1, 2), Fraction(1, 3)])
        options += [f"--{name}={value}" for name, value in sizes.items()]
        printed(capsys, "exercises", "--count=3", f"--book={book}", *options, "--out", folder)
        saved = folder / "for the teacher" / "set.perceptron"
        homework = read_document(saved).homework
        is_free = "--any-order" in options and "batch" not in rule and "final" not in rule
        assert homework.takes_any_order == is_free
        own = [naive_solution(homework, student) for student in homework.students]
        chosen = [naive_solution(homework, student, random) for student in homework.students]
        other_orders += is_free and chosen != own
        for solutions in (own, chosen) if "final" not in rule else (own,):
            results = printed(capsys, "mark", saved, hand_in(folder, homework, solutions))["results"]
            legal = [is_free or each == key for each, key in zip(solutions, own, strict=True)]
            assert [result["correct"] for result in results] == legal, options
    assert other_orders >= 3


def test_each_set_has_a_fresh_seed_that_only_the_teacher_gets(tmp_path, capsys):
    options = ("exercises", "--count=3", "--order=shuffle")
    first, second = printed(capsys, *options, "--out", tmp_path / "set"), printed(capsys, *options)
    assert first["seed"] != second["seed"] and first["exercises"] != second["exercises"]
    assert printed(capsys, *options, "--seed", first["seed"]) == first
    for path in (tmp_path / "set" / "for students").rglob("*.*"):
        assert str(first["seed"]) not in path.name + path.read_text("utf-8")
    document = read_document(tmp_path / "set" / "for the teacher" / "set.perceptron")
    assert document.homework.seed == first["seed"] != document.board.handed_out().settings.seed
    main([*options, "--seed=77"])
    assert "Seed: 77." in capsys.readouterr().out


def test_the_library_draws_a_fresh_seed():
    first, second = exercises(2), exercises(2)
    assert first.seed != second.seed and f"seed={first.seed}" in repr(first)
    assert [each.X for each in exercises(2, seed=first.seed)] == [each.X for each in first]
