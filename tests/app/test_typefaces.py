"""Text has the same measures on every machine, because all but Chinese is set in the shipped typefaces."""

import ast
import os
import re
import subprocess
import sys
import unicodedata
from pathlib import Path

import numpy as np
import pytest
from PySide6.QtCore import QBuffer, QPoint, QSize
from PySide6.QtGui import QFontMetricsF, QImage, QPainter, QPdfWriter, QTextLayout
from PySide6.QtSvg import QSvgRenderer

from browser import CHROMIUM, DESKTOP, Browser
from lesson_texts import fence, script_in
from perceptron_app.export import sheets
from perceptron_app.export.window_thread import WindowThread
from perceptron_app.features.lessons.scenes.scripts import shipped_lesson
from perceptron_app.features.lessons.take_home import take_home
from perceptron_app.features.sheets.paper import Paper
from perceptron_app.features.sheets.printing import papers_pdf
from perceptron_app.shell.manual import Manual
from perceptron_app.state.presets import preset
from perceptron_app.typefaces import FACES, MONO, font
from perceptron_app.views.exhibits import FigureExhibit
from perceptron_engine.base.progress import unwatched
from perceptron_engine.record.recorder import train
from perceptron_resources import lesson_paths
from views import every_view

pytestmark = pytest.mark.usefixtures("qapp")
ROOT = Path(__file__).parents[2]
SHIPPED = {face.file_stem for face in FACES}
CHINESE = re.compile("[\u2e80-\u9fff\uff00-\uffef]")


def own_texts():
    """The engine's messages are in the catalogue. Its other strings hold signs that it only reads.

    The signs in `text/latex` are drawn as outlines, from the font of formulas.
    """
    engine = ROOT / "perceptron_engine"
    app = set(ROOT.glob("app/**/*.py")) - set(ROOT.glob("app/perceptron_app/text/latex/*.py"))
    for path in (*app, engine / "runs/notation.py", *engine.glob("learners/**/*.py")):
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.Constant) and isinstance(node.value, str):
                yield node.value
    for pattern in (*(f"resources/**/*.{kind}" for kind in ("toml", "po", "html", "md")), "docs/**/*.md"):
        yield from (path.read_text("utf-8") for path in ROOT.glob(pattern))


def is_drawn(character):
    return unicodedata.category(character)[0] != "C" and character != "\N{OBJECT REPLACEMENT CHARACTER}"


def face_drawing(text, face):
    """The face that Qt really takes, or None if it takes several or draws a box."""
    layout = QTextLayout(text, font(face.family, 20, face.is_bold, face.is_italic))
    layout.beginLayout()
    layout.createLine()
    layout.endLayout()
    runs = layout.glyphRuns()
    names = {(run.rawFont().familyName(), run.rawFont().styleName()) for run in runs}
    if len(names) > 1 or any(0 in run.glyphIndexes() for run in runs):
        return None
    return "-".join(*names).replace(" ", "")


@pytest.fixture(scope="module")
def own_characters():
    return set(filter(is_drawn, set(CHINESE.sub("", "".join(own_texts())))))


@pytest.mark.parametrize("face", FACES, ids=lambda face: face.file_stem)
def test_each_face_has_every_character_that_the_product_writes(face, own_characters):
    """A new sign goes into `resources/make_typefaces.py`."""
    assert set("−≈ηα₁²ŵ→✓") < own_characters
    texts = [*sorted(own_characters), "⁰¹²³⁴⁵⁶⁷⁸⁹⁻₀₁₂₃₄₅₆₇₈₉", "Nguyễn Łukasz Şule Иван Ελένη"]
    assert [text for text in texts if face_drawing(f"x{text}", face) != face.file_stem] == []


@pytest.mark.parametrize("face", FACES, ids=lambda face: face.file_stem)
def test_a_number_keeps_its_width_as_its_digits_change(face):
    width = QFontMetricsF(font(face.family, 20, face.is_bold, face.is_italic)).horizontalAdvance
    assert np.ptp([width(f"{number:02}") for number in range(100)]) < 0.1


def test_code_stays_in_its_columns():
    assert len(set(map(QFontMetricsF(font(MONO, 20)).horizontalAdvance, "iW −≈ηₖᵀ‖⋮"))) == 1


def faces_in(pdf):
    return {name.decode() for name in re.findall(rb"/FontName /(?:[A-Z]{6}\+)?([\w-]+)", pdf)}


def faces_on(widget):
    buffer = QBuffer()
    buffer.open(QBuffer.OpenModeFlag.WriteOnly)
    writer = QPdfWriter(buffer)
    with QPainter(writer) as painter:
        widget.render(painter, QPoint())
    return faces_in(buffer.data().data())


def test_the_window_uses_only_the_shipped_faces(lab):
    for _ in every_view(lab.bench):
        lab.settle()
        assert {"PerceptronSans-Regular"} <= faces_on(lab.window) <= SHIPPED


def test_the_manual_sets_its_code_in_the_shipped_face(lab):
    lab.command("Manual")
    manual = lab.find(Manual)
    manual.contents.setCurrentRow(manual.contents.count() - 1)
    assert {"PerceptronMono-Regular"} < faces_on(manual) <= SHIPPED


@pytest.mark.parametrize("name", lesson_paths())
def test_a_lessons_slides_use_only_the_shipped_faces(name):
    slides = take_home(name, shipped_lesson(name), ".pdf", WindowThread(), unwatched)
    assert {"PerceptronSerif-Italic"} < faces_in(slides) <= SHIPPED


@pytest.mark.parametrize("name", ["example-2-1", "example-2-2", "xor-kernel", "three-classes"])
def test_a_printed_key_uses_only_the_shipped_faces(name):
    board = preset(name)
    key = papers_pdf([Paper(train(board.dataset, board.settings))], is_key=True)
    assert {"PerceptronSans-Regular"} < faces_in(key) <= SHIPPED


def test_an_svg_file_needs_no_font(lab):
    def dark(picture):
        return np.frombuffer(picture.constBits(), np.uint8)[1::4] < 128

    lab.keys("Right")
    page, size = FigureExhibit("", lab.canvas.figure).paint, QSize(1280, 720)
    painted, viewed = sheets.image(page, size), QImage(size, QImage.Format.Format_RGB32)
    svg = sheets.svg(page, size)
    assert set(re.findall(rb'<text fill="([^"]*)"', svg)) == {b"none"}
    with QPainter(viewed) as painter:
        QSvgRenderer(re.sub(rb"<text .*?</text>", b"", svg, flags=re.DOTALL)).render(painter)
    assert np.mean(dark(painted) != dark(viewed)) < 0.25 * np.mean(dark(painted))


@pytest.mark.skipif(not CHROMIUM, reason="needs Chromium")
def test_a_web_page_carries_the_faces_and_has_them_before_it_fits_its_text(tmp_path):
    path = tmp_path / "lesson.html"
    script = script_in("## The task\n" + fence("preset: example-2-1") + "Each point $x_i$ has a **class**.")
    path.write_bytes(take_home("", script, ".html", WindowThread(), unwatched))
    browser = Browser(tmp_path / "profile")
    try:
        browser.open(path.as_uri(), DESKTOP)
        assert browser.value("[...document.fonts].map((face) => face.status)") == ["loaded"] * len(FACES)
    finally:
        browser.close()


PLACES_OF_TEXT = """
import re, sys, time
from pathlib import Path
from perceptron_app.export import sheets
from perceptron_app.features.lessons.slides.images import Thumbnails
from perceptron_app.shell.window import Window
from perceptron_engine.document.document import Page
from PySide6.QtCore import QPoint
from PySide6.QtGui import QFont
from PySide6.QtWidgets import QApplication

application = QApplication([])
application.setFont(QFont("serif", int(sys.argv[2])))
window = Window(Path(sys.argv[1]), "en")
window.show()
for page in Page:
    window.bench.turn_to(page)
    for _ in range(5):
        application.processEvents()
        while window.bench.worker.jobs or any(map(Thumbnails.isActive, window.findChildren(Thumbnails))):
            time.sleep(0.01)
            application.processEvents()
    svg = sheets.svg_with_text(lambda painter, *_: window.render(painter, QPoint()), window.size())
    print(*map(ascii, re.findall(r'transform="[^"]*"|<text [^<]*', svg)), sep="\\n")
window.close_without_asking()
"""
NO_FONTS = """<fontconfig><cachedir>{folder}</cachedir><match target="font">
<edit name="hintstyle"><const>hintfull</const></edit><edit name="autohint"><bool>true</bool></edit>
</match></fontconfig>"""


@pytest.mark.skipif(sys.platform != "linux", reason="needs fontconfig")
def test_text_stands_in_the_same_places_with_no_system_font_full_hinting_and_large_type(tmp_path):
    def places(points, **environment):
        command = [sys.executable, "-c", PLACES_OF_TEXT, tmp_path / points, points]
        done = subprocess.run(command, env=os.environ | environment, capture_output=True, check=True)
        return done.stdout.splitlines()

    settings = tmp_path / "fonts.conf"
    settings.write_text(NO_FONTS.format(folder=tmp_path), "utf-8")
    usual = places("9")
    assert sum(b"<text" in line for line in usual) > 200
    assert places("20", FONTCONFIG_FILE=str(settings)) == usual
