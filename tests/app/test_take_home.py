import os
import re
import subprocess
import sys

import pytest
from PySide6.QtWidgets import QFileDialog, QLineEdit

from lesson_texts import fence, script_in, source_of
from perceptron_app.export.plot_dialog import PlotDialog
from perceptron_app.export.window_thread import WindowThread
from perceptron_app.features.lessons.take_home import take_home
from perceptron_app.features.lessons.take_home.run_scenes import whole_run_script
from perceptron_app.state.presets import preset
from perceptron_engine.base.progress import unwatched
from perceptron_engine.document.document import Document
from perceptron_engine.formats.saved import encode

EXAMPLE = f"""## Example
{fence("preset: example-2-1", "show: [names, card]", "steps: 2")}
The distance is $1/\\|w\\|$.

. . .

A second line.

. . .

A third line.

::: {{.question}}
How many updates?

It takes {{updates}}.
:::
"""


def exported(markdown, path):
    path.write_bytes(take_home("Lesson", script_in(markdown), path.suffix, WindowThread(), unwatched))
    return path


def page_count(path):
    return len(re.findall(rb"/Type /Page\b", path.read_bytes()))


def test_slides_keep_each_picture_and_question_but_not_each_line(qapp, tmp_path):
    # The start and one step; the next step with both lines and the question; the answer.
    assert page_count(exported(EXAMPLE, tmp_path / "lesson.pdf")) == 4


def test_slides_lose_no_words_that_later_ones_push_off(qapp, tmp_path):
    beats = "\n\n. . .\n\n".join(["Many words that fill the slide. " * 22] * 3)
    assert page_count(exported(f"##\n{beats}", tmp_path / "lesson.pdf")) == 3


def test_a_long_run_ends_at_its_end_and_says_what_is_left_out(qapp):
    (scene,) = whole_run_script(Document(board=preset("moons-overlapping"))).scenes
    first, last = scene.beats
    assert first.steps == 298
    assert first.text["en"].startswith("Steps 299 to ")
    assert last.state.board.cursor.count is None


def begin_export(lab, path):
    """Without waiting for it."""
    lab.bench.edit_own_lesson(source_of(EXAMPLE * 4))
    lab.command("The lesson as PDF slides…" if path.suffix == ".pdf" else "The lesson as one web page…")
    dialog = lab.find(QFileDialog)
    dialog.findChild(QLineEdit, "fileNameEdit").setText(str(path))
    dialog.accept()
    return lab.bench.worker.jobs["export-0"]


@pytest.mark.parametrize("name", ["lesson.html", "lesson.pdf"])
def test_quitting_waits_for_an_export(lab, tmp_path, name):
    begin_export(lab, tmp_path / name)
    lab.window.close_without_asking()
    assert lab.window.isVisible()
    lab.qtbot.waitUntil(lab.window.isHidden, timeout=60_000)
    assert (tmp_path / name).stat().st_size > 10_000


@pytest.mark.parametrize("name", ["lesson.html", "lesson.pdf"])
def test_a_cancelled_export_writes_nothing(lab, tmp_path, name):
    job = begin_export(lab, tmp_path / name)
    lab.qtbot.waitUntil(lambda: job.share > 0, timeout=60_000)
    lab.bench.worker.cancel(job)
    lab.window.close_without_asking()
    lab.qtbot.waitUntil(lab.window.isHidden, timeout=60_000)
    assert list(tmp_path.glob("lesson*")) == []


def command(*arguments):
    no_display = {"DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"}
    environment = {key: value for key, value in os.environ.items() if key not in no_display}
    arguments = [sys.executable, "-m", "perceptron_app", "--language", "en", *arguments]
    return subprocess.run(arguments, env=environment, capture_output=True, text=True)


def test_the_command_exports_a_run_with_no_display(tmp_path):
    source = tmp_path / "work.perceptron"
    source.write_bytes(b"".join(encode(Document(board=preset("example-2-1")))))
    assert command(source, "--export", tmp_path / "run.pdf").returncode == 0
    assert page_count(tmp_path / "run.pdf") == 9


@pytest.mark.parametrize(
    ("source", "target", "cause"),
    [("haykin", "out.doc", ".html or .pdf"), ("hakin", "out.pdf", "li-hang, haykin")],
)
def test_the_command_names_what_is_wrong(tmp_path, source, target, cause):
    result = command(source, "--export", tmp_path / target)
    assert (result.returncode, list(tmp_path.iterdir())) == (2, [])
    assert cause in result.stderr


def exported_svg(lab, plot, path):
    lab.keys("Ctrl+E")
    lab.choose(lab.find(PlotDialog).plot, plot)
    lab.click("SVG…")
    lab.answer_file_dialog(path)
    return re.sub(r"<path [^>]*/>(?=<text)", "", path.read_text("utf-8"))  # Less the letters' outlines.


def test_a_chart_has_its_title_and_numbers_and_no_cursor(lab, tmp_path):
    lab.tab("Curves")
    first = exported_svg(lab, "Weights / update", tmp_path / "first.svg")
    assert "Example 2.1" in first
    assert "Updates: 7" in first
    lab.keys("Right", "Right")
    assert exported_svg(lab, "Weights / update", tmp_path / "second.svg") == first


def test_a_proof_exports_like_a_plot(lab, tmp_path):
    lab.tab("Proofs")
    assert "117" in exported_svg(lab, "How long can it take?", tmp_path / "proof.svg")
