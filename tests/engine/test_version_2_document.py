"""`version-2.perceptron` was saved in format version 2, and must open whole in every later release."""

from fractions import Fraction
from pathlib import Path

from perceptron_engine.formats.saved import read_document

PINNED = Path(__file__).with_name("version-2.perceptron")


def test_its_learner_and_exact_coordinates_open():
    board = read_document(PINNED).board
    assert (board.settings.eta, board.settings.passes) == (Fraction(1, 100), 10)
    assert tuple(board.dataset.row(0)) == (Fraction(1, 3), 3)


def test_its_scene_opens_with_its_notes_picture_and_beat():
    (scene,) = read_document(PINNED).scenes
    assert (scene.title["zh"], scene.text["en"], scene.notes["en"]) == ("两层", "$x^2$", "Slowly")
    assert scene.is_typeset
    assert scene.image.startswith(b"\x89PNG")
    (beat,) = scene.beats
    assert (beat.text["en"], beat.steps, beat.shows_card) == ("Next", 2, False)
    board = beat.state.board
    assert board.settings.hidden == (1, 1, Fraction(-1, 2), 1, 1, Fraction(-3, 2))
    assert list(board.view.pictures) == ["plane", "hidden-space"]
    assert board.view.to_the_bound
