"""The lesson's web page: a document with no script, and stepping with it."""

import gzip
import io
import re
import shutil
import subprocess
from base64 import b64decode
from dataclasses import replace
from html import escape

import pytest
from PIL import Image

from browser import CHROMIUM, DESKTOP, PHONE, Browser
from firefox import FIREFOX, Firefox
from lesson_texts import fence, script_in, source_of
from perceptron_app.export.window_thread import WindowThread
from perceptron_app.features.lessons.scenes.scripts import shipped_lesson
from perceptron_app.features.lessons.slides.guessed_line import mistakes_of
from perceptron_app.features.lessons.take_home import take_home
from perceptron_app.i18n import speaking
from perceptron_engine.base.progress import unwatched
from perceptron_resources import lesson_paths

MARKUP = "</script><img src=x onerror=alert(1)> & $title"
WRITTEN = MARKUP.replace("$", r"\$")
ROWS = "".join(f"|row {number}|\n" for number in range(1, 31))
LESSON = rf"""# The rule

## Example
{fence("preset: example-2-1", "show: [names, shading, card]", "steps: 2")}
Separable points: {{wrong}} wrong, at a distance of $\frac{{1}}{{\|w\|}}$.

. . .

::: {{.question}}
How many updates?

- [ ] Three
- [x] Seven

One point is corrected five times.
:::

. . .

{fence("at: end")}
It took {{updates}}.

::: {{.notes}}
For the speaker
:::

## Guess
{fence("preset: example-2-1", "guess: line")}

. . .

{fence("at: end", "bounds: [-5, -5, 9, 9]")}

# The rest

## {WRITTEN}
![A "teal" square](teal.png)

{WRITTEN}

## Long
{fence("preset: example-2-1")}
|Table|
|-|
{ROWS}

::: {{.question}}
Which are even?

- [x] Two
- [ ] Five
- [x] Four

Halve them.
:::

## Moons
{fence("page: moons", "at: end")}
Once.

## Moons again
{fence("page: moons", "at: end")}
"""
SHOWN_FIGURES = "[...document.querySelectorAll('{} figure')].filter((each) => each.checkVisibility())"


def page_of(script, title="Lesson"):
    return take_home(title, script, ".html", WindowThread(), unwatched)


@pytest.fixture(scope="module")
def content(qapp):
    picture = io.BytesIO()
    Image.new("RGB", (40, 30), "teal").save(picture, "PNG")
    return page_of(script_in(source_of(LESSON, {"teal.png": picture.getvalue()})), MARKUP)


@pytest.fixture
def page(content, tmp_path):
    """Its address. Each test has a page that has never been opened, as far as the stored place goes."""
    path = tmp_path / "lesson.html"
    path.write_bytes(content.replace(b'data-hash="', f'data-hash="{tmp_path.name}'.encode()))
    return path.as_uri()


def running(kind, program, name, tmp_path_factory):
    if not program:
        pytest.skip(f"needs {name}")
    browser = kind(tmp_path_factory.mktemp("profile"))
    yield browser
    browser.close()


@pytest.fixture(scope="module")
def chromium(tmp_path_factory):
    yield from running(Browser, CHROMIUM, "Chromium", tmp_path_factory)


@pytest.fixture(scope="module")
def firefox(tmp_path_factory):
    yield from running(Firefox, FIREFOX, "Firefox", tmp_path_factory)


@pytest.fixture(params=["chromium", "firefox"])
def browser(request):
    return request.getfixturevalue(request.param)


def open_in_frame(browser, tmp_path, sandbox, source='src="lesson.html"'):
    style = "position: fixed; inset: 0; width: 100%; height: 100%; border: 0"
    frame = f'<iframe sandbox="{sandbox}" style="{style}" {source}></iframe>'
    (tmp_path / "course.html").write_text(f'<meta charset="utf-8">{frame}', "utf-8")
    browser.load((tmp_path / "course.html").as_uri(), DESKTOP)
    browser.enter_frame()


def pictured(browser, scene):
    return browser.value(f"{SHOWN_FIGURES.format(scene)}.map((each) => each.ariaLabel)")


def is_in_sight(browser, selector):
    """Whether its last line is on the screen, with nothing over it."""
    return browser.value(
        f"((target, box = target.getBoundingClientRect()) => target.contains("
        f"document.elementFromPoint(box.left + 9, box.bottom - 9)))(document.querySelector('{selector}'))"
    )


def printed_text(browser):
    if not shutil.which("pdftotext"):
        pytest.skip("needs pdftotext")
    done = subprocess.run(["pdftotext", "-", "-"], input=browser.printed(), capture_output=True)
    return " ".join(done.stdout.decode().split())


def test_with_no_script_it_is_a_document_that_asks_before_it_tells(browser, page, tmp_path):
    open_in_frame(browser, tmp_path, sandbox="")
    assert browser.text("h1") == MARKUP
    assert browser.text("#contents").split("\n")[1:5] == ["The rule", "Example", "Guess", "The rest"]
    assert browser.value("document.querySelector('#controls').hidden")
    assert browser.value("document.querySelector('.formula').getBoundingClientRect().height") > 15
    shown = browser.text("main")
    assert [
        words for words in ("1 wrong", "Seven", "Imagine your line", "row 30") if words not in shown
    ] == []
    assert [words for words in ("five times", "It took", "Halve") if words in shown] == []
    (asked,) = pictured(browser, "#scene-1")
    assert "w = (2, 2)" in asked

    browser.value("document.querySelectorAll('#scene-1 summary').forEach((each) => each.click())")
    assert "five times" in browser.text("#scene-1")
    assert "It took 7." in browser.text("#scene-1")
    assert "w = (1, 1)" in pictured(browser, "#scene-1")[1]
    assert browser.value(
        "[...document.querySelectorAll('#scene-6 use')].some((each) => each.getBBox().width > 99)"
    )


def test_the_speakers_notes_are_nowhere_in_the_file(content):
    record = gzip.decompress(b64decode(re.search(rb'id="record"[^>]*>([^<]+)', content)[1]))
    assert b"speaker" not in content + record


def test_a_picture_with_no_description_of_its_own_reads_out_its_labels(content):
    label = re.search('aria-label="(Double moon[^"]*)', content.decode())[1].replace("\xa0", " ")
    assert "d = 1; " in label
    assert "; test error 0" in label


@pytest.mark.parametrize("size", [PHONE, DESKTOP])
def test_a_student_steps_through_the_page(chromium, page, size):
    chromium.open(page, size)
    chromium.press("#contents a")
    assert "3 wrong" in chromium.text("#scene-1")
    assert chromium.value("document.querySelector('.showing svg').getBoundingClientRect().width") > 350
    chromium.press(".showing figure")
    assert "(3, 3)" in chromium.text(".extras")
    assert "1 wrong" in chromium.text("#scene-1")
    assert "w = (3, 3)" in pictured(chromium, "#scene-1")[0]
    chromium.keys("ArrowRight", "PageDown")
    assert is_in_sight(chromium, ".question")
    assert "It took" not in chromium.text("main")
    chromium.keys(" ")
    assert "It took 7." in chromium.text("main")
    assert "five times" not in chromium.text("main")
    chromium.press("#next")
    assert "five times" in chromium.text("main")
    assert is_in_sight(chromium, ".answer")
    chromium.press("#back")
    assert "five times" not in chromium.text("main")
    assert chromium.value("location.hash") == "#scene-1-4"

    chromium.press("#open-contents")
    chromium.press('#contents a[href="#scene-3"]')
    assert chromium.text("#number") == "3 / 6"
    assert chromium.text("#scene-3 h2 span + span") == chromium.text("#scene-3 .beat").strip() == MARKUP
    assert chromium.value("document.title") == MARKUP
    images = "[...document.images].filter((each) => each.checkVisibility())"
    assert chromium.value(f"{images}.map((each) => [each.alt, each.naturalWidth])") == [
        ['A "teal" square', 40]
    ]
    assert chromium.value("document.documentElement.scrollWidth") <= size[0]
    assert chromium.problems() == []


def test_the_names_in_a_table_stay_text(qapp, chromium, tmp_path):
    table = f"{MARKUP},<b>,class\n0,0,1\n1,1,-1\n".encode()
    script = script_in(source_of(f"## Table\n{fence('table: t.csv')}", {"t.csv": table}))
    (tmp_path / "lesson.html").write_bytes(page_of(script))
    chromium.open((tmp_path / "lesson.html").as_uri(), DESKTOP)
    assert "<b>" in chromium.value("document.querySelector('.showing').textContent")
    assert (chromium.value("document.images.length"), chromium.problems()) == (0, [])


def test_it_reopens_at_the_readers_place_unless_a_link_names_another(browser, page):
    browser.open(f"{page}#scene-1-1", DESKTOP)
    browser.keys("ArrowRight")
    browser.open(page, DESKTOP)
    assert "w = (2, 2)" in pictured(browser, "#scene-1")[0]
    browser.open(f"{page}#scene-5", DESKTOP)
    assert is_in_sight(browser, "#scene-5 h2")


@pytest.mark.parametrize("is_inline", [False, True])
def test_it_steps_in_a_sandboxed_frame_that_has_no_storage(browser, page, content, tmp_path, is_inline):
    source = f'srcdoc="{escape(content.decode())}"' if is_inline else 'src="lesson.html"'
    open_in_frame(browser, tmp_path, "allow-scripts", source)
    browser.wait_for("document.querySelector('#controls').hidden === false")
    browser.press("#contents a")
    browser.press("#next")
    assert "w = (3, 3)" in pictured(browser, "#scene-1")[0]


def test_a_choice_is_judged_only_once_it_is_made(browser, page):
    browser.open(f"{page}#scene-1-3", DESKTOP)
    assert browser.value("document.querySelectorAll('.choices :is(.right, .wrong)').length") == 0
    browser.press(".choices button")
    assert browser.text(".verdict") == "That is not right."
    assert (
        browser.text(".answer").replace("\n\n", "\n") == "Answer\nSeven\nOne point is corrected five times."
    )
    assert "It took" not in browser.text("main")

    browser.press("#scene-4 li:nth-child(3) button")
    assert browser.text("#scene-4 .verdict") == "That is right, and so is another."
    assert "Halve" not in browser.text("main")
    browser.press("#scene-4 li button")
    assert browser.text("#scene-4 .verdict") == "That is right."
    assert is_in_sight(browser, "#scene-4 .answer")


def test_a_run_and_the_next_question_stay_folded_until_they_are_due(qapp, chromium, tmp_path):
    lesson = f"""## Two questions
{fence("preset: example-2-1", "steps: 2")}
::: {{.question}}
First?

Yes.
:::

. . .

::: {{.question}}
Second?

- [ ] Tea
- [ ] Coffee
:::
"""
    (tmp_path / "lesson.html").write_bytes(page_of(script_in(lesson)))
    chromium.open((tmp_path / "lesson.html").as_uri(), DESKTOP)
    seen = []
    for _ in range(4):
        chromium.keys("ArrowRight")
        seen.append(re.findall(r"Yes|Second", chromium.text("main")))
    assert seen == [[], [], ["Yes"], ["Yes", "Second"]]
    chromium.press(".choices button")
    assert (chromium.text(".verdict"), chromium.problems()) == ("", [])


def test_the_picture_follows_a_fold_and_the_answer_stays_folded(browser, page):
    browser.open(f"{page}#scene-1", DESKTOP)
    browser.press(".later > summary")
    browser.wait_for("location.hash === '#scene-1-4'")
    assert "w = (1, 1)" in pictured(browser, "#scene-1")[0]
    assert "five times" not in browser.text("main")


def test_a_guessed_line_counts_its_mistakes_and_stays_beside_the_result(browser, page):
    browser.open(f"{page}#scene-2", PHONE)
    assert browser.text(".mistakes") == "Your line: 1 of 3 wrong"

    def centre(selector):
        box = browser.value(f"document.querySelector('{selector}').getBoundingClientRect().toJSON()")
        return complex(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)

    # Onto (2, 3) and (3, 1), measured from the discs of x₁ = (3, 3) and x₂ = (4, 3).
    discs = "[...document.querySelectorAll('#scene-2 .showing g > circle')]"
    places = browser.value(f"{discs}.map((each) => each.getBoundingClientRect().toJSON())")
    first, second, *_ = (complex(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2) for box in places)
    unit = second - first
    for handle, target in (("circle", first - unit), ("circle + circle", first + 2j * unit)):
        way = target - centre(f".guessed {handle}")
        browser.drag(f".guessed {handle}", way.real, way.imag)
    assert browser.text(".mistakes") == "Your line: 0 of 3 wrong"
    assert browser.value("location.hash") == "#scene-2"
    browser.press("#next")
    assert browser.text(".mistakes") == "Your line: 0 of 3 wrong"
    assert browser.value("[...document.querySelector('.guessed').children].map((each) => each.tagName)") == [
        "line"
    ]


@pytest.mark.parametrize(("book", "wrong"), [("li-hang", 1), ("haykin", 0)])
def test_a_point_on_the_guessed_line_counts_as_on_the_slide(qapp, chromium, tmp_path, book, wrong):
    keys = fence("points: [[1, 1, -1], [0, 0, -1], [3, 3, 1]]", f"book: {book}", "guess: line")
    script = script_in(f"## A\n{keys}")
    (tmp_path / "tie.html").write_bytes(page_of(script))
    chromium.open((tmp_path / "tie.html").as_uri(), DESKTOP)
    chromium.value(
        "void readRecord().then((record) => { window.placed = new Guess(record.scenes[0].guesses[0]); })"
    )
    chromium.wait_for("window.placed !== undefined")
    on_the_page = chromium.value("Object.assign(placed, { ends: [[0, 2], [2, 0]] }).mistakes()")
    assert on_the_page == mistakes_of(((0, 2), (2, 0)), script.scenes[0].state.board) == wrong


def test_on_a_phone_no_tap_answers_a_question_that_has_not_been_in_sight(chromium, page):
    chromium.open(f"{page}#scene-4", PHONE)
    assert chromium.value("document.querySelector('#more').checkVisibility()")
    rows_seen = set()
    for _ in range(12):
        rows_seen |= {
            row for row in range(1, 31) if is_in_sight(chromium, f"#scene-4 tbody tr:nth-child({row})")
        }
        if is_in_sight(chromium, "#scene-4 .question"):
            break
        chromium.press("#next")
        assert "Halve" not in chromium.text("main")
    assert len(rows_seen) == 30
    chromium.wait_for("document.querySelector('#more').hidden")
    chromium.press("#next")
    assert is_in_sight(chromium, "#scene-4 .answer")
    assert "Halve" in chromium.text("main")


def test_a_double_click_selects_a_word_and_the_down_arrow_scrolls(browser, page):
    browser.open(f"{page}#scene-4", DESKTOP)
    browser.press("#scene-4 th", times=2)
    assert browser.value("getSelection().toString().trim()") == "Table"
    start = browser.value("scrollY")
    browser.keys("ArrowDown")
    browser.wait_for(f"scrollY > {start}")
    assert browser.value("location.hash") == "#scene-4"


def test_text_keeps_its_size_in_a_zoomed_window(chromium, page):
    """Zoom gives a page fewer, larger pixels."""
    sizes = set()
    for size in (DESKTOP, (960, 540), (480, 270), (320, 640)):
        chromium.open(f"{page}#scene-1", size)
        sizes.add(chromium.value("getComputedStyle(document.querySelector('.beat p')).fontSize"))
        assert chromium.value("document.documentElement.scrollWidth") <= size[0]
        assert is_in_sight(chromium, "#next")
    assert sizes == {"18px"}


def test_it_prints_whole_and_is_then_as_it_was(browser, page):
    browser.open(f"{page}#scene-1", DESKTOP)
    text = printed_text(browser)
    wanted = ("The rest", "1 wrong", "five times", "It took 7.", "row 30", "Halve them.", "Moons again")
    assert [words for words in wanted if words not in text] == []
    assert "Step" not in text
    assert "3 wrong" in browser.text("main")
    assert "five times" not in browser.text("main")
    assert browser.value("location.hash") == "#scene-1"


def test_it_prints_its_answers_with_scripts_off(chromium, page):
    chromium.send("Emulation.setScriptExecutionDisabled", value=True)
    try:
        chromium.load(page, DESKTOP)
        assert "five times" in printed_text(chromium)
    finally:
        chromium.send("Emulation.setScriptExecutionDisabled", value=False)


def test_the_window_exports_a_run_as_a_page(lab, chromium, tmp_path):
    lab.command("The run as one web page…")
    lab.click("Export…")
    lab.answer_file_dialog(tmp_path / "run.html")
    chromium.open((tmp_path / "run.html").as_uri(), PHONE)
    chromium.keys(*["ArrowRight"] * 8)
    assert chromium.text("#number") == "9 / 9"
    assert "(1, 1)" in chromium.text(".extras")


@pytest.mark.parametrize("size", [(1280, 720), (1024, 768)])
def test_two_pictures_stand_side_by_side_on_a_wide_screen(qapp, chromium, tmp_path, size):
    lesson = shipped_lesson("beyond")
    compared = [scene for scene in lesson.scenes if scene.state.board.rival]
    (tmp_path / "lesson.html").write_bytes(page_of(replace(lesson, scenes=compared[:1])))
    chromium.open((tmp_path / "lesson.html").as_uri(), size)
    left, right = chromium.value(
        f"{SHOWN_FIGURES.format('')}.map((each) => each.getBoundingClientRect().toJSON())"
    )
    assert left["top"] == right["top"]
    assert left["right"] <= right["left"]
    assert min(left["width"], right["width"]) > size[0] / 3


@pytest.mark.parametrize("language", ["en", "zh"])
@pytest.mark.parametrize("name", lesson_paths())
def test_a_shipped_lesson_is_under_3_mb(qapp, name, language):
    with speaking(language):
        assert len(page_of(shipped_lesson(name))) < 3_000_000


def test_an_unmoved_line_leaves_and_a_fold_with_no_words_is_not_offered(qapp, chromium, tmp_path):
    lesson = f"## A\n{fence('preset: and', 'guess: line')}Where?\n\n. . .\n\n{fence('at: end')}"
    (tmp_path / "lesson.html").write_bytes(page_of(script_in(lesson)))
    chromium.open((tmp_path / "lesson.html").as_uri(), DESKTOP)
    assert "Your line" in chromium.text("main")
    chromium.keys("ArrowRight")
    assert not re.search("Your line|What happens next", chromium.text("main"))
