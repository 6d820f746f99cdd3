import gc
import threading

import pytest
from PySide6.QtCore import QEvent, Qt

from driver import Lab
from fonts import need_chinese_font
from perceptron_app.shell.files import files, lesson_saving
from perceptron_app.shell.preferences import switch_to
from perceptron_app.shell.window import Window


@pytest.fixture(autouse=True, scope="session")
def _collect_garbage_on_this_thread_only():
    """As the application does: see `perceptron_app.shell.runtime`."""
    gc.disable()
    yield
    gc.enable()


@pytest.fixture
def open_lab(qapp, qtbot, tmp_path):
    """Opens windows, and checks that they leave no thread and no unexpected failure behind."""
    qapp.setStyle("Fusion")
    qapp.setAttribute(Qt.ApplicationAttribute.AA_DontUseNativeDialogs)
    labs = []

    def start(language="en"):
        if language == "zh":
            need_chinese_font()
        lab = Lab(Window(tmp_path / "home", language), qtbot)
        lab.failures = []
        lab.bench.failed.connect(lab.failures.append)
        labs.append(lab)
        lab.window.show()
        lab.activate()
        lab.settle()
        return lab

    yield start
    for lab in labs:
        lab.window.close_without_asking()
        qtbot.waitUntil(lab.window.isHidden, timeout=60_000)
        lab.window.deleteLater()
    qapp.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    gc.collect(1)
    switch_to("en")
    assert [lab.failures for lab in labs if lab.failures] == []
    assert [thread for thread in threading.enumerate() if thread.name.startswith("perceptron")] == []


@pytest.fixture
def disk(open_lab, monkeypatch):
    """After `disk.clear()`, saves stall until `disk.set()`."""
    is_ready, encode = threading.Event(), files.encode
    write_lesson = lesson_saving.write_lesson

    def slowly(document, progress):
        is_ready.wait()
        yield from encode(document, progress)

    def write_lesson_slowly(*arguments):
        is_ready.wait()
        return write_lesson(*arguments)

    monkeypatch.setattr(files, "encode", slowly)
    monkeypatch.setattr(lesson_saving, "write_lesson", write_lesson_slowly)
    monkeypatch.setattr(Lab, "is_stalled", lambda lab, topic: not is_ready.is_set() and is_file_job(topic))
    is_ready.set()
    yield is_ready
    is_ready.set()


def is_file_job(topic):
    return topic.startswith(("save", "open", "export", "watch", "reload"))


@pytest.fixture
def lab(open_lab):
    return open_lab()
