"""`version-3.perceptron` was saved in format version 3, and must open whole in every later release."""

import json
from fractions import Fraction
from pathlib import Path

from perceptron_engine.formats.saved import encode, read_document
from perceptron_engine.record.recorder import train

PINNED = Path(__file__).with_name("version-3.perceptron")


def values_in(value, path=()):
    if isinstance(value, dict | list):
        parts = value.items() if isinstance(value, dict) else enumerate(value)
        return {leaf for key, part in parts for leaf in values_in(part, (*path, key))}
    return {(path, value)}


def test_every_saved_value_survives():
    resaved = json.loads(b"".join(encode(read_document(PINNED))))
    assert values_in(json.loads(PINNED.read_bytes())["document"]) <= values_in(resaved["document"])


def test_its_classes_test_points_and_rival_give_the_same_run():
    board = read_document(PINNED).board
    assert (board.dataset.class_names, board.test.labels.tolist()) == (("ash", "elm", "oak"), [1, 0])
    assert (board.settings.multiclass, board.rival.multiclass) == ("one-vs-all", "argmax")
    assert train(board.dataset, board.settings).final[0] == ((Fraction(7, 6), Fraction(-5, 6)), 0)


def test_its_homework_practice_kernel_and_pictures_open():
    document = read_document(PINNED)
    student = document.homework.students[0]
    assert (student.id, student.name, student.points[0]) == ("007", "=Student 7", (-2, 3, 1))
    practice, kernel, pictures = (scene.state.board for scene in document.scenes)
    assert (practice.practice.visit, practice.practice.errors) == (2, {"rounding": 1})
    assert (kernel.settings.alpha0, kernel.settings.vote) == ((1, 0, Fraction(1, 2)), True)
    assert (pictures.dataset.picture_side, pictures.view.drawing) == (2, (((200, 200), (700, 850)),))
    assert document.moons.setup.gaussian
