"""Fences that are written give their state back, and released scenes keep their words."""

import json
from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

from lesson_texts import script_in
from perceptron_app.features.lessons.scenes.scripts import shelf_with
from perceptron_app.state.presets import preset
from perceptron_engine.base.reasons import Refusal
from perceptron_engine.document.cursor import Cursor
from perceptron_engine.document.document import Document, Page
from perceptron_engine.formats.lesson_files import LessonFolder
from perceptron_engine.formats.saved import decode, encode
from perceptron_engine.lessons.fence import Setup
from perceptron_engine.lessons.fence_writing import Wanted, fence_text, shortest_fence
from perceptron_engine.moons.experiment import MoonSetup
from perceptron_engine.moons.studies import MoonLab
from perceptron_engine.rules.registry import configured
from perceptron_resources import preset_paths

SHELF = shelf_with(LessonFolder({}, None))


def fence_for(document):
    return shortest_fence(Wanted(Setup(document)), None, SHELF)


@pytest.mark.parametrize("name", preset_paths())
def test_a_preset_takes_one_line(name):
    assert fence_for(Document(board=preset(name).but(note={}))) == {"preset": name}


def test_only_what_differs_is_written():
    board = preset("example-2-1").but(note={}, cursor=Cursor(count=5))
    board = board.but(settings=configured(board.settings, {"book": "haykin", "eta": Fraction(1, 3)}))
    values = fence_for(Document(board=board))
    assert values == {"preset": "example-2-1", "book": "haykin", "eta": "1/3", "at": "update 5"}
    assert script_in(fence_text(values)).scenes[0].state.board == board


def test_two_moons_are_written_by_their_difference():
    moons = MoonLab(setups=(MoonSetup(distance=-4), MoonSetup(distance=-4, normalise=True)), epoch=3)
    assert fence_for(Document(page=Page.MOONS, moons=moons)) == {
        "page": "moons",
        "distance": "-4",
        "compare": {"normalise": "true"},
        "at": "epoch 3",
    }


@pytest.mark.parametrize("count", [0, 3])
def test_the_moons_are_written_at_a_correction(count):
    document = Document(page=Page.MOONS, moons=MoonLab(update=count))
    assert fence_for(document) == {"page": "moons", "at": f"update {count}"}


def released(*scenes):
    content = {"format": "perceptron-lab", "version": 4, "document": {"scenes": scenes}}
    return decode(json.dumps(content).encode(), "old")


def as_saved(document):
    return json.loads(b"".join(encode(document)))["document"]


@pytest.mark.parametrize("name", preset_paths())
def test_a_released_scene_keeps_its_state(name):
    first = Document(board=preset(name))
    later = first.but(board=first.board.but(cursor=Cursor(count=None)))
    scene = {
        "state": as_saved(first),
        "steps": 2,
        "beats": [{"state": as_saved(later)}, {"state": as_saved(first)}],
    }
    (opened,) = script_in(released(scene).lesson).scenes
    assert [(beat.state, beat.steps) for beat in opened.beats] == [(first, 2), (later, 0), (first, 0)]


def test_a_beat_that_went_back_to_the_same_state_still_does():
    state = as_saved(Document(board=preset("xor")))
    scene = {"state": state, "steps": 2, "beats": [{"shows_card": False}, {"state": state}]}
    _, unchanged, back = script_in(released(scene).lesson).scenes[0].beats
    assert (unchanged.state, back.keeps_place, back.state.board) == (None, False, preset("xor"))


LINES = [
    *(
        "## A",
        "# P",
        "---",
        ". . .",
        ":::",
        "::: {.notes}",
        ": notes",
        "：：：",
        "```{perceptron}",
        "```",
        "~~~",
        "- [x] a",
        "<!--",
        "-->",
    ),
    *(
        "![](a.png)",
        r"\newcommand{\a}{b}",
        r"\[1\]",
        "",
        "word {.smaller}",
        "$x$ *y* #",
        "1. one",
        "    indented",
    ),
]
TEXTS = st.lists(st.sampled_from(LINES), max_size=5).map("\n".join)


def letters(text):
    return "".join(filter(str.isalpha, text))


@given(st.booleans(), st.lists(TEXTS, min_size=7, max_size=7))
def test_no_released_words_become_structure_or_go_missing(is_typeset, texts):
    title, text, question, answer, notes, beat, chinese = texts
    title = title.replace("\n", " ")
    old = {"title": title, "question": question, "answer": answer, "notes": notes}
    scene = {key: {"en": words} for key, words in old.items()} | {"is_typeset": is_typeset}
    scene |= {"text": {"en": text, "zh": chinese}, "beats": [{"text": {"zh": beat}}]}
    opened, _ = script_in(released(scene, {"title": {"en": "End"}}).lesson).scenes
    first, second = opened.beats
    asked = [second.question.text, second.question.answer] if second.question else [{}, {}]
    found = [opened.title, first.text, *asked, opened.notes, second.text]
    assert [letters(each.get("en", "")) for each in found] == list(map(letters, texts[:6]))
    assert letters(first.text.get("zh", "")) == letters(chinese)


@pytest.mark.parametrize(
    "scenes", [[{"state": {"scenes": [{}]}}], [{"state": {"page": "lessons"}}], [{"steps": -1}], [3]]
)
def test_a_damaged_scene_refuses_the_file(scenes):
    with pytest.raises(Refusal, match="damaged"):
        released(*scenes)
