"""The practice page, in Chromium, against the engine's questions and the window's words."""

import json
import subprocess
import sys
from fractions import Fraction
from pathlib import Path

import pytest
from PySide6.QtWidgets import QFileDialog

from browser import CHROMIUM, PHONE, Browser
from perceptron_app.export.window_thread import WindowThread
from perceptron_app.features.practice import wording
from perceptron_app.features.quiz.page import QuizReason, quiz_page
from perceptron_app.i18n import explain
from perceptron_app.state.presets import preset
from perceptron_app.theme import LIGHT
from perceptron_engine.base.numerals import parse_number, parse_numbers
from perceptron_engine.base.progress import unwatched
from perceptron_engine.base.reasons import Refusal
from perceptron_engine.data.dataset import Dataset
from perceptron_engine.document.board import Board
from perceptron_engine.document.document import Document
from perceptron_engine.document.practice import Attempt
from perceptron_engine.formats.saved import encode
from perceptron_engine.record.recorder import train
from perceptron_engine.rules.adaline import Adaline
from perceptron_engine.rules.classes import Multiclass
from perceptron_engine.rules.kernel import KernelPerceptron
from perceptron_engine.rules.perceptron import Perceptron
from perceptron_engine.runs.notation import following
from perceptron_engine.runs.settings import Book, Order
from perceptron_engine.teaching.questions import Ask, fault_in, read_answer
from perceptron_engine.teaching.questions_by_form import PracticeReason, visit_of

LAPTOP, SIDEWAYS = (1280, 720), (844, 390)
MARKUP = "</script><img src=x onerror=alert(1)> & $title {right}"
TYPED = json.loads((Path(__file__).parents[1] / "typed_numbers.json").read_text("utf-8"))
EXAMPLE = Dataset.of([[3, 3], [4, 3], [1, 1]], [1, 1, -1])
PAIR = Dataset.of([[2, 1], [-1, 1]], [1, -1])
XOR = Dataset.of([[1, 1], [1, -1], [-1, 1], [-1, -1]], [-1, 1, 1, -1])
THREE = Dataset.of([[0, 2], [2, 0], [-1, -1]], [0, 1, 2], class_names=("a", "<b>", "c"))
TWELVE = Dataset.of([[n - 6, n % 3] for n in range(12)], [-1] * 6 + [1] * 6)
FIVE = Dataset.of([[3, 3], [4, 3], [1, 1], [0, -1], [-2, 1]], [1, 1, -1, -1, -1])
DECIMALS = Dataset.of([[3.25, -3.5, 1.75], [4.5, 3.25, -1.5], [-1.25, -1.75, 2.5]], [1, 1, -1])


@pytest.fixture(scope="module")
def browser(qapp, tmp_path_factory):
    if not CHROMIUM:
        pytest.skip("needs Chromium")
    browser = Browser(tmp_path_factory.mktemp("profile"))
    yield browser
    browser.close()


@pytest.fixture
def open_page(browser, tmp_path):
    def opened(board, size=PHONE):
        path = tmp_path / "practice.html"
        path.write_bytes(quiz_page(board, unwatched, WindowThread()))
        browser.open(path.as_uri(), size)
        return path.as_uri()

    yield opened
    assert browser.problems() == []
    browser.value("localStorage.clear()")


def tap(browser, *texts):
    """Types into each field on the keypad, and checks."""
    for text in texts:
        for key in text:
            browser.press(f'[data-types="{", " if key == "," else key.strip("⌫")}"]')
        browser.press("#check")


def enter(browser, *texts):
    for text in texts:
        browser.type(text)
        browser.keys("Enter")


def shows(browser, selector, html):
    """Whether that part of the page has the words of `html`."""
    words = browser.value(f"element('div', {json.dumps(html)}).textContent")
    return browser.value(f"document.querySelector('{selector}').textContent") == words


def questions_of(board):
    run = train(board.dataset, board.settings)
    visits = [visit_of(run, number) for number in range(1, run.visits + 1)]
    return run, [(visit, question) for visit in visits for question in visit.questions]


def right_texts(question):
    return [", ".join(map(str, field.answer)) or "0" for field in question.fields]


def give(browser, question, texts):
    if question.ask.is_choice:
        browser.value(f"document.querySelector('#choices [value=\"{texts[0]}\"]').click()")
        return
    fill = "(input, place) => input.value = texts[place]"
    browser.value(f"texts = {json.dumps(texts)}; document.querySelectorAll('input').forEach({fill})")
    browser.value("document.querySelector('#check').click()")


@pytest.mark.parametrize(
    ("kind", "parse"), [("one", lambda t: [parse_number(t)]), ("several", parse_numbers)]
)
def test_the_window_reads_the_shared_table(kind, parse):
    def read(text):
        try:
            return " ".join(map(str, parse(text)))
        except Refusal as refusal:
            return refusal.reason.name

    assert [[text, read(text)] for text, _ in TYPED[kind]] == TYPED[kind]


@pytest.mark.parametrize(
    ("kind", "parse"), [("one", "[parseNumber(text)]"), ("several", "parseNumbers(text)")]
)
def test_the_page_reads_the_shared_table(browser, open_page, kind, parse):
    open_page(Board(dataset=PAIR))
    body = f"try {{ return [text, {parse}.join(' ')] }} catch (error) {{ return [text, error.reason] }}"
    read = f"([text]) => {{ {body} }}"
    assert browser.value(f"{json.dumps(TYPED[kind])}.map({read})") == TYPED[kind]


def test_a_primal_exercise_is_worked_to_the_end_by_taps(browser, open_page):
    open_page(Board(dataset=PAIR, settings=Perceptron(eta=Fraction(1, 3))))
    assert "answers are in this file" in browser.text()
    tap(browser, "0")
    browser.press('#choices [value="0"]')
    assert "exactly 0" in browser.text("#remark")
    browser.press('#choices [value="1"]')
    tap(browser, "2,1", "1")
    assert "The rate is missing" in browser.text("#remark")
    tap(browser, "0.67,.33")
    assert "Very close" in browser.text("#remark")
    tap(browser, "2/3,1/3")
    tap(browser, "1/33⌫")
    assert "Well done" in browser.text("#remark")

    tap(browser, "1/")
    assert "“1/” is not a number" in browser.text("#remark")
    tap(browser, "⌫⌫0")
    browser.press('#choices [value="1"]')
    browser.press("#skip")
    assert "(2/3, 1/3) − 1/3×(−1, 1) = (1, 0)" in browser.text("#card")
    browser.press("#go-on")
    for score in ("2", "−1"):
        tap(browser, score)
        browser.press('#choices [value="0"]')
    result = browser.text("#card")
    assert "Right at the first try: 7 of 10 · Skipped: 1" in result
    assert "tie rule 1 · step size 1" in result
    assert "Converged" in result
    browser.press("#again")
    browser.press('[value="cancel"]')
    assert browser.text("#card") == result
    browser.press("#again")
    browser.press('[value="erase"]')
    assert "Visit 1" in browser.text("#card")
    assert browser.text("#tally") == ""


def test_a_dual_exercise_is_worked_to_the_end_by_keys(browser, open_page):
    board = Board(dataset=EXAMPLE, settings=Perceptron(form="dual"))
    open_page(board, LAPTOP)
    enter(browser, "19 22 7", "（21，25，7）", "(6,7,2)T")
    assert "no bias input" in browser.text("#remark")
    enter(browser, "18, 21")
    assert "needs 3 numbers" in browser.text("#remark")
    enter(browser, ", 6", "0。0")
    browser.keys("y")
    enter(browser, "1", "−1")
    assert "b has moved the wrong way" in browser.text("#remark")
    enter(browser, "１")
    _, asked = questions_of(board)
    for _, question in asked[4:-1]:
        if question.ask is Ask.TEST:
            browser.keys("y" if question.answer == ((1,),) else "n")
        else:
            enter(browser, *right_texts(question))
    enter(browser, "(1, 1)ᵀ")
    assert f"Right at the first try: {len(asked) - 2} of {len(asked)}" in browser.text("#card")
    assert "bias 2" in browser.text("#card")


def wrong_texts(question):
    """Each slip, then answers that are rounded, unexplained or unreadable."""
    right = right_texts(question)
    if question.ask.is_choice:
        return [[str(value)] for value in range(question.options)]
    tries = [[", ".join(map(str, values)) for values in answer] for answer in question.slips]
    for place, field in enumerate(question.fields):
        texts = [", ".join(map(str, values)) or "none" for values in field.slips]
        for form, shift in ((".1f", 0), (".3f", 0), (".2f", 0.02), (".0f", 97)):
            texts.append(", ".join(format(float(value) + shift, form) for value in field.answer) or "x₂ x1")
        texts += [f"({right[place]})", f"{right[place]}, 1", "<i>"]
        tries += [[*right[:place], text, *right[place + 1 :]] for text in texts]
    return tries


@pytest.mark.parametrize(
    ("settings", "points"),
    [
        (following(Perceptron(), Book.HAYKIN).but(eta=Fraction(2, 3)), PAIR),
        (following(Perceptron(), Book.HAGAN), PAIR),
        (Perceptron(absolute=True), PAIR),
        (Perceptron(form="dual", eta=Fraction(1, 7), bias=False), PAIR),
        (Perceptron(form="batch"), PAIR),
        (KernelPerceptron(), XOR),
        (Multiclass(), THREE),
        (Multiclass(multiclass="one-vs-all"), THREE),
    ],
)
def test_every_form_has_the_windows_questions_hints_and_result(browser, open_page, settings, points):
    board, attempt = Board(dataset=points, settings=settings), Attempt()
    open_page(board)
    run, asked = questions_of(board)
    for count, (visit, question) in enumerate(asked):
        assert shows(browser, "#card", wording.question_card(visit, question))
        for texts in wrong_texts(question) if visit.number <= 2 else ():
            try:
                if (fault := fault_in(question, read_answer(question, texts))) is None:
                    continue
                attempt = attempt.after_wrong(tuple(texts), fault.slip.kind)
                expected = wording.fault_text(visit, question, fault, attempt.is_wrong_again)
            except Refusal as refusal:
                expected = explain(refusal)
            give(browser, question, texts)
            assert browser.value("part('remark').textContent") == expected, texts
        if count % 4 == 3:
            browser.value("part('skip').click()")
            assert shows(browser, "#card", wording.skipped_card(visit, question))
            browser.value("part('go-on').click()")
            attempt = attempt.after_skip()
        else:
            give(browser, question, right_texts(question))
            attempt = attempt.after_right()
        attempt = attempt.moved_on(len(visit.questions), run.visits)
    assert shows(browser, "#card", wording.result_card(attempt, run))


def test_the_picture_shows_nothing_ahead(browser, open_page):
    open_page(Board(dataset=EXAMPLE, note={"en": "It takes seven updates."}))
    assert "seven" not in browser.text()
    first = browser.value("part('picture').innerHTML")
    enter(browser, "0")
    browser.keys("y")
    assert browser.value("part('picture').innerHTML") == first
    enter(browser, "3, 3", "1")
    assert browser.value("part('picture').innerHTML") != first
    assert not set(browser.value("part('picture').textContent")) & set("=w")
    assert LIGHT.positive_side not in browser.value("part('picture').innerHTML")


def test_the_picture_holds_points_that_lay_outside_the_view(browser, open_page):
    open_page(Board(dataset=Dataset.of([[40, 1], [-30, 1]], [1, -1])))
    names = browser.value("[...document.querySelectorAll('text')].map((text) => text.textContent).join('')")
    assert "x₁" in names
    assert "x₂" in names


def test_a_reload_keeps_the_place_the_score_and_what_is_typed(browser, open_page):
    address = open_page(Board(dataset=EXAMPLE))
    tap(browser, "0")
    browser.press('#choices [value="1"]')
    tap(browser, "3,3", "0")
    before = browser.text()
    browser.open(address, PHONE)
    assert browser.text() == before
    assert browser.value("[...document.querySelectorAll('input')].map((input) => input.value)") == [
        "3, 3",
        "0",
    ]
    open_page(Board(dataset=PAIR))
    assert browser.text("#tally") == ""


def state(browser):
    """What is kept, shown, typed and in focus."""
    typed = "[...document.querySelectorAll('input')].map((input) => input.value)"
    kept = "Object.values(localStorage)"
    return browser.value(f"[{kept}, document.body.innerText, {typed}, document.activeElement.tagName]")


# Each is what to do first, and then the button to press. One against all asks yes or no twice running.
_PRESSES = {
    "check": (["0", "Enter", "0"], "#check"),
    "choice before a choice": (["0", "Enter", "0", "Enter"], '#choices [value="1"]'),
    "choice before the keypad": (["0", "Enter", "0", "Enter", "y"], '#choices [value="1"]'),
    "skip": ([], "#skip"),
    "go on": (["#skip"], "#go-on"),
    "finish": (["0", "Enter", "0", "Enter"], "#finish"),
    "start again": (["#skip", "#finish"], "#again"),
    "erase": (["#skip", "#finish", "#again"], '[value="erase"]'),
}


def after(browser, open_page, size, first, act):
    board = Board(dataset=PAIR, settings=Multiclass(multiclass="one-vs-all"))
    open_page(board, size)
    for each in first:
        browser.press(each) if each.startswith("#") else browser.strike(each)
    before = state(browser)
    act()
    result = state(browser)
    assert result != before
    browser.value("localStorage.clear()")
    return result


@pytest.mark.parametrize("size", [PHONE, LAPTOP])
@pytest.mark.parametrize("name", _PRESSES)
def test_two_or_three_quick_taps_do_what_one_does(browser, open_page, size, name):
    first, button = _PRESSES[name]
    once = after(browser, open_page, size, first, lambda: browser.press(button))
    assert after(browser, open_page, size, first, lambda: browser.press(button, times=3)) == once


@pytest.mark.parametrize(
    ("name", "key", "is_in_focus"),
    [
        ("choice before a choice", "y", False),
        ("choice before the keypad", "y", False),
        ("go on", "Enter", False),
        ("skip", "Enter", True),
        ("finish", "Enter", True),
    ],
)
def test_a_key_struck_twice_or_held_does_what_one_stroke_does(browser, open_page, name, key, is_in_focus):
    first, button = _PRESSES[name]

    def struck(*how):
        def act():
            if is_in_focus:
                browser.value(f"document.querySelector('{button}').focus()")
            browser.strike(key, *how)

        return after(browser, open_page, LAPTOP, first, act)

    assert struck(1) == struck(2) == struck(4, True)


@pytest.mark.parametrize("size", [PHONE, LAPTOP])
def test_slow_taps_on_finish_erase_nothing_either(browser, open_page, size):
    open_page(Board(dataset=EXAMPLE), size)
    enter(browser, "0")
    browser.press("#finish", times=4, pause=0.8)
    assert "1 of 1" in browser.text()


def test_quick_taps_count_on_the_keypad_and_on_back(browser, open_page):
    open_page(Board(dataset=EXAMPLE))
    enter(browser, "0")
    browser.keys("y")
    enter(browser, "3, 3", "1")
    browser.press('[data-types="2"]', times=2)
    browser.press("#check")
    browser.keys("n")
    enter(browser, "7")
    browser.keys("y")
    enter(browser, "2, 2", "0")
    browser.press("#back")
    assert "Visit 3" in browser.text("#card")
    browser.press("#back", times=2)
    assert "Visit 1" in browser.text("#card")


@pytest.fixture
def tabs(browser, open_page):
    """Opens the page in two tabs, after running a script in each."""
    older = browser.tab
    browser.new_tab()
    newer = browser.tab

    def opened(script=""):
        for tab in (older, newer):
            browser.turn_to(tab)
            browser.send("Page.enable")
            added = browser.send("Page.addScriptToEvaluateOnNewDocument", source=script)
            open_page(Board(dataset=EXAMPLE), LAPTOP)
            browser.send("Page.removeScriptToEvaluateOnNewDocument", **added)
            browser.send("Page.disable")
        return older, newer

    yield opened
    browser.turn_to(newer)
    browser.send("Page.close")
    browser.turn_to(older)


@pytest.mark.parametrize("order", [1, -1])
def test_two_tabs_share_one_record(browser, tabs, order):
    one, other = tabs()[::order]
    browser.turn_to(one)
    enter(browser, "0")
    browser.keys("y")
    browser.turn_to(other)
    browser.wait_for("part('tally').textContent.includes('2 of 2')")
    enter(browser, "3, 3", "1")
    browser.type("2")
    latest = state(browser)
    browser.turn_to(one)
    browser.wait_for("document.activeElement.value === '2'")
    assert state(browser) == latest


@pytest.mark.parametrize("order", [1, -1])
@pytest.mark.parametrize("press", ["key", "text", "skip"])
def test_a_press_in_a_tab_that_was_told_nothing_only_brings_it_up_to_date(browser, tabs, order, press):
    deaf = "addEventListener(type, (event) => event.stopImmediatePropagation(), true)"
    one, other = tabs(f"for (const type of ['storage', 'visibilitychange']) {deaf}")[::order]
    browser.turn_to(one)
    enter(browser, "0")
    browser.keys("y")
    latest = state(browser)
    browser.turn_to(other)
    browser.wait_for(f"Object.values(localStorage)[0] === {json.dumps(latest[0][0])}")
    assert browser.text("#tally") == ""
    if press == "skip":
        browser.press("#skip")
    else:
        (browser.strike if press == "key" else browser.type)("7")
    assert state(browser) == latest


def test_a_page_that_the_browser_goes_back_to_shows_the_newer_work(browser, open_page):
    address = open_page(Board(dataset=EXAMPLE), LAPTOP)
    browser.open(f"{address}?later", LAPTOP)
    enter(browser, "0")
    latest = state(browser)
    browser.value("history.go(-2)")
    browser.wait_for("!location.search && document.querySelector('#tally')?.textContent")
    assert state(browser) == latest


def test_the_page_works_where_storage_is_forbidden(browser, open_page):
    forbid = "Object.defineProperty(window, 'localStorage', {get() { throw new DOMException('denied') }})"
    browser.send("Page.enable")
    script = browser.send("Page.addScriptToEvaluateOnNewDocument", source=forbid)
    open_page(Board(dataset=PAIR))
    browser.send("Page.removeScriptToEvaluateOnNewDocument", **script)
    browser.send("Page.disable")
    assert "cannot keep your place" in browser.text()
    tap(browser, "0")
    assert "1 of 1" in browser.text("#tally")


def test_looking_back_and_finishing_early_lose_nothing(browser, open_page):
    open_page(Board(dataset=EXAMPLE), LAPTOP)
    enter(browser, "0")
    browser.keys("y")
    enter(browser, "3, 3", "1")
    browser.type("2")
    asked = browser.text()
    browser.keys("ArrowRight", "ArrowLeft", " ", "PageDown", "End", "n")
    browser.press("figure")
    assert browser.text() == asked
    browser.press("#back")
    assert "(0, 0) + 1×(3, 3) = (3, 3)" in browser.text("#card")
    browser.press("#go-on")
    browser.press("#finish")
    assert "stopped at visit 2" in browser.text("#card")
    assert "Converged" not in browser.text()
    browser.press("#go-on")
    assert browser.value("document.activeElement.value") == "2"


@pytest.mark.parametrize(
    ("settings", "points"),
    [
        (Perceptron(), EXAMPLE),
        (Perceptron(form="dual"), FIVE),
        (Perceptron(form="batch"), TWELVE),
        (Perceptron(form="dual", passes=1), DECIMALS),
    ],
)
def test_a_phone_shows_the_question_its_fields_and_the_keys_together(browser, open_page, settings, points):
    board = Board(dataset=points, settings=settings)
    open_page(board)
    for _, question in questions_of(board)[1][:4]:
        room, card, keys = browser.value(
            "['main', '#card', 'footer']"
            ".map((s) => document.querySelector(s).getBoundingClientRect().toJSON())"
        )
        answers = browser.value(
            "[...document.querySelectorAll('#work input, #work button')].map((each) =>"
            " [each.getBoundingClientRect().toJSON(), parseFloat(getComputedStyle(each).fontSize)])"
        )
        assert room["top"] <= card["top"]
        assert browser.value("part('card').scrollWidth <= part('card').clientWidth")
        assert keys["bottom"] <= PHONE[1]
        for box, type_size in answers:
            assert (box["bottom"] <= keys["top"], box["right"] <= PHONE[0], type_size >= 16) == (True,) * 3
        assert browser.value("part('keypad').hidden") == question.ask.is_choice
        give(browser, question, right_texts(question))


def resize(browser, size, scale=1, is_phone=False):
    width, height = size
    metrics = {"width": width, "height": height, "deviceScaleFactor": scale, "mobile": is_phone}
    browser.send("Emulation.setDeviceMetricsOverride", **metrics)
    browser.wait_for(f"innerWidth === {width}")
    browser.value("isRedrawn = false; requestAnimationFrame(() => { isRedrawn = true; })")
    browser.wait_for("isRedrawn")  # The page hears of its new size only with the next frame.


def is_in_view(browser, element):
    """Whether nothing cuts off or covers its top or its bottom."""
    browser.value(f"box = (seen = {element}).getBoundingClientRect()")
    hit = "seen.contains(document.elementFromPoint(box.x + box.width / 2, y))"
    return browser.value(f"[box.top + 2, box.bottom - 2].every((y) => {hit})")


FORMS = [
    (Perceptron(), EXAMPLE),
    (Perceptron(form="dual"), FIVE),
    (Perceptron(form="batch"), TWELVE),
    (Multiclass(), THREE),
]


@pytest.mark.parametrize(("settings", "points"), FORMS)
def test_a_phone_held_sideways_keeps_the_givens_in_view(browser, open_page, settings, points):
    board = Board(dataset=points, settings=settings)
    open_page(board)
    resize(browser, SIDEWAYS, is_phone=True)
    for _, question in questions_of(board)[1][:4]:
        if not question.ask.is_choice:
            give(browser, question, [*right_texts(question)[:-1], "97"])
            assert is_in_view(browser, "part('remark')")
            assert is_in_view(browser, "part('keypad')")
        assert is_in_view(browser, "document.activeElement")
        assert is_in_view(browser, "part('card').firstElementChild")
        assert is_in_view(browser, "part('card').lastElementChild")
        give(browser, question, right_texts(question))


def table_of(browser):
    cells = "(row) => [...row.cells].map((cell) => cell.textContent.replace(/\\s/g, ''))"
    return [" ".join(row) for row in browser.value(f"[...part('rows').rows].map({cells})")]


def test_the_table_gains_a_row_only_when_its_update_is_answered(browser, open_page):
    board = Board(dataset=EXAMPLE)
    open_page(board, LAPTOP)
    book = ["0 start  (0,0) 0", "1 x₁ 0 (3,3) 1", "2 x₃ −7 (2,2) 0", "3 x₃ −4 (1,1) −1", "4 x₃ −1 (0,0) −2"]
    book += ["5 x₁ −2 (3,3) −1", "6 x₃ −5 (2,2) −2", "7 x₃ −2 (1,1) −3"]
    updates = 0
    for visit, question in questions_of(board)[1]:
        epoch, done = divmod(visit.number - 1, 3)
        assert browser.text("#epoch") == f"Epoch {epoch + 1} · Points done: {done} of 3 · Updates: {updates}"
        assert table_of(browser) == book[: updates + 1]
        give(browser, question, right_texts(question))
        updates += question.ask is Ask.CORRECTION
    assert table_of(browser) == book
    assert is_in_view(browser, "part('rows').lastElementChild")


def test_progress_does_not_tell_that_a_mistake_will_cut_the_epoch_short(browser, open_page):
    open_page(Board(dataset=EXAMPLE, settings=Perceptron(order=Order.FIRST_MISTAKE)))
    assert browser.text("#epoch") == "Epoch 1 · Points done: 0 of 3 · Updates: 0"


def test_the_dual_table_leaves_w_for_the_last_question(browser, open_page):
    open_page(Board(dataset=EXAMPLE, settings=Perceptron(form="dual")), LAPTOP)
    assert browser.text("thead").split()[-2:] == ["α", "b"]


def test_the_focus_follows_each_question(browser, open_page):
    def focus():
        return browser.value("document.activeElement.id || document.activeElement.tagName")

    open_page(Board(dataset=EXAMPLE), LAPTOP)
    browser.press('#tabs [value="problem"]')
    enter(browser, "0")
    browser.strike("Enter")
    assert (focus(), browser.text("#tally")[-6:]) == ("choices", "1 of 1")
    browser.send("Input.dispatchKeyEvent", type="keyDown", key="Tab", windowsVirtualKeyCode=9)
    browser.strike("Enter")
    assert (focus(), browser.text("#tally")[-6:]) == ("INPUT", "2 of 2")
    browser.press("#skip")
    assert focus() == "card"
    browser.strike("Enter")
    assert focus() == "INPUT"


def test_the_type_follows_the_browsers_zoom(browser, open_page):
    """Zooming in leaves the page fewer and larger pixels."""
    open_page(Board(dataset=EXAMPLE), (1920, 1080))
    sizes = set()
    for zoom in (1, 1.5, 3, 4):
        resize(browser, (int(1920 / zoom), int(1080 / zoom)), zoom)
        sizes.add(browser.value("getComputedStyle(part('card')).fontSize"))
        browser.press("input")
        assert is_in_view(browser, "document.activeElement")
        assert browser.value("document.documentElement.scrollWidth <= innerWidth")
    assert len(sizes) == 1


@pytest.mark.parametrize(
    "kept",
    ["{", '{"visit": 99}', '{"question": 7}', '{"typed": null}', '{"fault": {}}', '{"errors": {"<i>": 1}}'],
)
def test_a_kept_record_that_does_not_fit_is_dropped(browser, open_page, kept):
    address = open_page(Board(dataset=PAIR), LAPTOP)
    browser.value(f"localStorage.setItem(localStorage.key(0), {json.dumps(kept)})")
    browser.open(address, LAPTOP)
    enter(browser, "0")
    browser.press("#finish")
    assert "1 of 1" in browser.text("#card")
    assert "No errors" in browser.text("#card")


@pytest.fixture
def open_in_frame(browser, tmp_path):
    """Turns the browser to a sandboxed frame that holds the page."""

    def opened(board, allowed):
        (tmp_path / "practice.html").write_bytes(quiz_page(board, unwatched, WindowThread()))
        frame = f'<iframe sandbox="{allowed}" src="practice.html" width="800" height="600"></iframe>'
        (tmp_path / "course.html").write_text(f'<p id="controls" style="height: 2000px"></p>{frame}')
        browser.open((tmp_path / "course.html").as_uri(), LAPTOP)
        browser.enter_frame()

    return opened


def test_a_frame_without_scripts_shows_the_problem_and_no_answer(browser, open_in_frame):
    settings = Perceptron(eta=Fraction(7))
    open_in_frame(Board(title={"en": "<!--problem-->"}, dataset=EXAMPLE, settings=settings), "")
    text = browser.text()
    for words in ("<!--problem-->", "open it in a recent web browser", "x₂ = (4, 3), y = +1", "η = 7"):
        assert words in text
    assert "Start from zero" in text
    assert "w ← w + ηyx" in text
    assert browser.value("document.querySelector('figure svg').clientHeight") > 300
    assert browser.value("[...document.querySelectorAll('button')].every((each) => !each.offsetParent)")
    everything = browser.value("document.querySelector('main').textContent")
    assert "21" not in everything


def test_a_frame_with_scripts_and_no_storage_can_be_practised(browser, open_in_frame):
    board = Board(dataset=PAIR)
    open_in_frame(board, "allow-scripts")
    browser.wait_for("document.body.className === 'practice'")
    assert "cannot keep your place" in browser.text()
    assert "web browser" not in browser.text()
    for _, question in questions_of(board)[1]:
        give(browser, question, right_texts(question))
    assert "Converged" in browser.text("#card")
    browser.leave_frame()
    assert browser.value("[scrollY, document.activeElement.tagName]") == [0, "BODY"]


def test_users_text_stays_text(browser, open_page):
    named = THREE.renamed(("<i>", "<u>"), ("<img src=x>", "<b>", "{count}"))
    board = Board(title={"en": MARKUP}, dataset=named, settings=Multiclass())
    open_page(board)
    assert browser.text("#title") == browser.value("document.title") == MARKUP
    assert "<img src=x>" in browser.text("#fields")
    enter(browser, "<img>")
    assert "“<img>” is not a number" in browser.text("#remark")
    question = questions_of(board)[1][0][1]
    give(browser, question, right_texts(question))
    assert set(browser.text("#choices").splitlines()) == set(named.class_names)
    for tab in ("table", "problem"):
        browser.press(f'#tabs [value="{tab}"]')
        assert "<img src=x>" in browser.text(f"#{tab}")
    assert browser.value("document.images.length") == 0


@pytest.mark.parametrize(
    ("settings", "reason"), [(Perceptron(), QuizReason.TOO_LONG), (Adaline(), PracticeReason.ON_FLOATS)]
)
def test_a_run_that_cannot_be_a_page_is_refused_before_any_drawing(qapp, settings, reason):
    shares = []
    with pytest.raises(Refusal) as refused:
        quiz_page(
            Board(dataset=preset("iris-overlapping").dataset, settings=settings),
            shares.append,
            WindowThread(),
        )
    assert (refused.value.reason, shares) == (reason, [])


def test_the_window_exports_the_page_from_its_first_question(lab, browser, tmp_path):
    lab.bench.edit_board(lab.bench.board.with_practice(Attempt(visit=3, steps=5, right=5)))
    lab.settle()
    lab.command("Practice as one web page…")
    lab.answer_file_dialog(tmp_path / "practice.html")
    browser.open((tmp_path / "practice.html").as_uri(), PHONE)
    assert "Visit 1" in browser.text("#card")


def test_the_window_refuses_a_long_run_before_it_asks_for_a_file(lab):
    told = []
    lab.bench.told.connect(told.append)
    lab.bench.edit_board(preset("iris-overlapping"))
    lab.settle()
    lab.command("Practice as one web page…")
    assert "a practice page takes up to 400" in told[-1]
    assert lab.visible(QFileDialog) == []


def test_the_command_makes_the_page_from_a_practice_file(browser, tmp_path):
    source, target = tmp_path / "practice.perceptron", tmp_path / "practice.html"
    source.write_bytes(b"".join(encode(Document(board=preset("example-2-1").handed_out()))))
    subprocess.run(
        [sys.executable, "-m", "perceptron_app", "--language", "en", source, "--export", target], check=True
    )
    browser.open(target.as_uri(), PHONE)
    assert "What is the score?" in browser.text("#card")
