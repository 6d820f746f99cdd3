"""Words that do not fit continue on the next press, and on the next page of a PDF."""

import re
import shutil
import subprocess

import pytest
from PySide6.QtCore import QSizeF

from lesson_texts import fence, script_in
from perceptron_app.export.window_thread import WindowThread
from perceptron_app.features.lessons.playing.slide_view import SlideView
from perceptron_app.features.lessons.scenes.presses import ScenePlace, places
from perceptron_app.features.lessons.slides.blocks import fit
from perceptron_app.features.lessons.slides.layout import column_of, layout_of, slide_words
from perceptron_app.features.lessons.take_home.pdf_slides import pdf_slides
from perceptron_app.state.results import ComputedResults
from perceptron_engine.base.progress import unwatched

pytestmark = pytest.mark.usefixtures("qapp")
PICTURE = fence("preset: example-2-1")


def many(pattern, count=40):
    return "".join(pattern.replace("#", f"w{number}z") for number in range(count))


def marks(text):
    return re.findall(r"w\d+z", text)


def question(choice="Yes"):
    choices = "".join(f"- [{'x' if n == 5 else ' '}] c{n}z {choice}\n" for n in range(6))
    return f"\n::: {{.question}}\nWhich?\n\n{choices}\nBecause.\n:::\n"


def pdf_pages(markdown):
    if not shutil.which("pdftotext"):
        pytest.skip("needs pdftotext")
    content = pdf_slides("", script_in(markdown).scenes, WindowThread(), unwatched)
    text = subprocess.run(["pdftotext", "-", "-"], input=content, capture_output=True, check=True).stdout
    return text.decode().split("\f")[:-1]


@pytest.mark.parametrize(
    ("text", "each_page"),
    [
        (many("A # line.\n\n"), r"A .*line\."),
        (many("Say # here, e.g. now. "), r"Say .*now\."),
        ("**" + many("Bold # words. ") + "End.**", r"\*\*[A-Z][^*]*\.\*\*"),
        (many("- Item #. More\n"), r"- Item .*More"),
        ("|a|b|\n|-|-|\n" + many("|#|1|\n"), r"\|a\|b\|\n\|-\|-\|\n\|w.*\|"),
        ("```\n" + many("#\n") + "```", r"```\nw[^`]*z\n```"),
        (many("So $a. B$ is # here. ", 30), r"So .*here\."),
        (many("感知机#找到一条直线。"), r"感.*。"),
        (many("# ", 300), r"w.*z"),
        (
            r"$$\begin{aligned}" + many(r"a &= \text{#} \\ ", 24) + r"a &= 1\end{aligned}$$",
            r"\$\$\\begin\{aligned\}a &.*\\end\{aligned\}\$\$",
        ),
    ],
    ids=range(10),
)
def test_every_word_is_on_one_page_that_fits_at_any_size(text, each_page):
    (scene,) = script_in(f"## A\n{PICTURE}\n{text}").scenes
    words = slide_words(scene, ScenePlace(scene.state), None)
    pages = [block.markdown for (block,) in words.pages()]
    assert len(pages) > 1 and marks(" ".join(pages)) == marks(text)
    assert [page for page in pages if not re.fullmatch(each_page, page, re.DOTALL)] == []
    for width in (960, 1280, 1700):
        for page in range(len(pages)):
            column = column_of(words._replace(page=page), layout_of(QSizeF(width, 720), True))
            assert fit(column.blocks, column.room) and column.texts == [pages[page]]
    assert len(list(places(scene, ComputedResults(scene.state)))) == 1  # The web page scrolls instead.


def test_the_clicker_goes_through_pages_then_steps_and_back_the_same_way(lab):
    picture = fence("preset: example-2-1", "steps: 2")
    words = many("A # line. ", 50) + question("word " * 9)
    lab.lesson.start(script_in(f"## A\n{picture}{words}\n. . .\n\nLater."))
    lab.settle()

    def seen():
        return lab.find(SlideView).accessibleDescription(), lab.bench.frame.updates

    way = [seen()]
    while not lab.lesson.is_at_end:
        lab.keys("PgDown")
        way.append(seen())
    before_steps = " ".join(words for words, updates in way if not updates)
    assert marks(before_steps) == marks(many("# ", 50))
    assert re.findall(r"c\dz", before_steps) == [f"c{n}z" for n in range(6)]
    assert "Correct: F." in way[-1][0] and "Because." in way[-1][0] and "Later." in way[-2][0]
    for expected in reversed(way[:-1]):
        lab.keys("PgUp")
        assert seen() == expected


def test_counting_turns_to_the_page_of_each_choice(lab):
    lab.lesson.start(script_in(f"## A\n{PICTURE}{question('word ' * 9)}"))
    lab.keys("H", "F", "7")
    assert "(hands: 7)" in lab.words and "c0z" not in lab.words


def test_a_pdf_has_each_page_once_and_each_question_before_its_answer():
    *words, asked, answered = pdf_pages(f"## A\n{PICTURE}{many('A # line. ', 80)}{question()}")
    assert marks(" ".join([*words, asked])) == marks(many("# ", 80))
    assert "c5z" in asked and "Because." not in asked and "Because." in answered


def test_a_pdf_keeps_a_question_that_the_next_one_replaces():
    first, second = (f"::: {{.question}}\n{words}\n:::\n" for words in ("First?", "Second?"))
    pages = pdf_pages(f"## A\n{first}\n. . .\n\n{second}")
    assert ["First?" in page for page in pages] == [True, False]


def test_later_words_and_then_the_answer_go_under_the_question():
    asked = "::: {.question}\nWhich?\n\n- [x] This\n\nBecause.\n:::"
    (scene,) = script_in(f"## A\n{PICTURE}Before.\n\n{asked}\n\n. . .\n\nLater.").scenes
    *_, last = places(scene, ComputedResults(scene.state))
    column = column_of(slide_words(scene, last, None), layout_of(QSizeF(960, 720), True))
    assert [block.markdown for block in column.blocks] == ["Before.", "Which?", "This", "Later.", "Because."]
