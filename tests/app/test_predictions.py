"""Hands, the class's line and jumping, with real keys and the mouse through the `QWindow`."""

import pytest
from PySide6.QtCore import QPoint
from PySide6.QtTest import QTest

from driver import LEFT
from lesson_texts import fence, script_in
from perceptron_app import theme
from perceptron_app.export import sheets
from perceptron_app.features.lessons.playing.overview import Overview
from perceptron_app.features.lessons.playing.slide_view import SlideView
from perceptron_app.features.lessons.scenes.presses import Cell, ScenePlace
from perceptron_app.features.lessons.slides.blocks import CHOICE, Kind
from perceptron_app.features.lessons.slides.guessed_line import PLANE, mistakes_of
from perceptron_app.features.lessons.slides.layout import slide_words
from perceptron_app.features.lessons.slides.slide import drawn_slide
from perceptron_app.plot.plotter import collecting

SCRIPT = script_in(f"""## Vote
{fence("preset: example-2-1")}
::: {{.question}}
Which?

- [ ] One
- [x] Two
- [ ] Three
- [ ] Four
- [ ] Five

Because.
:::

# Lines

## Guess
{fence("preset: example-2-1", "guess: line")}
Where?

. . .

{fence("at: end")}

## Last
Words.
""")


def play(lab, index=0, presents=True):
    lab.lesson.start(SCRIPT, index)
    if presents:
        lab.keys("F5")
        lab.qtbot.waitUntil(
            lambda: theme.current().scale == theme.fitting_scale(1, *lab.window.size().toTuple(), True)
        )
    lab.settle()


def counts(lab, vote):
    return [lab.lesson.place.prediction.hands.get(Cell(vote, choice)) for choice in range(5)]


def areas(lab, name):
    view = lab.find(SlideView)
    view.grab()
    with collecting() as found:
        sheets.image(drawn_slide(lab.bench.mode.scene, lab.lesson.place, lab.bench), view.size())
    corner = view.mapTo(lab.window, QPoint()).toPointF()
    return [each._replace(area=each.area.translated(corner)) for each in found if each.name == name]


def drag(lab, *places):
    (plane,) = areas(lab, PLANE)
    first, *others = (
        (plane.area.topLeft() + plane.changes["view"].pixel(*each)).toPoint() for each in places
    )
    handle = lab.window.windowHandle()
    QTest.mouseMove(handle, first)
    QTest.mousePress(handle, LEFT, pos=first)
    for pixel in others:
        QTest.mouseMove(handle, pixel)
    QTest.mouseRelease(handle, LEFT, pos=(others or [first])[-1])
    lab.settle()


def line(lab):
    return [value for handle in lab.lesson.place.prediction.line for value in handle]


def magenta(lab):
    image = lab.find(SlideView).grab().toImage()
    places = ((x, y) for x in range(0, image.width(), 3) for y in range(0, image.height(), 3))
    return any(image.pixelColor(*place).name() == "#b01c7d" for place in places)


def test_two_counts_last_through_back_and_jumps_and_are_not_work(lab):
    play(lab)
    lab.keys("H", "5", "8", "Return", "3", "6", "Backspace", "5", "Return", "Return", "2", "Return", "Return")
    assert (counts(lab, 0), lab.lesson.task, lab.bench.mode.lesson.index) == ([58, 35, 0, 2, 0], None, 0)
    lab.keys("H", "9", "B", "8", "0", "D", "1", "E", "3", "Esc")
    assert counts(lab, 1) == [9, 80, None, 1, 3]
    assert lab.bench.mode.scene and lab.bench.mode.is_presenting and not lab.window.presentation.ink.strokes
    assert "Correct" not in lab.words
    lab.keys("PgDown", "PgDown", "PgUp")
    assert "Correct: B. Two (hands: 35, then 80)" in lab.words and "Because." in lab.words
    lab.keys("3", "Return", "1", "Return")
    assert "B. Two (hands: 35, then 80)" in lab.words and "Correct" not in lab.words
    assert not lab.window.isWindowModified()
    play(lab, presents=False)
    assert "hands" not in lab.find(SlideView).accessibleDescription()


@pytest.mark.parametrize("presents", [True, False])
def test_a_count_is_corrected_by_key_or_click(lab, presents):
    play(lab, presents=presents)
    lab.keys("H", "1", "E", "4", "Return", "H", "H", "E", "6", "Esc")
    assert (counts(lab, 0), counts(lab, 1)) == ([1, 0, 0, 0, 6], [None] * 5)
    QTest.mouseClick(lab.window.windowHandle(), LEFT, pos=areas(lab, CHOICE)[2].area.center().toPoint())
    lab.keys("1", "2", "3", "4", "PgDown")
    assert (counts(lab, 0), lab.lesson.task, lab.lesson.place.shows_answer) == ([1, 0, 123, 0, 6], None, True)


@pytest.mark.parametrize(
    ("choices", "rows"),
    [(["Few", "Some", "Many"], 1), (["Rather few", "About half", "Nearly all", "Every one"], 2)],
)
def test_short_choices_stand_abreast_under_a_flat_picture_and_take_both_counts(lab, choices, rows):
    listed = "".join(f"- [{' x'[number == 0]}] {choice}\n" for number, choice in enumerate(choices))
    lab.window.resize(1024, 768)
    lab.lesson.start(
        script_in(f"## A\n{fence('page: moons')}\n::: {{.question}}\nHow many?\n\n{listed}:::\n"), 0
    )
    lab.settle()
    boxes = [each.area for each in areas(lab, CHOICE)]
    assert (len({box.top() for box in boxes}), len({round(box.width()) for box in boxes})) == (rows, 1)
    lab.keys("H", "1", *["Return"] * len(choices), "H", "2", "Esc")
    for cell, digit in ((Cell(0, 1), "7"), (Cell(1, 2), "9")):
        box = next(each.area for each in areas(lab, CHOICE) if each.changes["cell"] == cell)
        QTest.mouseClick(lab.window.windowHandle(), LEFT, pos=box.center().toPoint())
        lab.keys(digit, "Esc")
    assert (counts(lab, 0)[:3], counts(lab, 1)[:3]) == ([1, 7, 0], [2, None, 9])


def test_the_bar_offers_what_the_slide_asks_for(lab):
    play(lab)
    for x in (20, 30):
        QTest.mouseMove(lab.window.windowHandle(), QPoint(x, 20))
    lab.click("Count hands (H)")
    assert "Type the hands for A" in lab.words


@pytest.mark.parametrize("presents", [True, False])
def test_the_line_is_drawn_and_dragged_and_stays_beside_the_result(lab, presents):
    play(lab, 1, presents)
    drag(lab, (0, 4))
    assert lab.lesson.place.prediction.line is None
    drag(lab, (0, 4), (2, 2), (4, 0))
    assert line(lab) == pytest.approx([0, 4, 4, 0], abs=0.11) and "Our line: 0 mistakes" in lab.words
    drag(lab, (4, 0), (5, 4))
    assert line(lab) == pytest.approx([0, 4, 5, 4], abs=0.21)
    drag(lab, (2.5, 4), (2.5, 0))
    assert line(lab) == pytest.approx([0, 0, 5, 0], abs=0.31)
    lab.keys("PgDown")
    assert "Our line: 1 mistake " in lab.words and magenta(lab) and not areas(lab, PLANE)
    lab.keys("PgDown")
    assert "Our line" not in lab.words


def test_the_keys_move_the_line_and_no_step(lab):
    play(lab, 1)
    lab.keys("L", "Up")
    u, v, other_u, other_v = line(lab)
    assert v - other_v == pytest.approx(0.1)
    lab.keys("L", "Right", "L", *["Shift+Up"] * 6, "Return")
    assert line(lab) == pytest.approx([u, v + 3, other_u + 0.2, other_v + 3], abs=0.11)
    assert (lab.lesson.place.beat, lab.lesson.task) == (0, None)


def test_a_line_that_nobody_placed_is_not_beside_the_result(lab):
    play(lab, 1)
    assert magenta(lab)
    lab.keys("PgDown")
    assert not magenta(lab)


@pytest.mark.parametrize(
    ("keys", "handles", "expected"),
    [
        ((), ((0.1, 0.2), (0.2, 0.1)), 1),  # 0.3 + 0 is on it, though 0.1 + 0.2 is not 0.3 in floats.
        (("book: haykin",), ((0.1, 0.2), (0.2, 0.1)), 0),
        ((), ((0.6, 0), (0.6, 1)), 0),
        ((), ((0.6, 1), (0.6, 0)), 0),
        (("axes: [2, 1]",), ((0, 0.6), (1, 0.6)), 0),
        ((), ((0, 0.6), (1, 0.6)), 1),
    ],
)
def test_mistakes_are_exact_and_of_the_better_side(keys, handles, expected):
    (scene,) = script_in("## A\n" + fence("points: [[0.3, 0, -1], [0, 0, -1], [1, 0, 1]]", *keys)).scenes
    assert mistakes_of(handles, scene.state.board) == expected


def test_a_number_and_enter_jumps(lab):
    play(lab)
    lab.keys("3")
    assert "Enter goes to scene 3." in lab.words
    lab.keys("Esc", "Return", "9", "Return")
    assert (lab.bench.mode.lesson.index, lab.bench.mode.is_presenting) == (0, True)
    assert "no scene 9" in lab.words
    lab.keys("3", "1", "Backspace", "Return")
    assert lab.bench.mode.lesson.index == 2


def test_the_overview_is_worked_by_arrows_the_clicker_or_the_mouse(lab):
    play(lab)
    lab.keys("PgDown", "O", "Right", "Left", "Return")
    assert (lab.visible(Overview), lab.lesson.place.shows_answer) == ([], True)
    lab.keys("O", "PgDown", "PgDown", "PgDown", ".")
    assert lab.bench.mode.lesson.index == 2
    lab.keys("O")
    overview = lab.find(Overview)
    lab.qtbot.waitUntil(lambda: all(map(overview.image_of, SCRIPT.scenes)), timeout=60_000)
    pixel = overview.viewport().mapTo(lab.window, overview.visualItemRect(overview.item(1)).center())
    QTest.mouseClick(lab.window.windowHandle(), LEFT, pos=pixel)
    lab.settle()
    assert (lab.bench.mode.lesson.index, lab.visible(Overview)) == (1, [])
    lab.keys("O", "Esc")
    assert (lab.bench.mode.is_presenting, lab.visible(Overview)) == (True, [])


def test_help_lists_the_keys(lab):
    lab.keys("F1")
    assert all(row in lab.words for row in ("All scenes O", "Count hands H", "Its number, then Enter"))


def test_space_goes_on_and_no_key_runs_ahead_of_a_guess(lab):
    play(lab, 1)
    asked = lab.bench.document
    lab.keys("End", "Home", "End", "V", "S")
    assert lab.bench.document == asked
    lab.keys("Space")
    assert (lab.lesson.place.beat, lab.bench.playback.is_playing) == (1, False)


def test_past_the_last_slide_the_screen_is_black_and_two_escapes_end_the_lesson(lab):
    def is_black():
        return lab.window.grab().toImage().pixelColor(5, 5).name() == "#000000"

    play(lab, 2)
    lab.keys("PgDown", "PgDown")
    assert is_black()
    lab.keys("PgUp")
    assert (is_black(), lab.bench.mode.lesson.index) == (False, 2)
    lab.keys("PgDown", "1", "Return")
    assert (is_black(), lab.bench.mode.lesson.index) == (False, 0)
    lab.keys("Esc", "Esc")
    assert lab.bench.mode.lesson is None


def test_a_beat_that_only_steps_takes_its_first_step_at_once(lab):
    lab.lesson.start(script_in(f"## Run\n{fence('preset: example-2-1')}\n. . .\n\n{fence('steps: 2')}"))
    lab.settle()
    reached = []
    for key in ("PgDown", "PgDown", "PgUp", "PgUp"):
        lab.keys(key)
        reached.append((lab.lesson.place.beat, lab.bench.frame.updates))
    assert reached == [(1, 1), (1, 2), (1, 1), (0, 0)]


def test_an_explanation_on_its_own_page_stands_under_the_right_choice(qapp):
    choices = "".join(f"- [{mark}] A choice that is long enough to need two lines\n" for mark in "  x ")
    question = f"::: {{.question}}\nWhich of these four is right?\n\n{choices}\n{'It is so. ' * 12}\n:::"
    (scene,) = script_in(f"## Vote\n{fence('preset: xor')}\n{question}").scenes
    *_, last = slide_words(scene, ScenePlace(scene.state, shows_answer=True), None).pages()
    assert [(block.kind, block.is_ticked) for block in last[1:]] == [
        (Kind.CHOICE, True),
        (Kind.ANSWER, False),
    ]
