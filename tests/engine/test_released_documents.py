"""Each released version opens whole in every later release. `version-*.perceptron` is never rewritten."""

import json
import re
from base64 import b64encode
from fractions import Fraction
from pathlib import Path

from lesson_texts import script_in
from naive import naive_run
from perceptron_engine.document.holding_out import put_back
from perceptron_engine.formats.marking_files import read_decisions
from perceptron_engine.formats.saved import decode, encode, read_document
from perceptron_engine.frame import Frame
from perceptron_engine.lessons.outline import as_typed
from perceptron_engine.lessons.scenes import Question
from perceptron_engine.moons.experiment import run_moons
from perceptron_engine.record.recorder import train

VERSION_1 = Path(__file__).with_name("version-1.perceptron")
VERSION_2 = Path(__file__).with_name("version-2.perceptron")
VERSION_3 = Path(__file__).with_name("version-3.perceptron")
VERSION_4 = Path(__file__).with_name("version-4.perceptron")
VERSION_5 = Path(__file__).with_name("version-5.perceptron")
VERSION_5_SET = Path(__file__).with_name("version-5-set.perceptron")


def holds(new, old):
    if isinstance(old, dict):
        return all(key in new and holds(new[key], value) for key, value in old.items())
    if isinstance(old, list):
        return len(new) == len(old) and all(map(holds, new, old))
    return new == old


def as_json(document):
    """With the fields of older versions: no scenes, and `gaussian` in each set-up of the moons."""
    saved = json.loads(b"".join(encode(document)))["document"]
    for setup in saved["moons"]["setups"]:
        setup["gaussian"] = {"perceptron": False, "kernel": True}.get(setup["learner"])
    return saved | {"scenes": []}


def resaved(path):
    """Saved again and reopened, with what its lesson plays put back into the fields of the old scenes."""
    document = decode(b"".join(encode(read_document(path))), "again")
    scenes = script_in(document.lesson).scenes if document.lesson else ()
    return as_json(document) | {"scenes": list(map(in_old_fields, scenes))}


def in_old_fields(scene):
    (beat,) = scene.beats
    question, shown = beat.question or Question({}), beat.shown
    words = {"title": scene.title, "text": beat.text, "question": question.text, "answer": question.answer}
    return {
        **words,
        "notes": scene.notes,
        "steps": beat.steps,
        "beats": [],
        "is_typeset": any(as_typed(each) != each for text in words.values() for each in text.values()),
        "shows_picture": shown.plot,
        "image": b64encode(shown.picture.content).decode() if shown.picture else "",
        "shows_card": shown.card,
        "shows_panel": shown.tab,
        "state": as_json(scene.state),
    }


def test_every_value_of_version_1_survives():
    assert holds(resaved(VERSION_1), json.loads(VERSION_1.read_bytes())["document"])


def test_a_shuffled_run_reopens_on_the_same_step_with_the_same_numbers():
    board = read_document(VERSION_1).board
    trace = train(board.dataset, board.settings)
    frame = Frame(trace, board.cursor.visit(trace))
    assert (frame.visit, frame.updates, trace.updates, trace.epochs) == (4, 3, 8, 5)
    assert [*map(str, (*frame.weights.w, frame.weights.b))] == ["1", "5/6", "-3/2", "4/3"]
    assert [*trace.final.w, trace.final.b] == list(naive_run(board.dataset, board.settings)[2][-1][2])


def test_seeds_draw_the_same_moons():
    traces = [run_moons(setup).trace for setup in read_document(VERSION_1).moons.setups]
    assert [trace.updates for trace in traces] == [6, 2872]
    assert traces[0].final.w == (Fraction("-0.05646"), Fraction("3.73538"))


def test_a_seed_draws_the_same_gaussian_samples():
    samples = read_document(VERSION_1).bayes.gaussians.draw()
    assert samples.points[[0, -1]].tolist() == [[0.4, 1.78], [-1.24, 0.12]]


def test_the_example_in_the_docs_opens():
    page = (Path(__file__).parents[2] / "docs/format.md").read_text("utf-8")
    board = decode(re.search(r"```json(.*?)```", page, re.DOTALL)[1].encode(), "example").board
    assert train(board.dataset, board.settings).final.b == -1


def test_version_2s_learner_and_exact_coordinates_open():
    board = read_document(VERSION_2).board
    assert (board.settings.eta, board.settings.passes) == (Fraction(1, 100), 10)
    assert tuple(board.dataset.row(0)) == (Fraction(1, 3), 3)


def test_version_2s_scene_opens_with_its_notes_picture_and_beat():
    (scene,) = script_in(read_document(VERSION_2).lesson).scenes
    first, beat = scene.beats
    assert (scene.title["zh"], first.text["en"], scene.notes["en"]) == ("两层", "$x^2$", "Slowly")
    assert first.text["en"] != as_typed("$x^2$")  # It is still typeset.
    assert first.shown.picture.content.startswith(b"\x89PNG")
    assert (beat.text["en"], beat.steps, beat.shown.card) == ("Next", 2, False)
    board = beat.state.board
    assert board.settings.hidden == (1, 1, Fraction(-1, 2), 1, 1, Fraction(-3, 2))
    assert list(board.view.pictures) == ["plane", "hidden-space"]
    assert board.view.to_the_bound


def values_in(value, path=()):
    if isinstance(value, dict | list):
        parts = value.items() if isinstance(value, dict) else enumerate(value)
        return {leaf for key, part in parts for leaf in values_in(part, (*path, key))}
    return {(path, value)}


def test_every_value_of_version_3_survives():
    assert values_in(json.loads(VERSION_3.read_bytes())["document"]) <= values_in(resaved(VERSION_3))


def test_version_3s_classes_test_points_and_rival_give_the_same_run():
    board = read_document(VERSION_3).board
    assert (board.dataset.class_names, board.test.labels.tolist()) == (("ash", "elm", "oak"), [1, 0])
    assert (board.settings.multiclass, board.rival.multiclass) == ("one-vs-all", "argmax")
    assert train(board.dataset, board.settings).final[0] == ((Fraction(7, 6), Fraction(-5, 6)), 0)


def test_version_3s_homework_practice_kernel_and_pictures_open():
    document = read_document(VERSION_3)
    student = document.homework.students[0]
    assert (student.id, student.name, student.points[0]) == ("007", "=Student 7", (-2, 3, 1))
    practice, kernel, pictures = (scene.state.board for scene in script_in(document.lesson).scenes)
    assert (practice.practice.visit, practice.practice.errors) == (2, {"rounding": 1})
    assert (kernel.settings.alpha0, kernel.settings.vote) == ((1, 0, Fraction(1, 2)), True)
    assert (pictures.dataset.picture_side, pictures.view.drawing) == (2, (((200, 200), (700, 850)),))
    assert document.moons.setup.learner == "kernel"


def test_every_value_of_version_4_survives():
    assert values_in(json.loads(VERSION_4.read_bytes())["document"]) <= values_in(resaved(VERSION_4))


def test_version_4s_rounding_held_out_alpha_and_all_rivals_open():
    board = read_document(VERSION_4).board
    assert [scaling.is_exact for scaling in board.dataset.provenance.scalings] == [False, True]
    assert board.rival.multiclass == "all-rivals"
    settings = put_back(board).settings
    assert (settings.alpha0, settings.listed) == ((0, 1, 0, 0, Fraction(1, 2)), (5, 2, 1))


def test_every_value_of_version_5_survives():
    saved = json.loads(VERSION_5.read_bytes())["document"]
    assert values_in(saved) <= values_in(as_json(read_document(VERSION_5)))


def test_version_5s_lesson_plays_with_its_translation_and_files():
    one, two = script_in(read_document(VERSION_5).lesson).scenes
    first, second = one.beats
    assert (one.part["en"], one.title["zh"], one.notes["en"]) == ("A part", "一", "Slowly")
    assert first.text == {"en": r"$\mathbf{w}$ after {updates}.", "zh": "甲"}
    assert (first.question.correct, first.question.answer["en"]) == ((1,), "Because.")
    assert (first.steps, first.asks_for_a_line, first.shown) == (2, True, (True, True, True, None))
    board = first.state.board
    assert (board.dataset.row(2)[0], board.settings.eta) == (Fraction(1, 3), Fraction(1, 10))
    assert (board.settings.listed, board.cursor.count, len(board.view.layers)) == ((3, 1), 1, 12)
    assert second.shown.picture.description == {"en": "A dot"}
    compared, moons = two.states
    assert (len(compared.board.dataset), compared.board.rival.eta) == (4, Fraction(1, 100))
    assert (moons.page, moons.moons.setup.distance, moons.moons.epoch) == ("moons", -4, 3)


def test_version_5s_network_set_and_marks_open():
    document = read_document(VERSION_5_SET)
    assert values_in(json.loads(VERSION_5_SET.read_bytes())["document"]) <= values_in(as_json(document))
    board, (student,) = document.board, document.homework.students
    assert round(float(train(board.dataset, board.settings).weights(1).output[-1]), 4) == -0.3127
    assert (board.view.unit, board.cursor.is_back, document.moons.setup.learner) == (2, True, "network")
    assert (board.rival.fixed_bias, board.rival.repeat) == (Fraction(-1, 5), True)
    assert (document.homework.due, student.id, student.identifiers) == (
        "5 October",
        "007",
        ("sa11", "657703"),
    )
    marks = read_decisions(VERSION_5_SET)
    photo = marks.attempts["007"]
    assert (photo.file, marks.owners[photo], marks.scores[photo] * marks.out_of) == ("photo.jpg", "007", 15)
