"""An export holds all of a lesson's words, or is refused with the cause."""

import gzip
import re
import shutil
import subprocess
import sys
from base64 import b64decode

import pytest
from PySide6.QtWidgets import QPushButton

from perceptron_app.export.plot_dialog import PlotDialog
from perceptron_app.export.window_thread import WindowThread
from perceptron_app.features.lessons.slide_layout import Cut
from perceptron_app.features.lessons.take_home import take_home, whole_run_scene
from perceptron_app.state.presets import preset
from perceptron_engine.base.progress import unwatched
from perceptron_engine.base.reasons import Refusal
from perceptron_engine.document.document import Beat, Document, Scene
from perceptron_engine.formats.saved import encode

EXAMPLE = Document(board=preset("example-2-1"))


def words(count, between=" ", start=0):
    return between.join(f"w{number}z" for number in range(start, start + count))


def table(columns, cells):
    return f"|{words(columns, '|')}|\n{'|-' * columns}|\n|{words(cells, '|', columns)}|"


def scene(is_typeset=True, beats=(), shows_picture=True, **texts):
    return Scene(
        **{name: {"en": text} for name, text in texts.items()},
        beats=tuple(Beat(text={"en": text}) for text in beats),
        is_typeset=is_typeset,
        shows_picture=shows_picture,
        state=EXAMPLE,
    )


def exported_text(each, suffix):
    content = take_home("Lesson", (scene(title="First"), each), suffix, WindowThread(), unwatched)
    if suffix == ".html":
        return gzip.decompress(b64decode(re.search(rb'id="record"[^>]*>([^<]+)', content)[1])).decode()
    if not shutil.which("pdftotext"):
        pytest.skip("needs pdftotext")
    return subprocess.run(["pdftotext", "-", "-"], input=content, capture_output=True).stdout.decode()


def outcome(each, suffix):
    """Why it is refused, or None once every word has been found in it."""
    try:
        text = exported_text(each, suffix)
    except Refusal as refusal:
        assert refusal.details["number"] == 2
        return refusal.reason
    typed = repr([each.title, each.text, each.question, each.answer, [beat.text for beat in each.beats]])
    assert [word for word in re.findall(r"w\d+z", typed) if word not in text] == []
    return None


@pytest.mark.parametrize(
    ("each", "as_pdf", "as_web_page"),
    [
        (scene(text=words(40, "\n\n")), Cut.TOO_TALL, None),
        (scene(beats=[words(4, "\n\n", 4 * beat) for beat in range(10)]), None, None),
        (scene(beats=["Short.", words(40, "\n\n"), "Short."]), Cut.TOO_TALL, None),
        (scene(text=words(14, "\n\n"), question="Why w99z?", answer="As w98z."), None, None),
        (scene(question=words(400)), Cut.TOO_TALL, None),
        (scene(question="Why?", answer=words(400)), Cut.TOO_TALL, None),
        (scene(title=words(25)), None, None),
        (scene(title=words(80)), Cut.TITLE, None),
        (scene(text=table(4, 4)), None, None),
        (scene(text=table(12, 12)), Cut.TOO_WIDE, None),
        (scene(question=table(12, 12)), Cut.TOO_WIDE, None),
        (scene(text=f"```\n{'W' * 24}w1z\n```\n{'W' * 24}"), Cut.TOO_WIDE, None),
        (scene(text=table(2, 3)), Cut.DROPPED, Cut.DROPPED),
        (scene(text="|a|b|\n|-|-|\n|$|w|$|1|"), Cut.DROPPED, Cut.DROPPED),
        (scene(text="> " * 25 + "w1z"), Cut.DROPPED, Cut.DROPPED),
        (scene(text="12. w1z\n13. w2z\n\n```python\nw3z\n```\n# w4z &amp; $$x_1$$\n\n$$\ny\n$$"), None, None),
        (scene(text=words(700)), Cut.TOO_LONG, Cut.TOO_LONG),
        (scene(text="$x$ " * 61), Cut.TOO_LONG, Cut.TOO_LONG),
        (scene(False, text=words(4, "\n"), question="w8z?", answer="w9z."), None, None),
        (scene(False, text=words(25, "\n")), Cut.TOO_TALL, None),
        (scene(False, text=words(40, "\n")), Cut.TOO_TALL, None),
        (scene(False, text=words(700)), Cut.TOO_TALL, None),
        (scene(False, question=words(120)), Cut.TOO_TALL, None),
        (scene(False, answer=words(120)), Cut.TOO_TALL, None),
        (scene(False, title=words(50)), Cut.TITLE, None),
        (scene(False, beats=["w1z"]), Cut.TOO_TALL, None),
    ],
)
def test_a_scene_is_whole_or_refused(qapp, each, as_pdf, as_web_page):
    assert (outcome(each, ".pdf"), outcome(each, ".html")) == (as_pdf, as_web_page)


@pytest.mark.parametrize("shows_picture", [True, False])
def test_no_line_is_lost_on_either_side_of_a_full_slide(qapp, shows_picture):
    scenes = (scene(text=words(count, "\n\n"), shows_picture=shows_picture) for count in range(9, 16))
    assert {outcome(each, ".pdf") for each in scenes} == {None, Cut.TOO_TALL}


def test_a_run_is_not_refused_for_the_long_name_of_its_file(qapp):
    named = Document(board=EXAMPLE.board.but(title={"en": "x" * 250}))
    assert take_home("", (whole_run_scene(named).but(steps=0),), ".pdf", WindowThread(), unwatched)


def test_the_command_gives_the_cause_and_keeps_the_earlier_file(tmp_path):
    source, target = tmp_path / "lesson.perceptron", tmp_path / "slides.pdf"
    source.write_bytes(b"".join(encode(Document(scenes=(scene(text=words(40, "\n\n")),)))))
    target.write_text("earlier")
    command = [sys.executable, "-m", "perceptron_app", "--language", "en", source, "--export", target]
    done = subprocess.run(command, capture_output=True, text=True)
    assert (done.returncode, target.read_text()) == (2, "earlier")
    assert "The words of scene 1 are too many for its slide" in done.stderr


def test_the_picture_of_a_scene_is_refused_in_a_size_that_would_cut_it(lab):
    lab.lesson.start((scene(text=table(12, 12), shows_picture=False),), 0)
    lab.settle()
    lab.keys("Ctrl+E")
    dialog = lab.find(PlotDialog)
    (png,) = [button for button in dialog.findChildren(QPushButton) if button.text() == "PNG…"]
    lab.choose(dialog.plot, "This scene")
    assert (png.isEnabled(), dialog.refusal.text()) == (True, "")
    lab.choose(dialog.shape, "4:3 slide")
    assert not png.isEnabled()
    assert "too wide for its slide" in dialog.refusal.text()
